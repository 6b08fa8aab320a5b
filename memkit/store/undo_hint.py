"""The undo command to show a user. Plan ids are per folder, so it must reach the same one."""

import os
import shlex

from memkit.store.location import Location

_NAMED = ("named on the command line", "named by MEMKIT_DIR")


def undo_command(location: Location, arguments: str) -> str:
    command = f"memkit undo {arguments}"
    if not location.why.startswith(_NAMED):
        return command
    folder = f'"{location.root}"' if os.name == "nt" else shlex.quote(str(location.root))
    return f"{command} --dir {folder}"
