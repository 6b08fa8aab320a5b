"""The names of the files in a folder that memkit only points into."""

import os
from collections import deque
from collections.abc import Callable
from pathlib import Path

_SKIPPED = frozenset({"node_modules", "__pycache__"})


def files_under(
    top: Path,
    may_follow: Callable[[Path], bool] = lambda symlink: True,
    max_depth: int = 64,
    max_entries: int = 1_000_000,
) -> list[str]:
    """Relative paths with "/", shallowest first, so that a limit drops the deepest.

    Dot-folders and what cannot be listed are skipped. A folder is entered once, however many
    symlinks lead to it.
    """
    found = []
    seen = set()
    waiting = deque([""])
    while waiting and max_entries > 0:
        place = waiting.popleft()
        try:
            status = os.stat(top / place)
            if (status.st_dev, status.st_ino) in seen:
                continue
            seen.add((status.st_dev, status.st_ino))
            with os.scandir(top / place) as listing:
                entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        except OSError:
            continue
        max_entries -= len(entries)
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _SKIPPED:
                continue
            if entry.is_symlink() and not may_follow(Path(entry)):
                continue
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if not is_folder:
                found.append(place + entry.name)
            elif place.count("/") + 1 < max_depth:
                waiting.append(f"{place}{entry.name}/")
    return found
