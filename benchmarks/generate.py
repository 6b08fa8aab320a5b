"""Write a seeded, overgrown memory folder: python -m benchmarks.generate FOLDER --scale 10."""

import argparse
import math
import os
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from random import Random

from benchmarks.prose import Prose

# At scale 1.
NOTES = 966
HANDOFFS = 720
WIKILINKS = 5700
DEAD_LINKS = 12
ROUTER_ENTRIES = 300

TODAY = date(2025, 6, 15)
_MEAN_BYTES = 2500
_ACTIVE_ENTRIES = 24
_TYPES = {"project": 55, "reference": 22, "feedback": 19, "user": 4}
_SECTIONS = {"user": "Profile", "feedback": "Rules", "project": "Projects", "reference": "Systems"}
_HANDOFF_PARTS = ("## Done\n\n", "", "## Next\n\n", "## Blocked\n\n")
_NOTE_PARTS = ("", "", "**Why:** ", "**How to apply:** ")


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    type: str  # "handoff" for a handoff
    topic: list[str]
    description: str
    edited: date


def generate(folder: Path, scale: float = 1, seed: int = 1) -> None:
    """`folder` must not exist. The same scale and seed give the same bytes and mtimes."""
    random = Random(seed)
    prose = Prose(random)
    taken: set[str] = set()
    kinds = random.choices(list(_TYPES), list(_TYPES.values()), k=math.ceil(NOTES * scale))
    notes = [_page(random, prose, kind, taken) for kind in kinds]
    handoffs = [_page(random, prose, "handoff", taken) for _ in range(round(HANDOFFS * scale))]
    pages = notes + handoffs
    targets = _targets(random, notes, handoffs, scale)
    shares = Counter(random.choices(range(len(pages)), k=len(targets)))
    (folder / "handoffs").mkdir(parents=True)
    for number, page in enumerate(pages):
        links = [targets.pop() for _ in range(shares[number])]
        _write(folder / page.path, _text(random, prose, page, links), page.edited)
    # A router grows more slowly than its folder: most notes end up listed nowhere.
    listed = random.sample(notes, min(len(notes), round(ROUTER_ENTRIES * math.sqrt(scale))))
    _write(folder / "MEMORY.md", _router(listed), TODAY)


def _page(random: Random, prose: Prose, kind: str, taken: set[str]) -> Page:
    topic = prose.terms(3)
    while "-".join(topic) in taken:
        topic = prose.terms(3)
    name = "-".join(topic)
    taken.add(name)
    edited = TODAY - timedelta(days=int(random.triangular(0, 400, 0)))
    path = f"handoffs/{edited}-{name}.md" if kind == "handoff" else f"{kind}_{'_'.join(topic)}.md"
    return Page(path, name, kind, topic, prose.sentence(topic).removesuffix("."), edited)


def _targets(random: Random, notes: list[Page], handoffs: list[Page], scale: float) -> list[str]:
    """Mostly by name, as the client links; some by file; a few hubs; a few dead."""
    dead = round(DEAD_LINKS * scale)
    weights = [1 / (rank + 20) for rank in range(len(notes))]
    targets = []
    for note in random.choices(notes, weights, k=round(WIKILINKS * scale) - dead):
        form = random.random()
        if form < 0.08 and handoffs:
            targets.append(Path(random.choice(handoffs).path).stem)
        elif form < 0.3:
            targets.append(Path(note.path).stem)
        elif form < 0.35:
            targets.append(f"{note.name}|{note.topic[0]}")
        else:
            targets.append(note.name)
    targets += [f"{random.choice(notes).name}-v{number + 2}" for number in range(dead)]
    random.shuffle(targets)
    return targets


def _text(random: Random, prose: Prose, page: Page, links: list[str]) -> str:
    head = _head(random, page)
    # Log-normal, as file sizes are. The shift keeps the mean at _MEAN_BYTES.
    size = _MEAN_BYTES * random.lognormvariate(-0.125, 0.5)
    sentences = [f"See [[{target}]]." for target in links]
    fence = [prose.fence()] if random.random() < 0.3 else []
    room = size - sum(map(len, (head, *sentences, *fence))) - 80
    while room > 0 or len(sentences) < 4:
        sentences.append(prose.sentence(page.topic))
        room -= len(sentences[-1]) + 1
    random.shuffle(sentences)
    is_handoff = page.type == "handoff"
    openings = _HANDOFF_PARTS if is_handoff else _NOTE_PARTS
    blocks = []
    for number, opening in enumerate(openings):
        part = sentences[number :: len(openings)]
        if is_handoff and opening:
            blocks.append(opening + "\n".join(f"- {sentence}" for sentence in part))
        else:
            blocks.append(opening + " ".join(part))
    return head + "\n\n".join([*blocks[:2], *fence, *blocks[2:]]) + "\n"


def _head(random: Random, page: Page) -> str:
    if page.type == "handoff":
        return f"# {_title(page)} ({page.edited})\n\n"
    lines = [f"name: {page.name}", f'description: "{page.description}"', "metadata:"]
    lines.append(f"  type: {page.type}")
    if random.random() < 0.6:  # the client stamps the notes that it writes
        session = "-".join(f"{random.getrandbits(4 * size):0{size}x}" for size in (8, 4, 4, 4, 12))
        lines += ["  node_type: memory", f"  originSessionId: {session}"]
        lines.append(f"  modified: {page.edited}T12:00:00.000Z")
    return "\n".join(["---", *lines, "---", "", ""])


def _router(listed: list[Page]) -> str:
    projects = [page for page in listed if page.type == "project"]
    active = sorted(projects, key=lambda page: page.edited, reverse=True)[:_ACTIVE_ENTRIES]
    sections = {"Active this week": active}
    for kind, heading in _SECTIONS.items():
        sections[heading] = [page for page in listed if page.type == kind and page not in active]
    lines = ["# Memory"]
    for heading, pages in sections.items():
        lines += ["", f"## {heading}"]
        lines += [f"- [{_title(page)}]({page.path}) — {page.description}" for page in pages]
    return "\n".join(lines) + "\n"


def _title(page: Page) -> str:
    return " ".join(page.topic).capitalize()


def _write(path: Path, text: str, edited: date) -> None:
    path.write_bytes(text.encode())
    moment = datetime.combine(edited, time(12), UTC).timestamp()
    os.utime(path, (moment, moment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.folder.exists() or options.scale <= 0:
        parser.error("expected a folder that does not exist yet, and a scale above 0")
    generate(options.folder, options.scale, options.seed)


if __name__ == "__main__":
    main()
