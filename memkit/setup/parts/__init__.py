"""One file for each part that `init` installs and `uninstall` removes."""
