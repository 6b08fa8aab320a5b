"""Time search and indexing against qmd's lexical mode: python -m benchmarks.search --scale 1."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Cost, measure, typical

# qmd requires every word, so these are keywords that the generated notes hold together.
_QUERIES = ("deploy cache", "flaky payment runner", "schema migration worker retry")
# How many times faster than qmd, at scale 1. At any other, memkit must be ahead.
_TARGETS = {"first index": 2, "search": 3}

Costs = dict[tuple[str, str], list[Cost]]


def one_round(folder: Path, scratch: Path, qmd: str | None, costs: Costs) -> None:
    """The tools take turns, so that a busy moment hits both."""

    def run(tool: str, case: str, *arguments: str | Path) -> None:
        program = [sys.executable, "-m", "memkit"] if tool == "memkit" else [qmd or ""]
        if tool == "memkit" or qmd:
            cost = measure([*program, *arguments], scratch / tool)
            costs.setdefault((case, tool), []).append(cost)

    run("memkit", "first index", "search", _QUERIES[0], "--dir", folder)
    run("qmd", "first index", "collection", "add", folder, "--name", "memory")
    for query in _QUERIES:
        run("memkit", "search", "search", query, "--dir", folder)
        run("qmd", "search", "search", query)
    with open(min(folder.glob("project*.md")), "a", encoding="utf-8") as note:
        note.write("\nOne more line.\n")
    run("memkit", "after one edit", "search", _QUERIES[0], "--dir", folder)
    run("qmd", "after one edit", "update")


def table(costs: Costs, scale: float) -> list[str]:
    lines = [
        "| Case | Wall s | CPU s | Peak MB | qmd wall s | qmd CPU s | Faster by | Target | Met |",
        "|---|--:|--:|--:|--:|--:|--:|--:|---|",
    ]
    for case in dict.fromkeys(case for case, _ in costs):
        own = typical(costs[case, "memkit"])
        cells = [case, f"{own.wall_seconds:.2f}", f"{own.cpu_seconds:.2f}"]
        cells.append(f"{own.peak_megabytes:.0f}")
        if (case, "qmd") in costs:
            peer = typical(costs[case, "qmd"])
            ratio = peer.wall_seconds / own.wall_seconds
            cells += [f"{peer.wall_seconds:.2f}", f"{peer.cpu_seconds:.2f}", f"{ratio:.1f}"]
            if case in _TARGETS:
                target = _TARGETS[case] if scale == 1 else 1
                cells += [str(target), "yes" if ratio >= target else "no"]
        lines.append(f"| {' | '.join(cells + [''] * (9 - len(cells)))} |")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--qmd", metavar="PATH", help="default: the one on PATH, if any")
    options = parser.parse_args()
    qmd = shutil.which(options.qmd or "qmd")
    if options.qmd and not qmd:
        parser.error(f"{options.qmd} is not a program")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    costs: Costs = {}
    with tempfile.TemporaryDirectory(prefix="memkit-benchmark-") as scratch:
        folder = Path(scratch, "memory")
        settings = [f"--scale={options.scale}", f"--seed={options.seed}"]
        subprocess.run([sys.executable, "-m", "benchmarks.generate", folder, *settings], check=True)
        files = sum(len(names) for _, _, names in os.walk(folder))
        for _ in range(options.runs):
            with tempfile.TemporaryDirectory(dir=scratch) as place:
                one_round(folder, Path(place), qmd and os.path.abspath(qmd), costs)
    print(
        f"Scale {options.scale:g}, {files:,} files, median of {options.runs} rounds."
        f" Python {platform.python_version()}, {platform.system()} {platform.machine()},"
        f" {os.cpu_count()} cores.{'' if qmd else ' qmd was not found.'}\n"
    )
    print("\n".join(table(costs, options.scale)))


if __name__ == "__main__":
    main()
