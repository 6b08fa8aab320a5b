"""The one exception that users are meant to see."""


class MemkitError(Exception):
    """memkit could not run. The message names the cause and, where there is one, the fix."""
