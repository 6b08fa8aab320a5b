"""The environment and the clock, read once by an entry point and passed down as a value."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from memkit.model.errors import MemkitError


@dataclass(frozen=True)
class Machine:
    cwd: Path
    home: Path
    env: Mapping[str, str]
    claude_dir: Path
    config_dir: Path
    state_dir: Path
    cache_dir: Path
    now: datetime
    today: date


def this_machine() -> Machine:
    env = dict(os.environ)
    home = Path.home()
    now = datetime.now().astimezone()
    try:
        cwd = Path.cwd()
    except OSError as error:
        raise MemkitError(f"the current folder cannot be used: {error.strerror}") from error
    return Machine(
        cwd=cwd,
        home=home,
        env=env,
        claude_dir=cwd / Path(env.get("CLAUDE_CONFIG_DIR") or home / ".claude").expanduser(),
        config_dir=_user_dir(env, "config"),
        state_dir=_user_dir(env, "state"),
        cache_dir=_user_dir(env, "cache"),
        now=now,
        today=_today(env.get("MEMKIT_TODAY", ""), now),
    )


def _user_dir(env: Mapping[str, str], kind: str) -> Path:
    """XDG variables count on every system, so that one cron line or test works everywhere."""
    chosen = Path(env.get(f"XDG_{kind.upper()}_HOME", ""))
    if chosen.is_absolute():
        return chosen / "memkit"
    import platformdirs

    return Path(getattr(platformdirs.PlatformDirs("memkit", appauthor=False), f"user_{kind}_dir"))


def _today(setting: str, now: datetime) -> date:
    if not setting:
        return now.date()
    try:
        return date.fromisoformat(setting.strip())
    except ValueError:
        raise MemkitError(f"MEMKIT_TODAY is {setting!r}; expected a date as YYYY-MM-DD") from None
