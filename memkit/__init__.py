"""memkit looks after a coding agent's memory folder."""

from memkit.model.errors import MemkitError

__all__ = ["MemkitError", "__version__"]
__version__ = "0.1.0"
