"""Edits that the user asks for: a folder in, a plan out."""
