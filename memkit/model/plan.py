"""A plan is data: what each file holds now, and what it should hold."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Change:
    path: Path
    before: bytes | None  # None: the file is expected to be absent
    after: bytes | None  # None: remove the file
    reason: str
    keep_mtime: bool = False  # for notes, whose mtime is one of their clocks


# Applied in order. Text reaches its destination before it leaves its source, so a crash
# between two changes leaves a duplicate and never a loss.
Plan = tuple[Change, ...]
