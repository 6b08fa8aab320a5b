"""What a checkout has checked out, read without starting git."""

import os
from pathlib import Path

from memkit.system.git import repository_top


def checked_out(start: Path) -> str:
    """The first line of HEAD, which names a branch or a commit. Empty outside git."""
    top = repository_top(start)
    if top is None:
        return ""
    private = top / ".git"
    if not private.is_dir():
        private = top / _first_line(private).removeprefix("gitdir:").strip()
    return ascii(_first_line(private / "HEAD"))


def _first_line(file: Path) -> str:
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as stream:
            return os.fsdecode(stream.readline(8192)).strip()
    except (OSError, ValueError):
        return ""
