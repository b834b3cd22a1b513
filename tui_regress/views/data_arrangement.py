"""Where the panes of the Data page lie."""

from tui_regress.base.rect import Rect
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.panes import PaneId

_SIDE_SHARE = 0.41  # of the width
_WIDEST_LIST = 110
_DETAIL_ROWS = 5
_DETAIL_ROWS_WHEN_WIDE = 4
_WIDE_SCREEN = 120


def data_focus_order(state: State) -> tuple[PaneId, ...]:
    return (panes.COLUMN_LIST, _side_pane(state))


def arrange_data(state: State, area: Rect) -> dict[PaneId, Rect]:
    upper, details = area.cut_bottom(_DETAIL_ROWS_WHEN_WIDE if area.width >= _WIDE_SCREEN else _DETAIL_ROWS)
    columns, side = upper.cut_right(max(int(area.width * _SIDE_SHARE), area.width - _WIDEST_LIST))
    return {panes.COLUMN_LIST: columns, _side_pane(state): side, panes.COLUMN_DETAILS: details}


def _side_pane(state: State) -> PaneId:
    return panes.CORRELATIONS if state.view.show_correlations else panes.COLUMN_PLOT
