"""How much of a router the client loads.

The client drops frontmatter and block comments, trims the rest, and cuts it at a line end.
It finds comments with a Markdown lexer, so one inside a list item, a code fence or an HTML block
stays and counts. tests/client holds each rule here against the real client.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memkit.model.policy import Router
from memkit.model.text import units

Line = tuple[int, str]  # the line's number in the file, and its text as loaded

# What JavaScript calls white space. Python's set has U+001C to U+001F and U+0085, but no U+FEFF.
_SPACE = (
    " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_COMMENT = re.compile(r" {0,3}<!--")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_BULLET = re.compile(r"( {0,3}(?:[-+*]|\d{1,9}[.)]))([ \t]+|$)")
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s|$)")


class Load(NamedTuple):
    lines: int
    units: int
    first_cut_line: int | None  # the file's first line that does not load whole
    fill: float  # the larger share of the two limits; 1.0 is at the cap


def measure(text: str, limits: Router) -> Load:
    lines = visible_lines(text)
    size = units("\n".join([line for _, line in lines]))
    fill = max(len(lines) / limits.max_lines, size / limits.max_units)
    return Load(len(lines), size, _first_cut_line(lines, limits), fill)


def visible_lines(text: str) -> list[Line]:
    """The lines that count towards the cap, whether or not they fit under it."""
    start = _body_start(text)
    first = text.count("\n", 0, start) + 1
    lines = list(enumerate(text[start:].split("\n"), first))
    if text.find("<!--", start) >= 0:
        lines = list(_without_comments([(n, line.removesuffix("\r")) for n, line in lines]))
    return _trimmed(lines)


def _first_cut_line(lines: list[Line], limits: Router) -> int | None:
    end = -1
    for count, (number, line) in enumerate(lines, 1):
        end += 1 + units(line)
        if count > limits.max_lines or end > limits.max_units:
            return number
    return None


def _body_start(text: str) -> int:
    opening, newline, _ = text.partition("\n")
    if not newline or opening.rstrip(_SPACE) != "---":
        return 0
    closing = text.find("---", len(opening))
    return 0 if closing < 0 else len(text) - len(text[closing + 3 :].lstrip(_SPACE))


def _trimmed(lines: list[Line]) -> list[Line]:
    start, stop = 0, len(lines)
    while start < stop and not lines[start][1].strip(_SPACE):
        start += 1
    while start < stop and not lines[stop - 1][1].strip(_SPACE):
        stop -= 1
    kept = lines[start:stop]
    if kept:
        kept[0] = (kept[0][0], kept[0][1].lstrip(_SPACE))
        kept[-1] = (kept[-1][0], kept[-1][1].rstrip(_SPACE))
    return kept


def _without_comments(lines: list[Line]) -> Iterator[Line]:
    at = 0
    item_indent = 0  # where the text of the open list item starts, or 0 outside a list
    while at < len(lines):
        line = lines[at][1]
        stop = at + 1
        if not line.strip() or (item_indent and line.expandtabs(4).startswith(" " * item_indent)):
            pass
        elif _COMMENT.match(line):
            item_indent = 0
            stop = next((i + 1 for i in range(at, len(lines)) if "-->" in lines[i][1]), 0)
            if not stop:
                yield from lines[at:]
                return
            number, last = lines[stop - 1]
            residue = line[: line.index("<")] + last.partition("-->")[2]
            if residue.strip(_SPACE):
                yield number, residue
            else:
                while stop < len(lines) and not lines[stop][1]:
                    stop += 1
            at = stop
            continue
        elif fence := _FENCE.match(line):
            item_indent = 0
            while stop < len(lines) and not lines[stop][1].lstrip(" ").startswith(fence[1]):
                stop += 1
            stop += 1
        elif bullet := _BULLET.match(line):
            item_indent = len(bullet[1]) + (len(bullet[2]) if 0 < len(bullet[2]) <= 4 else 1)
        elif _HEADING.match(line) or not lines[at - 1][1].strip():
            item_indent = 0
        yield from lines[at:stop]
        at = stop
