"""The client's own list of the plugins that the user installed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from memkit.claude.projects import read_settings
from memkit.claude.settings import Hook, hooks_in, objects_in


def memkit_plugin(claude_dir: Path, projects: Sequence[Path]) -> Path | None:
    """Where memkit's plugin is, if it was installed for one of `projects` or for the user."""
    listed = read_settings(claude_dir / "plugins" / "installed_plugins.json").get("plugins")
    here = {os.path.realpath(project) for project in projects}
    found = [
        Path(install["installPath"])
        for name, installs in (listed.items() if isinstance(listed, dict) else ())
        if name.startswith("memkit@")
        for _, install in objects_in(installs if isinstance(installs, list) else [installs])
        if isinstance(install.get("installPath"), str)
        and ("projectPath" not in install or str(install["projectPath"]) in here)
    ]
    return next((path for path in found if path.is_absolute()), None)


def hooks_file(plugin: Path) -> Path:
    return plugin / "hooks" / "hooks.json"


def plugin_hooks(plugin: Path) -> Iterator[Hook]:
    return hooks_in(read_settings(hooks_file(plugin)))
