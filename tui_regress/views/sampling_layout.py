"""The Fit page while its pane of slopes has the focus: the latest sample, the histogram and what they come to."""

from tui_regress.base.rect import Rect
from tui_regress.state.state import State
from tui_regress.views import arrangements, panes
from tui_regress.views.panes import PaneId

_FIGURE_ROWS = 5
_TALL_PAGE = 30


def fit_focus_order(state: State) -> tuple[PaneId, ...]:
    """The slopes come last, so that when they are cleared the focus wraps round to the plot."""
    order = arrangements.fit_focus_order(state)
    if state.doc.draws and state.view.show_best and panes.SLIDERS in order:
        return (*order, panes.SLOPES)
    return order


def shows_draws(state: State) -> bool:
    order = fit_focus_order(state)
    return state.view.page == "Fit" and order[state.view.focus % len(order)] == panes.SLOPES


def arrange_fit(state: State, area: Rect) -> dict[PaneId, Rect]:
    if not shows_draws(state):
        return arrangements.arrange_fit(state, area)
    plots, figures = area.cut_bottom(_FIGURE_ROWS)
    sample, slopes = plots.cut_right(area.width // 2)
    areas = {panes.SAMPLE: sample, panes.SLOPES: slopes, panes.SLOPE_FIGURES: figures}
    if area.height >= _TALL_PAGE and not state.doc.draws_are_shuffles:
        areas[panes.SLOPES], areas[panes.INTERVALS] = slopes.cut_bottom(slopes.height * 2 // 5)
    return areas
