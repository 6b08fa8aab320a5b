"""Links as a list and as a graph."""
