"""The Fit page's plot: points, lines, residuals and bands."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Inked
from tui_regress.draw.pages.fit.residuals import draw_residuals
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import Plot, ScatterPlot
from tui_regress.regression.notes import fit_notes, is_degenerate
from tui_regress.state.state import State
from tui_regress.views import layout, panes
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.model_slice import ModelSlice, slice_of
from tui_regress.views.scatter import data_scatter

_HALF_BAR_SHARE = 0.3  # of the gap between a category's levels
_WIDEST_GROUP_NAME = 12
_UNNOTICED_STRETCH = 0.05
_FEW_SQUARES_NOTES = ("squares: largest, selected", "largest square")  # the first that fits is shown


def paint_data(pane: Pane) -> None:
    state = pane.state
    model_slice = slice_of(state)
    scatter = data_scatter(state, pane.rect)
    hand = hand_fit(state)
    title = _title(model_slice)
    plot = ScatterPlot(pane.border(title), scatter)

    memory = pane.memory
    fresh_cloud = if_ready(lambda: scatter.cloud)
    if fresh_cloud:
        memory.cloud = fresh_cloud
        memory.cloud_canvas = scatter.canvas
    cloud = memory.cloud if memory.cloud_canvas == scatter.canvas else None

    omits_squares = draw_residuals(plot, state, model_slice, hand)
    with plot.among_points(cloud, faded=fresh_cloud is None):
        if scatter.fitted_row_count:
            _draw_fits(plot, state, model_slice, hand)
    reason = _why_undefined(model_slice, hand) if scatter.fitted_row_count else model_slice.why_no_line
    if reason:
        plot.notice(reason)
    plot.selection(state, _note_on_selected(state))

    if hand and panes.FIGURES not in layout.pane_areas(state):
        pane.frame.caption([(_your_figures(hand), ink.YOURS)], top=True, right=True)
    elif omits_squares:
        room = pane.frame.room_beside_caption(0) - width(title)
        note = next((note for note in _FEW_SQUARES_NOTES if len(note) <= room), "")
        pane.frame.caption([(note, ink.SQUARE)], top=True, right=True)
    key = _key(plot, model_slice, hand) if fresh_cloud else [("counting the points…", ink.ACCENT)]
    _write_key_and_x_name(pane, key, model_slice.predictor)


def paint_fit_alone(pane: Pane) -> None:
    """For a report: the points and the fit, with nothing that is there to be handled."""
    state = pane.state
    model_slice = slice_of(state)
    scatter = data_scatter(state, pane.rect)
    hand = hand_fit(state)
    plot = ScatterPlot(pane.border(_title(model_slice)), scatter)
    with plot.among_points(scatter.cloud):
        if state.view.show_bands and scatter.fitted_row_count:
            _draw_bands(plot, model_slice)
        if hand and hand.surface.best:
            plot.lines([hand.surface.best], ink.YOURS)
        elif scatter.fitted_row_count:
            _draw_model_curves(plot, model_slice)
    _write_key_and_x_name(pane, _key(plot, model_slice, None), model_slice.predictor)


def _title(model_slice: ModelSlice) -> str:
    response = model_slice.points.y_axis.name
    if model_slice.is_adjusted:
        response += " (adjusted)"
    elif model_slice.held:
        response += " (raw)"
    return f"{response} against {model_slice.predictor}"


def _draw_fits(plot: Plot, state: State, model_slice: ModelSlice, hand: HandFit | None) -> None:
    is_least_squares = hand is None or state.doc.loss == "squared"
    if state.view.show_bands and state.view.show_best and is_least_squares:
        _draw_bands(plot, model_slice)
    if hand:
        _draw_lines(plot, state, hand)
    else:
        _draw_model_curves(plot, model_slice)


def _draw_lines(plot: Plot, state: State, hand: HandFit) -> None:
    if state.doc.sample_lines:
        plot.lines(state.doc.sample_lines, ink.FAINT)
    if state.view.show_best:
        if state.doc.loss != "squared" and hand.bowl.x_size:
            plot.lines([hand.bowl.best], ink.FAINT, dashes=True)
        best = if_ready(lambda: hand.surface.best)
        if best:
            plot.lines([best], ink.BEST, dashes=True)
    plot.lines([hand.yours], ink.YOURS)


def _curve_places(plot: Plot, model_slice: ModelSlice) -> tuple[Floats, Floats]:
    """Where to ask the model, and where to draw its answer: for a category, a short bar at each level."""
    levels = np.array([value for value, _ in model_slice.points.x_axis.levels])
    if not len(levels):
        return plot.xs, plot.xs
    half_bar = plot.canvas.window.x.length / 4
    if len(levels) > 1:
        half_bar = _HALF_BAR_SHARE * float(np.diff(levels).min())
    offsets = np.array([-half_bar, half_bar, np.nan])
    return np.repeat(levels, len(offsets)), (levels[:, None] + offsets).ravel()


def _draw_model_curves(plot: Plot, model_slice: ModelSlice) -> None:
    asked, drawn = _curve_places(plot, model_slice)
    if not model_slice.groups:
        plot.curves([(drawn, model_slice.predict(asked))], ink.YOURS)
    for (level, _), style in zip(model_slice.groups, ink.GROUPS, strict=False):
        plot.curves([(drawn, model_slice.predict(asked, level))], style)


def _draw_bands(plot: Plot, model_slice: ModelSlice) -> None:
    """Nothing while the errors are being computed."""
    asked, drawn = _curve_places(plot, model_slice)
    levels: list[float | None] = [level for level, _ in model_slice.groups]
    bands = if_ready(lambda: [model_slice.predict_with_intervals(asked, level) for level in levels or [None]])
    for band in bands or ():
        for margin, dashes in ((band.new_margin, True), (band.mean_margin, False)):
            plot.curves([(drawn, band.value - margin), (drawn, band.value + margin)], ink.BAND, dashes)


def _why_undefined(model_slice: ModelSlice, hand: HandFit | None) -> str:
    """Empty if the fit is an ordinary one."""
    reason = if_ready(lambda: hand.surface.why_no_best) if hand else ""
    if reason:
        return reason
    if is_degenerate(model_slice.model):
        return f"Note: {fit_notes(model_slice.model)[0]}."
    return ""


def _note_on_selected(state: State) -> str:
    """Its label; while it is grabbed, how far it has been lifted."""
    row = state.view.selected
    table = state.request.table
    if not state.grabbed or row >= len(table):
        return table.label(row)
    data = state.model.data
    response = state.request.formula.response.columns[0]
    lift = data.cell(response, row) - data.table.column(response).values[row]
    if not lift:
        return ""
    return f"+{brief(lift, 2)}" if lift > 0 else brief(lift, 2)


def _your_figures(hand: HandFit) -> str:
    """For when the pane that holds them is out of sight."""
    loss = if_ready(lambda: hand.surface.mean_loss(hand.yours))
    place = hand.place_of(hand.yours)
    loss_name = symbols.MEAN_LOSS_NAMES[hand.surface.loss]
    return f"w {brief(place.slope)}  b {brief(place.height)}  {loss_name} {figure(loss, 4)}"


def _key(plot: ScatterPlot, model_slice: ModelSlice, hand: HandFit | None) -> list[Inked]:
    if model_slice.groups:
        return _group_key(model_slice)
    if hand and hand.surface.loss == "perpendicular" and abs(plot.canvas.stretch - 1) > _UNNOTICED_STRETCH:
        return [("unequal scales: right angles look slanted", ink.QUIET)]
    key = [("── yours" if hand else "── model", ink.YOURS)]
    if hand and hand.state.view.show_best:
        key.append(("  ╌╌ best", ink.BEST))
        if hand.surface.loss != "squared":
            key.append(("  ╌╌ least sq.", ink.QUIET))
    if plot.shows_density:
        key.append((f"  {symbols.DENSITY_SHADES} rows", ink.POINT))
    return key


def _group_key(model_slice: ModelSlice) -> list[Inked]:
    key: list[Inked] = []
    for mark, style, (_, name) in zip(symbols.GROUP_MARKS, ink.GROUPS, model_slice.groups, strict=False):
        gap = " " if key else ""
        key.append((f"{gap}{mark} {shorten(name, _WIDEST_GROUP_NAME)}", style))
    return key


def _write_key_and_x_name(pane: Pane, key: list[Inked], x_name: str) -> None:
    key_end = pane.frame.caption(key)
    room = pane.frame.room_beside_caption(key_end)
    if room > 0:
        pane.frame.caption([(f"{shorten(x_name, room)} →", ink.QUIET)], right=True)
