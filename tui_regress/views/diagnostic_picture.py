"""A diagnostic plot: the rows, and what they are judged against."""

from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.notes import fit_notes
from tui_regress.regression.results import row_results_are_approximate
from tui_regress.state.state import State
from tui_regress.views.fit_picture import selection_marker
from tui_regress.views.guides import guide_marks
from tui_regress.views.marks import Picture, RowPoints
from tui_regress.views.points import extent
from tui_regress.views.scatter import Scatter

_KINDS_THAT_USE_LEVERAGE = (diagnostics.NORMAL_QQ, diagnostics.SCALE_LOCATION, diagnostics.LEVERAGE)


def diagnostic_picture(state: State, diagnostic: Diagnostic, scatter: Scatter) -> Picture:
    """The scatter is `diagnostic_scatter`'s. Where no row has a place, there is a warning and there are no marks."""
    model = scatter.model
    points = scatter.points
    window = scatter.canvas.window
    title = diagnostic.title
    if extent(model, points, False).is_empty:
        notes = fit_notes(model)
        warning = f"Nothing to plot: {notes[0] if notes else 'every row has leverage 1'}."
        return Picture(
            title=title, x_axis=points.x_axis, y_axis=points.y_axis, window=window, marks=[], warning=warning
        )

    forms_curve = diagnostic.kind is diagnostics.NORMAL_QQ
    shows_weights = state.request.weights and not forms_curve  # large marks would break up the curve
    rows = RowPoints(
        model=model, points=points, weights_name="weight" if shows_weights else "", forms_curve=forms_curve
    )
    selected = state.view.selected
    selection = selection_marker(state, scatter, state.request.table.label(selected) or f"row {selected + 1}")
    is_approximate = diagnostic.kind in _KINDS_THAT_USE_LEVERAGE and row_results_are_approximate(model)
    return Picture(
        title=f"≈ {title}" if is_approximate else title,
        x_axis=points.x_axis,
        y_axis=points.y_axis,
        window=window,
        marks=[rows, *guide_marks(diagnostic, scatter), selection],
        notes=["≈ leverages are estimated"] if is_approximate else [],
    )
