"""Data that ships with memkit."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def bundled(relative: str) -> Path:
    """The wheel's copy, or the repository's in an editable install."""
    packaged = _PACKAGE / "_bundled" / relative
    return packaged if packaged.exists() else _PACKAGE.parent / relative
