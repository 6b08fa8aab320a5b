"""memkit looks after a coding agent's memory folder. Only the names in `__all__` are public."""

from memkit.model.errors import MemkitError

__all__ = [
    "Change",
    "Drift",
    "Finding",
    "Hit",
    "MemkitError",
    "Move",
    "Router",
    "Written",
    "__version__",
    "drift",
    "index",
    "search",
    "tidy",
    "undo",
]
__version__ = "0.1.0"

# Every hook imports this file, so it imports neither the library nor even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.library.operations import drift, index, search, tidy, undo
    from memkit.library.results import Change, Drift, Finding, Hit, Move, Router, Written
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'memkit' has no attribute {name!r}")
        from importlib import import_module

        module = "results" if name[0].isupper() else "operations"
        return getattr(import_module(f"memkit.library.{module}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
