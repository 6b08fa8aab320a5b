"""Files as editors save them, and as people paste them: read rightly, or refused by cause."""

import codecs
from pathlib import Path

import pytest

POLICY = "router:\n  max_lines: 150\n  max_units: 20000\n"
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("form", SAVED)
def test_an_edited_note_keeps_the_form_that_it_was_saved_in(memkit, folder, form):
    text = "---\nname: oven\nverified: 2030-01-02\n---\nThe café's [[timer]].\n"
    note = folder.write("oven.md", SAVED[form](text))
    folder.note("timer")
    assert memkit("note", "verify", "oven", "--dir", folder).code == 0
    assert memkit("note", "mv", "timer", "clock", "--dir", folder).code == 0
    assert note.read_bytes() == SAVED[form](
        text.replace("01-02", "06-15").replace("timer", "clock")
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POLICY.replace("  ", "\t"), "indent with spaces, not tabs"),
        (f"```yaml\n{POLICY}```\n", "remove the ``` lines"),
        (POLICY.replace(": 150", ":\u00a0150"), "line 2 holds a no-break space"),
        ("notes:\n  ignore: [*.md]\n", "quote a value"),
    ],
)
def test_a_pasted_policy_is_refused_by_its_cause(memkit, folder, text, cause):
    folder.write("memkit.yaml", text)
    ran = memkit("config", "--dir", folder)
    assert ran.code == 2
    assert cause in ran.err


def test_split_names_bare_carriage_returns_as_the_cause(memkit, folder):
    Path("CLAUDE.md").write_bytes(b"# Project\r\r## Release\r\rTag it.\r")
    ran = memkit("note", "split", "CLAUDE.md", "-s", "Release", "--dir", folder)
    assert ran.code == 2
    assert "line ends" in ran.err
