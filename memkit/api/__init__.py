"""Whole operations, from a located folder to one result value. Nothing here prints.

What hooks and `search` import stays at this level: a subpackage would cost them an import.
"""
