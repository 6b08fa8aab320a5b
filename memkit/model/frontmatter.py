"""Read the header of a note, one key at a time, so that a broken value loses no other.

Most headers are written by a model, and are only nearly YAML: values hold `: ` and ` #`, or open
with a backtick. Such a value is the whole text after its key. YAML is asked only about values
that have a structure, and is imported only then.
"""

import json
import re
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from memkit.model.note import Problem

MAX_DEPTH = 20
# The most text that YAML is given from one header. Real headers are a hundredth of this.
MAX_YAML_CHARS = 200_000

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_OPENING = re.compile(r"\ufeff?\s*+(?<![^\n\ufeff])---++[ \t]*+\r?\n")
_CLOSING = re.compile(r"\n(?:---++|\.\.\.)[ \t]*+\r?(?:\n|\Z)")
_KEY = re.compile(
    r"""
    (?: (?P<plain> [\w$@][\w$@./-]*+ (?:[ ][\w./-]++){0,3}+ )     # up to four words
      | "(?P<double>[^"]++)" | '(?P<single>[^']++)' )
    [ \t]*+ (?: :(?=\s|$) | ： | :(?<=[a-z]:)(?![/:\\]) )          # the space may be forgotten
    """,
    re.VERBOSE,
)
_PLAIN_LINE = re.compile(r"\n( *+)([A-Za-z_][\w-]*+):(?![^ \r\n]) *+(.*)")
_QUOTED = re.compile(
    r"""(?: "(?P<double>(?:[^"\\]++|\\.)*+)" | '(?P<single>(?:[^']++|'')*+)' ) (?:[ \t]+\#.*)?""",
    re.VERBOSE,
)
_FLOW_ITEM = re.compile(r"""[ \t]*+(?:"([^"\\]*+)"|'([^']*+)'|([^][{}"'*&!:,]*+))[ \t]*+(?:,|$)""")
_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]{0,2}(?:[ \t]+#.*)?")
_ANCHOR_OR_ALIAS = re.compile(r"[&*]([\w-]++)(?=[\s,\]}]|$)")
_YAML_OPENERS = frozenset("\"'[{|>!")
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_NULLS = frozenset(("~", "null", "Null", "NULL"))
_TEXT_KEYS = frozenset(("name", "title", "description"))
_NOTE_KEYS = _TEXT_KEYS | {"type", "metadata", "tags", "date"}


class Field(NamedTuple):
    key: str  # in lower case
    value: Value  # scalars are text, spelled as in the file; "" when there is none
    line: int  # of the key, counted from the top of the file
    last_line: int  # of its value
    nested: bool  # under `metadata:`


class Frontmatter(NamedTuple):
    fields: tuple[Field, ...]
    end: int  # the offset just past the closing line; 0 when the header is never closed
    problems: tuple[Problem, ...]


class _Block(NamedTuple):
    """A key with the lines that belong to it."""

    key: str
    line: int
    first: str  # the rest of the key's line
    more: list[str]


class _Refused(Exception):
    """YAML that would be costly or dangerous to load. The message says why."""


def header_end(text: str) -> int:
    """The offset just past the header's closing line, or 0 if `text` has no header."""
    opening = _OPENING.match(text)
    found = _locate(text, opening.end()) if opening else None
    return found[1] if found else 0


def read_frontmatter(text: str) -> Frontmatter | None:
    """The header of `text`, or None if it has none."""
    opening = _OPENING.match(text)
    if not opening:
        return None
    return _plain_header(text, opening.end()) or _any_header(text, opening.end())


def _plain_header(text: str, start: int) -> Frontmatter | None:
    """The usual header, with one `key: value` on every line, read in a single pass."""
    closing = _CLOSING.search(text, start - 1)
    if not closing:
        return None
    inside = text[start - 1 : closing.start()]
    rows = _PLAIN_LINE.findall(inside)
    if len(rows) != inside.count("\n") or _aliased_anchors(inside):
        return None
    fields: list[Field] = []
    margin = ""  # the indent under `metadata:`, while inside it
    is_opened = False  # by the line before, which is a bare `metadata:`
    for line, (indent, key, written) in enumerate(rows, text.count("\n", 0, start) + 1):
        if indent and is_opened:
            fields.pop()
        elif indent and indent != margin:
            return None
        margin, key = indent, key.lower()
        is_opened = key == "metadata" and not indent and not written.strip()
        value = _one_line_value(key, written.rstrip())
        if value is None:
            return None
        fields.append(Field(key, value, line, line, bool(indent)))
    return Frontmatter(tuple(fields), closing.end(), ())


def _any_header(text: str, start: int) -> Frontmatter | None:
    found = _locate(text, start)
    if not found:
        return None
    blocks, end = found
    problems = []
    if not end:
        message = "the frontmatter is never closed"
        fix = f"add a line holding only --- after line {_last_line(blocks[-1])}"
        problems.append(Problem("frontmatter", blocks[0].line - 1, message, fix))
    anchors = _aliased_anchors(text[:end])
    fields = []
    budget = MAX_YAML_CHARS
    for block, nested in _unnest(blocks):
        value = _simple_value(block, anchors)
        if value is None:
            budget -= len(block.first) + sum(map(len, block.more)) + 100
            try:
                value = _structured_value(block, anchors, budget)
            except _Refused as refusal:
                value = ""
                message = f"`{block.key}` was not read: {refusal}"
                fix = "write the value out as plain text or a flat list"
                problems.append(Problem("frontmatter", block.line, message, fix))
        fields.append(Field(block.key.lower(), value, block.line, _last_line(block), nested))
    return Frontmatter(tuple(fields), end, tuple(problems))


def _locate(text: str, start: int) -> tuple[list[_Block], int] | None:
    """The keys after the opening rule that ends at `start`, and where their header ends."""
    line = text.count("\n", 0, start) + 1
    closing = _CLOSING.search(text, start - 1)
    lines = text[start : closing.start() if closing else len(text)].split("\n")
    blocks, strays = _blocks(lines, line)
    if closing and _is_header(blocks, strays, lines):
        return blocks, closing.end()
    # Either a rule opens the file, or the closing line was forgotten.
    length = next((n for n, row in enumerate(lines) if _ends_keys(row)), len(lines))
    blocks, _ = _blocks(lines[:length], line)
    return (blocks, 0) if any(block.key in _NOTE_KEYS for block in blocks) else None


def _ends_keys(line: str) -> bool:
    return not line.strip() or not (line[0] in " \t-" or _KEY.match(line))


def _is_header(blocks: list[_Block], strays: list[int], lines: list[str]) -> bool:
    """Whether the lines between two rules are keys rather than prose."""
    if not blocks:
        return not any(map(str.strip, lines))
    if not strays:
        # "Note: this moved." between two rules is valid YAML, but sentences are not keys.
        return len(blocks) > 1 or bool(lines[0].strip()) or blocks[0].key.islower()
    # A value may be wrapped without its indent, but a paragraph of its own is the body.
    if any(n == 0 or lines[n - 1].strip()[:1] in ("", "#") for n in strays):
        return False
    return any(block.key.lower() in _NOTE_KEYS for block in blocks)


def _blocks(lines: list[str], first_line: int) -> tuple[list[_Block], list[int]]:
    """Group lines under their keys. Also give the indexes of those that YAML would not place."""
    blocks: list[_Block] = []
    strays = []
    margin = None
    for index, line in enumerate(lines):
        line = line.rstrip()
        content = line.lstrip()
        indent = len(line) - len(content)
        if not content or content[0] == "#":
            if blocks:
                blocks[-1].more.append(line if margin is not None and indent > margin else "")
            continue
        if margin is None:
            margin = indent
        if indent <= margin and (match := _KEY.match(content)):
            key = match["plain"] or match["double"] or match["single"]
            blocks.append(_Block(key, first_line + index, content[match.end() :].lstrip(), []))
            continue
        if not blocks or (indent <= margin and content[0] not in "-]}"):
            strays.append(index)
        if blocks:
            blocks[-1].more.append(line)
    for block in blocks:
        while block.more and not block.more[-1]:
            block.more.pop()
    return blocks, strays


def _last_line(block: _Block) -> int:
    return block.line + len(block.more)


def _unnest(blocks: list[_Block]) -> list[tuple[_Block, bool]]:
    """Each block, with those under `metadata:` in its place and marked as nested."""
    flat = []
    for block in blocks:
        inner: list[_Block] = []
        if block.more and block.first[:1] in ("", "#") and block.key.lower() == "metadata":
            inner, _ = _blocks(block.more, block.line + 1)
        flat += [(child, True) for child in inner] or [(block, False)]
    return flat


def _aliased_anchors(header: str) -> frozenset[str]:
    """Names both set with `&` and used with `*`. Without its anchor, `*word` is only text."""
    if "&" not in header or "*" not in header:
        return frozenset()
    marks = {match[0] for match in _ANCHOR_OR_ALIAS.finditer(header)}
    return frozenset(mark[1:] for mark in marks if mark[0] == "&" and "*" + mark[1:] in marks)


def _simple_value(block: _Block, anchors: frozenset[str]) -> "Value | None":
    """The value, if it can be read without YAML."""
    if anchors and ("*" in block.first or "&" in block.first or block.more):
        return None
    if not block.more:
        return _one_line_value(block.key.lower(), block.first)
    if block.first:
        return _as_text(block) if block.first[0] not in "\"'[{|>&!#" else None
    if block.key.lower() in _TEXT_KEYS and _as_text(block)[:1].isalnum():
        return _as_text(block)
    items: list[Value] = []
    for line in filter(None, map(str.strip, block.more)):
        if line[0] == "#":
            continue
        item = _scalar(line[1:].lstrip()) if line[:2] in ("-", "- ") else None
        if item is None:
            return None
        items.append(item)
    return items


def _one_line_value(key: str, text: str) -> "Value | None":
    if text[:1] not in _YAML_OPENERS:
        return "" if text in _NULLS else text
    if key in _TEXT_KEYS and text.startswith(("[", "{")):
        return text  # `name: [draft]` is a name, not a list
    return _flow_list(text) if text[0] == "[" else _scalar(text)


def _scalar(text: str) -> str | None:
    if text[:1] not in _YAML_OPENERS or text.startswith("{{") or _is_wikilink(text):
        return "" if text in _NULLS else text
    match = _QUOTED.fullmatch(text)
    if not match:
        return None
    if match["single"] is not None:
        return match["single"].replace("''", "'")
    inner = match["double"]
    if "\\" not in inner:
        return inner
    try:
        # Unlike YAML, JSON joins an escaped surrogate pair, which is how scripts write emoji.
        return str(json.loads(f'"{inner}"', strict=False))
    except ValueError:
        return None


def _is_wikilink(text: str) -> bool:
    """YAML would take `[[oven]]` for a list in a list."""
    return text.startswith("[[") and not text.startswith("[[[[")


def _flow_list(text: str) -> "Value | None":
    if _is_wikilink(text):
        return text
    if not text.endswith("]"):
        return None
    items: list[Value] = []
    position, end = 1, len(text) - 1
    while position < end:
        match = _FLOW_ITEM.match(text, position, end)
        if not match:
            return None
        plain = (match[3] or "").strip()
        items.append(match[1] or match[2] or ("" if plain in _NULLS else plain))
        position = match.end()
    return items


def _as_text(block: _Block) -> str:
    return " ".join(filter(None, map(str.strip, (block.first, *block.more))))


def _bracket_depth(text: str) -> int:
    return max(accumulate((char in "[{") - (char in "]}") for char in text))


def _structured_value(block: _Block, anchors: frozenset[str], budget: int) -> Value:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    if budget < 0:
        raise _Refused(f"the frontmatter holds over {MAX_YAML_CHARS:,} characters of YAML")
    if block.first.startswith("!") and not block.first.startswith("!!"):
        return _as_text(block)  # YAML would drop "!important" as a tag
    if block.first.startswith(("[", "{")) and _bracket_depth(_as_text(block)) > MAX_DEPTH:
        raise _Refused(_TOO_DEEP)
    # The base loader leaves every scalar as text: no 12:30 read as 750, no `no` as false.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    rows = [" " + line.replace("\t", "  ", len(line) - len(line.lstrip())) for line in block.more]
    source = "\n".join((f"key: {block.first}", *rows))
    try:
        depth = 0
        for event in yaml.parse(source, Loader=loader):
            if isinstance(event, yaml.AliasEvent):
                if event.anchor in anchors:
                    raise _Refused("it uses a YAML alias, which can expand without limit")
                return _as_text(block)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH + 1:  # the key's own mapping is one
                raise _Refused(_TOO_DEEP)
        value: Value = YAMLHandler().load(source, Loader=loader)["key"]
    except (yaml.YAMLError, ValueError):  # ValueError: text that is not Unicode
        if _BLOCK_SCALAR.fullmatch(block.first):
            return _as_text(block._replace(first=""))
        text = _as_text(block)
        quoted = _QUOTED.fullmatch(text)  # with an escape that YAML lacks, as in a Windows path
        return quoted["double"] if quoted and quoted["double"] else text
    return value
