"""Add to a private file that other processes add to at the same moment."""

import os
from pathlib import Path

from memkit.system.files import PRIVATE_FILE, make_folders, write_all


def append(path: Path, data: bytes) -> int:
    """Returns the offset at which `data` ends."""
    make_folders(path.parent)
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags, PRIVATE_FILE)
    try:
        write_all(descriptor, data)
        return os.lseek(descriptor, 0, os.SEEK_CUR)
    finally:
        os.close(descriptor)
