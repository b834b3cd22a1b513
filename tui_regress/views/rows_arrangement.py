"""Where the panes of the Rows page lie. Beside a narrow table, two plots show where the selected row stands."""

from tui_regress.base.background import if_ready
from tui_regress.base.rect import Rect
from tui_regress.base.text import width
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.state.state import State
from tui_regress.views.check_plots import diagnostic_pane
from tui_regress.views.panes import WHOLE_PAGE, PaneId
from tui_regress.views.row_listing import ColumnRole, listed_columns

_BORDER_AND_MARK_COLUMNS = 5
_USUAL_CELL = 8
_USUAL_LABEL = 16
_GAP = 2
_NARROWEST_PLOT = 44
_SHORTEST_PLOT = 14
_MOST_PLOT_SHARE = 0.45  # of the width


def arrange_rows(state: State, area: Rect) -> dict[PaneId, Rect]:
    plot_width = min(area.width - _table_width(state, area.width), int(area.width * _MOST_PLOT_SHARE))
    if plot_width < _NARROWEST_PLOT or area.height < _SHORTEST_PLOT or if_ready(lambda: state.model.fit.df <= 0):
        return {WHOLE_PAGE: area}
    table, plots = area.cut_right(plot_width)
    residuals = diagnostic_pane(state, Diagnostic(diagnostics.RESIDUALS))
    if area.height < 2 * _SHORTEST_PLOT:
        return {WHOLE_PAGE: table, residuals: plots}
    upper, lower = plots.cut_bottom(area.height // 2)
    return {WHOLE_PAGE: table, residuals: upper, diagnostic_pane(state, Diagnostic(diagnostics.LEVERAGE)): lower}


def _table_width(state: State, most: int) -> int:
    """From the headings, so that it holds still while the rows scroll. It is counted no further than `most`."""
    cells = _BORDER_AND_MARK_COLUMNS
    for column in listed_columns(state)[: most // _USUAL_CELL]:
        usual = _USUAL_LABEL if column.role is ColumnRole.LABEL else _USUAL_CELL
        cells += max(width(column.name), usual) + _GAP
    return cells
