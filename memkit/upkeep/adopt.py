"""Take over what was kept by hand: an index's list, a shard table and typed counts.

Only what the generated text replaces is removed. The router's own entries never are: their
wording exists nowhere else.
"""

import re
from dataclasses import dataclass

from memkit.model.entries import Piece
from memkit.model.escaping import plain
from memkit.model.findings import count
from memkit.model.folder import Folder
from memkit.model.markers import newline_of
from memkit.model.page import Page
from memkit.upkeep.counts import TypedCount, typed_counts
from memkit.upkeep.shards import stated_in_shard
from memkit.upkeep.splice import take, without

_OPENS_WITH_LINK = re.compile(r"\s*(?:[-*+]|[0-9]+[.)]|\|)\s*[*`]*\[")
_TABLE_HEAD_LINES = 2


@dataclass(frozen=True)
class Adopted:
    folder: Folder
    replaced: tuple[str, ...]  # a line for the user about each thing taken over


def adopt(folder: Folder) -> Adopted:
    replaced: list[str] = []
    for page in folder.pages_of("index"):
        folder = _adopt_list(folder, page, replaced)
    if folder.router:
        folder = _adopt_shard_table(folder, folder.router, replaced)
    return Adopted(_adopt_counts(folder, replaced), tuple(replaced))


def _with(folder: Folder, page: Page, text: str) -> Folder:
    page.editable_text()
    return folder.with_pages({**folder.pages, page.path: page.with_text(text)})


def _rows(entry: Piece) -> list[Piece]:
    skipped = _TABLE_HEAD_LINES if entry.kind == "table" else 0
    lines = entry.text.rstrip("\n").split("\n")
    return [
        Piece(entry.kind, index, index + 1, line)
        for index, line in enumerate(lines, entry.start)
        if index >= entry.start + skipped
    ]


def _adopt_list(folder: Folder, page: Page, replaced: list[str]) -> Folder:
    def lists_one_file(row: Piece) -> bool:
        links, targets = page.links_in(row), folder.targets(page, row)
        known = len(targets) == 1 and any(
            targets[0] in of for of in (folder.notes, folder.handoffs)
        )
        return (
            known
            and len(links) == 1
            and (row.kind == "table" or bool(_OPENS_WITH_LINK.match(row.text)))
        )

    def is_list(entry: Piece) -> bool:
        rows = _rows(entry)
        if entry.kind == "paragraph" and len(rows) > 1:  # "Notes:" and its list
            rows = [row for row in rows[1:] if row.text.strip()]
            return len(entry.text.partition("\n")[0]) <= 40 and all(map(lists_one_file, rows))
        return bool(rows) and all(map(lists_one_file, rows))

    listed = [entry for entry in page.entries if is_list(entry)]
    if not listed:
        return folder
    total = sum(len(page.links_in(entry)) for entry in listed)
    replaced.append(f"{page.path}: replaced a hand-kept list of {count(total, 'note')}")
    return _with(folder, page, take(page, listed)[0])


def _adopt_shard_table(folder: Folder, router: Page, replaced: list[str]) -> Folder:
    """Each row's "when to load" moves into its shard, where the header reads it."""
    adopted = []
    for table in (entry for entry in router.entries if entry.kind == "table"):
        rows = _rows(table)
        named = [folder.pages_named(router, row) for row in rows]
        if not rows or any(len(paths) != 1 for paths in named):
            continue
        if any(folder.notes_of(router, row) for row in rows):
            continue
        for row, (path,) in zip(rows, named, strict=True):
            folder = _state_when(folder, folder.pages[path], row)
        adopted.append(table)
        replaced.append(f"{router.path}: replaced a table of {count(len(rows), 'shard')}")
    return _with(folder, router, take(router, adopted)[0]) if adopted else folder


def _state_when(folder: Folder, shard: Page, row: Piece) -> Folder:
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", row.text)]
    words = [c for c in cells if shard.path[:-3] not in c and re.search(r"[^\W\d]", c)]
    when = "; ".join(sorted(words, key=len, reverse=True))
    if not when or shard.role == "index" or plain(stated_in_shard(shard)) == plain(when):
        return folder
    top = [piece for piece in shard.pieces[:3] if piece.kind in ("title", "generated", "fixed")]
    at = top[-1].end if top else 0
    newline = newline_of(shard.text)
    above, below = "".join(shard.lines[:at]), "".join(shard.lines[at:])
    above += newline * (2 - above.endswith("\n")) if above else ""
    gap = newline if below.partition("\n")[0].strip() else ""
    return _with(folder, shard, f"{above}When to load: {when}{newline}{gap}{below}")


def _adopt_counts(folder: Folder, replaced: list[str]) -> Folder:
    by_line: dict[tuple[str, int], list[TypedCount]] = {}
    for typed in typed_counts(folder):
        if typed.statement or not typed.agrees:
            by_line.setdefault((typed.page.path, typed.line), []).append(typed)
            done = "replaced" if typed.statement else "corrected"
            replaced.append(f'{typed.page.path}: {done} the typed count "{typed.said}"')
    for (path, line), counts in sorted(by_line.items(), reverse=True):
        page = folder.pages[path]
        folder = _with(folder, page, _recounted(page, line - 1, counts))
    return folder


def _recounted(page: Page, index: int, counts: list[TypedCount]) -> str:
    """Drop what says only a count. Where the sentence says more, correct the number."""
    old = line = page.lines[index]
    edits = {c.statement or c.number: "" if c.statement else str(c.actual) for c in counts}
    for (start, end), text in sorted(edits.items(), reverse=True):
        line = line[:start] + text + line[end:]
    ending = old[len(old.rstrip("\r\n")) :]
    if not re.search(r"\w", line):
        alone = [piece for piece in page.entries if (piece.start, piece.end) == (index, index + 1)]
        if alone:
            return without(page, alone)
        line = ""
    else:
        mark = old[: len(old) - len(old.lstrip(" >-"))]
        line = mark + line.lstrip(" >-").rstrip("\r\n") + ending
    return "".join([*page.lines[:index], line, *page.lines[index + 1 :]])
