"""Many like findings, as one."""

from collections.abc import Sequence
from dataclasses import replace

from memkit.model.findings import Finding, some

_MOST_APART = 10


def folded(findings: Sequence[Finding], what: str) -> list[Finding]:
    """A few stay apart, each at its own line. Many have one cause: a habit, or a tool."""
    if len(findings) <= _MOST_APART:
        return list(findings)
    paths = list(dict.fromkeys(finding.path for finding in findings))
    subjects = tuple(s for finding in findings for s in finding.subjects or (finding.path,))
    message = f"{len(findings):,} {what}: {some(paths)}"
    return [replace(findings[0], message=message, subjects=subjects)]
