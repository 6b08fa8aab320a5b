"""memkit looks after a coding agent's memory folder."""

__version__ = "0.1.0"
