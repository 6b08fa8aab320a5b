"""Findings about a folder, and the baseline of those that are known."""
