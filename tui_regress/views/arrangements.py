"""Which panes each page has, and how they share its area."""

import math

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect
from tui_regress.regression import transforms
from tui_regress.regression.findings import findings
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.check_plots import diagnostic_pane, marked_finding, plot_panes
from tui_regress.views.finding_lines import FINDING_INDENT, checked_lines, full_lines
from tui_regress.views.model_slice import pivots_at_mean, slice_of
from tui_regress.views.panes import PaneId, PaneKind

ALGEBRA_CARD_COUNT = 8
INFLUENCE_ROWS = 2

_BORDER_ROWS = 2
_BORDER_AND_MARGIN_COLUMNS = 4

_NARROWEST_SIDEBAR = 32
_WIDEST_SIDEBAR = 64
_SLIDER_ROWS = 4
_TALL_PAGE = 32
_SHORT_PAGE = 20
_FIGURE_ROWS_WHEN_TALL = 13
_FIGURE_ROWS = 9
_FIGURE_ROWS_WHEN_SHORT = 7
_SLOPE_SUMMARY_ROWS = 2
_SLOPE_SUMMARY_ROWS_WHEN_TALL = 4
_WIDE_KEY = 70
_MAP_KEY_ENTRY_WIDTH = 13

_FEWEST_PLOT_ROWS = 12

_FEWEST_FINDING_ROWS = 2
_FINDING_ROWS_IN_BRIEF = 4
_USEFUL_FINDING_ROWS = 8
_MOST_FINDINGS_SHARE = 0.42  # of the page
_PLOT_WIDTH = 46
_PLOT_HEIGHT = 14
_FOCUSED_PLOT_HEIGHT = 16
_CARD_WIDTH = 70
_CARD_HEIGHT = 17


def has_line_to_adjust(state: State) -> bool:
    """While the fit is being computed, the formula alone decides."""
    known = if_ready(lambda: _has_bowl(state))
    if known is not None:
        return known
    formula = state.request.formula
    has_category = any(formula.is_category(name) for name in formula.predictors)
    return formula.intercept and not has_category and transforms.sole_variable(formula, state.doc.predictor) is not None


@cached(keep=2)
def _has_bowl(state: State) -> bool:
    """The layout asks many times for each key."""
    return slice_of(state).bowl is not None


def shows_slope_summary(state: State) -> bool:
    """The classroom's points are there to be handled, and any other data to be analysed."""
    shows_least_squares = state.view.show_best and state.doc.loss == "squared"
    return shows_least_squares and not state.request.data.source.is_classroom and not state.lesson


def fit_focus_order(state: State) -> tuple[PaneId, ...]:
    if not has_line_to_adjust(state):
        return panes.DATA, panes.FIGURES
    if state.view.show_map:
        return panes.DATA, panes.SLIDERS, panes.LOSS_MAP, panes.FIGURES
    return panes.DATA, panes.SLIDERS, panes.FIGURES


def arrange_fit(state: State, area: Rect) -> dict[PaneId, Rect]:
    if not has_line_to_adjust(state):
        left, sidebar = area.cut_right(_between(_NARROWEST_SIDEBAR, area.width * 2 // 7, _WIDEST_SIDEBAR))
        return {panes.DATA: left, panes.FIGURES: sidebar}
    left, sidebar = area.cut_right(_between(_NARROWEST_SIDEBAR, area.width // 3, _WIDEST_SIDEBAR))
    data, sliders = left.cut_bottom(_SLIDER_ROWS)
    if not state.view.show_map:
        return {panes.DATA: data, panes.SLIDERS: sliders, panes.FIGURES: sidebar}
    loss_map, figures = sidebar.cut_bottom(_figure_rows(state, area.height))
    return {panes.DATA: data, panes.SLIDERS: sliders, panes.LOSS_MAP: loss_map, panes.FIGURES: figures}


def rows_under_data(state: State, areas: dict[PaneId, Rect]) -> int:
    """For the key and the notes, beyond what the border holds."""
    area = areas[panes.DATA]
    if area.height < _FEWEST_PLOT_ROWS:
        return 0
    is_narrow = area.width < _WIDE_KEY
    rows = 0 if panes.SLIDERS in areas else 1  # the bottom border then lists the changes
    if _holds_something(state):
        rows += 2 if is_narrow and panes.SLIDERS in areas else 1
    if state.request.weights:
        rows = max(rows, 1)
    return rows


def _holds_something(state: State) -> bool:
    known = if_ready(lambda: slice_of(state).can_be_adjusted)
    if known is not None:
        return known
    formula = state.request.formula
    return len(formula.predictors) > 1 or bool(formula.absorbed)


def rows_under_map(state: State, areas: dict[PaneId, Rect]) -> int:
    """For the axes' titles, and for a key to what the border has no room for."""
    rows = 1 if panes.FIGURES in areas else 2
    entries = 3 if state.doc.sample_lines else 0
    if state.doc.descent_trail:
        entries += 1
    entries_under = max(entries - 1, 0)  # one goes beside the title
    return rows + math.ceil(entries_under / max(areas[panes.LOSS_MAP].inside.width // _MAP_KEY_ENTRY_WIDTH, 1))


def _figure_rows(state: State, page_height: int) -> int:
    """They do not depend on whether your line has been moved, so that the map holds still."""
    pivot_rows = 1 if if_ready(lambda: pivots_at_mean(state)) else 0  # for the line's height at the mean
    if page_height >= _TALL_PAGE:
        summary_rows = _SLOPE_SUMMARY_ROWS_WHEN_TALL if shows_slope_summary(state) else 0
        return _FIGURE_ROWS_WHEN_TALL + summary_rows + pivot_rows
    if page_height < _SHORT_PAGE:
        return _FIGURE_ROWS_WHEN_SHORT + pivot_rows
    if state.view.show_influence:  # the slope's summary gives way to it
        return _FIGURE_ROWS + INFLUENCE_ROWS + pivot_rows
    if shows_slope_summary(state):
        return _FIGURE_ROWS + _SLOPE_SUMMARY_ROWS
    return _FIGURE_ROWS + pivot_rows


def arrange_check(state: State, area: Rect) -> dict[PaneId, Rect]:
    """While the findings have the focus, the plots shown are those that include the marked finding's."""
    text_rows = if_ready(lambda: _finding_rows(state.doc, area)) or _FEWEST_FINDING_ROWS
    order = plot_panes(state)
    focus = state.view.focus % (len(order) + 1)
    plots, below = area.cut_bottom(min(_BORDER_ROWS + text_rows, _most_finding_rows(area, focus == len(order))))
    if focus == len(order):
        finding = marked_finding(state)
        focus = order.index(diagnostic_pane(state, finding.plot)) if finding else 0
    columns = _between(1, plots.width // _PLOT_WIDTH, 3)
    rows = _between(1, plots.height // _PLOT_HEIGHT, 2)
    if rows == 2 and len(order) != columns * rows:
        columns = min(columns, 2)  # so that the four standard plots make one screenful
    return {**_grid(order, focus, plots, columns, rows), panes.FINDINGS: below}


@cached(keep=2)
def _finding_rows(doc: Document, area: Rect) -> int:
    """What was checked gets rows of its own only if there is no finding, or the page is tall."""
    state = State(doc)
    cells = area.width - _BORDER_AND_MARGIN_COLUMNS - FINDING_INDENT
    rows = sum(len(full_lines(state, finding, cells)) for finding in findings(state.model))
    if not rows or area.height >= _TALL_PAGE:
        rows += len(checked_lines(state.model, area.width - _BORDER_AND_MARGIN_COLUMNS))
    return max(rows, _FEWEST_FINDING_ROWS)


def _most_finding_rows(area: Rect, has_focus: bool) -> int:
    """With its border. It leaves room for two rows of plots on a tall page, and for a focused plot on a short one."""
    rows = int(area.height * _MOST_FINDINGS_SHARE)
    if not has_focus:
        rows = min(rows, max(area.height - _FOCUSED_PLOT_HEIGHT, _BORDER_ROWS + _FINDING_ROWS_IN_BRIEF))
    beside_two_rows = area.height - 2 * _PLOT_HEIGHT
    return min(rows, beside_two_rows) if beside_two_rows >= _USEFUL_FINDING_ROWS else rows


def algebra_focus_order(_: State) -> tuple[PaneId, ...]:
    return tuple(PaneId(PaneKind.ALGEBRA_CARD, number) for number in range(ALGEBRA_CARD_COUNT))


def arrange_algebra(state: State, area: Rect) -> dict[PaneId, Rect]:
    columns = _between(1, area.width // _CARD_WIDTH, 2)
    rows = _between(1, area.height // _CARD_HEIGHT, 4)
    return _grid(algebra_focus_order(state), state.view.focus, area, columns, rows)


def _between(least: int, value: int, most: int) -> int:
    return max(least, min(value, most))


def _grid(order: tuple[PaneId, ...], focus: int, area: Rect, columns: int, rows: int) -> dict[PaneId, Rect]:
    """The screenful of panes that holds the focused one. A short last row is stretched to the full width."""
    per_screen = columns * rows
    first = focus % len(order) // per_screen * per_screen
    shown = order[first : first + per_screen]
    rows = math.ceil(len(shown) / columns)
    placed = {}
    for index, pane in enumerate(shown):
        row, column = divmod(index, columns)
        in_this_row = min(columns, len(shown) - row * columns)
        left = area.width * column // in_this_row
        right = area.width * (column + 1) // in_this_row
        top = area.height * row // rows
        bottom = area.height * (row + 1) // rows
        placed[pane] = Rect(area.left + left, area.top + top, right - left, bottom - top)
    return placed
