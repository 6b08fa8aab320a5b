"""The scheduled jobs, each with the report that is kept of it."""

from memkit.cli.findings import findings_data, findings_lines, tally
from memkit.cli.output import Report, printable
from memkit.cli.summary import fill_of
from memkit.model.findings import count
from memkit.schedule.running import Job, Result
from memkit.store.growth import record_growth
from memkit.store.location import Location


def _tidy(location: Location) -> Result:
    from memkit.api.keeping import tidy_folder
    from memkit.cli.tidy_report import tidy_report

    outcome = tidy_folder(location)
    kept = outcome.value
    record_growth(location, kept.after)
    summary = f"{count(len(kept.moves), 'entry', 'entries')} moved"
    if kept.after.router:
        summary += f"; router {fill_of(kept.after)}"
    return _result(tidy_report(location, outcome, everything=True), summary)


def _drift(location: Location) -> Result:
    from memkit.api.checking import check_folder
    from memkit.cli.drift_report import drift_report

    drift = check_folder(location)
    record_growth(location, drift.survey.folder)
    report = drift_report(location, drift, {}, quiet=False, strict=False, everything=True)
    return _result(report, tally(drift.findings))


def _consolidate(location: Location) -> Result:
    from memkit.api.consolidating import consolidate

    findings = consolidate(location).findings
    summary = count(len(findings), "suggestion")
    data = {"folder": str(location.root), "findings": findings_data(findings)}
    lines = [f"{location.root}: {summary}", *findings_lines(findings, everything=True)]
    return _result(Report(data, lines), summary)


def _result(report: Report, summary: str) -> Result:
    text = "".join(f"{printable(line)}\n" for line in report.lines)
    return Result(report.code, summary, text, report.data)


JOBS: dict[str, Job] = {"tidy": _tidy, "drift": _drift, "consolidate": _consolidate}
