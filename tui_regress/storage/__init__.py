"""Loading data, saving and opening explorations, and the automatic copies."""
