import pytest
import yaml

from memkit.editing.keys import scalar, with_key, without_key
from memkit.model.errors import MemkitError


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Body\n", "---\npinned: true\n---\nBody\n"),
        ("---\nname: a # b\n---", "---\nname: a # b\npinned: true\n---"),
        ("---\r\nname: a\r\n---\r\n", "---\r\nname: a\r\npinned: true\r\n---\r\n"),
        ("---\nPinned: no  # why\n---\n", "---\nPinned: true  # why\n---\n"),
        (
            "---\nmetadata:\n    tags:\n      - a\nname: a\n---\n",
            "---\nmetadata:\n    tags:\n      - a\n    pinned: true\nname: a\n---\n",
        ),
        (
            "---\npinned: no\nmetadata:\n  pinned: no\n---\n",
            "---\npinned: true\nmetadata:\n  pinned: true\n---\n",
        ),
    ],
)
def test_only_the_keys_own_line_changes(text, wanted):
    assert with_key("a.md", text, "pinned", "true") == wanted


@pytest.mark.parametrize("text", ["Body\n", "---\nname: a\nmetadata:\n  type: user\n---\nBody"])
def test_removing_an_added_key_restores_the_text(text):
    assert without_key("a.md", with_key("a.md", text, "pinned", "true"), "pinned") == text


def test_unclosed_frontmatter_is_refused():
    with pytest.raises(MemkitError, match="never closed"):
        with_key("a.md", "---\nname: a\n\nBody\n", "pinned", "true")


@pytest.mark.parametrize("text", ["PR #42: done", "no", "12:30", "[[a]]", "廃止", '"a" \\', "1.0"])
def test_yaml_reads_a_scalar_back(text):
    assert yaml.safe_load(f"key: {scalar(text)}") == {"key": text}
