"""How `consolidate` scales, and how many planted duplicates it finds.

python -m benchmarks.consolidate [--containers FOLDER] [--scales 1 10]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import measure, typical

_PLANTED = Path(__file__).parent / "planted"
_COMMAND = (sys.executable, "-m", "memkit", "consolidate", "--json", "--dir")


def rows(name: str) -> list[list[str]]:
    lines = (_PLANTED / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def write_note(folder: Path, name: str, description: str, body: str) -> None:
    text = f"---\nname: {name}\ndescription: {description}\n---\n\n{body}\n"
    (folder / f"{name}.md").write_text(text, encoding="utf-8")


def proposed(folder: Path) -> set[frozenset[str]]:
    env = {"PATH": os.environ.get("PATH", ""), "HOME": str(folder.parent / "home")}
    done = subprocess.run([*_COMMAND, folder], env=env, capture_output=True, check=True)
    return {frozenset(item["paths"]) for item in json.loads(done.stdout)["duplicates"]}


def recall(name: str, folder: Path) -> str:
    untouched = proposed(folder)
    for _, *note in rows(name):
        write_note(folder, *note)
    found = proposed(folder)
    planted = [frozenset((f"{row[0]}.md", f"{row[1]}.md")) for row in rows(name)]
    halves = [f"{len(found & set(half))} of {len(half)}" for half in (planted[::2], planted[1::2])]
    return f"| {name} | {len(untouched)} | {' | '.join(halves)} | {len(found - set(planted))} |"


def quality(scratch: Path, containers: Path | None) -> None:
    print("| Folder | Pairs before planting | Tuning half | Held-out half | Other pairs after |")
    print("|---|--:|--:|--:|--:|")
    if containers:
        copy = scratch / "containers"
        shutil.copytree(containers, copy, copy_function=shutil.copyfile)
        copy.chmod(0o700)
        print(recall("containers", copy))
    (scratch / "japanese").mkdir()
    for note in rows("japanese-folder"):
        write_note(scratch / "japanese", *note)
    print(recall("japanese", scratch / "japanese"))


def speed(scratch: Path, scales: list[float], rounds: int) -> None:
    print("\n| Scale | CPU s | Times the first | Peak MB |\n|--:|--:|--:|--:|")
    first = None
    for scale in scales:
        folder = scratch / f"scale-{scale}"
        # In a child, because a measured process starts at the size of this one.
        generate = [sys.executable, "-m", "benchmarks.generate", str(folder), f"--scale={scale}"]
        subprocess.run(generate, check=True, capture_output=True)
        homes = (scratch / f"home-{scale}-{number}" for number in range(rounds))
        cost = typical([measure([*_COMMAND, folder], home) for home in homes])
        first = first or cost.cpu_seconds
        ratio = cost.cpu_seconds / first
        print(f"| {scale:g} | {cost.cpu_seconds:.2f} | {ratio:.1f} | {cost.peak_megabytes:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--containers", type=Path, help="the folder that containers.tsv rewords")
    parser.add_argument("--scales", type=float, nargs="*", default=[1, 10])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        quality(Path(scratch), arguments.containers)
        if arguments.scales:
            speed(Path(scratch), arguments.scales, arguments.rounds)


if __name__ == "__main__":
    main()
