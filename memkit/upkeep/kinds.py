"""What kind of entry each one is, and so the order in which entries leave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise

from memkit.model.clocks import Clocks, Dated
from memkit.model.dates import dates_in
from memkit.model.entries import Piece
from memkit.model.folder import Folder
from memkit.model.note import Note
from memkit.model.page import Page
from memkit.model.policy import Active, Policy, Router, Words
from memkit.model.text import units

# After its first paragraph, prose is the page's opening only this far. The rest is content.
_OPENING_LINES, _OPENING_UNITS = 20, 2500
# Agents append, so the last few short entries are the best guess at the newest undated work.
_NEWEST_ENTRIES, _NEWEST_SHARE, _SHORT_UNITS = 5, 0.1, 500


class Rank(IntEnum):
    """The order of leaving."""

    RETIRED = 0
    IDLE = 1
    UNDATED = 2
    RECENT = 3
    STANDING = 4
    PINNED = 5


@dataclass(frozen=True)
class Judged:
    entry: Piece
    rank: Rank
    used: Dated | None
    active_list: Piece | None  # the heading of the active list that it counts towards


def judge(folder: Folder, page: Page, clocks: Clocks, *, active_only: bool = False) -> list[Judged]:
    """The page's entries in their order of leaving, pinned ones last."""
    sections = _Sections(page, folder.policy)
    opening = _opening(page, sections, clocks)
    judged = []
    for entry in page.entries:
        if active_only and not sections.active_list(entry):
            continue
        if entry in opening:
            judged.append(Judged(entry, Rank.PINNED, None, None))
        else:
            used = clocks.entry_used(page, entry)
            rank = _rank(folder, page, entry, sections, clocks.idle_days(used) if used else None)
            judged.append(Judged(entry, rank, used, sections.active_list(entry)))
    newest = set(page.entries[-max(_NEWEST_ENTRIES, int(len(page.entries) * _NEWEST_SHARE)) :])
    return sorted(judged, key=lambda one: _order(one, newest, folder.policy.router))


def _order(one: Judged, newest: set[Piece], cap: Router) -> tuple[float, ...]:
    entry, size = one.entry, units(one.entry.text)
    if one.used:
        return one.rank, 0, one.used.day.toordinal(), entry.start
    if one.rank != Rank.UNDATED or (entry in newest and size <= _SHORT_UNITS):
        return one.rank, 1, 0, entry.start
    share = max(size / cap.max_units, (entry.end - entry.start) / cap.max_lines)
    return one.rank, 0, -share, -size, entry.start


def _rank(
    folder: Folder, page: Page, entry: Piece, sections: "_Sections", idle_days: int | None
) -> Rank:
    policy = folder.policy
    notes = folder.notes_of(page, entry)
    if (
        any(note.pinned for note in notes)
        or sections.say(entry, policy.entries.pinned_sections)
        or folder.pages_named(page, entry)
    ):
        return Rank.PINNED
    if notes and all(note.path in folder.retired for note in notes):
        return Rank.RETIRED
    if _is_standing(entry, notes, sections, policy):
        return Rank.STANDING
    if idle_days is not None:
        return Rank.IDLE if idle_days >= policy.decay.idle_days else Rank.RECENT
    corrects = _any_word(policy.entries.correction_words).search(entry.text)
    return Rank.RECENT if corrects and units(entry.text) <= _SHORT_UNITS else Rank.UNDATED


def _is_standing(
    entry: Piece, notes: Sequence[Note], sections: "_Sections", policy: Policy
) -> bool:
    words = policy.entries
    types = [type_of(note, policy) for note in notes]
    if any(kind in words.standing_types for kind in types):
        return True
    if sections.say(entry, words.standing_sections):
        return not any(kind in words.passing_types for kind in types)
    return not notes and bool(_rule_words(words.standing_words).search(entry.text))


def type_of(note: Note, policy: Policy) -> str:
    """The note's type or, without one, the type that its file name opens with."""
    if note.type:
        return note.type
    prefix = re.split(r"[-_]", note.stem.lower(), maxsplit=1)[0]
    return prefix if prefix in policy.entries.standing_types + policy.entries.passing_types else ""


def is_active_heading(heading: Piece, active: Active) -> bool:
    words = re.sub(r"^[\W\d_]+", "", heading.words)
    starts = _any_word(active.headings).match(words)
    return bool(starts) and not _any_word(active.not_headings).match(words)


class _Sections:
    """What the headings above an entry say about it."""

    def __init__(self, page: Page, policy: Policy) -> None:
        headings = [piece for piece in page.pieces if piece.kind == "heading"]
        # A title such as "Rules and memory" describes the whole file only when nothing else does.
        self.title = () if headings else tuple(p for p in page.pieces if p.kind == "title")
        self.active = {
            heading
            for heading in (*headings, *self.title)
            if page.role == "router" and is_active_heading(heading, policy.active)
        }

    def say(self, entry: Piece, words: Words) -> bool:
        return any(_says(heading.words, words) for heading in entry.headings or self.title)

    def active_list(self, entry: Piece) -> Piece | None:
        return next((h for h in entry.headings or self.title if h in self.active), None)


def _opening(page: Page, sections: _Sections, clocks: Clocks) -> set[Piece]:
    """The prose that introduces the page, and the few lines that introduce an active list."""
    if page.is_own:
        return set()
    pieces = [p for p in page.pieces if p.is_entry or p.kind in ("heading", "title")]
    body = [piece for piece in pieces if piece.kind != "title"]
    if body and body[0].level == 1 and not dates_in(body[0].text, clocks.today):
        body = body[1:]  # the first of several top-level headings also serves as the title
    opening: list[Piece] = []
    lines = size = 0
    for piece in body:
        lines, size = lines + piece.end - piece.start, size + units(piece.text)
        if piece.kind not in ("paragraph", "quote"):
            break
        too_long = lines > _OPENING_LINES or size > _OPENING_UNITS
        # "Last updated: May 3" may open a page. A long dated paragraph is the first of a log.
        may_be_dated = not opening and size <= _SHORT_UNITS
        if (opening and too_long) or (not may_be_dated and dates_in(piece.text, clocks.today)):
            break
        opening.append(piece)
    for heading, piece in pairwise(pieces):
        if heading in sections.active and _introduces(page, piece, clocks):
            opening.append(piece)
    return set(opening)


def _introduces(page: Page, piece: Piece, clocks: Clocks) -> bool:
    is_short_prose = piece.kind in ("paragraph", "quote") and units(piece.text) <= _SHORT_UNITS
    return is_short_prose and not page.links_in(piece) and not dates_in(piece.text, clocks.today)


def _whole(word: str) -> str:
    """Japanese and Chinese have no word boundaries, so only Latin letters mark one."""
    before = "(?<![A-Za-z])" if word[:1].isascii() else ""
    after = "(?![A-Za-z])" if word[-1:].isascii() else ""
    return before + re.escape(word) + after


@lru_cache(maxsize=64)  # every entry of a section asks about the same few headings
def _says(heading: str, words: Words) -> bool:
    return bool(_any_word(words).search(heading))


@cache
def _any_word(words: Words) -> re.Pattern[str]:
    return re.compile("|".join(map(_whole, words)) or "(?!)", re.IGNORECASE)


@cache
def _rule_words(words: Words) -> re.Pattern[str]:
    """`NEVER push` and `Never push` are rules. `The build never ran` is not."""
    spoken = _any_word(words).pattern
    return re.compile(rf"{spoken}|(?:^|[.!:;] |— )[\W\d_]{{0,8}}(?i:{spoken})")
