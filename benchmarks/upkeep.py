"""Time drift, index and tidy against reading every file: python -m benchmarks.upkeep --scale 10."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Cost, measure, typical

FLOOR = """
import os, sys
for parent, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(parent, name), "rb") as file:
            file.read().decode("utf-8")
"""
# The most CPU time allowed, in floors. The targets hold at scale 10, where start-up is small.
_TARGETS = {"drift, first run": 10, "index, first run": 10, "drift, repeated": 4}
_TARGET_SCALE = 10
_MAX_MEGABYTES = 300
_LYCHEE = "lychee --offline"
_LYCHEE_OPTIONS = ("--offline", "--no-progress", "--include-wikilinks", "--fallback-extensions=md")


def one_round(original: Path, scratch: Path, lychee: str | None) -> dict[str, Cost]:
    """Every case once, on a fresh copy, so that a busy moment hits them all alike."""
    folder = shutil.copytree(original, scratch / "memory")

    def memkit(command: str, home: str) -> Cost:
        return measure([sys.executable, "-m", "memkit", command, folder], scratch / home, (0, 1))

    costs = {"floor": measure([sys.executable, "-c", FLOOR, folder], scratch / "floor")}
    if lychee:  # before the index adds a link to every note; it exits 2 on a dead link
        command = [lychee, *_LYCHEE_OPTIONS, "--base-url", str(folder), str(folder)]
        costs[_LYCHEE] = measure(command, scratch / "lychee", (0, 2))
    costs["drift, first run"] = memkit("drift", "first")
    costs["index, first run"] = memkit("index", "home")
    memkit("drift", "home")
    costs["drift, repeated"] = memkit("drift", "home")
    costs["tidy"] = memkit("tidy", "home")
    return costs


def table(costs: dict[str, Cost], judged: bool) -> list[str]:
    lines = [
        "| Case | CPU s | Wall s | Peak MB | CPU ÷ floor | Target | Met |",
        "|---|--:|--:|--:|--:|---|---|",
    ]
    for case, cost in costs.items():
        ratio = cost.cpu_seconds / costs["floor"].cpu_seconds
        goals = _goals(case, ratio, costs) if judged else {}
        missed = [goal for goal, met in goals.items() if not met]
        verdict = f"no: {', '.join(missed)}" if missed else "yes"
        lines.append(
            f"| {case} | {cost.cpu_seconds:.2f} | {cost.wall_seconds:.2f}"
            f" | {cost.peak_megabytes:.0f} | {ratio:.1f} | {', '.join(goals)}"
            f" | {verdict if goals else ''} |"
        )
    return lines


def _goals(case: str, ratio: float, costs: dict[str, Cost]) -> dict[str, bool]:
    if case not in _TARGETS:
        return {}
    goals = {
        f"≤ {_TARGETS[case]} floors": ratio <= _TARGETS[case],
        f"< {_MAX_MEGABYTES} MB": costs[case].peak_megabytes < _MAX_MEGABYTES,
    }
    if case == "drift, repeated" and _LYCHEE in costs:
        goals["less CPU than lychee"] = costs[case].cpu_seconds < costs[_LYCHEE].cpu_seconds
    return goals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=_TARGET_SCALE)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--lychee", metavar="PATH", help="default: the one on PATH, if any")
    options = parser.parse_args()
    lychee = shutil.which(options.lychee or "lychee")
    if options.lychee and not lychee:
        parser.error(f"{options.lychee} is not a program")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    rounds = []
    with tempfile.TemporaryDirectory(prefix="memkit-benchmark-") as scratch:
        original = Path(scratch, "original")
        # In a process of its own, or its memory would count towards every child's peak.
        settings = [f"--scale={options.scale}", f"--seed={options.seed}"]
        generator = [sys.executable, "-m", "benchmarks.generate", str(original), *settings]
        subprocess.run(generator, check=True)
        files = sum(len(names) for _, _, names in os.walk(original))
        for _ in range(options.runs):
            with tempfile.TemporaryDirectory(dir=scratch) as place:
                rounds.append(one_round(original, Path(place), lychee and os.path.abspath(lychee)))
    costs = {case: typical([each[case] for each in rounds]) for case in rounds[0]}
    print(
        f"Scale {options.scale:g}, {files:,} files, median of {options.runs}."
        f" Python {platform.python_version()}, {platform.system()} {platform.machine()},"
        f" {os.cpu_count()} cores.{'' if lychee else ' lychee was not found.'}\n"
    )
    print("\n".join(table(costs, judged=options.scale == _TARGET_SCALE)))


if __name__ == "__main__":
    main()
