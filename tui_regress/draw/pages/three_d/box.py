"""The cube's floor and two of its posts, with the axes' names and ticks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.base.text import shorten, width
from tui_regress.base.window import Span
from tui_regress.draw import ink
from tui_regress.draw.pages.three_d.camera import Camera
from tui_regress.views.ticks import Axis, ticks

_FLOOR_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1], [-1, -1, -1, -1]], float)
_UPRIGHT = 2  # the index of the vertical axis

_WIDEST_NAME = 20
_NAME_DISTANCE = 1.3  # of a floor axis's name from the middle, where its edge is at 1
_UPRIGHT_NAME_SIDE = -0.3
_LEAST_SIDE_CLEAR_OF_TICKS = 0.7
_TICK_CROWDING = 1.2  # a slanted edge has room for more labels than a level one
_FEWEST_CELLS_FOR_TICKS = 4


class _Label(NamedTuple):
    place: Floats
    text: str
    side: float  # as for `Camera.text_start`
    rows_down: int


def draw_box(camera: Camera, axes: Sequence[Axis], spans: Sequence[Span]) -> None:
    """The axes lie along the floor's two near edges and the left post."""
    left = _FLOOR_CORNERS[:, camera.cells(_FLOOR_CORNERS)[0].argmin()]
    back = _FLOOR_CORNERS[:, camera.towards_viewer(_FLOOR_CORNERS).argmin()]
    at_mid_height = _FLOOR_CORNERS * [[1], [1], [0]]
    near = _FLOOR_CORNERS[:, camera.towards_viewer(at_mid_height).argmax()]
    floor = _FLOOR_CORNERS[:, [0, 1, 2, 3, 0]]
    post = _edge(left, _UPRIGHT)
    camera.draw([floor, post, _edge(back, _UPRIGHT)], ink.FAINT)

    names = []
    tick_labels = []
    for index, (axis, span) in enumerate(zip(axes, spans, strict=True)):
        if index == _UPRIGHT:
            name, *rest = _post_labels(camera, post, axis, span)
        else:
            name, *rest = _floor_labels(camera, _edge(near, index), axis, span)
        names.append(name)
        tick_labels += rest
    _write_labels(camera, names, tick_labels)


def _edge(corner: Floats, axis_index: int) -> Floats:
    """The two ends of the cube's edge that runs through a corner along one axis."""
    ends = np.column_stack([corner, corner])
    ends[axis_index] = [-1, 1]
    return ends


def _post_labels(camera: Camera, ends: Floats, axis: Axis, span: Span) -> list[_Label]:
    """The name, and then the ticks."""
    _, rows = camera.cells(ends)
    labels = [_Label(ends[:, 1], shorten(axis.name, _WIDEST_NAME), side=_UPRIGHT_NAME_SIDE, rows_down=-1)]
    for place, text in _ticks_along(ends, axis, span, int(abs(rows[1] - rows[0])), horizontal=False):
        labels.append(_Label(place, text, side=-1.0, rows_down=0))
    return labels


def _floor_labels(camera: Camera, ends: Floats, axis: Axis, span: Span) -> list[_Label]:
    """The name, and then the ticks. They go on the side of the edge that is away from the middle."""
    columns, rows = camera.cells(ends)
    side = min(max(2 * camera.right_of_middle(columns.mean()), -1.0), 1.0)
    name_place = ends.mean(axis=1) * [_NAME_DISTANCE, _NAME_DISTANCE, 1]
    name_rows_down = 2 if abs(side) < _LEAST_SIDE_CLEAR_OF_TICKS else 1
    labels = [_Label(name_place, shorten(axis.name, _WIDEST_NAME), side=side, rows_down=name_rows_down)]

    column_count = abs(columns[1] - columns[0])
    row_count = abs(rows[1] - rows[0])
    is_horizontal = column_count > CELL_ASPECT * row_count
    cells = int(column_count * _TICK_CROWDING if is_horizontal else row_count)
    for place, text in _ticks_along(ends, axis, span, cells, is_horizontal):
        labels.append(_Label(place, text, side=side, rows_down=1))
    return labels


def _ticks_along(ends: Floats, axis: Axis, span: Span, cells: int, horizontal: bool) -> list[tuple[Floats, str]]:
    if cells < _FEWEST_CELLS_FOR_TICKS:
        return []
    found = []
    for value, text in ticks(axis, span, cells, horizontal):
        share = span.share(value)
        found.append((ends @ [1 - share, share], text))
    return found


def _write_labels(camera: Camera, names: list[_Label], tick_labels: list[_Label]) -> None:
    """A name stays in the frame however the box is turned. A tick's label is left out if it would touch another."""
    frame = camera.frame
    taken: set[tuple[int, int]] = set()
    for name in names:
        start = camera.text_start(name.place, name.text, name.side)
        if start:
            column, row = start
            column = min(max(column, 0), frame.width - width(name.text))
            row = min(max(row + name.rows_down, 0), frame.height - 1)
            frame.write(column, row, name.text, ink.STRONG)
            taken |= _cells_with_space(column, row, name.text)
    for label in tick_labels:
        start = camera.text_start(label.place, label.text, label.side)
        if start:
            column, row = start
            row += label.rows_down
            cells = _cells_with_space(column, row, label.text)
            if cells.isdisjoint(taken):
                frame.write(column, row, label.text, ink.QUIET)
                taken |= cells


def _cells_with_space(start: int, row: int, text: str) -> set[tuple[int, int]]:
    return {(column, row) for column in range(start, start + width(text) + 1)}
