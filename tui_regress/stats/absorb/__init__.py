"""Absorbed effects: least squares on the dummies of categories, without forming the dummies."""
