"""The cube's axes, each on an edge of its outline with its title and ticks, and in a figure its far edges too."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.base.text import shorten, width
from tui_regress.base.window import Span
from tui_regress.views.marks import Curves, Label, Role
from tui_regress.views.three_d.camera import Camera, CubeSpans
from tui_regress.views.ticks import Axis, Ticks, ticks

# The floor's corners, anticlockwise from above, and then the ceiling's. From corner 0 the first edge runs along x.
_CORNERS = np.array([[-1, 1, 1, -1] * 2, [-1, -1, 1, 1] * 2, [-1] * 4 + [1] * 4], float)
_SIDES = 4
_TO_CEILING = 4
_NEIGHBOUR_IN_X = (1, 0, 3, 2)
_NEIGHBOUR_IN_Y = (3, 2, 1, 0)
_TIE_BREAK = 1e-6
_GAP = complex(math.nan, math.nan)  # in a path

_WIDEST_TITLE = 26
_TICK_LENGTH = 0.9
_LABEL_GAP = 0.8  # from an edge to its labels
_TITLE_GAP = 3
_SPACES_BETWEEN_TEXTS = 2
_MOST_RISE = 0.45  # so that texts on neighbouring rows stay apart
_SLANT_FOR_SIDE = 0.3  # the sine of an edge's slant at which its title is wholly to one side
_SHORTEST_EDGE_WITH_TICKS = 5
_LENGTH_PER_TICK = 9
_USUAL_TICKS = 3
_MOST_WANTED_TICKS = 5
_ROWS_OFFERED = (6, 9, 12, 15, 18, 24, 30)  # to `ticks`, which gives more ticks for more rows
_TITLE_ROW_SHIFTS = (0, 1, -1, 2, -2)

CubeAxes = tuple[Axis, Axis, Axis]


class Box(NamedTuple):
    lines: Curves  # its edges and the tick marks
    labels: list[Label]


class _Edge(NamedTuple):
    """Places in the picture are complex numbers here: x + iy."""

    low: complex  # where its axis's span starts
    high: complex
    outward: complex  # of length 1, at a right angle to it

    @staticmethod
    def between(low: complex, high: complex, box_middle: complex) -> "_Edge":
        away = (low + high) / 2 - box_middle
        normal = (high - low) * 1j if abs(high - low) > _SHORTEST_EDGE_WITH_TICKS else away
        if (normal * away.conjugate()).real < 0:
            normal = -normal
        return _Edge(low, high, normal / abs(normal))

    def at(self, share: float) -> complex:
        return self.low + share * (self.high - self.low)

    def beside(self, share: float, cells: int) -> complex:
        """The middle of a label of so many cells that just clears the tick there."""
        reach = (abs(self.outward.real) * cells + abs(self.outward.imag) * CELL_ASPECT) / 2
        return self.at(share) + self.outward * (_LABEL_GAP + reach)


class _Text(Struct):
    """In whole cells."""

    column: int
    row: int
    text: str
    cells: int
    rise: float  # above the middle of its row, which only a figure can show
    group: int | None

    @staticmethod
    def centred_on(place: complex, text: str, cells: int, group: int | None = None) -> "_Text":
        row = math.floor(-place.imag / CELL_ASPECT)
        rise = min(max(place.imag - _middle_of_row(row), -_MOST_RISE), _MOST_RISE)
        return _Text(round(place.real - cells / 2), row, text, cells, rise, group)

    @property
    def end(self) -> int:
        return self.column + self.cells

    def is_inside(self, size: Size) -> bool:
        return 0 <= self.column <= size.width - self.cells and 0 <= self.row < size.height

    def moved_into(self, size: Size, rows_down: int = 0) -> "_Text":
        column = max(min(self.column, size.width - self.cells), 0)
        row = min(max(self.row + rows_down, 0), size.height - 1)
        return _Text(column, row, self.text, self.cells, self.rise, self.group)

    def touches(self, others: Iterable["_Text"]) -> bool:
        start = self.column - _SPACES_BETWEEN_TEXTS
        end = self.end + _SPACES_BETWEEN_TEXTS
        return any(start - other.cells < other.column < end for other in others if other.row == self.row)

    def as_label(self, role: Role) -> Label:
        x = self.column + self.cells / 2
        return Label(role=role, group=self.group, x=x, y=_middle_of_row(self.row) + self.rise, text=self.text)


def _middle_of_row(row: int) -> float:
    return -(row + 0.5) * CELL_ASPECT


class _Tick(NamedTuple):
    share: float  # of the way along its edge
    label: _Text


@cached(keep=8)
def box_seen_by(camera: Camera, axes: CubeAxes, spans: CubeSpans, group_axis: int | None, groups: Ticks) -> Box:
    """The ticks of `groups`, which lie along `group_axis`, take their colours."""
    seen = camera.see(_CORNERS)
    corners: list[complex] = (seen.x + 1j * seen.y).tolist()
    towards_x, towards_y, towards_top = camera.towards_viewer.tolist()
    # The nudge settles a tie, where the cube is seen square on, in the same way on every side.
    nearness = np.array([towards_x + _TIE_BREAK * towards_y, towards_y - _TIE_BREAK * towards_x]) @ _CORNERS[:2]
    near = int(nearness[:_SIDES].argmax())
    is_from_above = towards_top >= 0

    lowest = near if is_from_above else _corner_after(near, 2)
    left = _corner_after(near, 3)
    ends = [(lowest, _NEIGHBOUR_IN_X[lowest]), (lowest, _NEIGHBOUR_IN_Y[lowest]), (left, left + _TO_CEILING)]
    middle = sum(corners) / len(corners)
    edges = []
    for axis_index, (one, other) in enumerate(ends):
        low, high = (one, other) if _CORNERS[axis_index, one] < 0 else (other, one)
        edges.append(_Edge.between(corners[low], corners[high], middle))
    edge_ticks = [
        _ticks_on(edge, axis, span, groups if index == group_axis else ())
        for index, (edge, axis, span) in enumerate(zip(edges, axes, spans, strict=True))
    ]

    places = [place for edge, found in zip(edges, edge_ticks, strict=True) for place in _with_tick_marks(edge, found)]
    if camera.has_walls:
        for route in _far_edges(near, is_from_above):
            places += [*(corners[corner] for corner in route), _GAP]
    path = np.array(places)
    return Box(
        lines=Curves(role=Role.REFERENCE, paths=[(path.real, path.imag)]),
        labels=_labels(camera.size, edges, axes, edge_ticks),
    )


def _with_tick_marks(edge: _Edge, found: list[_Tick]) -> list[complex]:
    places = [edge.low, edge.high, _GAP]
    for tick in found:
        foot = edge.at(tick.share)
        places += [foot, foot + _TICK_LENGTH * edge.outward, _GAP]
    return places


def _corner_after(corner: int, steps: int) -> int:
    return (corner + steps) % _SIDES


def _far_edges(near: int, is_from_above: bool) -> list[list[int]]:
    """Those with no axis, as routes from corner to corner. None is ever in front of anything in the cube."""
    right, far, left = (_corner_after(near, steps) for steps in range(1, _SIDES))
    routes = [[right, right + _TO_CEILING, far + _TO_CEILING, left + _TO_CEILING], [far, far + _TO_CEILING]]
    if is_from_above:
        routes.append([left, far, right])
    return routes


def _labels(size: Size, edges: list[_Edge], axes: CubeAxes, edge_ticks: list[list[_Tick]]) -> list[Label]:
    """No two touch. A title stays in the picture however the box is turned, and ticks give way to it."""
    x_ticks, y_ticks, height_ticks = edge_ticks
    tick_texts = [tick.label for tick in (*height_ticks, *y_ticks, *x_ticks)]
    for tick in height_ticks:  # a long number lies over the axis, and is not lost
        if tick.label.end > 0:
            tick.label.column = max(tick.label.column, 0)
    titles: list[_Text] = []
    for edge, axis, found in zip(edges, axes, edge_ticks, strict=True):
        title = shorten(axis.name, min(_WIDEST_TITLE, size.width // 2))
        cells = width(title)
        middle = _over_top(edge, cells) if edge is edges[-1] else _beyond_ticks(edge, cells, found)
        titles.append(_clear_of(_Text.centred_on(middle, title, cells), size, titles, tick_texts))

    placed = titles.copy()
    labels = [title.as_label(Role.BEST) for title in titles]
    for text in tick_texts:
        if text.is_inside(size) and not text.touches(placed):
            placed.append(text)
            labels.append(text.as_label(Role.REFERENCE))
    return labels


def _over_top(edge: _Edge, title_cells: int) -> complex:
    return edge.high - title_cells / 2 + CELL_ASPECT * 1j


def _beyond_ticks(edge: _Edge, title_cells: int, found: list[_Tick]) -> complex:
    """A row below where a tick at the edge's middle would be, and out to the side as far as the edge slants."""
    widest = max((tick.label.cells for tick in found), default=0)
    side = min(max(edge.outward.real / _SLANT_FOR_SIDE, -1), 1)
    shift = side * ((title_cells + widest) / 2 + _TITLE_GAP)
    return edge.beside(0.5, widest) + shift - CELL_ASPECT * 1j


def _clear_of(wanted: _Text, size: Size, titles: list[_Text], tick_texts: list[_Text]) -> _Text:
    """On the nearest row where it touches no other title and, if it can be, no tick."""
    wanted = wanted.moved_into(size)
    clear_of_titles = []
    for shift in _TITLE_ROW_SHIFTS:
        moved = wanted.moved_into(size, shift)
        if not moved.touches(titles):
            if not moved.touches(tick_texts):
                return moved
            clear_of_titles.append(moved)
    return clear_of_titles[0] if clear_of_titles else wanted


def _ticks_on(edge: _Edge, axis: Axis, span: Span, groups: Ticks) -> list[_Tick]:
    """Every second one or fewer, if their labels would touch."""
    length = abs(edge.high - edge.low)
    if length < _SHORTEST_EDGE_WITH_TICKS:
        return []
    group_at = {place: group for group, (place, _) in enumerate(groups)}
    found = []
    for value, text in _ticks(axis, span, min(int(length / _LENGTH_PER_TICK), _MOST_WANTED_TICKS)):
        share = span.share(value)
        cells = width(text)
        found.append(_Tick(share, _Text.centred_on(edge.beside(share, cells), text, cells, group_at.get(value))))
    for stride in range(1, len(found)):
        kept = found[::stride]
        if not any(one.label.touches([other.label]) for one, other in pairwise(kept)):
            return kept
    return found[:1]


@cached(keep=64)
def _ticks(axis: Axis, span: Span, wanted: int) -> Ticks:
    """The most that are no more than wanted, but enough to read the scale from."""
    found: Ticks = ()
    for rows in _ROWS_OFFERED:
        more = ticks(axis, span, rows, horizontal=False)
        is_enough = len(found) >= _USUAL_TICKS or (len(found) > 1 and len(more) > 2 * wanted)
        if len(more) > wanted and is_enough and not axis.levels:
            break
        found = more
    return found
