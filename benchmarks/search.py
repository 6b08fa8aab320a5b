"""Search and its index, against qmd's lexical mode."""

from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, Section, faster, section
from benchmarks.measure import measure, typical
from benchmarks.workspace import Costs, Workspace, edited, memkit, peer

# qmd requires every word, so these are keywords that the generated notes hold together.
QUERIES = ("deploy cache", "flaky payment runner", "schema migration worker retry")
# How many times as fast as qmd, at scale 1. At a larger one, memkit must be ahead.
_TARGETS = {"first index": 2, "search": 3}


def run(workspace: Workspace) -> Section:
    figures = []
    for scale in workspace.scales:
        costs = workspace.on_folder(scale, partial(_one_round, peer("qmd", scale)), once_from=10)
        for case, cost in costs.items():
            times = _TARGETS.get(case, 0) if scale == 1 else 1
            qmd = costs.get(f"qmd {case}") if case in _TARGETS else None
            figures.append(
                Figure(case, cost, costs["floor"], scale, faster(times, cost, "qmd", qmd))
            )
    return section("Search", figures, [figure for figure in figures if figure.case in _TARGETS])


def _one_round(qmd: str | None, folder: Path, home: Path) -> Costs:
    costs: Costs = {}

    def both(case: str, queries: tuple[str, ...], *theirs: tuple[str | Path, ...]) -> None:
        costs[case] = typical([memkit(home, "search", each, "--dir", folder) for each in queries])
        if qmd:
            costs[f"qmd {case}"] = typical([measure([qmd, *each], home) for each in theirs])

    both("first index", QUERIES[:1], ("collection", "add", folder, "--name", "memory"))
    both("search", QUERIES, *(("search", query) for query in QUERIES))
    with edited(min(folder.glob("project_a*.md"), default=folder / "MEMORY.md")) as note:
        note.write_bytes(note.read_bytes() + b"\nOne more line.\n")
        costs["search after an edit"] = memkit(home, "search", QUERIES[0], "--dir", folder)
    return costs
