"""`drift`: run the checks, less what the baseline knows."""

from dataclasses import dataclass
from pathlib import Path

from memkit.checks import baseline
from memkit.checks.registry import CHECKS, run_checks
from memkit.checks.survey import Survey
from memkit.model.errors import MemkitError
from memkit.model.findings import Finding
from memkit.model.plan import Change, Plan
from memkit.store.location import Location
from memkit.store.observations import read_clocks, record
from memkit.store.read import read_folder
from memkit.store.runner import Outcome, run_plan


@dataclass(frozen=True)
class Drift:
    survey: Survey
    findings: tuple[Finding, ...]
    silenced: int  # by the baseline


def check_folder(
    location: Location, *, baseline_file: Path | None = None, remember: bool = True
) -> Drift:
    path = _baseline_path(location, baseline_file)
    raw = _read(path)
    if baseline_file and raw is None:
        raise MemkitError(f"there is no baseline at {path}; make one with --update-baseline")
    known = {} if raw is None else baseline.from_bytes(raw, str(path))
    survey, findings = _all_findings(location, remember)
    new, silenced = baseline.less_known(findings, known)
    return Drift(survey, tuple(new), silenced)


def update_baseline(
    location: Location, *, baseline_file: Path | None = None, dry_run: bool = False
) -> Outcome[Drift]:
    path = _baseline_path(location, baseline_file)

    def planner() -> tuple[Plan, Drift]:
        before = _read(path)
        # Other commands keep their dismissals in the same file.
        others = baseline.from_bytes(before, str(path)) if before else {}
        survey, findings = _all_findings(location, not dry_run)
        kept = {check: subjects for check, subjects in others.items() if check not in CHECKS}
        after = baseline.to_bytes({**kept, **baseline.baseline_of(findings)})
        plan = () if after == before else (Change(path, before, after, "the baseline"),)
        return plan, Drift(survey, (), baseline.unfolded_count(findings))

    writable = location.also_allowing(path) if baseline_file else location
    return run_plan(writable, "drift --update-baseline", planner, dry_run=dry_run)


def _all_findings(location: Location, remember: bool) -> tuple[Survey, list[Finding]]:
    folder = read_folder(location, remember=remember)
    survey = Survey(folder, read_clocks(location, folder), location)
    if remember and folder.is_memory and not folder.in_doubt:
        record(location, survey.clocks.observations)
    return survey, run_checks(CHECKS, survey, folder.policy)


def _baseline_path(location: Location, named: Path | None) -> Path:
    if named:
        return location.machine.cwd / named.expanduser()
    path = location.root / baseline.FILE
    if not location.allows(path):
        raise MemkitError(f"{path} leads outside the folder; name it with --baseline to use it")
    return path


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
