"""A progress bar on stderr, shown only on a terminal."""

import sys

_WIDTH = 30


def show_progress(step: str, done: int, total: int) -> None:
    if done >= total:
        clear_progress()
    elif sys.stderr.isatty():
        bar = "#" * (_WIDTH * done // total)
        sys.stderr.write(f"\r{step} [{bar:-<{_WIDTH}}] {done:,} of {total:,}\x1b[K")
        sys.stderr.flush()


def clear_progress() -> None:
    if sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()
