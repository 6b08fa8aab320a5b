"""Cron expressions, with cron's own meaning.

APScheduler's reader counts Monday as 0 and joins the two day fields with AND, so it is not used.
Times are those of the wall clock, without a zone: an hour that repeats does not repeat a job.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from memkit.model.errors import MemkitError


class _Field(NamedTuple):
    name: str
    low: int
    high: int
    words: str = ""


_WEEKDAY = _Field("day of week", 0, 7, "sun mon tue wed thu fri sat")
_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of month", 1, 31),
    _Field("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _WEEKDAY,
)
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_NUMBER = re.compile(r"[0-9]{1,4}")
_LONGEST_GAP_DAYS = 41 * 366  # between two 29 Februaries on one weekday


@dataclass(frozen=True)
class Cron:
    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]  # Sunday is 0
    either_day: bool  # neither day field starts with `*`, so matching one is enough

    def after(self, moment: datetime) -> datetime:
        """The first time that matches and is later than `moment`."""
        times = [time(h, m) for h in sorted(self.hours) for m in sorted(self.minutes)]
        for offset in range(_LONGEST_GAP_DAYS):
            day = moment.date() + timedelta(offset)
            for each in times if self._is_on(day) else ():
                if (found := datetime.combine(day, each)) > moment:
                    return found
        raise MemkitError("the day of month never comes in that month")

    def _is_on(self, day: date) -> bool:
        matches = day.day in self.days, day.isoweekday() % 7 in self.weekdays
        return day.month in self.months and (any(matches) if self.either_day else all(matches))


def parse(expression: str) -> Cron:
    text = expression.strip().lower()
    if text.startswith("@") and text not in _NICKNAMES:
        raise MemkitError(f"expected five fields, or one of {', '.join(_NICKNAMES)}")
    parts = _NICKNAMES.get(text, text).split()
    if len(parts) != len(_FIELDS):
        names = ", ".join(field.name for field in _FIELDS)
        raise MemkitError(f"expected five fields ({names}), not {len(parts)}")
    minutes, hours, days, months, weekdays = (
        frozenset(value for item in part.split(",") for value in _values(item, field))
        for part, field in zip(parts, _FIELDS, strict=True)
    )
    either_day = not parts[2].startswith("*") and not parts[4].startswith("*")
    cron = Cron(minutes, hours, days, months, frozenset(day % 7 for day in weekdays), either_day)
    cron.after(datetime(2000, 1, 1))  # refuses 30 February
    return cron


def _values(item: str, field: _Field) -> range:
    span, slash, step = item.partition("/")
    if slash and not (_NUMBER.fullmatch(step) and int(step)):
        raise MemkitError(f"the {field.name} has the step {step!r}; expected 1 or more")
    first, dash, last = span.partition("-")
    if span == "*":
        low, high = field.low, field.high
    elif dash:
        low, high = _value(first, field), _value(last, field)
    else:
        low = _value(first, field)
        high = field.high if slash else low
    if field is _WEEKDAY and high == 0 < low:  # fri-sun
        high = 7
    if low > high:
        raise MemkitError(f"the {field.name} has the range {span}, which runs backwards")
    return range(low, high + 1, int(step or 1))


def _value(text: str, field: _Field) -> int:
    words = field.words.split()
    if text in words:
        return field.low + words.index(text)
    if _NUMBER.fullmatch(text) and field.low <= int(text) <= field.high:
        return int(text)
    named = f", or {words[0]} to {words[-1]}" if words else ""
    raise MemkitError(f"the {field.name} has {text!r}; expected {field.low} to {field.high}{named}")
