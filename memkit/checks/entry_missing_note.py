"""An entry links a note that is not there. Its text is kept: it may be all that is left.

This is an error, except in an archive.
"""

import posixpath
from collections.abc import Iterator

from memkit.checks.survey import Survey
from memkit.model.findings import Finding, Severity, count
from memkit.model.note import Link
from memkit.model.page import Page

_ROLES = ("router", "shard", "archive")


def check(survey: Survey) -> Iterator[Finding]:
    uses: dict[str, list[tuple[Page, Link]]] = {}
    for page, link in sorted(survey.dead_entries, key=lambda use: _ROLES.index(use[0].role)):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.path), link.target))
        uses.setdefault(target, []).append((page, link))
    for target, ((page, link), *others) in uses.items():
        message = f"this entry's note, {target}, is missing"
        if others:
            message += f" ({count(len(others), 'more entry links', 'more entries link')} it)"
        likeliest = survey.folder.resolver.likeliest(target)
        fix = "restore the note, or remove the link and keep the text"
        if likeliest:
            fix = f"link {likeliest} if that is the note; otherwise {fix}"
        severity: Severity = "warning" if page.role == "archive" else "error"
        yield Finding("entry-missing-note", severity, page.path, link.line, message, fix, (target,))
