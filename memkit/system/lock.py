"""A kernel lock between memkit processes. It dies with its holder, so it is never stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memkit.model.errors import MemkitError
from memkit.system.files import PRIVATE_FILE, make_folders


@contextmanager
def locked(path: Path, wait: float) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(path, mode=PRIVATE_FILE)
    try:
        make_folders(path.parent)
        lock.acquire(timeout=wait)
    except filelock.Timeout:
        raise MemkitError(
            f"another memkit command is still writing to this folder after {wait:g} s; "
            "try again when it has finished"
        ) from None
    except OSError as error:
        raise MemkitError(
            f"cannot take the lock {path}: {error.strerror}; "
            "make that folder writable, or set XDG_STATE_HOME to one that is"
        ) from error
    try:
        yield
    finally:
        lock.release()
