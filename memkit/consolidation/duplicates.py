"""Notes that state the same fact.

A note that links the other was written by someone who knew of both, so such a pair must be much
closer. The note to keep is the one that more notes link, or else the fuller one.
"""

from collections.abc import Iterator, Sequence

from memkit.consolidation.review import Review
from memkit.consolidation.suggestion import Suggestion, argument, quoted, suggest
from memkit.model.findings import some

NAME = "duplicate"
_LINKED_DUPLICATE = 0.7
_QUOTED = 3


def check(review: Review) -> Iterator[Suggestion]:
    for paths in review.copies:
        yield _merge(review, paths, 1.0, "has the same text as")
    for pair in review.pairs:
        if not pair.is_duplicate or pair in review.differences:
            continue
        if pair.similarity >= _LINKED_DUPLICATE or not review.are_linked(pair.first, pair.second):
            how = f"is {pair.similarity:.0%} similar to"
            yield _merge(review, (pair.first, pair.second), pair.similarity, how)


def _merge(review: Review, paths: Sequence[str], similarity: float, how: str) -> Suggestion:
    def worth(path: str) -> tuple[bool, int, int]:
        text = review.texts[path]
        return text.note.pinned, review.links_to(path), len(text.body)

    ranked = sorted(paths, key=worth, reverse=True)
    texts = [review.texts[path] for path in ranked]
    return suggest(
        NAME,
        texts,
        f"{how} {some(ranked[1:])}",
        f"memkit note merge {' '.join(map(argument, ranked))}",
        evidence=[
            f"{text.note.path}: {quoted(text.note.description or text.body)}"
            for text in texts[:_QUOTED]
        ],
        similarity=round(similarity, 2),
    )
