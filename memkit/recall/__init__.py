"""Finding notes: the search index, its ranking, and optional vectors."""
