"""Sizes and rectangles, in terminal cells."""

from typing import NamedTuple

CELL_ASPECT = 2  # a terminal's cell is about twice as tall as it is wide


class Size(NamedTuple):
    width: int
    height: int


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def inside(self) -> "Rect":
        """What a border one cell thick leaves."""
        return Rect(self.left + 1, self.top + 1, max(self.width - 2, 0), max(self.height - 2, 0))

    def cut_right(self, width: int) -> tuple["Rect", "Rect"]:
        """The left part, and a right part of this width."""
        left_width = max(self.width - width, 0)
        left = self._replace(width=left_width)
        right = self._replace(left=self.left + left_width, width=self.width - left_width)
        return left, right

    def cut_bottom(self, height: int) -> tuple["Rect", "Rect"]:
        """The upper part, and a lower part of this height."""
        upper_height = max(self.height - height, 0)
        upper = self._replace(height=upper_height)
        lower = self._replace(top=self.top + upper_height, height=self.height - upper_height)
        return upper, lower
