"""Where places in the cube are seen from the user's angle.

The cube runs from -1 to 1 along each axis, and an array of places has x, y and height as its first dimension.
A picture's unit is the width of a cell, and its origin is at the top left, so that its y is never positive.
"""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.base.window import Span, Window
from tui_regress.state.view import View
from tui_regress.views.canvas import Canvas

CubeSpans = tuple[Span, Span, Span]

_BOX_HEIGHT = 0.7  # for a floor whose side is 1
_BOX_SHAPE = np.array([1, 1, _BOX_HEIGHT])
_FLOOR_DIAGONAL = math.sqrt(2)
_MOST_WIDENING = 1.5  # beyond true proportions, to use a wide pane
_MOST_NARROWING = 0.8
_LABEL_COLUMNS = 8  # left free at each side
_LABEL_ROWS = 1  # and at the top and the bottom
_ZOOM_PER_NOTCH = 1.2


class Seen(NamedTuple):
    x: Floats
    y: Floats


class Camera(NamedTuple):
    size: Size  # in cells
    matrix: Floats  # takes a place to a `Seen`, about the middle of the picture
    towards_viewer: Floats  # a direction in the cube

    @property
    def window(self) -> Window:
        return Window(Span(0, self.size.width), Span(-self.size.height * CELL_ASPECT, 0))

    @property
    def canvas(self) -> Canvas:
        return Canvas(self.window, self.size.width, self.size.height)

    def see(self, places: Floats) -> Seen:
        x, y = (self.matrix @ places.reshape(3, -1)).reshape(2, *places.shape[1:])
        return Seen(x + self.size.width / 2, y - self.size.height * CELL_ASPECT / 2)

    def place(self, place: Floats) -> tuple[float, float]:
        """The x and y of a single place."""
        seen = self.see(place)
        return float(seen.x), float(seen.y)


def camera_for(view: View, size: Size) -> Camera:
    """Without zoom, the box fits the picture at every yaw, so that its size holds still while it turns."""
    pitch = math.radians(view.pitch)
    half_height = _FLOOR_DIAGONAL * abs(math.sin(pitch)) + _BOX_HEIGHT * math.cos(pitch)
    most_up = max(size.height / 2 - _LABEL_ROWS, 1) * CELL_ASPECT / half_height
    most_across = max(size.width / 2 - _LABEL_COLUMNS, 1) / _FLOOR_DIAGONAL
    across = min(most_up * _MOST_WIDENING, most_across)
    up = min(most_up, across / _MOST_NARROWING)
    zoom = _ZOOM_PER_NOTCH**view.zoom_notches
    rotation = _rotation(view.yaw, view.pitch)
    return Camera(
        size=size,
        matrix=rotation[:2] * _BOX_SHAPE * [[across * zoom], [up * zoom]],
        towards_viewer=rotation[2] / _BOX_SHAPE,
    )


def into_cube(spans: CubeSpans, places: Floats) -> Floats:
    return np.array([2 * span.share(values) - 1 for span, values in zip(spans, places, strict=True)])


def _rotation(yaw: int, pitch: int) -> Floats:
    """Takes a place to (right, up, towards the viewer)."""
    cos_yaw = math.cos(math.radians(yaw))
    sin_yaw = math.sin(math.radians(yaw))
    cos_pitch = math.cos(math.radians(pitch))
    sin_pitch = math.sin(math.radians(pitch))
    return np.array(
        [
            [cos_yaw, -sin_yaw, 0],
            [sin_yaw * sin_pitch, cos_yaw * sin_pitch, cos_pitch],
            [-sin_yaw * cos_pitch, -cos_yaw * cos_pitch, sin_pitch],
        ]
    )
