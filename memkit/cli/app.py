"""The list of commands, and the one place where a failure becomes a message and exit 2.

Command files import what they need inside their function, so `--help` stays quick.
"""

import gc
import io
import os
import sys
from typing import Annotated

import typer

import memkit
from memkit.cli import config, drift, graph, index, links, tidy, undo
from memkit.cli.output import printable
from memkit.model.errors import MemkitError

app = typer.Typer(
    name="memkit",
    no_args_is_help=True,
    # Rich markup would eat [[wikilinks]], and importing it doubles the start-up time.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    index.index,
    drift.drift,
    tidy.tidy,
    undo.undo,
    links.links,
    graph.graph,
    config.config,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"memkit {memkit.__version__}")
        raise typer.Exit


@app.callback()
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
    gc.set_threshold(200_000)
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
