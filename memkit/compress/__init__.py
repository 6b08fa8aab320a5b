"""Shortening long tool output."""
