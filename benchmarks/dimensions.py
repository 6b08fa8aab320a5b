"""One dimension at a time, in a folder that is otherwise tiny, so nothing else hides a curve.

python -m benchmarks.dimensions DIMENSION SIZE FOLDER writes one such folder.
"""

import sys
from pathlib import Path
from random import Random

from benchmarks.figures import Section, growth
from benchmarks.prose import Prose
from benchmarks.workspace import Costs, Workspace, memkit, run_module

_NOTES = 50
_COMMANDS = (("drift",), ("consolidate",), ("search", "deploy cache"), ("index",), ("tidy",))


def write_note(folder: Path, stem: str, description: str, body: str, name: str = "") -> None:
    text = f"---\nname: {name or stem}\ndescription: {description}\n---\n\n{body}\n"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{stem}.md").write_text(text, encoding="utf-8")


def _links(folder: Path, size: int, prose: Prose) -> list[str]:
    """One in ten is dead, each in its own way."""
    targets = (f"note-{n % _NOTES}" if n % 10 else f"gone-{n}" for n in range(size))
    write_note(folder, "hub", "Many links", "\n".join(f"See [[{each}]]." for each in targets))
    return []


def _router_lines(folder: Path, size: int, prose: Prose) -> list[str]:
    """Every other entry has no note."""
    links = (f"[Note](note-{n % _NOTES}.md) — " if n % 2 else "" for n in range(size))
    return [f"- {link}{prose.sentence(prose.terms(3))}" for link in links]


def _long_line(folder: Path, size: int, prose: Prose) -> list[str]:
    """The same line is a note's body and an entry."""
    sentences, length = [], 0
    while length < size:
        link = "" if len(sentences) % 10 else f" [[note-{len(sentences) % _NOTES}]]"
        sentences.append(prose.sentence(prose.terms(3)) + link)
        length += len(sentences[-1]) + 1
    write_note(folder, "long", "One long line", " ".join(sentences))
    return [f"- {' '.join(sentences)}"]


def _namesakes(folder: Path, size: int, prose: Prose) -> list[str]:
    """They share a file name and a `name`, and each links to it."""
    for number in range(size):
        topic = prose.terms(3)
        body = f"{prose.sentence(topic)} See [[setup]]."
        write_note(folder / f"area-{number}", "setup", " ".join(topic), body)
    return []


# How to write it, and the smaller of its two sizes. A writer returns its lines for the router.
DIMENSIONS = {
    "links in a note": (_links, 5_000),
    "lines in the router": (_router_lines, 2_000),
    "characters in a line": (_long_line, 200_000),
    "notes sharing a name": (_namesakes, 500),
}


def write_folder(dimension: str, size: int, folder: Path) -> None:
    prose = Prose(Random(1))
    for number in range(_NOTES):
        topic = prose.terms(3)
        write_note(folder, f"note-{number}", " ".join(topic), prose.sentence(topic))
    entries = DIMENSIONS[dimension][0](folder, size, prose)
    lines = ["# Memory", "", "## Notes", "- [First](note-0.md) — the first note", *entries]
    (folder / "MEMORY.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


def run(workspace: Workspace) -> Section:
    steps = []
    for dimension, (_, size) in DIMENSIONS.items():
        small, large = (_costs(workspace, dimension, each) for each in (size, 10 * size))
        label = f"{size:,} → {10 * size:,} {dimension}"
        steps += [(f"{label}: {case}", small[case], large[case], 10) for case in small]
    return growth("One dimension at a time", steps)


def _costs(workspace: Workspace, dimension: str, size: int) -> Costs:
    with workspace.scratch() as place:
        folder = place / "memory"
        run_module("dimensions", dimension, str(size), folder)
        return {
            command[0]: memkit(place / command[0], *command, "--dir", folder)
            for command in _COMMANDS
        }


if __name__ == "__main__":
    write_folder(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
