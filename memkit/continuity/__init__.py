"""Checkpoints and handoffs: what carries work into the next context."""
