"""Hand-typed counts of the folder's own files, such as "This folder holds 412 notes."

A count of anything else must not match, so a clause qualifies only when it says nothing but
the count.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memkit.model.entries import Piece
from memkit.model.folder import Folder
from memkit.model.page import Page

_NUMBER = r"(?P<number>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,7})(?![0-9]|[-./:][0-9])"
_NOUN = r"""
    (?: (?P<kind> user | feedback | project | reference ) [ ] )?
    (?P<noun>
        (?: memory | topic | note | handoff | markdown | \.?md ) [ ] (?: files | notes )
      | notes | memories | handoffs | files
      | メモリ? | ノート | 记忆 | 記憶 | 笔记 | 筆記 | 메모리? | 노트
    )
"""
_COUNTS = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        rf"(?<![0-9A-Za-z.,\#/-]) {_NUMBER} \+? \** [ ]? (?:[件個个条條개][の의]?)? [ ]? {_NOUN}"
        r"(?![a-z])",
        rf"(?<![a-z]) {_NOUN} \** (?: [ ]?[:：] | (?<![a-z*]) 数?[:：]? ) \** [ ]? \** {_NUMBER}",
    )
]
_SENTENCE = re.compile(r"(?:[^.!?。\n]|[.!?](?=\S))+[.!?。]?")
_CLAUSE = re.compile(r"(?:[^,;()（）—–·|、，]|(?<=[0-9]),(?=[0-9]))+")
_ROUGHLY = re.compile(r"[~≈約约]|[0-9]\+|\b(?:about|around|over|roughly|approx|nearly)", re.I)
_THIS_FOLDER = re.compile(
    r"\b(?:this (?:folder|dir|index|memory)|memory|memories|topic files|here\b)|INDEX\.md", re.I
)
_ABOUT_THE_FOLDER = re.compile(r"memory|index|stats|status|overview|about|summary", re.IGNORECASE)
_ANOTHER_FOLDER = re.compile(r"(?<![\w.-])(?!handoffs/|memory/)[\w.-]+/")
_WORD = re.compile(r"[A-Za-z]+|[^\W\d_]")
_FILLER = frozenset(
    """
    a about across all and approx approximately archive archives are around as at auto contains
    count covers current currently dir directory disk folder for full has have here holding holds
    in index indexed indexes is it last list listed lists live md memory nearly now of on over
    plus roughly router see shard shards stats store stored the there this today total totals
    updated we with
    こ の フ ォ ル ダ に は が あ り ま す る 現 在 合 計 全 約 件 共 有 约 计 条 个 总 총 개
    """.split()  # noqa: SIM905
)
_ROUGH_SHARE = 0.2


@dataclass(frozen=True)
class TypedCount:
    page: Page
    line: int
    said: str  # "412 notes"
    actual: int
    agrees: bool
    number: tuple[int, int]  # where the number is in its line
    statement: tuple[int, int] | None  # the part of the line that says nothing else, if any


def typed_counts(folder: Folder) -> list[TypedCount]:
    return [
        found
        for page in folder.pages_of("router", "index")
        for piece in page.pieces
        if piece.level or (piece.is_entry and piece.kind != "fence")
        if _lists_nothing(folder, page, piece)
        for index in range(piece.start, piece.end)
        for found in _in_line(folder, page, piece, index)
    ]


def _lists_nothing(folder: Folder, page: Page, piece: Piece) -> bool:
    """In an entry for a note or a shard, a count is about that note or shard."""
    if piece.kind in ("paragraph", "quote") and not piece.headings:
        return True
    pages = (folder.pages.get(path) for path in folder.targets(page, piece))
    return all(linked and linked.role == "index" for linked in pages)


def _in_line(folder: Folder, page: Page, piece: Piece, index: int) -> Iterator[TypedCount]:
    line = page.lines[index]
    if len(line) > 2000 or not any(pattern.search(line) for pattern in _COUNTS):
        return
    up_front = piece.kind == "title" or (
        piece.kind != "heading" and all(_ABOUT_THE_FOLDER.search(h.words) for h in piece.headings)
    )
    for sentence in _SENTENCE.finditer(line):
        if _ANOTHER_FOLDER.search(sentence[0]):
            continue
        bare = _says_only_counts(sentence[0])
        for position, clause in enumerate(_CLAUSE.finditer(line, *sentence.span())):
            if not _says_only_counts(clause[0]):
                continue
            leads = bare or position == 0 or piece.kind == "title"
            if leads and (up_front or _THIS_FOLDER.search(sentence[0])):
                whole = bare and _stands_alone(page, piece, index, sentence)
                statement = sentence.span() if whole else _bracketed(line, clause)
                yield from _in_clause(folder, page, index, clause, statement, sure=bare)


def _says_only_counts(text: str) -> bool:
    for pattern in _COUNTS:
        text = pattern.sub(" ", text)
    return all(word.lower() in _FILLER for word in _WORD.findall(text))


def _stands_alone(page: Page, piece: Piece, index: int, sentence: re.Match[str]) -> bool:
    """Whether the sentence can go without leaving half a thought on a wrapped line."""
    if piece.level or piece.kind == "table" or sentence[0].lstrip(" >")[:1].islower():
        return False
    if piece.kind == "bullet" and piece.end > piece.start + 1:
        return False
    return index + 1 == piece.end or not (
        sentence[0].rstrip()[-1] not in ".!?。" and page.lines[index + 1].lstrip(" >")[:1].islower()
    )


def _bracketed(line: str, clause: re.Match[str]) -> tuple[int, int] | None:
    start, end = clause.span()
    if start and line[start - 1] in "(（" and line[end : end + 1] in (")", "）"):
        return len(line[: start - 1].rstrip(" ")), end + 1
    return None


def _in_clause(
    folder: Folder,
    page: Page,
    index: int,
    clause: re.Match[str],
    statement: tuple[int, int] | None,
    sure: bool,
) -> Iterator[TypedCount]:
    line = page.lines[index]
    for found in (f for pattern in _COUNTS for f in pattern.finditer(line, *clause.span())):
        noun = found["noun"].lower()
        if noun == "files" and not sure and not _THIS_FOLDER.search(clause[0]):
            continue
        readings = _readings(folder, noun, (found["kind"] or "").lower())
        if not readings:
            continue
        typed = int(found["number"].replace(",", ""))
        margin = _ROUGH_SHARE * typed if _ROUGHLY.search(clause[0]) else 0
        agrees = any(abs(typed - reading) <= margin for reading in readings)
        said = found[0].replace("*", "")
        yield TypedCount(
            page, index + 1, said, readings[0], agrees, found.span("number"), statement
        )


def _readings(folder: Folder, noun: str, kind: str) -> list[int]:
    """Every number that the words could fairly mean, the likeliest first."""
    notes, handoffs = len(folder.notes), len(folder.handoffs)
    if "handoff" in noun:
        return [handoffs] if handoffs else []  # they may be kept where memkit was not told
    if kind:
        return [Counter(note.type for note in folder.notes.values())[kind]]
    if not noun.endswith("files"):
        return [notes, notes - len(folder.retired)]
    by_hand = sum(not page.is_own for page in folder.pages.values())
    extras = (0, 1, by_hand - 1, by_hand, len(folder.pages))
    return [notes + extra + more for more in (0, handoffs) for extra in extras]
