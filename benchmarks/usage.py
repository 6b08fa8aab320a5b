"""`memkit usage`, against a bare JSON loop and ccusage."""

import shutil
import sys
from pathlib import Path

from benchmarks.figures import Figure, Section, faster, section, under, within
from benchmarks.measure import measure
from benchmarks.transcripts import JSON_LOOP
from benchmarks.workspace import MEMKIT, Costs, Workspace, peer, rounds, run_module

_SESSION_MEGABYTES, _MAX_MEGABYTES = 2, 300
_FLOOR = "floor: `json.loads` loop"
_USAGE = (*MEMKIT, "usage", "--all-projects")


def run(workspace: Workspace) -> Section:
    sessions = max(workspace.megabytes // _SESSION_MEGABYTES, 1)
    with workspace.scratch() as home:
        run_module("transcripts", home / ".claude/projects", str(_SESSION_MEGABYTES), str(sessions))
        costs = rounds(workspace.runs, lambda: _one_round(home))
    floor, first, again = costs[_FLOOR], costs["usage, first"], costs["usage, repeated"]
    goals = {
        "usage, first": {**within(1, first, floor), **under(_MAX_MEGABYTES, first)},
        "usage, repeated": {
            **faster(1, again, "ccusage", costs.get("ccusage")),
            **under(_MAX_MEGABYTES, again),
        },
    }
    figures = [Figure(case, cost, floor, goals=goals.get(case, {})) for case, cost in costs.items()]
    return section(f"Usage, on {workspace.megabytes:,} MB of transcripts", figures)


def _one_round(home: Path) -> Costs:
    shutil.rmtree(home / ".cache", ignore_errors=True)
    commands = {
        _FLOOR: (sys.executable, "-c", JSON_LOOP, home / ".claude/projects"),
        "usage, first": _USAGE,
        "usage, repeated": _USAGE,
    }
    if ccusage := peer("ccusage"):
        commands["ccusage"] = (ccusage, "--offline")
    return {case: measure(command, home) for case, command in commands.items()}
