"""After `init --protect`, no secret reaches the model, and everyday commands are not denied."""

import json

import pytest

from memkit.guard.values import MARK
from tests.client.mock_api import tool
from tests.guard.commands import EVERYDAY
from tests.guard.project import PATTERNS, SECRET, TRACKED_SECRET, make_project

ALLOWED = ["--allowedTools", "Bash,Read,Grep"]


@pytest.fixture
def project(client, memkit):
    made = make_project()
    assert memkit("init", "--yes", *(f"--protect={each}" for each in PATTERNS)).code == 0
    return made


def test_a_secret_reaches_no_request(client, project):
    project.write("show.sh", "cat .env config/keys.json\n")
    project.write("long.sh", "cat .env; seq 20000\n")
    project.write("debug.log", f"sent KEY {SECRET}\n")
    calls = [
        tool("Read", file_path=str(project.path / ".env")),
        tool("Read", file_path=str(project.path / "config/keys.json")),
        tool("Read", file_path=str(project.path / "debug.log")),
        tool("Grep", pattern="KEY", output_mode="content"),
        tool("Bash", command="cat .env"),
        tool("Bash", command="grep -r KEY ."),
        tool("Bash", command="sh show.sh"),
        tool("Bash", command="sh long.sh"),
    ]
    run = client.run(["Look around"], [calls], args=ALLOWED)
    assert "Never open, print or search" in run.sent(0)
    assert "grep -r KEY . --exclude=.env --exclude=keys.json" in run.sent(1)
    assert run.sent(1).count(f"API_KEY={MARK}") == 2
    assert run.sent(1).count(f"sent KEY {MARK}") == 2
    assert SECRET not in json.dumps(run.requests)
    assert TRACKED_SECRET not in json.dumps(run.requests)


def test_everyday_commands_all_run(client, project):
    protected = (".env", "config", "cat *", "KEY . |")  # the client's own rule has a say on these
    commands = [each for each in EVERYDAY if not any(name in each for name in protected)]
    commands += ["date", "uname -s", "id", "echo $HOME", "git remote -v", "git stash list"]
    commands += ["git show --stat", "wc -l README.md", "which git", "ls -R src", "seq 3", "df ."]
    calls = [
        tool("Bash", command=f"({each})" if each.startswith("cd ") else each) for each in commands
    ]
    run = client.run(["Work"], [calls], args=ALLOWED)
    assert len(calls) >= 50
    assert run.events[-1]["permission_denials"] == []
    assert "memkit: this command" not in run.sent(1)
    assert MARK not in run.sent(1)
