"""The `memkit note` group. Each subcommand is a function in a `note_*.py` file, listed here."""

import typer

note = typer.Typer(
    help="Write, verify, pin, retire, rename and merge notes.\n\n"
    "Example: memkit note mv oven kitchen/oven",
    no_args_is_help=True,
    rich_markup_mode=None,
)
