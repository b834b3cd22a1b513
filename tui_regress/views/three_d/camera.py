"""Where places in the cube are seen from the user's angle.

The cube runs from -1 to 1 along each axis, and an array of places has x, y and height as its first dimension.
A picture's unit is the width of a cell, and its origin is at the top left, so that its y is never positive.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.base.window import Span, Window
from tui_regress.state.view import View
from tui_regress.views.canvas import Canvas

CubeSpans = tuple[Span, Span, Span]

_FIGURE_SIZE = Size(88, 32)
_FLOOR_DIAGONAL = math.sqrt(2)
_MOST_NARROWING = 0.8
_LABEL_ROWS = 1  # left free at the top and the bottom
_ZOOM_PER_NOTCH = 1.2
_RIM_RADIUS = 1.0


class _Framing(NamedTuple):
    box_height: float  # for a floor whose side is 1
    most_widening: float  # beyond true proportions, to use a wide pane
    label_columns: int  # left free at each side
    top_reach: float = _FLOOR_DIAGONAL  # how far from the middle of the ceiling anything is drawn


_SURFACE_FRAMING = _Framing(box_height=0.7, most_widening=1.5, label_columns=8)
_BOWL_FRAMING = _Framing(box_height=0.48, most_widening=1.15, label_columns=6)


class Seen(NamedTuple):
    x: Floats
    y: Floats


class Camera(Struct, frozen=True, eq=False, dict=True):
    size: Size  # in cells
    matrix: Floats  # takes a place to a `Seen`, about the cube's middle
    middle: Floats  # (2, 1): where the cube's middle is seen
    towards_viewer: Floats  # a direction in the cube
    has_walls: bool  # on a screen their edges would crowd the scene, and cost bytes at every turn

    @cached_property
    def window(self) -> Window:
        return Window(Span(0, self.size.width), Span(-self.size.height * CELL_ASPECT, 0))

    @property
    def canvas(self) -> Canvas:
        return Canvas(self.window, self.size.width, self.size.height)

    def see(self, places: Floats) -> Seen:
        return Seen(*(self.matrix @ places.reshape(3, -1) + self.middle).reshape(2, *places.shape[1:]))


def camera_for(view: View, size: Size | None) -> Camera:
    """With no size, for a figure. Without zoom the box fits at every yaw, so its size holds still while it turns."""
    return _camera(view.yaw, view.pitch, view.zoom_notches, size, _SURFACE_FRAMING)


def bowl_camera_for(view: View, size: Size | None, yaw: int) -> Camera:
    """With no walls, the box's top corner is empty and is left out."""
    framing = _BOWL_FRAMING._replace(top_reach=_RIM_RADIUS) if size and view.pitch >= 0 else _BOWL_FRAMING
    return _camera(yaw, view.pitch, view.zoom_notches, size, framing)


@cached(keep=16)
def _camera(yaw: int, pitch: int, zoom_notches: int, screen_size: Size | None, framing: _Framing) -> Camera:
    size = screen_size or _FIGURE_SIZE
    floor_share = abs(math.sin(math.radians(pitch)))
    wall_share = math.cos(math.radians(pitch))
    box_shape = np.array([1, 1, framing.box_height])
    unused_top = (_FLOOR_DIAGONAL - framing.top_reach) * floor_share
    half_height = _FLOOR_DIAGONAL * floor_share + framing.box_height * wall_share - unused_top / 2
    most_up = max(size.height / 2 - _LABEL_ROWS, 1) * CELL_ASPECT / half_height
    most_across = max(size.width / 2 - framing.label_columns, 1) / _FLOOR_DIAGONAL
    across = min(most_up * framing.most_widening, most_across)
    up = min(most_up, across / _MOST_NARROWING)
    zoom = _ZOOM_PER_NOTCH**zoom_notches
    rotation = _rotation(yaw, pitch)
    return Camera(
        size=size,
        matrix=rotation[:2] * box_shape * [[across * zoom], [up * zoom]],
        middle=np.array([[size.width / 2], [(unused_top * up * zoom - size.height * CELL_ASPECT) / 2]]),
        towards_viewer=rotation[2] / box_shape,
        has_walls=screen_size is None,
    )


def into_cube(spans: CubeSpans, places: Floats) -> Floats:
    return np.array([2 * span.share(values) - 1 for span, values in zip(spans, places, strict=True)])


def turned(places: Floats, yaw: int) -> Floats:
    """Where they would have to be, for a camera that has not turned by `yaw` to see them as one that has."""
    return _rotation(0, 0).T @ _rotation(yaw, 0) @ places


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
