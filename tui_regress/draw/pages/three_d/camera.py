"""Draws places in the cube as they are seen from the user's angle. An array of places is (3, count)."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.base.text import width
from tui_regress.draw import layers
from tui_regress.draw.frame import Frame
from tui_regress.draw.ink import Ink
from tui_regress.state.view import View
from tui_regress.views.three_d import projection

_BOX_HEIGHT = 0.7  # for a floor whose side is 1
_FLOOR_DIAGONAL = math.sqrt(2)
_MOST_WIDENING = 1.3  # beyond true proportions, to use a wide pane
_FEWEST_COLUMNS_PER_ROW = 1.6
_LABEL_COLUMNS = 9  # left free at each side
_ZOOM_PER_NOTCH = 1.2
_FARTHEST_TEXT = 1e6  # cells
_COLUMNS_BESIDE_PLACE = 1.5


class Camera:
    def __init__(self, frame: Frame, view: View) -> None:
        self.frame = frame
        self._rotation = projection(view.yaw, view.pitch) * [1, 1, _BOX_HEIGHT]
        self._scale = _cells_per_unit(frame, view.pitch) * _ZOOM_PER_NOTCH**view.zoom_notches
        self._middle = np.array([[frame.width / 2], [frame.height / 2 - 0.5]])

    def cells(self, places: Floats) -> Floats:
        """The columns and the rows, not rounded."""
        return np.asarray((self._rotation[:2] @ places) * self._scale + self._middle)

    def towards_viewer(self, places: Floats) -> Floats:
        return np.asarray(self._rotation[2] @ places)

    def right_of_middle(self, column: float) -> float:
        """In the units of the cube."""
        return float((column - self._middle[0, 0]) / self._scale[0, 0])

    def draw(self, paths: Sequence[Floats], style: Ink) -> None:
        placed = [(columns, rows) for columns, rows in map(self.cells, paths)]
        self.frame.overlay(layers.curves(self.frame.width, self.frame.height, placed), style)

    def text_start(self, place: Floats, text: str, side: float = 0.0) -> tuple[int, int] | None:
        """A column and a row; None if far off. `side` runs from -1, left of the place, to 1, right of it."""
        column, row = self.cells(place[:, None])[:, 0].tolist()
        if not abs(column) + abs(row) < _FARTHEST_TEXT:
            return None
        start = column + side * _COLUMNS_BESIDE_PLACE - (width(text) - 1) * (1 - side) / 2
        return math.floor(start), math.floor(row)

    def mark(self, place: Floats, glyph: str, style: Ink) -> None:
        cell = self.text_start(place, glyph)
        if cell:
            self.frame.write(*cell, glyph, style)


def _cells_per_unit(frame: Frame, pitch_degrees: int) -> Floats:
    """Columns and rows, at which the box fits the frame however it is turned. Rows run downwards."""
    pitch = math.radians(pitch_degrees)
    half_height = _FLOOR_DIAGONAL * abs(math.sin(pitch)) + _BOX_HEIGHT * math.cos(pitch)
    most_rows = max(frame.height / 2 - 1, 1) / half_height
    most_columns = (frame.width / 2 - _LABEL_COLUMNS) / _FLOOR_DIAGONAL
    columns = max(min(most_rows * CELL_ASPECT * _MOST_WIDENING, most_columns), 1)
    rows = min(most_rows, columns / _FEWEST_COLUMNS_PER_ROW)
    return np.array([[columns], [-rows]])
