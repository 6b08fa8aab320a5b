"""What runs when Claude Code calls `memkit hook`."""
