"""The Check page: the diagnostic plots, and the findings."""

from tui_regress.base.background import if_ready
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.diagnostic_plot import paint_diagnostic
from tui_regress.draw.pages.remembered import remembered
from tui_regress.draw.pages.signs import spelled_out
from tui_regress.draw.pane import Painter, Pane
from tui_regress.regression.findings import Remedy, findings
from tui_regress.state.view import View, ViewChanges
from tui_regress.views.check_plots import marked_finding
from tui_regress.views.current_picture import (
    FigureSource,
    added_variable_plots,
    diagnostics_on_screen,
    residuals_by_column,
    standard_diagnostics,
)
from tui_regress.views.finding_lines import FINDING_INDENT, FindingLine, Part, checked_lines, lines_that_fit
from tui_regress.views.panes import PaneKind
from tui_regress.views.remedy_preview import remedy_preview

_TEXT_COLUMN = 1 + FINDING_INDENT
_MOST_CELLS_FOR_EVERY_PREVIEW = 1_000_000  # each takes a fit


def paint_findings(pane: Pane) -> None:
    state = pane.state
    found = findings(state.model)
    inside = pane.border("Findings")
    marked = marked_finding(state)
    lines = lines_that_fit(state, marked, inside.text_width - FINDING_INDENT, inside.height) if marked else []
    for row, line in enumerate(lines):
        _write_line(pane, inside, row, line, is_marked=line.finding == marked)
    checked = checked_lines(state.model, inside.text_width)
    if not found or len(lines) + len(checked) <= inside.height:
        inside.paragraph(len(lines), " ".join(checked), ink.QUIET)

    captions = []
    if any(finding.undermines_p_values for finding in found):
        captions.append("! puts the p-values in doubt")
    if marked and len({line.finding for line in lines}) < len(found):
        captions.append(f"{found.index(marked) + 1} of {len(found)}")
    pane.frame.caption([(" · ".join(captions), ink.QUIET)], right=True)


def _write_line(pane: Pane, inside: Frame, row: int, line: FindingLine, is_marked: bool) -> None:
    finding = line.finding
    if line.remedy:
        _write_remedy(pane, inside, row, line, line.remedy, is_marked)
        return
    inside.write(_TEXT_COLUMN, row, line.text, ink.QUIET if line.part is Part.ADVICE else ink.PLAIN)
    if line.part is not Part.HEADING:
        return
    inside.write_all(_TEXT_COLUMN, row, [(finding.kind, ink.ACCENT if is_marked else ink.STRONG)])  # the text's start
    if is_marked:
        inside.write(0, row, "▸", ink.ACCENT if pane.focused else ink.QUIET)
    if finding.undermines_p_values:
        inside.write(1, row, "!", ink.WARNING)


def _write_remedy(pane: Pane, inside: Frame, row: int, line: FindingLine, remedy: Remedy, is_marked: bool) -> None:
    is_first = remedy == line.finding.remedies[0]
    preview = ""
    if (is_marked and is_first) or pane.state.request.cell_count <= _MOST_CELLS_FOR_EVERY_PREVIEW:
        preview = if_ready(lambda: remedy_preview(pane.state, remedy)) or symbols.PENDING
    preview = spelled_out(preview, pane.glyphs)
    parts = [("→ ", ink.QUIET), (remedy.label, ink.GOOD), (f"  {preview}", ink.PLAIN if is_marked else ink.QUIET)]
    inside.write_all(_TEXT_COLUMN, row, parts, margin=1)


def _for_findings(view: View) -> ViewChanges:
    return ViewChanges(page=view.page, focus=view.focus, finding_cursor=view.finding_cursor)


PAINTERS: dict[PaneKind, Painter] = {
    PaneKind.DIAGNOSTIC: paint_diagnostic,
    PaneKind.FINDINGS: remembered(paint_findings, _for_findings),
}
FIGURES = (
    FigureSource(pane=PaneKind.DIAGNOSTIC, pictures=diagnostics_on_screen),
    FigureSource(name="check", pictures=standard_diagnostics),
    FigureSource(name="added", pictures=added_variable_plots),
    FigureSource(name="residuals", pictures=residuals_by_column),
)
