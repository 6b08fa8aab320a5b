"""What the parts share: generated folders, scratch homes and rounds.

Large things are made in child processes, because a measured process starts at this one's size.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from benchmarks.generate import TODAY
from benchmarks.measure import Cost, measure, typical

MEMKIT = (sys.executable, "-m", "memkit")
# From this scale on, a case runs once and without its peer.
HUGE = 100
_READ_ALL = """
import os, sys
for parent, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(parent, name), "rb") as file:
            file.read().decode("utf-8")
"""

Costs = dict[str, Cost]


@dataclass(frozen=True)
class Workspace:
    root: Path
    scales: tuple[float, ...]
    runs: int
    megabytes: int  # of transcripts

    @property
    def usual_scales(self) -> list[float]:
        return [scale for scale in self.scales if scale < HUGE]

    @contextmanager
    def folder(self, scale: float) -> Iterator[Path]:
        """Generated once, and put back afterwards: a copy would take longer than the cases."""
        folder = self.root / f"scale-{scale:g}"
        if not folder.exists():
            run_module("generate", folder, f"--scale={scale}")
        with edited(folder / "MEMORY.md"):
            yield folder
        with os.scandir(folder) as entries:
            added = [Path(entry) for entry in entries if _is_added(entry)]
        for path in added:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.root) as place:
            yield Path(place)

    def on_folder(
        self, scale: float, one_round: Callable[[Path, Path], Costs], *, once_from: float = HUGE
    ) -> Costs:
        """`one_round` gets the folder as generated, and a HOME that memkit has never seen."""

        def fresh() -> Costs:
            with self.folder(scale) as folder, self.scratch() as home:
                floor(folder, home)  # unmeasured, to bring the files back into the page cache
                return {"floor": floor(folder, home), **one_round(folder, home)}

        return rounds(1 if scale >= once_from else self.runs, fresh)


def rounds(count: int, one_round: Callable[[], Costs]) -> Costs:
    """The cases take turns, so that a busy moment falls on all alike."""
    results = [one_round() for _ in range(count)]
    return {case: typical([each[case] for each in results]) for case in results[0]}


def floor(folder: Path, home: Path) -> Cost:
    return measure([sys.executable, "-c", _READ_ALL, folder], home)


def memkit(home: Path, *arguments: str | Path) -> Cost:
    """Exit 1 only reports findings."""
    return measure([*MEMKIT, *arguments], home, (0, 1))


def peer(name: str, scale: float = 1) -> str | None:
    found = shutil.which(name)
    return os.path.abspath(found) if found and scale < HUGE else None


def run_module(name: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


@contextmanager
def edited(file: Path) -> Iterator[Path]:
    """The file gets its bytes and its mtime back."""
    raw, status = file.read_bytes(), file.stat()
    yield file
    file.write_bytes(raw)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def _is_added(entry: os.DirEntry[str]) -> bool:
    """The generator dates every file on or before its own today."""
    days_after = (date.fromtimestamp(entry.stat().st_mtime) - TODAY).days
    return entry.name != "handoffs" and days_after > 1
