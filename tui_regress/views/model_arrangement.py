"""How the Model page's panes share its area. The pane that has the focus grows, to show its pictures or its table."""

from tui_regress.base.background import if_ready
from tui_regress.base.rect import Rect
from tui_regress.formula.spec import INTERCEPT_TERM
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.check_plots import diagnostic_pane
from tui_regress.views.panes import PaneId
from tui_regress.views.term_lines import category_of, selected_line, term_lines

_FEWEST_LOWER_ROWS = 7
_LOWER_ROWS_BESIDE_LIST = 6
_SUMMARY_ROWS_BESIDE_TABLE = 11  # its border, headings, totals and words
_FEWEST_PLOT_ROWS = 11
_MOST_PLOT_ROWS = 24
_FEWEST_GROWN_ROWS = 22


def model_focus_order(_: State) -> tuple[PaneId, ...]:
    return panes.SUMMARY, panes.PREDICT, panes.MODELS_TRIED, panes.EFFECTS


def arrange_model(state: State, area: Rect) -> dict[PaneId, Rect]:
    """With room to spare, the effects and a plot of the selected term go under the summary."""
    order = model_focus_order(state)
    focused = order[state.view.focus % len(order)]
    formula = state.request.formula
    line_count = if_ready(lambda: len(term_lines(state))) or len(formula.terms) + 1
    summary_rows = line_count + _SUMMARY_ROWS_BESIDE_TABLE
    if _grows(state, focused):
        if area.height - summary_rows < _FEWEST_GROWN_ROWS:
            return {focused: area}
        summary, grown = area.cut_bottom(area.height - summary_rows)
        return {panes.SUMMARY: summary, focused: grown}

    longest_list = max(len(formula.predictors), len(state.tried))
    lower_rows = max(_FEWEST_LOWER_ROWS, min(longest_list + _LOWER_ROWS_BESIDE_LIST, area.height // 4))
    has_open_term = focused == panes.SUMMARY and any(term.label == state.view.open_term for term in formula.terms)
    if has_open_term and area.height - lower_rows - summary_rows < _FEWEST_PLOT_ROWS:
        return _summary_and_plots(state, area, summary_rows)  # it takes the lower panes' room
    upper, lower = area.cut_bottom(lower_rows)
    predict, tried = _left_and_right(lower)
    return {**_summary_and_plots(state, upper, summary_rows), panes.PREDICT: predict, panes.MODELS_TRIED: tried}


def _summary_and_plots(state: State, area: Rect, summary_rows: int) -> dict[PaneId, Rect]:
    plot_rows = min(area.height - summary_rows, _MOST_PLOT_ROWS)
    term_pane = if_ready(lambda: _pane_for_selected_term(state))
    if plot_rows < _FEWEST_PLOT_ROWS or term_pane is None:
        return {panes.SUMMARY: area}
    summary, plots = area.cut_bottom(plot_rows)
    left, right = _left_and_right(plots)
    has_effects_to_compare = len(state.request.formula.terms) > 1
    other = panes.EFFECTS if has_effects_to_compare else diagnostic_pane(state, Diagnostic(diagnostics.RESIDUALS))
    return {panes.SUMMARY: summary, term_pane: left, other: right}


def _left_and_right(area: Rect) -> tuple[Rect, Rect]:
    return area.cut_right(area.width * 11 // 20)


def _grows(state: State, focused: PaneId) -> bool:
    if focused == panes.PREDICT:
        return bool(state.request.formula.predictors)
    if focused == panes.MODELS_TRIED:
        return len(state.tried) > 1
    return focused == panes.EFFECTS


def _pane_for_selected_term(state: State) -> PaneId:
    term = selected_line(state).term
    if term == INTERCEPT_TERM:
        return diagnostic_pane(state, Diagnostic(diagnostics.NORMAL_QQ))
    if category_of(state.model, term):
        return panes.MEANS
    return diagnostic_pane(state, Diagnostic(diagnostics.ADDED_VARIABLE, term))
