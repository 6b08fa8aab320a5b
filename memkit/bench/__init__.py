"""Compare layouts of one folder on the user's own questions, through the real client."""
