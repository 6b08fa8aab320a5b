"""The command line: one file per command, and one renderer."""
