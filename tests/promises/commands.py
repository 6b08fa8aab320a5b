"""The command line as typer built it."""

import re

import typer

from memkit.cli.app import build


def every_command():
    """Each command and group by its words, such as "memkit note mv"."""
    found = {}

    def visit(words, command):
        found[words] = command
        for name, below in getattr(command, "commands", {}).items():
            visit(f"{words} {name}", below)

    visit("memkit", typer.main.get_command(build()))
    return found


def options_of(command):
    return [each for each in command.params if each.param_type_name == "option"]


def arguments_of(command):
    return [each for each in command.params if each.param_type_name == "argument"]


def example_of(command):
    found = re.search(r"Example: (.+)", command.help)
    return found and found[1]
