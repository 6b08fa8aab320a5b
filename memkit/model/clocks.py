"""The two clocks, last used and last verified. Every date knows where it came from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from memkit.model.dates import dates_in
from memkit.model.entries import Piece
from memkit.model.folder import Folder
from memkit.model.note import Note
from memkit.model.observations import Observations, entry_key
from memkit.model.page import Page
from memkit.model.reads import Reads

_VERIFYING_KEYS = ("verified", "modified", "updated", "date")


class Dated(NamedTuple):
    day: date
    source: str


def latest(dates: Iterable[Dated | None]) -> Dated | None:
    """Of equal days the first wins, so list the most telling source first."""
    return max((dated for dated in dates if dated), key=lambda dated: dated.day, default=None)


@lru_cache(maxsize=64)  # every entry of a section asks about the same few headings
def day_of_heading(heading: str, today: date) -> date | None:
    return max(dates_in(heading, today), default=None)


@dataclass(frozen=True)
class Clocks:
    folder: Folder
    today: date
    observations: Observations
    commit_dates: Callable[[], Mapping[str, date]]  # asked only when a last edit is needed
    reads: Reads = field(default_factory=Reads)

    def idle_days(self, dated: Dated) -> int:
        return max((self.today - dated.day).days, 0)

    def entry_used(self, page: Page, entry: Piece) -> Dated | None:
        """None for an undated entry."""
        linked = (self.note_used(path) for path in self.folder.targets(page, entry))
        appeared = self.observations.appeared.get(entry_key(entry))
        seen = Dated(appeared, "first seen") if appeared else None
        return latest([self._written(entry), *linked, seen])

    def note_used(self, path: str) -> Dated | None:
        if handoff := self.folder.handoffs.get(path):
            return latest([*([] if handoff.automated else _fields(handoff)), self.read(path)])
        if note := self.folder.notes.get(path):
            others = (self.read(path), self._handed_off.get(path), self._edits.get(path))
            return latest([*_fields(note), *others])
        return None

    def read(self, path: str) -> Dated | None:
        """None says only that no read is on record, never that the file is unused."""
        day = self.reads.last(path)
        return Dated(day, "last read") if day else None

    def verified(self, path: str) -> Dated | None:
        """Reading a note, or linking it, never moves this clock."""
        note = self.folder.notes.get(path) or self.folder.handoffs[path]
        stamped = latest(_fields(note, _VERIFYING_KEYS))
        return stamped or latest(_fields(note, ("file name",))) or self._edits.get(path)

    def _written(self, entry: Piece) -> Dated | None:
        if days := dates_in(entry.text, self.today):
            return Dated(max(days), "date in the entry")
        for heading in reversed(entry.headings):
            if day := day_of_heading(heading.text, self.today):
                return Dated(day, "date in its heading")
        return None

    @cached_property
    def _handed_off(self) -> Mapping[str | None, Dated]:
        dated = [
            (max(day for _, day in handoff.dates), path)
            for path, handoff in self.folder.handoffs.items()
            if handoff.links and handoff.dates and not handoff.automated
        ]
        used: dict[str | None, Dated] = {}
        for day, path in sorted(dated):  # so that the latest overwrites the rest
            when = Dated(date.fromisoformat(day), f"linked by {path}")
            for found in self.folder.resolved[path]:
                used[found.path] = when
        return used

    @cached_property
    def _edits(self) -> Mapping[str, Dated]:
        committed = self.commit_dates()
        edits = {
            path: Dated(committed[path], "last commit")
            if path in committed
            else Dated(_day_of(self.folder.mtimes[path]), "last edit")
            for path in self.folder.notes
        }
        days = Counter(dated.day for dated in edits.values())
        # A day that most notes share is the day of a clone or a copy, not of anyone's work.
        return {path: dated for path, dated in edits.items() if days[dated.day] * 2 <= len(edits)}


def _fields(note: Note, keys: tuple[str, ...] | None = None) -> list[Dated]:
    return [
        Dated(date.fromisoformat(day), key if " " in key else f"`{key}` field")
        for key, day in note.dates
        if keys is None or key in keys
    ]


def _day_of(mtime: float) -> date:
    try:
        return date.fromtimestamp(mtime)
    except (OverflowError, OSError, ValueError):
        return date.min
