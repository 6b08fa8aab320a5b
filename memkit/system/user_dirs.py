"""Where memkit keeps its own files. The tool hooks import this, so it takes only os and sys."""

import os
import sys

_LINUX_DIRS = {"config": ".config", "state": ".local/state", "cache": ".cache"}


def user_dir(kind: str) -> str:
    """XDG variables count on every system, so that one cron line or test works everywhere."""
    chosen = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
    if os.path.isabs(chosen):
        return os.path.join(chosen, "memkit")
    if sys.platform == "linux":  # importing platformdirs costs a hook as much as starting Python
        return os.path.join(os.path.expanduser("~"), _LINUX_DIRS[kind], "memkit")
    import platformdirs

    return str(getattr(platformdirs.PlatformDirs("memkit", appauthor=False), f"user_{kind}_dir"))
