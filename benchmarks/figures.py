"""Measured cases, their targets, and the Markdown tables that show them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.measure import Cost

# In time and in memory, for ten times the input.
MAX_GROWTH = 13

Goals = Mapping[str, bool]  # each target, and whether it was met


@dataclass(frozen=True)
class Figure:
    case: str
    cost: Cost
    floor: Cost
    scale: float | None = None
    goals: Goals = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.case}, {self.scale:g}x" if self.scale else self.case


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[str]
    missed: list[str]
    growing: Sequence[Figure] = ()  # its rows for the table of growth


def within(floors: float, cost: Cost, floor: Cost) -> Goals:
    return {f"≤ {floors:g} floors": cost.cpu_seconds <= floors * floor.cpu_seconds}


def under(megabytes: int, cost: Cost) -> Goals:
    return {f"< {megabytes} MB": cost.peak_megabytes < megabytes}


def faster(times: float, cost: Cost, name: str, peer: Cost | None) -> Goals:
    """By the clock, as a user would see it, since a peer may use several cores."""
    if not peer:
        return {}
    ratio = peer.wall_seconds / cost.wall_seconds
    goal = f"{times:g} × as fast as {name}" if times > 1 else f"faster than {name}"
    return {f"{goal} (is {ratio:.1f} ×)": ratio >= times}


def section(title: str, figures: Sequence[Figure], growing: Sequence[Figure] = ()) -> Section:
    rows = [
        [
            figure.name,
            f"{figure.cost.cpu_seconds:.3f}",
            f"{figure.cost.wall_seconds:.3f}",
            f"{figure.cost.peak_megabytes:.0f}",
            f"{figure.cost.cpu_seconds / figure.floor.cpu_seconds:.1f}",
            ", ".join(figure.goals),
            verdict(figure.goals),
        ]
        for figure in figures
    ]
    header = "| Case | CPU s | Wall s | Peak MB | Floors | Target | Met |"
    lines = [header, "|---|--:|--:|--:|--:|---|---|", *map(_row, rows)]
    missed = [line for figure in figures for line in _missed(figure.name, figure.goals)]
    return Section(title, lines, missed, growing)


def growth(title: str, steps: Iterable[tuple[str, Cost, Cost, float]]) -> Section:
    """Each step is a name, the cost before and after, and how many times the input grew."""
    header = "| Case | CPU s | Time grew | Memory grew | Limit | Met |"
    lines, missed = [header, "|---|--:|--:|--:|--:|---|"], []
    for name, small, large, times in steps:
        limit = MAX_GROWTH * times / 10
        time = large.cpu_seconds / small.cpu_seconds
        memory = large.peak_megabytes / small.peak_megabytes
        goals = {"growth in time": time <= limit, "growth in memory": memory <= limit}
        seconds = f"{small.cpu_seconds:.2f} → {large.cpu_seconds:.2f}"
        cells = [name, seconds, f"{time:.1f}", f"{memory:.1f}", f"{limit:g}", verdict(goals)]
        lines.append(_row(cells))
        missed += _missed(name, goals)
    return Section(title, lines, missed)


def steps_between_scales(figures: Sequence[Figure]) -> list[tuple[str, Cost, Cost, float]]:
    return [
        (f"{small.name} → {large.scale:g}x", small.cost, large.cost, large.scale / small.scale)
        for case in dict.fromkeys(figure.case for figure in figures)
        for small, large in pairwise(figure for figure in figures if figure.case == case)
    ]


def verdict(goals: Goals) -> str:
    missed = [goal for goal, is_met in goals.items() if not is_met]
    if missed:
        return f"**no**: {', '.join(missed)}"
    return "yes" if goals else ""


def _missed(name: str, goals: Goals) -> list[str]:
    return [f"{name}: {goal}" for goal, is_met in goals.items() if not is_met]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
