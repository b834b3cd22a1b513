"""How pasted text travels among the keys."""

PASTE = "paste "  # a paste arrives as one key: this prefix, then the text
