"""The installed plugins that are switched on for a session."""

import os
from pathlib import Path

from memkit.claude.projects import project_root, read_settings
from memkit.claude.settings import objects_in
from memkit.claude.switches import settings_files
from memkit.system.machine import Machine


def enabled_plugins(machine: Machine) -> dict[str, Path]:
    """Each one's folder, by its name without the marketplace."""
    switches: dict[str, object] = {}
    for file in reversed(settings_files(machine)):
        if isinstance(listed := read_settings(file).get("enabledPlugins"), dict):
            switches.update(listed)
    listed = read_settings(machine.claude_dir / "plugins" / "installed_plugins.json").get("plugins")
    here = {os.path.realpath(machine.cwd), str(project_root(machine.cwd))}
    return {
        name.partition("@")[0]: Path(install["installPath"])
        for name, installs in (listed.items() if isinstance(listed, dict) else ())
        if switches.get(name) is True
        for _, install in objects_in(installs if isinstance(installs, list) else [installs])
        if isinstance(install.get("installPath"), str) and os.path.isabs(install["installPath"])
        if "projectPath" not in install or str(install["projectPath"]) in here
    }
