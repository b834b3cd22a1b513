"""The one way to draw axes, curves, points and the selection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.rect import Rect
from tui_regress.base.text import shorten, width, wrap
from tui_regress.draw import ink, layers
from tui_regress.draw.frame import SPACE, Codes, Frame, codes_of
from tui_regress.model.points import Canvas, Cloud, position
from tui_regress.model.scenes import Scene
from tui_regress.model.state import State
from tui_regress.stats.line import Line

POINT, SELECTED, GRABBED, EXCLUDED = "●", "◉", "✥", "×"
GROUP_MARKS = "●▲■◆▼★○✚"
SHADES = "•░▒▓█"
_CROWD = 200
MOST_MARKED = 1000  # rows, past which cells show density


def tick_labels(frame: Frame, canvas: Canvas, row: int) -> None:
    columns, rows = layers.tick_cells(canvas)
    for y, (_, label) in zip(rows, canvas.y_ticks, strict=True):
        frame.write_right(canvas.gutter - 1, y, label, ink.QUIET)
    free = 0
    for x, (_, label) in zip(columns, canvas.x_ticks, strict=True):
        start = max(min(canvas.gutter + x - (width(label) - 1) // 2, frame.width - width(label)), 0)
        if start >= free:
            free = frame.write(start, row, label, ink.QUIET) + 1


@lru_cache(maxsize=16)
def _axes(canvas: Canvas) -> Frame:
    frame = Frame.blank(canvas.gutter + canvas.columns, canvas.rows + 2)
    frame.part(Rect(canvas.gutter - 1, 0, canvas.columns + 1, canvas.rows + 1)).lay(layers.axes(canvas), ink.FAINT)
    tick_labels(frame, canvas, canvas.rows + 1)
    return frame


@lru_cache(maxsize=8)
def _lines(canvas: Canvas, lines: tuple[Line, ...]) -> Codes:
    ends = np.array([canvas.window.x.low, canvas.window.x.high])
    return layers.curves(canvas.columns, canvas.rows, [canvas.place(ends, line.at(ends)) for line in lines])


def dashed(layer: Codes) -> Codes:
    rows, columns = np.nonzero(layer)
    if len(rows):
        along = columns if np.ptp(columns) >= np.ptp(rows) else rows
        layer = layer.copy()
        layer[rows[along % 3 == 2], columns[along % 3 == 2]] = 0
    return layer


def density_marks(counts: Ints | Floats) -> Codes:
    """A lone row is a dot; more are shades, by the logarithm of their number."""
    steps = len(SHADES) - 1
    level = np.ceil(np.log(counts) / np.log(max(float(counts.max(initial=0)), 2.0**steps)) * steps - 1e-9)
    return np.asarray(codes_of(SHADES)[level.astype(np.intp)])


def is_dense(scene: Scene) -> bool:
    return scene.model.fit.n > MOST_MARKED


class Plot:
    """The inside of a pane's axes."""

    def __init__(self, inside: Frame, canvas: Canvas, with_axes: bool = True) -> None:
        if with_axes:
            inside.paste(_axes(canvas))
        self.canvas = canvas
        self.frame = inside.part(Rect(canvas.gutter, 0, canvas.columns, canvas.rows))

    @property
    def xs(self) -> Floats:
        """Enough places across the plot for a smooth curve."""
        return self.canvas.window.x.value(np.linspace(0, 1, min(self.canvas.columns + 1, 41)))

    def lines(self, lines: Sequence[Line], style: int, dashes: bool = False) -> None:
        layer = _lines(self.canvas, tuple(lines))
        self.frame.lay(dashed(layer) if dashes else layer, style)

    def curves(self, paths: Sequence[tuple[Floats, Floats]], style: int, dashes: bool = False) -> None:
        layer = layers.curves(self.canvas.columns, self.canvas.rows, [self.canvas.place(*path) for path in paths])
        self.frame.lay(dashed(layer) if dashes else layer, style)

    def cell_of(self, x: float, y: float) -> tuple[int, int] | None:
        column, row = self.canvas.place(x, y)
        return (int(column), int(row)) if 0 <= column < self.canvas.columns and 0 <= row < self.canvas.rows else None

    def mark(self, x: float, y: float, glyph: str, style: int) -> None:
        if cell := self.cell_of(x, y):
            self.frame.write(*cell, glyph, style)

    def fill(self, cells: Ints, codes: Codes | int, styles: Ints | int) -> None:
        if self.frame.chars.shape == (self.canvas.rows, self.canvas.columns):
            where = divmod(cells, self.canvas.columns)
            self.frame.chars[where], self.frame.inks[where] = codes, styles

    @contextmanager
    def among_points(self, scene: Scene, cloud: Cloud | None, style: int = ink.POINT) -> Iterator[None]:
        """What is drawn inside goes over a crowd of points, which would hide it, but under few or lone ones."""
        crowded = scene.model.fit.n > _CROWD
        if cloud and crowded:
            self.points(scene, cloud, style)
        yield
        if cloud:
            self.points(scene, cloud, style, lone_only=crowded)

    def points(self, scene: Scene, cloud: Cloud, style: int = ink.POINT, lone_only: bool = False) -> None:
        self.fill(np.flatnonzero(cloud.excluded >= 0), ord(EXCLUDED), ink.QUIET)
        cells = np.flatnonzero(cloud.counts == 1 if lone_only else cloud.counts)
        levels = scene.points.level_at(cloud.rows[cells]) if scene.points.level_at and style == ink.POINT else None
        marks = ord(POINT) if levels is None else codes_of(GROUP_MARKS)[levels]
        styles = style if levels is None else np.array(ink.GROUPS)[levels]
        self.fill(cells, density_marks(cloud.counts[cells]) if is_dense(scene) else marks, styles)

    def notice(self, text: str) -> None:
        """In the rows where it hides the fewest points, and the least of anything else."""
        frame = self.frame
        lines = wrap(text, max(frame.width - 2, 1))
        cost = ((frame.inks == ink.POINT) * 100 + (frame.chars != SPACE)).sum(axis=1)
        if len(lines) <= frame.height:
            frame.paragraph(int(np.convolve(cost, np.ones(len(lines)), "valid").argmin()), text, ink.WARNING)

    def selection(self, scene: Scene, state: State, note: str) -> None:
        row = state.view.selected
        cell = self.cell_of(*position(scene.points, row))
        if cell is None:
            return
        glyph = GRABBED if state.grabbed else EXCLUDED if row in state.doc.edits.excluded else SELECTED
        self.frame.write(*cell, glyph, ink.SELECTED if state.grabbed or glyph == EXCLUDED else ink.CHOSEN_POINT)
        if name := shorten(note, 16):
            fits = cell[0] + 2 + width(name) <= self.canvas.columns
            self.frame.write(cell[0] + 2 if fits else cell[0] - 1 - width(name), cell[1], name, ink.ACCENT)
