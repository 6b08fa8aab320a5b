"""A link names nothing that memkit can find.

It matches no note, handoff or page, no file of a source or of the project, no rule, skill or
command, and no pattern under `links` in the policy. Each target is reported once, at its first
use, with the likeliest file.

Correct the link, or write the note. If it points into a wiki or a tracker, add that folder to
`sources` or a pattern to `links`. `memkit links --class unresolved` lists every use.

A missing note that an entry links is left to entry-missing-note. A Markdown path in a handoff
is history, and is not reported.
"""

import posixpath
from collections.abc import Iterator

from memkit.checks.survey import Survey
from memkit.graph.dead import by_target, likeliest_for, uses_of
from memkit.graph.neighbours import Use
from memkit.model.findings import Finding, count
from memkit.model.folder import Folder
from memkit.model.names import fold


def check(survey: Survey) -> Iterator[Finding]:
    folder = survey.folder
    reported = {fold(stem) for stem in survey.missing_notes}
    dead = [
        use
        for use in uses_of(folder, "unresolved")
        if not _is_history(folder, use) and _stem(use.link.target) not in reported
    ]
    for first, *others in by_target(dead):
        target = first.link.target
        also = f" ({count(len(others), 'more use')})" if others else ""
        yield Finding(
            check="link-unresolved",
            severity="warning",
            path=first.source,
            line=first.link.line,
            message=f"{first.spelling} links to nothing{also}",
            fix=_fix(folder, first),
            subjects=(target,),
        )


def _is_history(folder: Folder, use: Use) -> bool:
    return use.link.syntax == "markdown" and use.source in folder.handoffs


def _stem(target: str) -> str:
    return fold(posixpath.basename(target)).removesuffix(".md")


def _fix(folder: Folder, use: Use) -> str:
    if likeliest := likeliest_for(folder, use):
        return f"if you meant {likeliest}, link to that"
    return "restore or write the file, or remove the link"
