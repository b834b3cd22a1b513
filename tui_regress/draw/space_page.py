"""The 3D view: points about the fitted surface, or with one predictor the loss bowl."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, layers, map_pane, plot
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pane import Pane
from tui_regress.model import space
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.notes import row_name
from tui_regress.model.scenes import CELL_ASPECT
from tui_regress.model.slice import slice_of
from tui_regress.model.state import View
from tui_regress.model.ticks import Axis, ticks
from tui_regress.model.window import Span

_HEIGHT = 0.7  # of the box, for a floor of 1
_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1], [-1, -1, -1, -1]], float)
_BELOW = "○"
_BOWL_INKS = (ink.POINT, ink.PLAIN, ink.WARNING)


class _Stage:
    """Draws places in the cube as the camera sees them."""

    def __init__(self, frame: Frame, view: View) -> None:
        self.frame, pitch = frame, math.radians(view.pitch)
        self._turn = space.projection(view.yaw, view.pitch) * [1, 1, _HEIGHT]
        tall = math.sqrt(2) * abs(math.sin(pitch)) + _HEIGHT * math.cos(pitch)
        rows = max(frame.height / 2 - 1, 1) / tall
        columns = max(min(rows * CELL_ASPECT * 1.3, (frame.width / 2 - 9) / math.sqrt(2)), 1)
        self._scale = np.array([[columns], [-min(rows, columns / 1.6)]]) * 1.2**view.nearness
        self._lettered: set[tuple[int, int]] = set()
        self._middle = np.array([[frame.width / 2], [frame.height / 2 - 0.5]])

    def place(self, places: Floats) -> Floats:
        return np.asarray((self._turn[:2] @ places) * self._scale + self._middle)

    def nearness(self, places: Floats) -> Floats:
        return np.asarray(self._turn[2] @ places)

    def draw(self, paths: Sequence[Floats], style: int) -> None:
        placed = [(cells[0], cells[1]) for cells in map(self.place, paths)]
        self.frame.lay(layers.curves(self.frame.width, self.frame.height, placed), style)

    def label(self, place: Floats, text: str, style: int, side: float = 0.0, down: int = 0) -> None:
        """`side` runs from -1, ending at the place, to 1, starting at it."""
        column, row = self.place(place[:, None])[:, 0]
        if not abs(column) + abs(row) < 1e6:
            return
        start, line = math.floor(column + side * 1.5 - (width(text) - 1) * (1 - side) / 2), math.floor(row) + down
        if style == ink.STRONG:  # an axis keeps its name however the box is turned
            start, line = min(max(start, 0), self.frame.width - width(text)), min(max(line, 0), self.frame.height - 1)
        if style in (ink.STRONG, ink.QUIET) and text != plot.EXCLUDED:
            cells = {(line, cell) for cell in range(start, start + width(text) + 1)}
            if style == ink.QUIET and not cells.isdisjoint(self._lettered):
                return
            self._lettered |= cells
        self.frame.write(start, line, text, style)

    def box(self) -> None:
        left, back = (_CORNERS[:, [k]] for k in (self.place(_CORNERS)[0].argmin(), self.nearness(_CORNERS).argmin()))
        posts = [np.hstack([corner, corner * [[1], [1], [-1]]]) for corner in (left, back)]
        self.draw([_CORNERS[:, [0, 1, 2, 3, 0]], *posts], ink.FAINT)

    def axes(self, axes: Sequence[Axis], spans: Sequence[Span]) -> None:
        """Along the floor's two near edges and the left post."""
        across = self.place(_CORNERS)[0]
        near, left = _CORNERS[:, self.nearness(_CORNERS * [[1], [1], [0]]).argmax()], _CORNERS[:, across.argmin()]
        marks = []
        for k, (axis, span) in enumerate(zip(axes, spans, strict=True)):
            ends = np.repeat((left if k == 2 else near)[:, None], 2, axis=1)
            ends[k] = -1, 1
            cells = self.place(ends)
            length = np.abs(cells[:, 1] - cells[:, 0])
            side = (
                -1.0
                if k == 2
                else float(np.clip((cells[0].mean() - self._middle[0, 0]) / self._scale[0, 0] * 2, -1, 1))
            )
            lies_across = k < 2 and length[0] > 2 * length[1]
            room = int(length[0] * 1.2 if lies_across else length[1])
            for value, text in ticks(axis, span, room, lies_across) if room > 3 else ():
                marks.append((ends @ [1 - span.share(value), span.share(value)], text, ink.QUIET, side, k < 2))
            name = shorten(axis.name, 20)
            if k == 2:
                self.label(ends[:, 1], name, ink.STRONG, -0.3, -1)
            else:
                self.label(ends.mean(axis=1) * [1.3, 1.3, 1], name, ink.STRONG, side, 1 + (abs(side) < 0.7))
        for mark in marks:  # after the names, which they give way to
            self.label(*mark)


def _specks(stage: _Stage, specks: space.Specks) -> None:
    frame, (columns, rows) = stage.frame, stage.place(specks.places)
    inside = (columns >= 0) & (columns < frame.width) & (rows >= 0) & (rows < frame.height)
    cells = rows[inside].astype(np.intp) * frame.width + columns[inside].astype(np.intp)
    counts, above = (np.bincount(cells, weight[inside]) for weight in (specks.counts, specks.above))
    is_above = 2 * above >= counts
    filled = np.flatnonzero(counts)
    marks = np.where(is_above[filled], ord(plot.POINT), ord(_BELOW))
    if specks.counts.sum() > plot.MOST_MARKED:
        marks = np.where(counts[filled] > 1, plot.density_marks(counts[filled]), marks)
    where = divmod(filled, frame.width)
    frame.chars[where], frame.inks[where] = marks, np.where(is_above[filled], ink.POINT, ink.BEHIND)


def _paint_surface(pane: Pane) -> None:
    state, scene = pane.state, space.space_of(pane.state)
    x, y, z = (axis.name for axis in scene.axes)
    stage = _Stage(pane.open(f"{z}{' (adjusted)' * bool(scene.held)} over {x} and {y}"), state.view)
    dense = scene.specks.counts.sum() > plot.MOST_MARKED
    stage.box()
    stage.axes(scene.axes, scene.spans)
    mesh = np.where(np.abs(scene.mesh[2]) <= 1.001, scene.mesh, np.nan)
    every = 3 if dense and mesh.shape[1] % 3 == mesh.shape[2] % 3 == 1 else 1  # so that the cloud shows between them
    wires = [*mesh.transpose(1, 0, 2)[::every], *mesh.transpose(2, 0, 1)[::every]]
    if model_is_flat := all(scene.model.formula.is_straight_in(name) for name in scene.columns):
        wires = [wire[:, [0, -1]] if np.isfinite(wire).all() else wire for wire in wires]
    if dense:
        _specks(stage, scene.specks)
    stage.draw(wires, ink.BEST if dense else ink.RESIDUAL)
    if not dense:
        _specks(stage, scene.specks)
    for row in scene.model.untouched.excluded[:200].tolist():
        stage.label(scene.stem(row)[:, 0], plot.EXCLUDED, ink.QUIET)
    stem = scene.stem(state.view.selected)
    if np.isfinite(stem).all():
        stage.draw([stem], ink.ACCENT)
        stage.label(stem[:, 1], "+", ink.ACCENT)
        stage.label(stem[:, 0], plot.SELECTED, ink.CHOSEN_POINT)
    surface = "plane" if model_is_flat else "surface"
    key: list[Inked] = [
        (f"{plot.POINT} above", ink.POINT),
        (f"  {_BELOW} below", ink.BEHIND),
        (f"  ┼ {surface}", ink.BEST),
    ]
    key += [("  shades ≈ rows", ink.QUIET)] * bool(dense)
    pane.frame.caption(
        [*key, (f"  {plot.SELECTED} {row_name(state.doc.table, state.view.selected)}", ink.ACCENT)], right=True
    )


def _paint_bowl(pane: Pane, hand: HandFit) -> None:
    surface, name = hand.surface, map_pane.LOSS_NAMES[hand.surface.loss]
    marks = [(hand.yours, map_pane.YOURS, ink.YOURS)]
    marks += [(surface.best, map_pane.BEST, ink.BEST)] if surface.best and pane.state.view.show_best else []
    losses = [surface.mean_loss(line) for line, _, _ in marks]
    rings, spans = space.bowl_rings(hand)
    stage = _Stage(pane.open(f"The loss bowl: {name} for every w and b"), pane.state.view)
    stage.box()
    stage.axes([Axis("w"), Axis("b at mean" if hand.at_mean else "b"), Axis(name)], spans)
    band = (rings.shape[1] - 1) // len(_BOWL_INKS)
    for index, style in reversed(list(enumerate(_BOWL_INKS))):
        part = rings[:, index * band : (index + 1) * band + 1]
        stage.draw([*part[:, 1:].transpose(1, 0, 2), *part[:, :, :-1:3].transpose(2, 0, 1)], style)
    for (line, glyph, style), height in reversed(list(zip(marks, losses, strict=True))):
        stem = space.into_cube(spans, np.array([[*hand.spot(line), height], [*hand.spot(line), 0.0]]).T)
        stage.draw([stem], style)
        mark = (
            ink.MAP_BEST
            if style == ink.BEST
            else ink.MAP_BOTH
            if line == marks[-1][0] and len(marks) > 1
            else ink.MAP_YOURS
        )
        stage.label(stem[:, 0], glyph, mark)
    key = [(f"  {glyph} {'yours' if style == ink.YOURS else 'best'}", style) for _, glyph, style in marks]
    pane.frame.caption(
        [("≈ " * surface.is_approximate + "low", ink.POINT), (" to ", ink.PLAIN), ("high", ink.WARNING), *key],
        right=True,
    )


def paint(pane: Pane) -> None:
    model = pane.state.doc.model
    if pane.frame.width < 12 or pane.frame.height < 5:
        pane.open("3D")
    elif len(model.formula.predictors) > 1 and model.fit.n:
        _paint_surface(pane)
    elif hand := hand_fit(pane.state):
        _paint_bowl(pane, hand)
    else:
        pane.open("3D").centred(f"{slice_of(pane.state).why_no_line} With two predictors (v), the surface shows here.")
