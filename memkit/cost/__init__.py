"""What sessions and always-loaded text cost, and which notes are read."""
