"""A hook command is not one that `init` recorded, so it was not run."""

from collections.abc import Iterator

from memkit.model.findings import Finding
from memkit.setup.doctor.examination import Examination

NAME = "hook-untried"


def check(seen: Examination) -> Iterator[Finding]:
    for file in dict.fromkeys(hook.file for hook in seen.hooks if hook.answer is None):
        message = "this hook was not tried, since `memkit init` has no record of its command"
        fix = "run `memkit init` again; if you wrote the hook, see when it last fired"
        yield Finding(NAME, "notice", seen.shown(file), 1, message, fix)
