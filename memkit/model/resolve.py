"""What a link points at: a file of the folder, something known elsewhere, or nothing."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from memkit.model import policy
from memkit.model.likeliest import Likeliest
from memkit.model.links import is_url
from memkit.model.note import Link, Note

CLASSES = (
    "memory",
    "handoff",
    "wiki",
    "rule",
    "person",
    "ticket",
    "url",
    "file",
    "ambiguous",
    "unresolved",
)
_USUAL_TYPES = ("user", "feedback", "project", "reference")
_FOLDER_PAGES = ("index.md", "README.md")
_ABSOLUTE = re.compile(r"/|~/|\$\{?\w+\}?/|[A-Za-z]:[/\\]")
LINE_OR_QUERY = re.compile(r":\d+(?:[:-]\d+)?$|\?.*")

Table = dict[str, list[str]]


class Resolution(NamedTuple):
    kind: str  # one of CLASSES
    path: str | None  # relative to the folder, with "/"
    step: str  # how it was matched
    candidates: tuple[str, ...] = ()  # when several files match, in which case `path` is None


class Elsewhere(NamedTuple):
    """A file outside the folder that links may name."""

    kind: str  # wiki, rule, person or file
    path: str  # relative to the folder, with "/"
    name: str  # its path in its source or project, or the name of a skill


_UNRESOLVED = Resolution("unresolved", None, "")
_URL = Resolution("url", None, "url")


def fold(name: str) -> str:
    """The spelling that ignores case, Unicode form, and the choice of `-`, `_` or space."""
    return normalize("NFC", name).casefold().replace("_", "-").replace(" ", "-")


def target_key(source: str, link: Link) -> str:
    """The same for `[[Slow Rise]]`, `[[slow_rise.md]]` and `[x](../slow-rise.md)`."""
    target = link.target
    if link.syntax == "markdown" or target.startswith(("./", "../")):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), target))
    return fold(_bare(target))


def _nfc(name: str) -> str:
    return normalize("NFC", name)


def _bare(name: str) -> str:
    return name[:-3] if name[-3:].lower() == ".md" else name


def _stem(path: str) -> str:
    return _bare(path[path.rfind("/") + 1 :])


def _table(pairs: Iterable[tuple[str, str]]) -> Table:
    table: Table = {}
    for key, path in pairs:
        if key not in table:
            table[key] = [path]
        elif table[key][-1] != path:
            table[key].append(path)
    return table


def _each(respell: Callable[[str], str], names: Iterable[str]) -> list[str]:
    """One call over all the names is many times quicker than a call for each."""
    return respell("\0".join(names)).split("\0")


def _ending_in(name: str, spelled: str) -> bool:
    return f"/{spelled}".endswith(f"/{name}")


class Resolver:
    """Resolves the links of one folder. Each lookup table is built when a link first needs it.

    `root` is the folder's absolute path with "/". With it, a link that is absolute, or that
    leaves the folder and comes back, finds its note.
    """

    def __init__(
        self,
        notes: Mapping[str, Note],
        handoffs: Mapping[str, Note],
        pages: Collection[str],
        files: Collection[str],
        patterns: policy.Links,
        elsewhere: Callable[[], Sequence[Elsewhere]],
        root: str = "",
    ) -> None:
        self._notes = notes
        self._handoffs = handoffs
        self._pages = pages
        self._files = frozenset(files)
        self._patterns = patterns
        self._list_elsewhere = elsewhere
        self._root = root
        self._by_target: dict[str, Resolution] = {}  # answers that hold for any source
        self._by_place: dict[tuple[str, str, str], Resolution] = {}
        self._rivals: dict[str, tuple[Table, Resolution]] = {}
        self._left_over: dict[str, Resolution | None] = {}
        self._guesses: dict[str, str | None] = {}

    def resolve(self, source: str, link: Link) -> Resolution:
        target = link.target
        if link.syntax != "markdown" and (known := self._by_target.get(target)):
            return known
        if not target:
            return self._found(source, "self")
        if link.syntax != "markdown" and (known := self._exact(target)):
            self._by_target[target] = known
            return known
        place = source.rpartition("/")[0]
        key = (place, link.syntax, target)
        if key not in self._by_place:
            self._by_place[key] = self._resolve(*key)
        return self._by_place[key]

    def resolve_all(self, source: str, links: Iterable[Link]) -> tuple[Resolution, ...]:
        known = self._by_target.get
        return tuple(
            [
                (link.syntax != "markdown" and known(link.target)) or self.resolve(source, link)
                for link in links
            ]
        )

    def find(self, typed: str) -> Resolution:
        """The note, handoff or page that a user means by a path, stem, name or `[[link]]`."""
        name = typed.strip().removeprefix("[[").removesuffix("]]").strip()
        found = self._at(self._joined("", name)) or self._named("", name, nearest=False)
        return found if found and found.kind != "file" else _UNRESOLVED

    def path_from(self, source: str, wanted: str) -> str:
        """The relative path, which from a sibling handoff passes through the folder's own name."""
        # Anchored at a made-up depth, so that the working directory plays no part.
        depth = "/_" * (source.count("../") + wanted.count("../") + 1)
        top = f"{depth}/{self._root}"
        return posixpath.relpath(f"{top}/{wanted}", posixpath.dirname(f"{top}/{source}"))

    def likeliest(self, target: str) -> str | None:
        if target not in self._guesses:
            self._guesses[target] = self._likeliest.path_for(fold(_stem(target)))
        return self._guesses[target]

    def _exact(self, target: str) -> Resolution | None:
        """The first two steps for a plain name, which settle nearly every wikilink."""
        paths, step = self._stems.get(target), "stem"
        if not paths and "/" not in target and "." not in target:
            paths, step = self._names.get(target), "name"
        return self._found(paths[0], step) if paths and len(paths) == 1 else None

    def _resolve(self, place: str, syntax: str, target: str) -> Resolution:
        if syntax == "markdown":
            return _URL if is_url(target) else self._markdown(place, target)
        if "://" in target:
            return _URL
        if found := self._named(place, target):
            if "/" not in target and _nfc(_bare(target)) not in self._rivals:
                self._by_target[target] = found
            return found
        if target not in self._left_over:
            self._left_over[target] = self._outside(target) or self._matching(target)
        if found := self._left_over[target]:
            return found
        if target.startswith(("../", "~/")) and self._leaves(self._joined(place, target)):
            return self._markdown(place, target)
        if syntax == "frontmatter" and target.endswith(".md") and not self._could_be_here(target):
            return Resolution("file", None, "path")
        return _UNRESOLVED

    def _found(self, path: str, step: str) -> Resolution:
        if path in self._handoffs:
            return Resolution("handoff", path, step)
        return Resolution("file" if path in self._files else "memory", path, step)

    # Links by path

    def _markdown(self, place: str, target: str) -> Resolution:
        path = self._joined(place, target)
        if found := self._at(path):
            return found
        if (plain := LINE_OR_QUERY.sub("", target)) and plain != target:
            target, path = plain, self._joined(place, plain)
        # Vaults also write paths from their top.
        from_top = posixpath.normpath(target)
        if found := self._at(path) or (None if target[0] == "." else self._at(from_top)):
            return found
        if _ABSOLUTE.match(path):
            return Resolution("file", None, "outside")
        if self._leaves(path):
            return Resolution(self._elsewhere_kinds.get(_nfc(path), "file"), path, "outside")
        for other in self._elsewhere_names.get(fold(_stem(target)), ()):
            if _nfc(other.name) == _nfc(from_top):
                return Resolution(other.kind, other.path, "elsewhere")
        # Only a Markdown file's absence is certain: the rest may be project files or `a[i](x)`,
        # and dot-folders are not read.
        if _bare(path) == path or "/." in f"/{path}":
            return Resolution("file", None, "path")
        return _UNRESOLVED

    def _joined(self, place: str, target: str) -> str:
        """The path from the folder, or the target itself if it is absolute and cannot be placed."""
        target = target.replace("\\", "/")
        path = posixpath.normpath(
            target if _ABSOLUTE.match(target) else posixpath.join(place, target)
        )
        if self._root.startswith("/") and path.startswith(("/", "../")):
            return posixpath.relpath(posixpath.join(self._root, path), self._root)
        return path

    @staticmethod
    def _leaves(path: str) -> bool:
        return path == ".." or path.startswith(("../", "~/"))

    def _could_be_here(self, target: str) -> bool:
        place = posixpath.dirname(posixpath.normpath(target))
        return not place or place in self._places

    def _at(self, path: str) -> Resolution | None:
        if path in self._notes or path in self._handoffs or path in self._files:
            return self._found(path, "path")
        inside = "" if path == "." else f"{path}/"
        for spelled in (path, f"{path}.md", *(inside + page for page in _FOLDER_PAGES)):
            if paths := self._paths.get(_nfc(spelled).casefold()):
                exact = [other for other in paths if _nfc(other) == _nfc(spelled)]
                return self._one_of(exact or paths, "path")
        return None

    # Links by name

    def _named(self, place: str, target: str, nearest: bool = True) -> Resolution | None:
        if target.startswith(("./", "../", "/")):
            found = self._at(self._joined(place, target)) or self._at(target.lstrip("/"))
            if found or target[0] != "/":
                return found
        name = _nfc(_bare(target.strip("/")))
        for step, paths in self._steps(name):
            if len(paths) > 1 and nearest:
                return self._nearest(paths, place, name, step)
            if paths:
                return self._one_of(paths, step)
        return self._at(name) if name in self._places else None

    def _nearest(self, paths: Sequence[str], place: str, name: str, step: str) -> Resolution:
        """The match beside the source, or else the one whose whole path the link spells."""
        # Sorted out once for each name: a thousand folders may each hold and link an index.md.
        if name not in self._rivals:
            depth = name.count("/") + 1
            by_place = _table(("/".join(path.split("/")[:-depth]), path) for path in paths)
            self._rivals[name] = by_place, self._one_of(by_place.get("", paths), step)
        by_place, otherwise = self._rivals[name]
        return self._one_of(by_place[place], step) if place in by_place else otherwise

    def _steps(self, name: str) -> Iterator[tuple[str, Sequence[str]]]:
        yield "stem", self._path_endings.get(name, ()) if "/" in name else self._stems.get(name, ())
        yield "name", self._names.get(name, ())
        folded = fold(name)
        yield (
            "folded stem",
            (self._folded_endings if "/" in name else self._folded_stems).get(folded, ()),
        )
        yield "folded name", self._folded_names.get(folded, ())
        yield "alias", self._aliases.get(folded, ())
        yield "type prefix", self._unprefixed.get(folded, ())
        yield "name with #", self._cut_at_anchor.get(folded, ())

    def _one_of(self, paths: Sequence[str], step: str) -> Resolution:
        if len(paths) == 1:
            return self._found(paths[0], step)
        return Resolution("ambiguous", None, step, tuple(sorted(paths)))

    def _outside(self, target: str) -> Resolution | None:
        name = fold(_bare(target.lstrip("/@"))).replace(":", "/")  # plugin:skill, wiki:Page
        others = self._elsewhere_names.get(name.rpartition("/")[2], ())
        matches = [other for other in others if _ending_in(name, fold(_bare(other.name)))]
        if not matches:
            return None
        kind = matches[0].kind
        paths = sorted({other.path for other in matches if other.kind == kind})
        if len(paths) == 1:
            return Resolution(kind, paths[0], "elsewhere")
        return Resolution(kind, None, "elsewhere", tuple(paths))

    def _matching(self, target: str) -> Resolution | None:
        patterns = self._patterns
        for kind, globs in (
            ("ticket", patterns.tickets),
            ("person", patterns.people),
            ("wiki", patterns.wiki),
            ("rule", patterns.rules),
            ("file", patterns.files),
        ):
            if any(fnmatchcase(target, glob) for glob in globs):
                return Resolution(kind, None, "pattern")
        return None

    # Lookup tables

    @cached_property
    def _all(self) -> list[str]:
        return [*self._notes, *self._handoffs, *self._pages, *sorted(self._files)]

    @cached_property
    def _all_stems(self) -> list[str]:
        return [_bare(path.rpartition("/")[2]) for path in self._all]

    @cached_property
    def _all_names(self) -> dict[str, str]:
        return {path: note.name for path, note in self._described if note.name}

    @cached_property
    def _described(self) -> list[tuple[str, Note]]:
        return [*self._notes.items(), *self._handoffs.items()]

    @cached_property
    def _places(self) -> set[str]:
        return {path.rpartition("/")[0] for path in self._all} - {""}

    @cached_property
    def _paths(self) -> Table:
        return _table((_nfc(path).casefold(), path) for path in self._all)

    @cached_property
    def _stems(self) -> Table:
        return _table(zip(_each(_nfc, self._all_stems), self._all, strict=False))

    @cached_property
    def _folded_stems(self) -> Table:
        return _table(zip(_each(fold, self._all_stems), self._all, strict=False))

    @cached_property
    def _path_endings(self) -> Table:
        return _table((end, path) for path in self._all for end in _endings(_nfc(_bare(path))))

    @cached_property
    def _folded_endings(self) -> Table:
        return _table((end, path) for path in self._all for end in _endings(fold(_bare(path))))

    @cached_property
    def _names(self) -> Table:
        return _table(zip(_each(_nfc, self._all_names.values()), self._all_names, strict=False))

    @cached_property
    def _folded_names(self) -> Table:
        return _table(zip(_each(fold, self._all_names.values()), self._all_names, strict=False))

    @cached_property
    def _aliases(self) -> Table:
        return _table((fold(name), path) for path, note in self._described for name in note.aliases)

    @cached_property
    def _unprefixed(self) -> Table:
        pairs = []
        stems = _each(fold, self._all_stems[: len(self._notes)])
        for (path, note), stem in zip(self._notes.items(), stems, strict=False):
            prefix, _, rest = stem.partition("-")
            if rest and (prefix in _USUAL_TYPES or prefix == note.type):
                pairs.append((rest, path))
        return _table(pairs)

    @cached_property
    def _cut_at_anchor(self) -> Table:
        """`[[Fix for PR #12]]` arrives as `Fix for PR`, since `#` starts an anchor."""
        return _table(
            (fold(name.partition("#")[0].strip()), path)
            for path, note in self._described
            if "#" in path or "#" in note.name
            for name in (note.stem, note.name)
            if "#" in name
        )

    @cached_property
    def _elsewhere(self) -> Sequence[Elsewhere]:
        return self._list_elsewhere()

    @cached_property
    def _elsewhere_kinds(self) -> dict[str, str]:
        return {_nfc(other.path): other.kind for other in reversed(self._elsewhere)}

    @cached_property
    def _elsewhere_names(self) -> dict[str, list[Elsewhere]]:
        table: dict[str, list[Elsewhere]] = {}
        for other in self._elsewhere:
            table.setdefault(fold(_stem(other.name)), []).append(other)
        return table

    @cached_property
    def _likeliest(self) -> Likeliest:
        paths = {name: found[-1] for name, found in self._folded_names.items()}
        nested = (path for path in self._notes if "/" in path)  # `kit-oven` for kit/oven.md
        paths.update((fold("-".join(_bare(path).split("/")[-2:])), path) for path in nested)
        paths.update({stem: found[0] for stem, found in self._folded_stems.items()})
        return Likeliest(paths)


def _endings(path: str) -> Iterator[str]:
    """`a/b/c`, `b/c`, `c`."""
    while path:
        yield path
        path = path.partition("/")[2]
