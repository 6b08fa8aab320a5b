"""Medians, their intervals, and the paired test."""

import random
from collections.abc import Sequence
from importlib.util import find_spec
from statistics import median
from typing import NamedTuple

LEVEL = 0.05
_RESAMPLES = 2000


class Estimate(NamedTuple):
    median: float
    low: float
    high: float


def estimate(values: Sequence[float]) -> Estimate:
    """With a 95% percentile bootstrap interval. It is seeded, so a report never changes."""
    if min(values) == max(values):
        return Estimate(values[0], values[0], values[0])
    draw, ordered = random.Random(0), sorted(values)
    medians = sorted(median(draw.choices(ordered, k=len(values))) for _ in range(_RESAMPLES))
    tail = int(_RESAMPLES * LEVEL / 2)
    return Estimate(median(values), medians[tail], medians[-tail - 1])


def can_test() -> bool:
    return find_spec("scipy") is not None


def signed_rank(differences: Sequence[float]) -> float:
    """Wilcoxon's two-sided p. Pairs that do not differ are dropped."""
    from scipy.stats import wilcoxon

    # Rounded, so that the noise of subtracting floats neither breaks a tie nor makes a difference.
    differing = [rounded for each in differences if (rounded := round(each, 9))]
    return float(wilcoxon(differing).pvalue) if len(differing) > 1 else 1.0


def holm(chances: Sequence[float]) -> list[float]:
    """Each p, raised to allow for there being several comparisons."""
    adjusted, highest = list(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = max(highest, min(1.0, chances[index] * (len(chances) - rank)))
        adjusted[index] = highest
    return adjusted


def fewest_questions(comparisons: int) -> int:
    """With fewer, not even a setup that wins on every question shows a difference."""
    questions = 1
    while comparisons * 2 / 2**questions >= LEVEL:
        questions += 1
    return questions
