"""Keys become commands, and commands make new states."""
