"""What to say when an optional dependency is absent."""

from memkit.model.errors import MemkitError


def missing_extra(extra: str) -> MemkitError:
    install = f"in a clone of memkit, run: pip install '.[{extra}]'"
    return MemkitError(f"the `{extra}` extra is not installed; {install}")
