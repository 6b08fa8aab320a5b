"""The folder that the session started in."""

import os
from collections.abc import Mapping

from memkit.model.errors import MemkitError


def start_folder(payload: Mapping[str, object]) -> str:
    # The payload's cwd follows a `cd` in the agent's shell, and the memory folder does not.
    given = (os.environ.get("CLAUDE_PROJECT_DIR"), payload.get("cwd"))
    start = next((each for each in given if isinstance(each, str) and each), ".")
    if "\0" in start:
        raise MemkitError("the payload's cwd is not a path")
    return os.path.realpath(start)
