"""An event that checkpoints or an option need has no memkit hook."""

from collections.abc import Iterator

from memkit.model.findings import Finding
from memkit.setup.doctor.examination import Examination
from memkit.setup.scope import Scope

NAME = "hook-missing"


def check(seen: Examination) -> Iterator[Finding]:
    installed = {hook.event for hook in seen.hooks}
    if missing := tuple(event for event in seen.needed if event not in installed):
        message, fix = f"memkit has no hook on {', '.join(missing)}", "run `memkit init`"
        if seen.fired and not installed:
            fix += ", unless you load the plugin with --plugin-dir, which cannot be seen from here"
        path = seen.shown(Scope(seen.location, seen.project).settings)
        yield Finding(NAME, "error", path, 1, message, fix, missing)
