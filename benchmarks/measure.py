"""CPU time, wall time and peak memory of a child process. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.generate import TODAY

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def measure(command: Sequence[str | Path], home: Path, exits: Collection[int] = (0,)) -> Cost:
    """One run with `home` as its HOME. A run that fails or crashes stops the benchmark.

    Linux starts a child's peak at its parent's size, so the caller must stay small.
    """
    home.mkdir(parents=True, exist_ok=True)
    env = {"PATH": os.environ.get("PATH", ""), "HOME": str(home), "MEMKIT_TODAY": str(TODAY)}
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=home,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    # Python exits 1 on a crash, which is also how a command reports findings.
    if child.returncode not in exits or "Traceback (most recent call last)" in said:
        shown = " ".join(map(str, command))
        raise SystemExit(f"{shown} failed with exit {child.returncode}:\n{said[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * _RSS_UNIT / 1e6)


def typical(costs: Sequence[Cost]) -> Cost:
    """The median times, and the highest peak."""
    return Cost(
        median(cost.cpu_seconds for cost in costs),
        median(cost.wall_seconds for cost in costs),
        max(cost.peak_megabytes for cost in costs),
    )
