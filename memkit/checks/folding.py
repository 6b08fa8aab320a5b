"""Many like findings, as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memkit.model.findings import Finding, some

_MOST_APART = 10


@dataclass(frozen=True)
class Folded(Finding):
    """It keeps its parts, so that a baseline can pick out the new ones."""

    parts: tuple[Finding, ...] = ()
    what: str = ""


def folded(findings: Sequence[Finding], what: str) -> list[Finding]:
    """A few stay apart, each at its own line. Many have one cause: a habit, or a tool."""
    if len(findings) <= _MOST_APART:
        return list(findings)
    first = findings[0]
    paths = list(dict.fromkeys(finding.path for finding in findings))
    subjects = tuple(s for finding in findings for s in finding.subjects or (finding.path,))
    message = f"{len(findings):,} {what}: {some(paths)}"
    place = (first.check, first.severity, first.path, first.line)
    return [Folded(*place, message, first.fix, subjects, tuple(findings), what)]


def folded_by_message(findings: Iterable[Finding]) -> list[Finding]:
    alike: dict[str, list[Finding]] = {}
    for finding in findings:
        alike.setdefault(finding.message, []).append(finding)
    return [one for message, group in alike.items() for one in folded(group, f"times, {message}")]
