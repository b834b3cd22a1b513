"""The Fit view's picture: points, lines, residuals and bands."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, residuals
from tui_regress.draw.frame import Inked
from tui_regress.draw.map_pane import LOSS_NAMES
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import GROUP_MARKS, SHADES, Plot, is_dense
from tui_regress.model import layout
from tui_regress.model.derived import derived, if_ready
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.notes import fit_notes
from tui_regress.model.results import errors_of
from tui_regress.model.scenes import Scene, data_scene, stretch
from tui_regress.model.slice import Slice, slice_of
from tui_regress.model.state import State
from tui_regress.stats.inference import margins

_MOST_LISTED = 500  # rows whose residuals are looked at one by one; past it, one row for each cell


def _title(view: Slice) -> str:
    adjusted = " (adjusted)" if view.is_adjusted else " (raw)" if view.held else ""
    return f"{view.points.y_axis.name}{adjusted} against {view.predictor}"


@derived(keep=2)
def _shown_rows(scene: Scene, selected: int) -> tuple[Ints, Floats, Floats]:
    model = scene.model
    rows = np.arange(model.count)
    if model.count > _MOST_LISTED:
        rows = np.union1d(scene.cloud.rows[scene.cloud.rows >= 0], [selected])
    rows = rows if model.fit.n == model.count else rows[model.uses(rows)]
    return rows, *scene.points.at(rows)


def _residuals(plot: Plot, scene: Scene, state: State, view: Slice, hand: HandFit | None) -> bool:
    """Returns whether only some of the squares are drawn."""
    shown = if_ready(lambda: _shown_rows(scene, state.view.selected))
    if shown is None or not len(shown[0]):
        return False
    (rows, x, y), loss = shown, state.doc.loss
    selected, some = rows == state.view.selected, False
    if hand is None:
        if not (view.raw and view.held):
            residuals.verticals(plot, x, y, y - view.model.fit.residuals(view.model.read(rows)), selected)
    elif loss == "perpendicular":
        residuals.perpendiculars(plot, x, y, hand.yours, selected)
    else:
        corner = if_ready(lambda: hand.surface.corner)
        if state.view.residuals == "squares" and (loss == "squared" or corner):
            some = residuals.squares(plot, x, y, hand.yours, selected, corner or 0.0)
        residuals.verticals(plot, x, y, hand.yours.at(x), selected)
    return some


def _model_xs(plot: Plot, view: Slice) -> tuple[Floats, Floats]:
    """Where to ask the model, and where to draw its answer: for a category, a short bar at each level."""
    levels = np.array([value for value, _ in view.points.x_axis.levels])
    if not len(levels):
        return plot.xs, plot.xs
    half = 0.3 * float(np.diff(levels).min()) if len(levels) > 1 else plot.canvas.window.x.length / 4
    return np.repeat(levels, 3), (levels[:, None] + [-half, half, np.nan]).ravel()


def _bands(plot: Plot, state: State, view: Slice) -> None:
    fit, errors = view.model.fit, if_ready(lambda: errors_of(view.model, state.doc.robust))
    if errors is None:
        return
    asked, drawn = _model_xs(plot, view)
    for rows in [view.rows_at(asked, level) for level, _ in view.groups] or [view.rows_at(asked)]:
        centre, (of_mean, of_new) = fit.predict(rows), margins(fit, errors, rows)
        plot.curves([(drawn, centre - of_new), (drawn, centre + of_new)], ink.BAND, dashes=True)
        plot.curves([(drawn, centre - of_mean), (drawn, centre + of_mean)], ink.BAND)


def _model_curves(plot: Plot, view: Slice) -> None:
    asked, drawn = _model_xs(plot, view)
    for level, style in zip([value for value, _ in view.groups], ink.GROUPS, strict=False):
        plot.curves([(drawn, view.model.fit.predict(view.rows_at(asked, level)))], style)
    if not view.groups:
        plot.curves([(drawn, view.model.fit.predict(view.rows_at(asked)))], ink.YOURS)


def _lines(plot: Plot, state: State, hand: HandFit) -> None:
    if state.doc.draws:
        plot.lines(state.doc.draws, ink.FAINT)
    if state.view.show_best:
        if state.doc.loss != "squared" and hand.bowl.x_size:
            plot.lines([hand.bowl.best], ink.FAINT, dashes=True)
        if best := if_ready(lambda: hand.surface.best):
            plot.lines([best], ink.BEST, dashes=True)
    plot.lines([hand.yours], ink.YOURS)


def _key(scene: Scene, state: State, view: Slice, hand: HandFit | None) -> list[Inked]:
    if view.groups:
        marks = zip(GROUP_MARKS, ink.GROUPS, view.groups, strict=False)
        return [(f"{' ' * (mark != '●')}{mark} {shorten(name, 12)}", style) for mark, style, (_, name) in marks]
    key: list[Inked] = [("── yours" if hand else "── model", ink.YOURS)]
    key += [("  ╌╌ best", ink.BEST)] * bool(hand and state.view.show_best)
    key += [("  ╌╌ least sq.", ink.QUIET)] * bool(hand and state.view.show_best and state.doc.loss != "squared")
    if hand and state.doc.loss == "perpendicular" and abs(stretch(scene.canvas) - 1) > 0.05:
        return [("unequal scales: right angles look slanted", ink.QUIET)]
    return key + [(f"  {SHADES} rows", ink.POINT)] * is_dense(scene)


def _why_undefined(view: Slice, hand: HandFit | None) -> str:
    if hand and (reason := if_ready(lambda: hand.surface.why_no_best)):
        return reason
    fit = view.model.fit
    if fit.n and (fit.exact or fit.rank < len(fit.solution)):
        return f"Note: {fit_notes(view.model)[0]}."
    return "" if fit.n else view.why_no_line


def _captions(pane: Pane, view: Slice, key: list[Inked]) -> None:
    taken = pane.frame.caption(key)
    if (room := pane.rect.width - taken - 9) > 0:
        pane.frame.caption([(f"{shorten(view.predictor, room)} →", ink.QUIET)], right=True)


def _beside_selected(state: State, view: Slice) -> str:
    """Its label; while it is in hand, how far it has been lifted."""
    row, name = state.view.selected, view.model.formula.response.columns[0]
    if state.grabbed and row < len(state.doc.table):
        lift = view.model.data.cell(name, row) - view.model.data.table.column(name).values[row]
        return f"{'+' * bool(lift > 0)}{brief(lift, 2)}" if lift else ""
    return state.doc.table.label(row)


def _aside(pane: Pane, title: str, hand: HandFit | None, some_squares: bool) -> None:
    """In the top border: your line's figures if the sidebar is out of sight, or what the squares leave out."""
    if hand and "stats" not in layout.panes(pane.state):
        loss, (slope, height) = if_ready(lambda: hand.surface.mean_loss(hand.yours)), hand.spot(hand.yours)
        figures = f"w {brief(slope)}  b {brief(height)}  {LOSS_NAMES[hand.surface.loss]} {figure(loss, 4)}"
        pane.frame.caption([(figures, ink.YOURS)], 0, right=True)
    elif some_squares:
        room = pane.rect.width - width(title) - 9
        said = next((s for s in ("squares: largest, selected", "largest square") if len(s) <= room), "")
        pane.frame.caption([(said, ink.SQUARE)], 0, right=True)


def paint(pane: Pane) -> None:
    state, view = pane.state, slice_of(pane.state)
    scene, hand = data_scene(state, pane.rect), hand_fit(state)
    plot = Plot(pane.open(_title(view)), scene.canvas)
    if fresh := if_ready(lambda: scene.cloud):
        pane.memory["cloud"] = scene.canvas, fresh
    canvas, last = pane.memory.get("cloud", (None, None))
    some_squares = state.view.residuals != "off" and _residuals(plot, scene, state, view, hand)
    with plot.among_points(scene, last if canvas == scene.canvas else None, ink.POINT if fresh else ink.FAINT):
        if view.model.fit.n:
            if state.view.bands and state.view.show_best and (state.doc.loss == "squared" or not hand):
                _bands(plot, state, view)
            _lines(plot, state, hand) if hand else _model_curves(plot, view)
    if reason := _why_undefined(view, hand):
        plot.notice(reason)
    plot.selection(scene, state, _beside_selected(state, view))
    _aside(pane, _title(view), hand, some_squares)
    _captions(pane, view, _key(scene, state, view, hand) if fresh else [("counting the points…", ink.ACCENT)])


def paint_fit_alone(pane: Pane) -> None:
    """For a report: the points and the fit, with nothing that is there to be handled."""
    state = pane.state
    view, scene, hand = slice_of(state), data_scene(state, pane.rect), hand_fit(state)
    plot = Plot(pane.open(_title(view)), scene.canvas)
    with plot.among_points(scene, scene.cloud):
        if state.view.bands and view.model.fit.n:
            _bands(plot, state, view)
        if hand and hand.surface.best:
            plot.lines([hand.surface.best], ink.YOURS)
        elif view.model.fit.n:
            _model_curves(plot, view)
    _captions(pane, view, _key(scene, state, view, None))
