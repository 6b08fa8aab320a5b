"""Keeping protected files and their secrets out of the context."""
