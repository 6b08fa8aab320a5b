import os

import pytest

from tests.conftest import Scratch
from tests.promises.releases import KEPT, memory_of, unpack


@pytest.fixture(params=KEPT, ids=lambda file: file.stem)
def kept(request, tmp_path):
    """The memory folder of an earlier release, with its project and state around it."""
    if os.name != "posix":
        pytest.skip("the kept state has POSIX paths")
    unpack(request.param, tmp_path)
    return Scratch(memory_of(tmp_path))
