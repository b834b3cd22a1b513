"""The Check page: the diagnostic plots, and the findings."""

from tui_regress.draw import ink
from tui_regress.draw.pages.diagnostic_plot import paint_diagnostic
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.findings import can_be_checked, findings
from tui_regress.views.arrangements import finding_text
from tui_regress.views.current_picture import (
    FigureSource,
    added_variable_plots,
    diagnostics_on_screen,
    residuals_by_column,
    standard_diagnostics,
)
from tui_regress.views.panes import PaneKind

_NOTHING_FOUND = "None: no curvature, uneven spread, dominating row or collinearity stands out."
_NOTHING_TO_TEST = "None: there is too little error to test."


def paint_findings(pane: Pane) -> None:
    model = pane.state.model
    found = findings(model)
    inside = pane.border("Findings")
    if not found:
        inside.paragraph(0, _NOTHING_FOUND if can_be_checked(model) else _NOTHING_TO_TEST, ink.QUIET)
    row = 0
    for finding in found:
        next_row = inside.paragraph(row, finding_text(pane.state, finding))
        inside.write_all(1, row, [(finding.kind, ink.ACCENT)])  # the text starts with it
        row = next_row


PAINTERS: dict[PaneKind, Painter] = {PaneKind.DIAGNOSTIC: paint_diagnostic, PaneKind.FINDINGS: paint_findings}
FIGURES = (
    FigureSource(pane=PaneKind.DIAGNOSTIC, pictures=diagnostics_on_screen),
    FigureSource(name="check", pictures=standard_diagnostics),
    FigureSource(name="added", pictures=added_variable_plots),
    FigureSource(name="residuals", pictures=residuals_by_column),
)
