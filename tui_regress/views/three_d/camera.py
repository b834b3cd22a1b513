"""Where places in the cube are seen from the user's angle.

The cube runs from -1 to 1 along each axis, and an array of places has x, y and height as its first dimension.
A picture's unit is the width of a cell, and its origin is at the top left, so that its y is never positive.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.base.window import Span, Window
from tui_regress.state.view import View
from tui_regress.views.canvas import Canvas

CubeSpans = tuple[Span, Span, Span]

FEWEST_ROWS_FOR_WALLS = 26  # in fewer, their edges would crowd the scene

_FLOOR_DIAGONAL = math.sqrt(2)
_MOST_NARROWING = 0.8
_LABEL_COLUMNS = 8  # left free at each side
_LABEL_ROWS = 1  # and at the top and the bottom
_ZOOM_PER_NOTCH = 1.2

_RIGHT_ANGLE = 90
_BOWL_PITCH = 40  # before the user has turned it
_RIM_RADIUS = 0.8


class _Framing(NamedTuple):
    box_height: float  # for a floor whose side is 1
    most_widening: float  # beyond true proportions, to use a wide pane
    top_reach: float = _FLOOR_DIAGONAL  # how far from the middle of the ceiling anything is drawn


_SURFACE_FRAMING = _Framing(box_height=0.7, most_widening=1.5)
_BOWL_FRAMING = _Framing(box_height=0.65, most_widening=1.7)


class Seen(NamedTuple):
    x: Floats
    y: Floats


class Camera(NamedTuple):
    size: Size  # in cells
    matrix: Floats  # takes a place to a `Seen`, about the middle of the picture
    towards_viewer: Floats  # a direction in the cube
    rise: float = 0.0  # of the cube's middle above the picture's

    @property
    def window(self) -> Window:
        return Window(Span(0, self.size.width), Span(-self.size.height * CELL_ASPECT, 0))

    @property
    def canvas(self) -> Canvas:
        return Canvas(self.window, self.size.width, self.size.height)

    def see(self, places: Floats) -> Seen:
        x, y = (self.matrix @ places.reshape(3, -1)).reshape(2, *places.shape[1:])
        return Seen(x + self.size.width / 2, y - self.size.height * CELL_ASPECT / 2 + self.rise)

    def place(self, place: Floats) -> tuple[float, float]:
        """The x and y of a single place."""
        seen = self.see(place)
        return float(seen.x), float(seen.y)


def camera_for(view: View, size: Size) -> Camera:
    """Without zoom, the box fits the picture at every yaw, so that its size holds still while it turns."""
    return _camera(view, size, _SURFACE_FRAMING)


def bowl_camera_for(view: View, size: Size) -> Camera:
    """It starts higher, to see into the bowl. With no walls, the box's top corner is empty and is left out."""
    pitch = np.interp(
        view.pitch, [-_RIGHT_ANGLE, View().pitch, _RIGHT_ANGLE], [-_RIGHT_ANGLE, _BOWL_PITCH, _RIGHT_ANGLE]
    )
    framing = _BOWL_FRAMING
    if size.height < FEWEST_ROWS_FOR_WALLS and pitch >= 0:
        framing = framing._replace(top_reach=_RIM_RADIUS)
    return _camera(replace(view, pitch=round(pitch)), size, framing)


def _camera(view: View, size: Size, framing: _Framing) -> Camera:
    pitch = math.radians(view.pitch)
    box_shape = np.array([1, 1, framing.box_height])
    unused_top = (_FLOOR_DIAGONAL - framing.top_reach) * abs(math.sin(pitch))
    half_height = _FLOOR_DIAGONAL * abs(math.sin(pitch)) + framing.box_height * math.cos(pitch) - unused_top / 2
    most_up = max(size.height / 2 - _LABEL_ROWS, 1) * CELL_ASPECT / half_height
    most_across = max(size.width / 2 - _LABEL_COLUMNS, 1) / _FLOOR_DIAGONAL
    across = min(most_up * framing.most_widening, most_across)
    up = min(most_up, across / _MOST_NARROWING)
    zoom = _ZOOM_PER_NOTCH**view.zoom_notches
    rotation = _rotation(view.yaw, view.pitch)
    return Camera(
        size=size,
        matrix=rotation[:2] * box_shape * [[across * zoom], [up * zoom]],
        towards_viewer=rotation[2] / box_shape,
        rise=unused_top / 2 * up * zoom,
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
