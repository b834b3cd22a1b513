"""From a state to a frame of character cells."""
