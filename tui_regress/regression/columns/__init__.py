"""Figures about each column of a table: what it holds, and what it would do for the model."""
