"""Repair dead links that have one certain target. A mere resemblance is never enough."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from memkit.editing.revision import Revision
from memkit.editing.sites import sites, spelling, spliced
from memkit.model.folder import Folder
from memkit.model.names import fold
from memkit.model.note import Link

# Every folder may have one, so the same name elsewhere is not the same file.
_GENERIC = frozenset({"readme", "index", "memory", "claude", "agents", "skill", "changelog"})


class Repair(NamedTuple):
    source: str
    line: int
    was: str
    now: str
    resolved: str


def repair(
    revision: Revision, only: str | None, is_project_file: Callable[[str], bool]
) -> tuple[Revision, list[Repair]]:
    folder = revision.folder
    by_words = _by_words(folder)
    files, repairs = {}, []
    for source in [only] if only else sorted(folder.links):
        certain = {
            link: path
            for link, found in zip(folder.links[source], folder.resolved[source], strict=True)
            if found.kind == "unresolved" and not is_project_file(link.target)
            if (path := _certain(folder, by_words, link)) and path != source
        }
        if not certain:
            continue
        text, edits = revision.text(source), {}
        for site in sites(text, folder.links[source]):
            path = certain.get(site.link)
            if path and (new := spelling(folder.resolver, source, site, path)):
                edits[site.begin, site.end] = new
                repairs.append(Repair(source, site.link.line, site.link.target, new, path))
        files[source] = revision.encoded(source, spliced(text, edits))
    return revision.with_files(files), repairs


def _certain(folder: Folder, by_words: dict[str, set[str]], link: Link) -> str | None:
    """The only file with that name in another folder, or with the same words."""
    stem = posixpath.basename(link.target).removesuffix(".md")
    if fold(stem) in _GENERIC or not _words(stem):
        return None
    found = folder.resolver.find(stem)
    paths = {*filter(None, [found.path]), *found.candidates, *by_words.get(_words(stem), ())}
    return paths.pop() if len(paths) == 1 else None


def _by_words(folder: Folder) -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for path, note in (*folder.notes.items(), *folder.handoffs.items()):
        for name in (note.stem, note.name, path[:-3]):
            table.setdefault(_words(name), set()).add(path)
    return table


def _words(name: str) -> str:
    return " ".join(re.sub(r"[-.,:;!?'\"()/—–]", " ", fold(name)).split())
