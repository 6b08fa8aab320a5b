"""The markdown files that a shell command shows. Searches and sweeps show none."""

import os
import re
import shlex
from collections.abc import Iterator

_READERS = frozenset({"cat", "head", "tail", "less", "more", "bat", "batcat", "nl", "sed", "tac"})
_OPERATORS = "();&|<>\n"
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_IN_PLACE = re.compile(r"-[A-Za-z]*i|--in-place")
_UNEXPANDED = re.compile(r"[*?$`{]")
_HEREDOC = re.compile(r"<<.*", re.DOTALL)
_LONGEST_COMMAND = 4_000


def files_shown(command: str, cwd: str) -> list[str]:
    """Each is absolute or starts with `~`, unless `cwd` is unknown."""
    if ".md" not in command.lower():
        return []
    variables = {"HOME": "~"}
    files: list[str] = []
    for words in simple_commands(command):
        name, *arguments = (_expanded(word, variables) for word in words)
        if assigned := _ASSIGNMENT.fullmatch(name):
            variables[assigned[1]] = assigned[2]
        elif name == "cd":
            cwd = joined(cwd, arguments[-1] if arguments else "~")
        elif os.path.basename(name) in _READERS and not _edits(name, arguments):
            files += [joined(cwd, each) for each in arguments if each.lower().endswith(".md")]
    return [file for file in files if not _UNEXPANDED.search(file)]


def joined(cwd: str, path: str) -> str:
    return path if path.startswith("~") else os.path.join(cwd, path)


def _edits(name: str, arguments: list[str]) -> bool:
    return name.endswith("sed") and any(map(_IN_PLACE.match, arguments))


def _expanded(word: str, variables: dict[str, str]) -> str:
    expanded = _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], found[0]), word)
    return expanded[:_LONGEST_COMMAND]


def simple_commands(command: str) -> Iterator[list[str]]:
    """The words of each, without the files that it writes."""
    words: list[str] = []
    is_target = False
    for token in (*_tokens(command), ";"):
        if not token or token.strip(_OPERATORS):
            words += [] if is_target else [token]
            is_target = False
        elif ">" in token:
            is_target = True
        elif token != "<" and words:
            yield words
            words = []


def _tokens(command: str) -> list[str]:
    text = _HEREDOC.sub("", command).replace("\\\n", " ")
    if len(text) > _LONGEST_COMMAND:
        return []
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        return list(lexer)
    except ValueError:  # an unclosed quote
        return []
