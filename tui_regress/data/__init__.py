"""Tables of data, the shipped samples and simulation."""
