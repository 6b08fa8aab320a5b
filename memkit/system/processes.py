"""Signal a child that was started in a session of its own, with all that it has started."""

import os
import signal
import subprocess
from contextlib import suppress
from typing import Literal


def signal_group(process: "subprocess.Popen[bytes]", name: Literal["SIGTERM", "SIGKILL"]) -> bool:
    """False if the system has no process groups. Windows lacks SIGKILL too, hence the name."""
    if not hasattr(os, "killpg"):
        return False
    with suppress(ProcessLookupError, PermissionError):  # the group has gone already
        os.killpg(process.pid, getattr(signal, name))
    return True


def wait_briefly(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
