"""The one way to draw axes, curves, points and the selection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten, width, wrap
from tui_regress.draw import ink, layers, symbols
from tui_regress.draw.cell_codes import SPACE, Codes, code_points
from tui_regress.draw.frame import Frame
from tui_regress.draw.ink import Ink
from tui_regress.state.state import State
from tui_regress.stats.line import Line
from tui_regress.views.canvas import AXIS_AND_LABEL_ROWS, Canvas
from tui_regress.views.points import NO_ROW, Cloud
from tui_regress.views.scatter import Scatter

_CROWDED_ROW_COUNT = 200
_MOST_CURVE_POINTS = 41
_DASH_PERIOD = 3  # cells, of which the last is left out
_COST_OF_HIDING_A_POINT = 100  # against 1 for any other mark
_WIDEST_NOTE = 16


def write_tick_labels(frame: Frame, canvas: Canvas, x_label_row: int) -> None:
    ticks = layers.tick_cells(canvas)
    for row, (_, label) in zip(ticks.rows, canvas.y_ticks, strict=True):
        frame.write_right(canvas.gutter - 1, row, label, ink.QUIET)
    first_free = 0
    for column, (_, label) in zip(ticks.columns, canvas.x_ticks, strict=True):
        centred = canvas.gutter + column - (width(label) - 1) // 2
        start = max(min(centred, frame.width - width(label)), 0)
        if start >= first_free:
            first_free = frame.write(start, x_label_row, label, ink.QUIET) + 1


@cached(keep=16)
def _axes(canvas: Canvas) -> Frame:
    frame = Frame.blank(canvas.gutter + canvas.columns, canvas.rows + AXIS_AND_LABEL_ROWS)
    without_labels = frame.part(Rect(canvas.gutter - 1, 0, canvas.columns + 1, canvas.rows + 1))
    without_labels.overlay(layers.axes(canvas), ink.FAINT)
    write_tick_labels(frame, canvas, canvas.rows + 1)
    return frame


@cached(keep=8)
def _lines_layer(canvas: Canvas, lines: tuple[Line, ...]) -> Codes:
    ends = np.array([canvas.window.x.low, canvas.window.x.high])
    return layers.curves(canvas.columns, canvas.rows, [canvas.place(ends, line.at(ends)) for line in lines])


def _dashed(layer: Codes) -> Codes:
    rows, columns = np.nonzero(layer)
    if not len(rows):
        return layer
    along = columns if np.ptp(columns) >= np.ptp(rows) else rows
    is_gap = along % _DASH_PERIOD == _DASH_PERIOD - 1
    layer = layer.copy()
    layer[rows[is_gap], columns[is_gap]] = 0
    return layer


class Plot:
    """The cells of a canvas, drawn on in the data's units."""

    def __init__(self, inside: Frame, canvas: Canvas) -> None:
        self.canvas = canvas
        self.frame = inside.part(Rect(canvas.gutter, 0, canvas.columns, canvas.rows))

    @property
    def xs(self) -> Floats:
        """Enough places across the plot for a smooth curve."""
        count = min(self.canvas.columns + 1, _MOST_CURVE_POINTS)
        return self.canvas.window.x.value(np.linspace(0, 1, count))

    def lines(self, lines: Sequence[Line], style: Ink, dashes: bool = False) -> None:
        layer = _lines_layer(self.canvas, tuple(lines))
        self.frame.overlay(_dashed(layer) if dashes else layer, style)

    def curves(self, paths: Sequence[tuple[Floats, Floats]], style: Ink, dashes: bool = False) -> None:
        placed = [self.canvas.place(x, y) for x, y in paths]
        layer = layers.curves(self.canvas.columns, self.canvas.rows, placed)
        self.frame.overlay(_dashed(layer) if dashes else layer, style)

    def cell_of(self, x: float, y: float) -> tuple[int, int] | None:
        """The column and the row; None outside the plot."""
        column, row = self.canvas.place(x, y)
        if 0 <= column < self.canvas.columns and 0 <= row < self.canvas.rows:
            return int(column), int(row)
        return None

    def mark(self, x: float, y: float, glyph: str, style: Ink) -> None:
        cell = self.cell_of(x, y)
        if cell:
            self.frame.write(*cell, glyph, style)

    def fill(self, cells: Ints, codes: Codes | int, styles: Ints | Ink) -> None:
        """`cells` are flat indices into the canvas, so nothing is drawn in a pane too small to hold it."""
        if self.frame.chars.shape == (self.canvas.rows, self.canvas.columns):
            self.frame.fill(cells, codes, styles)


class ScatterPlot(Plot):
    """A plot of rows. Making one draws its axes."""

    def __init__(self, inside: Frame, scatter: Scatter) -> None:
        super().__init__(inside, scatter.canvas)
        self.scatter = scatter
        inside.paste(_axes(scatter.canvas))

    @property
    def shows_density(self) -> bool:
        return self.scatter.fitted_row_count > symbols.MOST_MARKED_ROWS

    @contextmanager
    def among_points(self, cloud: Cloud | None, faded: bool = False) -> Iterator[None]:
        """Draws the points. What is drawn inside this goes over a crowd of them, but under few or lone ones."""
        is_crowded = self.scatter.fitted_row_count > _CROWDED_ROW_COUNT
        if cloud and is_crowded:
            self.points(cloud, faded=faded)
        yield
        if cloud:
            self.points(cloud, faded=faded, lone_only=is_crowded)

    def points(self, cloud: Cloud, *, faded: bool = False, lone_only: bool = False) -> None:
        self.fill(np.flatnonzero(cloud.excluded != NO_ROW), ord(symbols.EXCLUDED), ink.QUIET)
        cells = np.flatnonzero(cloud.counts == 1 if lone_only else cloud.counts)
        marks: Codes | int = ord(symbols.POINT)
        styles: Ints | Ink = ink.FAINT if faded else ink.POINT
        group_at = self.scatter.points.group_at
        if group_at and not faded:
            groups = group_at(cloud.rows[cells])
            marks = code_points(symbols.GROUP_MARKS)[groups]
            styles = np.array(ink.GROUPS)[groups]
        if self.shows_density:
            marks = symbols.density_marks(cloud.counts[cells])
        self.fill(cells, marks, styles)

    def notice(self, text: str) -> None:
        """In the rows where it hides the fewest points, and the least of anything else."""
        frame = self.frame
        line_count = len(wrap(text, frame.text_width))
        if line_count > frame.height:
            return
        points_in_row = np.count_nonzero(frame.inks == ink.POINT, axis=1)
        marks_in_row = np.count_nonzero(frame.chars != SPACE, axis=1)
        cost_of_row = _COST_OF_HIDING_A_POINT * points_in_row + marks_in_row
        cost_from_row = np.convolve(cost_of_row, np.ones(line_count), "valid")
        frame.paragraph(int(cost_from_row.argmin()), text, ink.WARNING)

    def selection(self, state: State, note: str) -> None:
        """Marks the selected row, with the note beside it."""
        selected = state.view.selected
        cell = self.cell_of(*self.scatter.points.position(selected))
        if cell is None:
            return
        column, row = cell
        if state.grabbed:
            self.frame.write(column, row, symbols.GRABBED, ink.SELECTED)
        elif selected in state.request.edits.excluded:
            self.frame.write(column, row, symbols.EXCLUDED, ink.SELECTED)
        else:
            self.frame.write(column, row, symbols.SELECTED, ink.CHOSEN_POINT)
        note = shorten(note, _WIDEST_NOTE)
        if column + 2 + width(note) <= self.canvas.columns:
            self.frame.write(column + 2, row, note, ink.ACCENT)
        else:
            self.frame.write_right(column - 1, row, note, ink.ACCENT)
