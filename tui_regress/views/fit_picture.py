"""The Fit page's plot: points, lines, residuals and bands."""

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.notes import fit_notes, is_degenerate
from tui_regress.state.state import State
from tui_regress.views import model_marks
from tui_regress.views.hand_fit import HandFit, hand_fit
from tui_regress.views.marks import Lines, Mark, Markers, Picture, Role, RowPoints, Shape
from tui_regress.views.model_slice import ModelSlice, slice_of
from tui_regress.views.resampling import true_line
from tui_regress.views.residual_marks import residual_marks
from tui_regress.views.scatter import Scatter

_UNNOTICED_STRETCH = 0.05


def fit_picture(state: State, scatter: Scatter) -> Picture:
    """As the Fit page shows it. The scatter is `data_scatter`'s, for the page's pane or any other area."""
    model_slice = slice_of(state)
    hand = hand_fit(state)
    marks = [*residual_marks(state, scatter, model_slice, hand), _rows(state, model_slice)]
    if scatter.fitted_row_count:
        shows_bands = state.view.show_bands and state.view.show_best and (hand is None or state.doc.loss == "squared")
        marks += _fitted_marks(model_slice, scatter, shows_bands, with_curves=hand is None)
    if hand:
        marks += _lines(state, hand)
    marks.append(selection_marker(state, scatter, _note_on_selected(state)))

    is_perpendicular = hand is not None and state.doc.loss == "perpendicular"
    notes = [model_slice.held_text]
    if hand and state.view.show_best and state.doc.loss == "squared":
        notes.append(model_slice.intercept_text)
    if is_perpendicular and abs(scatter.canvas.stretch - 1) > _UNNOTICED_STRETCH:
        notes.append("unequal scales: right angles look slanted")
    return Picture(
        title=_title(model_slice),
        x_axis=scatter.points.x_axis,
        y_axis=scatter.points.y_axis,
        window=scatter.canvas.window,
        marks=marks,
        notes=[note for note in notes if note],
        warning=_why_undefined(model_slice, hand) if scatter.fitted_row_count else model_slice.why_no_line,
        equal_scales=is_perpendicular,
    )


def result_picture(state: State, scatter: Scatter) -> Picture:
    """For a report: the points and the fit, with nothing that is there to be handled."""
    model_slice = slice_of(state)
    hand = hand_fit(state)
    best = hand.surface.best if hand else None
    marks = [_rows(state, model_slice)]
    if scatter.fitted_row_count:
        marks += _fitted_marks(model_slice, scatter, state.view.show_bands, with_curves=best is None)
    if best:
        name = "least squares" if state.doc.loss == "squared" else f"least {state.doc.loss} loss"
        marks.append(Lines(role=Role.MODEL, name=name, lines=(best,)))
    return Picture(
        title=_title(model_slice),
        x_axis=scatter.points.x_axis,
        y_axis=scatter.points.y_axis,
        window=scatter.canvas.window,
        marks=marks,
        notes=[model_slice.held_text] if model_slice.held else [],
    )


def selection_marker(state: State, scatter: Scatter, label: str) -> Markers:
    selected = state.view.selected
    shape = Shape.RING
    if state.grabbed:
        shape = Shape.GRAB
    elif selected in state.request.edits.excluded:
        shape = Shape.CROSS
    return Markers(role=Role.SELECTED, shape=shape, places=[scatter.points.drawn_position(selected)], label=label)


def _title(model_slice: ModelSlice) -> str:
    response = model_slice.model.formula.response.label
    predictor = model_slice.x_transform.label if model_slice.x_transform else model_slice.predictor
    absorbed = model_slice.model.formula.absorbed
    if absorbed and model_slice.is_adjusted:
        return f"Within {' and '.join(term.label for term in absorbed)}: {response} against {predictor}"
    if model_slice.is_adjusted:
        response += " (adjusted)"
    elif model_slice.can_be_adjusted:
        response += " (raw)"
    return f"{response} against {predictor}"


def _rows(state: State, model_slice: ModelSlice) -> Mark:
    return RowPoints(
        model=model_slice.model,
        points=model_slice.points,
        group_names=tuple(name for _, name in model_slice.groups),
        weights_name="weight" if state.request.weights else "",
    )


def _fitted_marks(model_slice: ModelSlice, scatter: Scatter, shows_bands: bool, with_curves: bool) -> list[Mark]:
    window = scatter.canvas.window
    if scatter.points.x_axis.levels:
        return model_marks.level_means(model_slice, window, shows_bands) + model_marks.level_counts(model_slice, window)
    marks = model_marks.bands(model_slice, window) if shows_bands else []
    if with_curves:
        marks += model_marks.model_curves(model_slice, window)
    return marks


def _lines(state: State, hand: HandFit) -> list[Mark]:
    marks: list[Mark] = []
    samples = state.doc.sample_lines
    if samples:
        marks.append(Lines(role=Role.SAMPLE, name="samples' lines", lines=samples))
    best = None
    if state.view.show_best:
        truth = true_line(state.request)
        if samples and truth:
            marks.append(Lines(role=Role.TRUTH, name="truth", dashed=True, lines=(truth,)))
        if state.doc.loss != "squared" and hand.bowl.x_size:
            marks.append(Lines(role=Role.REFERENCE, name="least squares", dashed=True, lines=(hand.bowl.best,)))
        best = if_ready(lambda: hand.surface.best)
    if best and best != hand.yours:
        marks.append(Lines(role=Role.BEST, name="best", named_at_end=True, lines=(best,)))
    name = "yours = best" if best == hand.yours else "yours"
    return [*marks, Lines(role=Role.YOURS, name=name, named_at_end=True, lines=(hand.yours,))]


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
    response = state.doc.response_column
    if not state.grabbed or row >= len(table) or response is None:
        return table.label(row)
    data = edited_data(state.request)
    lift = data.cell(response, row) - data.table.column(response).values[row]
    if not lift:
        return ""
    return f"+{brief(lift, 2)}" if lift > 0 else brief(lift, 2)
