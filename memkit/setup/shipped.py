"""The hooks that memkit ships: those of every install, and those of each option."""

import json
from collections.abc import Collection

from memkit.claude.settings import Hook, hooks_in
from memkit.system.bundled import bundled


def shipped_hooks(options: Collection[str]) -> list[Hook]:
    """Two options that need the same event and matcher share one hook."""
    optional = json.loads(bundled("hooks/optional.json").read_bytes())
    sets = [json.loads(bundled("hooks/hooks.json").read_bytes())]
    sets += [hooks for option, hooks in optional.items() if option in options]
    return list({(h.event, h.matcher): h for each in sets for h in hooks_in(each)}.values())
