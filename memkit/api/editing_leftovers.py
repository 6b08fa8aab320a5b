"""What a move or merge could not change, for its report."""

from collections.abc import Iterator

from memkit.editing.mentions import Left, mentions
from memkit.editing.revision import Revision
from memkit.model.spanned import Spanned
from memkit.store.location import Location
from memkit.store.spanning import read_spanned


def with_source_links(location: Location, *, dry_run: bool) -> Spanned | None:
    """Read before the edit, while the sources' links still resolve."""
    if not location.policy.sources:
        return None
    return read_spanned(location, remember=not dry_run)[0]


def leftovers(revision: Revision, spanned: Spanned | None) -> list[Left]:
    return [*(_from_sources(revision, spanned) if spanned else ()), *mentions(revision)]


def _from_sources(revision: Revision, spanned: Spanned) -> Iterator[Left]:
    for path, file in sorted(spanned.source_files.items()):
        for link, was in zip(file.links, file.resolved, strict=True):
            successor = revision.successors.get(was.path or "")
            if successor and revision.folder.resolver.resolve(path, link).path != successor:
                yield Left(path, link.line, "source", link.target)
