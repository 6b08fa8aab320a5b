"""Real git repositories for tests."""

import os
import shutil
import subprocess

import pytest

_HAS_GIT = bool(shutil.which("git"))


def need_git():
    if not _HAS_GIT:
        pytest.skip("git is not installed")


def git(folder, *arguments, day="2030-01-01"):
    need_git()
    moment = f"{day}T12:00:00"
    env = {**os.environ, "GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, env=env, check=True, capture_output=True).stdout


def write(path, text="text\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def commit(top, files, day="2030-01-01"):
    """Commit these files, starting the repository if need be."""
    for name, text in files.items():
        write(top / name, text)
    if not (top / ".git").exists():
        git(top, "init", "-q")
    git(top, "add", "-f", "--", *files)
    git(top, "commit", "-qm", "change", day=day)
    return top
