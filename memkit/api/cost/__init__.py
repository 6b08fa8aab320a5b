"""What sessions cost, and what loads when they start."""
