"""Output that the agent needs exactly: file dumps, diffs, JSON, path lists and search hits."""

import os
import re
from collections.abc import Sequence
from itertools import dropwhile

from memkit.claude.reads_shell import simple_commands
from memkit.model.shortened import ORIGINAL

# At the end of a pipe these mean that the agent has already chosen what it wants to see.
_SHOWING = (
    "cat tac nl head tail less more bat batcat sed awk gawk cut sort uniq xxd od hexdump strings "
    "base64 diff colordiff sdiff comm jq yq xmllint grep egrep fgrep zgrep zcat rg ag ack find fd "
    "fdfind ls tree du locate curl man pdftotext sqlite3 psql mysql memkit"
)
_GIT_SHOWING = "diff show log blame grep status ls-files ls-tree cat-file format-patch range-diff"
# What can stand before a command's name.
_PREFIX = re.compile(
    r"""
      sudo | env | time | timeout | nice | command | xargs | exec | do | then | else | if
    | [{!] | -.* | \w+=.* | \d+[smh]?
    """,
    re.VERBOSE | re.DOTALL,
)
_SHELLS = ("sh", "bash", "zsh")
_SCRIPT_READS = re.compile(r"\bopen\(|\.read_text\(|\breadFile|\bgetsource\(|--help\b")
_DIFF = re.compile(r"^(?:diff --git |@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)", re.MULTILINE)
_JSON = re.compile(r"""\s*(?:\{\s*"|\[\s*(?:[\[{"]|-?[\d.]+\s*,))""")
_LISTED = re.compile(
    r"""
      \s* (?: \S*[/\\]\S* | \S+\.\w{1,8} ) \s* $                    # a path
    | \.{0,2}/ [^:]+ $                                              # one with spaces
    | (?: [^\s:]*[./][^\s:]*: )? \d+: (?! \d\d[:\s] | \d+:[ ] )     # a hit; no time, no diagnostic
    | \s* (?: \{" | "[^"]*":[ ] )                                   # JSON after a line of prose
    """,
    re.VERBOSE,
)
_SAMPLE = 400


def is_needed_exactly(command: str, text: str) -> bool:
    return _asks_for_it(command) or _looks_exact(text)


def _asks_for_it(command: str) -> bool:
    if re.search(ORIGINAL, command) or _SCRIPT_READS.search(command):
        return True
    return any(
        _shows(list(dropwhile(_PREFIX.fullmatch, each))) for each in simple_commands(command)
    )


def _shows(words: Sequence[str]) -> bool:
    name = os.path.basename(words[0]) if words else ""
    if name in ("git", "gh"):
        return not set(_GIT_SHOWING.split()).isdisjoint(words)
    if name in _SHELLS and len(words) > 2 and words[1].endswith("c"):
        return _asks_for_it(words[2])
    return name in _SHOWING.split()


def _looks_exact(text: str) -> bool:
    if _JSON.match(text) or _DIFF.search(text):
        return True
    lines = [line for line in text.split("\n") if line.strip()]
    sample = lines[:: len(lines) // _SAMPLE + 1]
    return sum(bool(_LISTED.match(line[:300])) for line in sample) >= 0.8 * len(sample)
