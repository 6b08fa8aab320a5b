"""The `memkit` command."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        _hook()
    else:
        if sys.argv[1:2] == ["search"]:
            _plain_search()
        _command()


def _hook() -> None:
    """Apart from typer, which is slow to import and whose exit 2 would cancel a compaction."""
    try:
        from memkit.hooks.dispatch import run

        run(sys.argv[2:])
    finally:
        os._exit(0)


def _plain_search() -> None:
    """Answer and exit before typer is imported. Help and every failure are left to `_command`."""
    import gc
    import io

    gc.disable()
    from memkit.cli.search_request import answer, plain_request
    from memkit.model.errors import MemkitError

    request = plain_request(sys.argv[2:])
    if request:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            os._exit(answer(request))
        except BrokenPipeError:
            os._exit(2)
        except (MemkitError, OSError):
            pass
    gc.enable()


def _command() -> None:
    from contextlib import suppress

    from memkit.cli.app import run

    try:
        run()
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        # Freeing a large folder object by object would be a tenth of the whole run.
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(stop.code)


if __name__ == "__main__":
    main()
