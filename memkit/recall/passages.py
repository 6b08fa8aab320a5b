"""The pieces of a chunk that each get a vector.

A small model's vector for several facts is near to none of them, so a chunk is embedded a
paragraph at a time and scores as its best one.
"""

import re
import textwrap

_SHORTEST = 100  # characters; less says too little alone
_LONGEST = 500
_BLANK_LINE = re.compile(r"\n\s*\n")


def passages(text: str) -> list[str]:
    found: list[str] = []
    for paragraph in _BLANK_LINE.split(text):
        for piece in textwrap.wrap(" ".join(paragraph.split()), _LONGEST):
            if found and len(found[-1]) < _SHORTEST:
                found[-1] += f" {piece}"
            else:
                found.append(piece)
    return found
