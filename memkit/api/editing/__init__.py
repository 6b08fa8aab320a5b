"""The `note` commands and `links --fix`: each edit is one plan."""
