"""A hook command was tried, and memkit did not answer."""

from collections.abc import Iterator

from memkit.model.findings import Finding
from memkit.setup.doctor.examination import Examination

NAME = "hook-broken"


def check(seen: Examination) -> Iterator[Finding]:
    for hook in {(hook.file, hook.command): hook for hook in seen.hooks}.values():
        if hook.answer and hook.answer.problem:
            fix = "run `memkit init` again, with --user if you installed it that way"
            if hook.from_plugin:
                fix = "put memkit on PATH: in a clone of memkit, run `pipx install .`"
            message = f"the hook does not run: {hook.answer.problem}"
            yield Finding(NAME, "error", seen.shown(hook.file), 1, message, fix)
