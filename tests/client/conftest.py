import os
from pathlib import Path

import pytest

from tests.client import rig


@pytest.fixture
def client(home):
    """The real client, with the same scratch HOME and project as the `memkit` fixture."""
    if reason := rig.obstacle():
        if os.environ.get("CI"):
            pytest.fail(f"these tests may not skip in CI: {reason}")
        pytest.skip(reason)
    return rig.Client(home.resolve(), Path.cwd())
