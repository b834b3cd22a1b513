"""The frozen state of an exploration, and everything derived from it."""
