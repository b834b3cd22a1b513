"""The way that an arrow key points."""

from typing import NamedTuple


class Direction(NamedTuple):
    right: int
    up: int

    @property
    def list_step(self) -> int:
        """In a list, right and down both go to the next item."""
        return self.right - self.up


UP = Direction(right=0, up=1)
DOWN = Direction(right=0, up=-1)
LEFT = Direction(right=-1, up=0)
RIGHT = Direction(right=1, up=0)
