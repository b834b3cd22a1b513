"""The far edges of the cube, with each axis's title and ticks beside an edge on its outline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT, Size
from tui_regress.base.text import shorten, width
from tui_regress.base.window import Span
from tui_regress.views.marks import Curves, Label, Mark, Role, Segments
from tui_regress.views.three_d.camera import FEWEST_ROWS_FOR_WALLS, Camera, CubeSpans
from tui_regress.views.ticks import Axis, Ticks, ticks

# The floor's corners, anticlockwise from above, and then the ceiling's. From corner 0 the first edge runs along x.
_CORNERS = np.array([[-1, 1, 1, -1] * 2, [-1, -1, 1, 1] * 2, [-1] * 4 + [1] * 4], float)
_SIDES = 4
_TO_CEILING = 4
_NEIGHBOUR_IN_X = (1, 0, 3, 2)
_NEIGHBOUR_IN_Y = (3, 2, 1, 0)
_TIE_BREAK = 1e-6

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
_ROWS_OFFERED = (6, 9, 12, 15, 18, 24, 30)  # to `ticks`, which gives more ticks for more rows
_TITLE_ROW_SHIFTS = (0, 1, -1, 2, -2)

Cells = set[tuple[int, int]]


class Box(NamedTuple):
    lines: list[Mark]  # its edges and the tick marks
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

    def beside(self, share: float, text: str) -> complex:
        """The middle of a label that just clears the tick there."""
        reach = (abs(self.outward.real) * width(text) + abs(self.outward.imag) * CELL_ASPECT) / 2
        return self.at(share) + self.outward * (_LABEL_GAP + reach)


class _Text(NamedTuple):
    """In whole cells."""

    column: int
    row: int
    text: str
    rise: float = 0.0  # above the middle of its row, which only a figure can show
    group: int | None = None

    @staticmethod
    def centred_on(place: complex, text: str) -> "_Text":
        row = math.floor(-place.imag / CELL_ASPECT)
        rise = min(max(place.imag - _middle_of_row(row), -_MOST_RISE), _MOST_RISE)
        return _Text(column=round(place.real - width(text) / 2), row=row, text=text, rise=rise)

    def moved_into(self, size: Size) -> "_Text":
        column = max(min(self.column, size.width - width(self.text)), 0)
        return self._replace(column=column, row=min(max(self.row, 0), size.height - 1))

    @property
    def end(self) -> int:
        """With the spaces that keep it apart from the next."""
        return self.column + width(self.text) + _SPACES_BETWEEN_TEXTS

    @property
    def cells(self) -> Cells:
        return {(column, self.row) for column in range(self.column, self.end)}

    def as_label(self, role: Role) -> Label:
        x = self.column + width(self.text) / 2
        return Label(role=role, group=self.group, x=x, y=_middle_of_row(self.row) + self.rise, text=self.text)


def _middle_of_row(row: int) -> float:
    return -(row + 0.5) * CELL_ASPECT


class _Tick(NamedTuple):
    share: float  # of the way along its edge
    label: _Text


def box_seen_by(
    camera: Camera, axes: Sequence[Axis], spans: CubeSpans, group_axis: int | None = None, groups: Ticks = ()
) -> Box:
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

    routes = _far_edges(near, is_from_above, with_walls=camera.size.height >= FEWEST_ROWS_FOR_WALLS)
    return Box(
        lines=[
            Curves(role=Role.REFERENCE, paths=[(seen.x[route], seen.y[route]) for route in routes]),
            _tick_marks(edges, edge_ticks),
        ],
        labels=_labels(camera.size, edges, axes, edge_ticks),
    )


def _tick_marks(edges: list[_Edge], edge_ticks: list[list[_Tick]]) -> Segments:
    marked = [(edge, tick) for edge, found in zip(edges, edge_ticks, strict=True) for tick in found]
    starts = np.array([edge.at(tick.share) for edge, tick in marked])
    ends = starts + _TICK_LENGTH * np.array([edge.outward for edge, _ in marked])
    return Segments(role=Role.REFERENCE, x=starts.real, y=starts.imag, end_x=ends.real, end_y=ends.imag)


def _corner_after(corner: int, steps: int) -> int:
    return (corner + steps) % _SIDES


def _far_edges(near: int, is_from_above: bool, with_walls: bool) -> list[list[int]]:
    """As routes from corner to corner. None of them is ever in front of anything in the cube."""
    right, far, left = (_corner_after(near, steps) for steps in range(1, _SIDES))
    routes = [[left + _TO_CEILING, left, far, right]]
    if is_from_above:
        routes.append([right, near, left])
    if with_walls:
        routes += [[right, right + _TO_CEILING, far + _TO_CEILING, left + _TO_CEILING], [far, far + _TO_CEILING]]
    return routes


def _labels(size: Size, edges: list[_Edge], axes: Sequence[Axis], edge_ticks: list[list[_Tick]]) -> list[Label]:
    """No two touch. A title stays in the picture however the box is turned, and ticks give way to it."""
    tick_cells = {tick.label: tick.label.cells for found in reversed(edge_ticks) for tick in found}
    wanted_by_ticks: Cells = set().union(*tick_cells.values())

    labels = []
    taken: Cells = set()
    for edge, axis, found in zip(edges, axes, edge_ticks, strict=True):
        title = shorten(axis.name, min(_WIDEST_TITLE, size.width // 2))
        if edge is edges[-1]:
            wanted = _Text.centred_on(edge.high - width(title) / 2 + CELL_ASPECT * 1j, title)
        else:
            wanted = _beyond_ticks(edge, title, found)
        placed = _clear_of(wanted, size, taken, wanted_by_ticks)
        taken |= placed.cells
        labels.append(placed.as_label(Role.BEST))
    for text, cells in tick_cells.items():
        if text == text.moved_into(size) and cells.isdisjoint(taken):
            taken |= cells
            labels.append(text.as_label(Role.REFERENCE))
    return labels


def _beyond_ticks(edge: _Edge, title: str, found: list[_Tick]) -> _Text:
    """A row below where a tick at the edge's middle would be, and out to the side as far as the edge slants."""
    widest = max((tick.label.text for tick in found), key=len, default="")
    side = min(max(edge.outward.real / _SLANT_FOR_SIDE, -1), 1)
    shift = side * ((width(title) + width(widest)) / 2 + _TITLE_GAP)
    return _Text.centred_on(edge.beside(0.5, widest) + shift - CELL_ASPECT * 1j, title)


def _clear_of(wanted: _Text, size: Size, titles: Cells, tick_cells: Cells) -> _Text:
    """On the nearest row where it touches no other title and, if it can be, no tick."""
    wanted = wanted.moved_into(size)
    clear_of_titles = []
    for shift in _TITLE_ROW_SHIFTS:
        moved = wanted._replace(row=wanted.row + shift).moved_into(size)
        cells = moved.cells
        if cells.isdisjoint(titles):
            if cells.isdisjoint(tick_cells):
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
    for value, text in _ticks(axis, span, int(length / _LENGTH_PER_TICK)):
        share = span.share(value)
        label = _Text.centred_on(edge.beside(share, text), text)
        found.append(_Tick(share, label._replace(group=group_at.get(value))))
    for stride in range(1, len(found)):
        kept = found[::stride]
        if not any(map(_touch, kept, kept[1:])):
            return kept
    return found[:1]


def _touch(one: _Tick, other: _Tick) -> bool:
    first, second = sorted([one.label, other.label])
    return first.row == second.row and first.end > second.column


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
