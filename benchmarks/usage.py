"""`memkit usage` against a bare JSON loop and ccusage: python -m benchmarks.usage [MEGABYTES].

ccusage is left out unless it is on PATH. The transcripts are deleted afterwards.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import Cost, measure, typical
from benchmarks.transcripts import write_transcript

_SESSION_MEGABYTES, _PROJECTS, _REPEATS = 2, 10, 3
_BARE_LOOP = """
import json, pathlib
for path in pathlib.Path(".claude/projects").rglob("*.jsonl"):
    with path.open("rb") as stream:
        for line in stream:
            json.loads(line)
"""
_USAGE = (sys.executable, "-m", "memkit", "usage", "--all-projects")


def run(home: Path, megabytes: int) -> dict[str, Cost]:
    for seed in range(max(megabytes // _SESSION_MEGABYTES, 1)):
        file = home / f".claude/projects/-project-{seed % _PROJECTS}/session-{seed}.jsonl"
        write_transcript(file, _SESSION_MEGABYTES, seed)
    ccusage = shutil.which("ccusage")
    costs: dict[str, list[Cost]] = {}
    for _ in range(_REPEATS):  # in turn, so that a busy moment falls on all alike
        shutil.rmtree(home / ".cache", ignore_errors=True)
        commands = {
            "json.loads loop": (sys.executable, "-c", _BARE_LOOP),
            "first usage": _USAGE,
            "repeated usage": _USAGE,
            **({"ccusage": (ccusage, "--offline")} if ccusage else {}),
        }
        for name, command in commands.items():
            costs.setdefault(name, []).append(measure(command, home))
    return {name: typical(each) for name, each in costs.items()}


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        costs = run(Path(home), megabytes)
    print(f"{megabytes:,} MB of transcripts; medians of {_REPEATS}")
    for name, cost in costs.items():
        times = f"{cost.wall_seconds:6.2f} s wall {cost.cpu_seconds:6.2f} s CPU"
        print(f"{name:<16}{times} {cost.peak_megabytes:5.0f} MB")
    for ours, theirs in (("first usage", "json.loads loop"), ("repeated usage", "ccusage")):
        if theirs in costs:
            print(f"{ours} / {theirs}: {costs[ours].wall_seconds / costs[theirs].wall_seconds:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
