"""Output as a terminal would leave it: no codes, and no progress bars."""

import re

from memkit.compress.trouble import is_trouble

_CODES = re.compile(
    r"""
      \x1b \[ [0-?]{0,64} [ -/]{0,4} [@-~]                   # colours, cursor moves, erasing
    | \x1b [\]P^_] [^\x07\x1b\n]{0,2048} (?:\x07|\x1b\\)     # titles and hyperlinks
    | \x1b [ -/]{0,4} [0-~]                                  # character sets and the like
    | [\x00-\x08\x0b\x0c\x0e-\x1f\x7f]
    """,
    re.VERBOSE,
)
# Going back to the first column redraws the line, as a carriage return does.
_FIRST_COLUMN = re.compile(r"\x1b\[[01]?G")
_BAR = re.compile(r"[━█▉▊▋▌▍▎▏░▒▓■]{5} | \[[=\#]{2,200}+>?[ .-]{0,200}+\] | \#{10}", re.VERBOSE)
_AMOUNT = re.compile(r"\d ?%|\d/\d")


def without_codes(text: str) -> str:
    """Every line keeps its number."""
    return _CODES.sub("", _FIRST_COLUMN.sub("\r", text))


def last_drawn(line: str) -> str:
    """Of a line that was redrawn, its last state, after any error that was drawn over."""
    if "\r" not in line:
        return line
    *earlier, last = [state for state in line.split("\r") if state.strip()] or [""]
    return "\n".join([*dict.fromkeys(filter(is_trouble, earlier)), last])


def is_progress(line: str) -> bool:
    return bool(_BAR.search(line) and _AMOUNT.search(line))
