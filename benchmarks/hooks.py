"""Time the hooks against bare Python and a bare JSON loop: python -m benchmarks.hooks."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Cost, measure, typical
from memkit.claude.projects import slug
from memkit.store.hook_log import failures

_BARE, _LOOP = "python -c pass", "json.loads loop"
_LOOP_CODE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
_WRITE_CODE = """
import pathlib, sys
from benchmarks.transcripts import write_transcript
write_transcript(pathlib.Path(sys.argv[1]), int(sys.argv[2]), 1)
"""
_MAX_MEGABYTES = 150
_MEMKIT = Path(sys.executable).with_name("memkit")
_STARTUP = {"hook_event_name": "SessionStart", "source": "startup"}


class Case(NamedTuple):
    command: list[str | Path]
    home: Path
    floor: str
    target: float | None = None  # the most CPU time allowed, in floors


def _hook(home: Path, **fields: object) -> list[str | Path]:
    home.mkdir(exist_ok=True)
    payload = home / f"{'-'.join(str(fields.get(key, '')) for key in _STARTUP)}.json"
    payload.write_bytes(json.dumps({"session_id": "bench", "cwd": str(home), **fields}).encode())
    return ["sh", "-c", 'exec "$0" hook < "$1"', _MEMKIT, payload]


def _tidied_project(home: Path, scale: float) -> Path:
    """Made in other processes, whose memory would otherwise count towards every child's peak."""
    folder = home / ".claude/projects" / slug(home) / "memory"
    generator = [sys.executable, "-m", "benchmarks.generate", str(folder), f"--scale={scale}"]
    subprocess.run(generator, check=True, stdout=subprocess.DEVNULL)
    measure([_MEMKIT, "tidy", folder], home)
    measure([_MEMKIT, "init", "--yes", "--auto", "--user"], home)
    return home


def _pointing_project(home: Path) -> Path:
    _tidied_project(home, 1)
    measure([_MEMKIT, "init", "--yes", "--pointers", "--user"], home)
    measure(_hook(home, **_STARTUP), home)  # builds the index
    return home


def _tool_calls(home: Path) -> dict[str, Case]:
    """An ordinary command, in a project with a protected file and with compression on."""
    home.mkdir()
    (home / ".env").write_text(f"PORT=3000\nAPI_KEY={'k3y' * 8}\n", encoding="utf-8")
    measure([_MEMKIT, "init", "--yes", "--user", "--protect", ".env", "--compress"], home)
    call = {"tool_name": "Bash", "tool_input": {"command": "git status && npm test | tail -5"}}
    output = {"stdout": "ok\n" * 200, "stderr": "", "interrupted": False}
    cases = {}
    for event in ("PreToolUse", "PostToolUse"):
        command = _hook(home, hook_event_name=event, tool_response=output, **call)
        measure(command, home)  # reads the policy
        cases[f"{event}, nothing to do"] = Case(command, home, _BARE, 5)
    return cases


def _a_description(home: Path) -> str:
    """A prompt that matches a note strongly, so that the hook does all of its work."""
    lines = (
        line
        for note in sorted((home / ".claude/projects" / slug(home) / "memory").glob("*.md"))
        for line in note.read_text(encoding="utf-8", errors="replace").split("\n")
    )
    return next(line for line in lines if line.startswith("description: ")).partition(" ")[2]


def _cases(scratch: Path, scale: float, megabytes: int) -> dict[str, Case]:
    transcript = scratch / "bench.jsonl"
    subprocess.run([sys.executable, "-c", _WRITE_CODE, transcript, str(megabytes)], check=True)
    small, large = _tidied_project(scratch / "a", 0.1), _tidied_project(scratch / "b", scale)
    saving = _hook(large, hook_event_name="PreCompact", transcript_path=str(transcript))
    injecting = _hook(large, hook_event_name="SessionStart", source="compact")
    usual = _pointing_project(scratch / "c")
    asking = _hook(usual, hook_event_name="UserPromptSubmit", prompt=_a_description(usual))
    return {
        _BARE: Case([sys.executable, "-c", "pass"], small, _BARE),
        "An event with no work": Case(_hook(small, hook_event_name="Stop"), small, _BARE, 5),
        "SessionStart, scale 0.1": Case(_hook(small, **_STARTUP), small, _BARE, 10),
        f"SessionStart, scale {scale:g}": Case(_hook(large, **_STARTUP), large, _BARE, 10),
        "UserPromptSubmit, scale 1": Case(asking, usual, _BARE, 12),
        **_tool_calls(scratch / "d"),
        _LOOP: Case([sys.executable, "-c", _LOOP_CODE, transcript], small, _LOOP),
        f"PreCompact, {megabytes} MB": Case(saving, large, _LOOP, 1.5),
        "SessionStart after it": Case(injecting, large, _BARE, 10),
    }


def _table(cases: dict[str, Case], costs: dict[str, Cost]) -> list[str]:
    lines = [
        "| Case | CPU ms | Wall ms | Peak MB | CPU ÷ floor | Target | Met |",
        "|---|--:|--:|--:|--:|---|---|",
    ]
    for name, case in cases.items():
        cost = costs[name]
        ratio = cost.cpu_seconds / costs[case.floor].cpu_seconds
        goal = verdict = ""
        if case.target:
            goal = f"≤ {case.target:g} × `{case.floor}`, < {_MAX_MEGABYTES} MB"
            is_met = ratio <= case.target and cost.peak_megabytes < _MAX_MEGABYTES
            verdict = "yes" if is_met else "no"
        lines.append(
            f"| {name} | {cost.cpu_seconds * 1000:.0f} | {cost.wall_seconds * 1000:.0f}"
            f" | {cost.peak_megabytes:.0f} | {ratio:.1f} | {goal} | {verdict} |"
        )
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=10)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    with tempfile.TemporaryDirectory(prefix="memkit-benchmark-") as scratch:
        cases = _cases(Path(scratch).resolve(), options.scale, options.megabytes)
        rounds = [
            {name: measure(case.command, case.home) for name, case in cases.items()}
            for _ in range(options.runs)
        ]
        # A hook that gave up exits 0 too, and would look fast.
        for log in Path(scratch).rglob("hooks/failures.jsonl"):
            raise SystemExit(f"a hook failed: {failures(log.parents[1])[0].message}")
    costs = {name: typical([each[name] for each in rounds]) for name in cases}
    print(
        f"Median of {options.runs}. Python {platform.python_version()},"
        f" {platform.system()} {platform.machine()}, {os.cpu_count()} cores.\n"
    )
    print("\n".join(_table(cases, costs)))


if __name__ == "__main__":
    main()
