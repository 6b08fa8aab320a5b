"""Whole operations, from a located folder to one result value. Nothing here prints."""
