"""A setting turns every hook off."""

from collections.abc import Iterator

from memkit.model.findings import Finding
from memkit.setup.doctor.examination import Examination

NAME = "hooks-disabled"


def check(seen: Examination) -> Iterator[Finding]:
    if file := seen.switches.hooks_disabled_by:
        message = "disableAllHooks is on, so no checkpoint is saved"
        yield Finding(NAME, "error", seen.shown(file), 1, message, "remove that setting")
