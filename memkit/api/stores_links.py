"""Keep an adopted file's links on the notes that they meant, when those get new names."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import quote

from memkit.model.folder import Folder
from memkit.model.frontmatter import header_end
from memkit.model.note import Link
from memkit.model.text import decode, encode, split_lines

# What stands before and after a link's target, by syntax.
_AROUND = {
    "wikilink": (r"\[\[\s*", r"\s*(?:\\?\||#|\]\])"),
    "markdown": (r"\]\(\s*<?|\]:\s*<?", r"[\s>#)]|$"),
    "frontmatter": (r"""(?:[:,\[]|^\s*-)\s*["']?""", r"""["']?\s*(?:[,\]|#]|$)"""),
}


def repointed(old: Folder, path: str, raw: bytes, places: Mapping[str, str]) -> bytes:
    """`places` says where each of the old folder's files goes."""
    edits = [
        (link, _target(link, places[path], places[found.path]))
        for link, found in zip(old.links.get(path, ()), old.resolved.get(path, ()), strict=True)
        if link.target and found.path and found.path in places
        if places[found.path] != found.path or (link.syntax == "markdown" and places[path] != path)
    ]
    if not edits:
        return raw
    decoded = decode(raw)
    lines = split_lines(decoded.text)
    for link, target in edits:
        lines[link.line - 1] = _with_target(lines[link.line - 1], link, target)
    return encode("".join(lines), decoded)


def with_own_name(old: Folder, path: str, raw: bytes, mark: str) -> bytes:
    """Two notes of one `name` would make every link by that name ambiguous."""
    if path not in old.notes:
        return raw
    decoded = decode(raw)
    end = header_end(decoded.text)
    name = re.compile(r"""^(name:[ \t]*["']?\w[^\r\n]*?)(?=["']?[ \t]*\r?$)""", re.MULTILINE)
    header = name.sub(lambda found: found[1] + mark, decoded.text[:end], count=1)
    return encode(header + decoded.text[end:], decoded)


def _target(link: Link, source: str, destination: str) -> str:
    if link.syntax == "markdown":
        # Both may start with `../`, so they are measured from a folder that has parents.
        top = "/_" * (source.count("../") + destination.count("../") + 1)
        path = posixpath.relpath(f"{top}/{destination}", posixpath.dirname(f"{top}/{source}"))
        return re.sub(r"[\s()<>#%]", lambda found: quote(found[0]), path)
    name = destination if "/" in link.target else posixpath.basename(destination)
    return name if link.target.endswith(".md") else name.removesuffix(".md")


def _with_target(line: str, link: Link, target: str) -> str:
    before, after = _AROUND[link.syntax]
    spellings = {link.target, link.target.replace(" ", "%20"), quote(link.target, errors="replace")}
    written = "|".join(map(re.escape, sorted(spellings)))
    code_or_link = re.compile(rf"`[^`\n]+`|({before})(?:{written})(?={after})")
    return code_or_link.sub(lambda found: found[1] + target if found[1] else found[0], line)
