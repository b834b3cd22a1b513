"""A diagnostic plot. The Check and Model pages both show them."""

from tui_regress.base.numbers import brief, figure
from tui_regress.base.text import shorten
from tui_regress.draw import ink
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import Plot, ScatterPlot
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.model import Model
from tui_regress.regression.notes import fit_notes
from tui_regress.stats.line import Line
from tui_regress.views import guides, layout
from tui_regress.views.arrangements import diagnostic_in
from tui_regress.views.scatter import diagnostic_scatter

_ZERO_LINE = Line(slope=0.0, x=0.0, y=0.0)


def paint_diagnostic(pane: Pane) -> None:
    state = pane.state
    model = state.model
    diagnostic = diagnostic_in(state, pane.id)
    scatter = diagnostic_scatter(model, diagnostic, pane.rect)
    inside = pane.border(_title(pane, diagnostic, scatter.points.y_axis.name))
    cloud = scatter.cloud
    if not cloud.counts.any():
        notes = fit_notes(model)
        reason = notes[0] if notes else "every row has leverage 1"
        inside.centred(f"Nothing to plot: {reason}.")
        return

    plot = ScatterPlot(inside, scatter)
    if diagnostic.kind is diagnostics.NORMAL_QQ:  # its points lie along its line, which would hide them all
        key = _draw_guides(plot, model, diagnostic)
        plot.points(cloud)
    else:
        with plot.among_points(cloud):
            key = _draw_guides(plot, model, diagnostic)
    selected = state.view.selected
    plot.selection(state, state.request.table.label(selected) or str(selected + 1))

    key_end = pane.frame.caption([(key, ink.YOURS)])
    x_name = shorten(scatter.points.x_axis.name, pane.frame.room_beside_caption(key_end))
    pane.frame.caption([(f"{x_name} →", ink.QUIET)], right=True)


def _title(pane: Pane, diagnostic: Diagnostic, y_name: str) -> str:
    """Numbered where Tab steps through the plots."""
    title = diagnostic.kind.title
    if not diagnostic.kind.title_names_y:
        title += f": {y_name}"
    order = layout.focus_order(pane.state)
    if pane.id in order:
        return f"{order.index(pane.id) + 1}/{len(order)} {title}"
    return title


def _draw_guides(plot: Plot, model: Model, diagnostic: Diagnostic) -> str:
    """Draws the reference lines, and returns their key."""
    kind = diagnostic.kind
    if kind in (diagnostics.RESIDUALS, diagnostics.LEVERAGE):
        plot.lines([_ZERO_LINE], ink.FAINT, dashes=True)
    if kind in (diagnostics.RESIDUALS, diagnostics.SCALE_LOCATION):
        plot.curves([guides.smoother(model, diagnostic)], ink.YOURS)
        return "── smoother"
    if kind is diagnostics.NORMAL_QQ:
        plot.lines([guides.quartile_line(model)], ink.YOURS, dashes=True)
        return "╌╌ normal"
    if kind is diagnostics.LEVERAGE:
        plot.curves(guides.cook_contours(model, plot.xs), ink.YOURS, dashes=True)
        distances = [brief(distance) for distance in guides.COOK_DISTANCES]
        if (plot.frame.inks == ink.YOURS).any():
            return f"╌╌ Cook's D {', '.join(distances)}"
        return f"Cook's D {distances[0]} is off the plot"
    line = guides.added_variable_line(model, diagnostic)
    if line is None:
        return ""
    plot.lines([line], ink.YOURS)
    return f"── slope {figure(line.slope, 4)}"
