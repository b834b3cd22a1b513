"""Tables of data, edits to them, the shipped samples and simulation."""
