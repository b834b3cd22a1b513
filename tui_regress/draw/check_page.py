"""The Check view: diagnostic plots, and the findings."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import figure
from tui_regress.base.text import shorten
from tui_regress.draw import ink
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import Plot
from tui_regress.model import layout, notes
from tui_regress.model.derived import derived
from tui_regress.model.findings import PLOT_TITLES, findings
from tui_regress.model.fitted import Model
from tui_regress.model.scenes import added_column, check_points, check_scene
from tui_regress.stats.line import Line
from tui_regress.stats.smooth import lowess

_COOK_CONTOURS = (0.5, 1.0)


def _included(model: Model, plot: str) -> tuple[Floats, Floats]:
    x, y = check_points(model, plot).at(slice(None))
    known = np.isfinite(x + y) & (True if model.used is None else model.used)
    return (x, y) if known.all() else (x[known], y[known])


@derived(keep=4, heavy=True)
def _smoother(model: Model, plot: str) -> tuple[Floats, Floats]:
    return lowess(*_included(model, plot))


@derived(keep=2, heavy=True)
def _quartile_line(model: Model) -> Line:
    """As R's `qqline`."""
    residuals = _included(model, "qq")[1]
    low, high = np.quantile(residuals, [0.25, 0.75]).tolist() if len(residuals) else (-0.6745, 0.6745)
    return Line((high - low) / (2 * 0.6744897501960817), 0.0, (low + high) / 2)


def _guides(plot: Plot, model: Model, name: str) -> str:
    """Draws the reference lines, and says what they are."""
    if name in ("residuals", "leverage"):
        plot.lines([Line(0.0, 0.0, 0.0)], ink.FAINT, dashes=True)
    if name in ("residuals", "scale"):
        plot.curves([_smoother(model, name)], ink.YOURS)
        return "── smoother"
    if name == "qq":
        plot.lines([_quartile_line(model)], ink.YOURS, dashes=True)
        return "╌╌ normal"
    if name == "leverage":
        leverage = np.where((plot.xs > 0) & (plot.xs < 1), plot.xs, np.nan)
        heights = [np.sqrt(d * model.fit.rank * (1 - leverage) / leverage) for d in _COOK_CONTOURS]
        plot.curves([(leverage, sign * height) for height in heights for sign in (1, -1)], ink.YOURS, dashes=True)
        return "╌╌ Cook's D 0.5, 1" if (plot.frame.inks == ink.YOURS).any() else "Cook's D 0.5 is off the plot"
    column = added_column(model, int(name.split()[1]))
    if column is None:
        return ""
    plot.lines([Line(float(model.fit.coefficients[column]), 0.0, 0.0)], ink.YOURS)
    return f"── slope {figure(model.fit.coefficients[column], 4)}"


def paint_plot(pane: Pane) -> None:
    state, model, names = pane.state, pane.state.doc.model, layout.pane_names(pane.state)
    scene = check_scene(model, pane.name, pane.rect)
    x_axis, y_axis, kind = scene.points.x_axis, scene.points.y_axis, pane.name.split()[0]
    title = PLOT_TITLES[kind] + f": {y_axis.name}" * (kind not in ("residuals", "leverage"))
    inside = pane.open(f"{names.index(pane.name) + 1}/{len(names)} {title}" if pane.name in names else title)
    if not scene.cloud.counts.any():
        reason = next(iter(notes.fit_notes(model)), "every row has leverage 1")
        inside.centred(f"Nothing to plot: {reason}.")
        return
    plot = Plot(inside, scene.canvas)
    if pane.name == "qq":  # its points lie along its line, which would hide them all
        key = _guides(plot, model, pane.name)
        plot.points(scene, scene.cloud)
    else:
        with plot.among_points(scene, scene.cloud):
            key = _guides(plot, model, pane.name)
    plot.selection(scene, state, state.doc.table.label(state.view.selected) or str(state.view.selected + 1))
    taken = pane.frame.caption([(key, ink.YOURS)])
    pane.frame.caption([(f"{shorten(x_axis.name, pane.rect.width - taken - 9)} →", ink.QUIET)], right=True)


def paint_findings(pane: Pane) -> None:
    model, names = pane.state.doc.model, layout.pane_names(pane.state)
    found, inside, row = findings(model), pane.open("Findings"), 0
    for finding in found:
        after = inside.paragraph(row, finding.on_screen(names))
        inside.write_all(1, row, [(finding.kind, ink.ACCENT)])
        row = after
    if not found:
        untestable = not model.fit.sigma > 0 or model.fit.df < 3
        said = "no curvature, uneven spread, dominating row or collinearity stands out"
        inside.paragraph(0, "None: there is too little error to test." if untestable else f"None: {said}.", ink.QUIET)
