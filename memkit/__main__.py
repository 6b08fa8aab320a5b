"""The `memkit` command."""

import os
import sys
from contextlib import suppress


def main() -> None:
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
