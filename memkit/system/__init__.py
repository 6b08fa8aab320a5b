"""The machine: its folders, git and locks."""
