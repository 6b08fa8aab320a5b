"""What `doctor` looks for: one file per check."""
