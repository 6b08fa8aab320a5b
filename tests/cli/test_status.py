import shlex
from pathlib import Path

from memkit.claude.projects import slug
from tests.conftest import Scratch


def follow(memkit, *arguments):
    """Take the next step until it stops being upkeep, and return the steps."""
    steps = []
    for _ in range(5):
        step = shlex.split(memkit(*arguments, "--json").json["next"])
        steps.append(step[1])
        if step[1] not in ("index", "tidy"):
            break
        memkit(*step[1:])
    return steps


def store(home, project):
    return Scratch(home / ".claude/projects" / slug(str(project)) / "memory")


def test_with_no_folder_the_step_is_init_and_then_a_session(memkit):
    ran = memkit()
    assert ran.code == 0 and "No memory here yet" in ran.out and "Next: memkit init\n" in ran.out
    memkit("init", "--yes", "--only", "hooks")
    assert "Next: claude" in memkit().out


def test_a_named_folder_must_exist(memkit, monkeypatch):
    assert memkit("--dir", "absent").code == 2
    monkeypatch.setenv("MEMKIT_DIR", "absent")
    assert memkit().code == 2


def test_a_healthy_folder_is_indexed_and_then_set_up(memkit, home):
    folder = store(home, Path.cwd())
    folder.write("MEMORY.md", "- [Rye](rye.md)\n")
    folder.note("rye")
    assert follow(memkit) == ["index", "init"]
    memkit("init", "--yes", "--only", "hooks")
    assert follow(memkit) == ["search"]


def test_an_overgrown_folder_is_tidied_and_looking_writes_nothing(memkit, folder, home):
    folder.write("MEMORY.md", "".join(f"- fact {number}\n" for number in range(230)))
    before = folder.snapshot()
    assert "from line 201 on" in memkit("--dir", folder).out
    assert folder.snapshot() == before and not any(home.iterdir())
    assert follow(memkit, "--dir", folder)[0] == "tidy"
    assert memkit("--dir", folder, "--json").json["router"]["first_cut_line"] is None


def test_a_finding_that_needs_judgement_leads_to_drift(memkit, folder):
    folder.note("rye", "See [[nothing]].")
    assert follow(memkit, "--dir", folder) == ["drift"]
    assert f"add: --dir {folder.path}" in memkit("drift", folder).out


def test_inside_a_notes_folder_the_step_is_to_name_it(memkit):
    here = Scratch(Path.cwd())
    here.note("rye")
    assert "--dir ." not in memkit("index").err
    here.note("oat")
    assert "Next: memkit --dir .\n" in memkit().out
    assert "--dir ." in memkit("index").err
    assert follow(memkit, "--dir", ".") == ["index", "search"]


def test_memory_left_behind_by_a_rename_is_offered(memkit, home):
    old = store(home, Path.cwd().with_name("earlier"))
    old.write("MEMORY.md", "- a fact\n")
    assert memkit("--json").json["next"] == f"memkit stores adopt {old.path}"
