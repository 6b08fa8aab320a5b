"""Whether output is worth a second look. Every tool call asks, so this imports nothing."""

# No policy may set its threshold below this.
FLOOR = 2000
_NEVER = ("Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "NotebookRead", "Grep", "Glob")


def may_compress(tool_name: str, text_length: int) -> bool:
    return text_length >= FLOOR and tool_name not in _NEVER
