"""The list of commands, and the one place where a failure becomes a message and exit 2.

Command files import what they need inside their function, so `--help` stays quick.
"""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

import memkit
from memkit.cli.output import printable
from memkit.model.errors import MemkitError

# Each is the function, or the group of subcommands, of that name in the file of that name.
COMMANDS = {
    "Keep": ("index", "drift", "tidy", "undo", "note", "consolidate", "schedule"),
    "Find": ("search", "links", "graph", "sources", "serve"),
    "Continue": ("handoff", "resume", "checkpoint"),
    "Measure": ("usage", "context", "report", "bench", "compress"),
    "Set up": ("init", "uninstall", "doctor", "config", "stores"),
}
NAMES = tuple(name for names in COMMANDS.values() for name in names)


def build(names: Sequence[str] = NAMES) -> typer.Typer:
    app = typer.Typer(
        name="memkit",
        no_args_is_help=True,
        # Rich markup would eat [[wikilinks]], and importing it doubles the start-up time.
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_memkit)
    for name in names:
        command = getattr(import_module(f"memkit.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"memkit {memkit.__version__}")
        raise typer.Exit


def _memkit(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Keep a coding agent's memory folder indexed, under its cap and checked."""


def run(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # cron has no locale
    # A folder is many small objects that all live until exit; scanning them is wasted time.
    gc.set_threshold(2_000_000)
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    app = build(first if first and first[0] in NAMES else NAMES)
    try:
        app(arguments, prog_name="memkit")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
    except (MemkitError, OSError) as error:
        print(f"memkit: {printable(_explained(error))}", file=sys.stderr)
        sys.exit(2)


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
