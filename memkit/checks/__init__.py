"""What `drift` looks for: one file per check."""
