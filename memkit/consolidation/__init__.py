"""Suggestions that keep notes true, with their evidence."""
