"""A setting or a symlink was not followed.

The folder can arrive by clone, and the agent writes to it unprompted. So commands, endpoints,
and paths that lead outside it count only when your own config gives them.
"""

from collections.abc import Iterator

from memkit.checks.survey import Survey
from memkit.model.findings import Finding


def check(survey: Survey) -> Iterator[Finding]:
    yield from survey.location.ignored
    for path, problem in survey.problems("policy-ignored"):
        yield Finding("policy-ignored", "warning", path, 1, problem.message, problem.fix)
