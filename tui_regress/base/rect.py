"""A rectangle of terminal cells."""

from typing import NamedTuple


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def inside(self) -> "Rect":
        return Rect(self.left + 1, self.top + 1, max(self.width - 2, 0), max(self.height - 2, 0))

    def cut_right(self, width: int) -> tuple["Rect", "Rect"]:
        rest = max(self.width - width, 0)
        return self._replace(width=rest), self._replace(left=self.left + rest, width=self.width - rest)

    def cut_bottom(self, height: int) -> tuple["Rect", "Rect"]:
        rest = max(self.height - height, 0)
        return self._replace(height=rest), self._replace(top=self.top + rest, height=self.height - rest)
