"""Run drift, tidy and drift again on a scratch copy of examples/memory, with a scratch HOME."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent / "memory"
TODAY = "2026-03-16"  # the day of the example's newest note

# Each step's caption, command and expected exit code.
STEPS = (
    ("Before: the newest lines of MEMORY.md do not load", "drift", 1),
    ("Move idle entries into shards, and index every note", "tidy", 0),
    ("After", "drift", 0),
)


def copy_example(folder: Path) -> Path:
    # The copies get new mtimes, so the dates in the notes decide and not those of the checkout.
    return shutil.copytree(EXAMPLE, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)


def scratch_environment(home: Path) -> dict[str, str]:
    settings = ("MEMKIT_", "CLAUDE_", "XDG_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    return {**kept, "HOME": str(home), "USERPROFILE": str(home), "MEMKIT_TODAY": TODAY}


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="memkit-demo-"))
    folder = copy_example(scratch / "memory")
    home = scratch / "home"
    home.mkdir()
    for caption, command, expected in STEPS:
        print(f"# {caption}\n$ memkit {command}", flush=True)
        argv = [sys.executable, "-m", "memkit", command]
        code = subprocess.run(argv, cwd=folder, env=scratch_environment(home)).returncode
        if code != expected:
            sys.exit(f"demo: memkit {command} exited {code}, not {expected}")
        print()
    print(f"The tidied copy is in {folder}")


if __name__ == "__main__":
    main()
