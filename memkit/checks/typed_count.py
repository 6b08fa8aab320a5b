"""A hand-typed count of the folder's notes, files or handoffs disagrees with the disk."""

from collections.abc import Iterator

from memkit.checks.survey import Survey
from memkit.model.findings import Finding
from memkit.upkeep.counts import typed_counts


def check(survey: Survey) -> Iterator[Finding]:
    for typed in typed_counts(survey.folder):
        if not typed.agrees:
            message = f'this says "{typed.said}", but the folder has {typed.actual:,}'
            path, fix = typed.page.path, "memkit index --adopt"
            subjects = (f"{path}: {typed.said}",)
            yield Finding("typed-count", "warning", path, typed.line, message, fix, subjects)
