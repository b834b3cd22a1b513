"""The keys of the Data page, which act on its highlighted column."""

from tui_regress.commands import selection
from tui_regress.commands.direction import Direction
from tui_regress.commands.modelling import with_formula
from tui_regress.formula import choose
from tui_regress.formula.errors import FormulaError
from tui_regress.state.state import State
from tui_regress.views import layout, panes
from tui_regress.views.column_list import column_list, highlighted_column
from tui_regress.views.pages import DATA, page_of

_HEADING_ROWS = 1


def with_highlight_held(state: State) -> State:
    """Stores the column that is highlighted on screen, so that it stays so when a command changes the order."""
    if page_of(state) is not DATA or state.view.highlighted_column is not None:
        return state
    return state.with_view(highlighted_column=highlighted_column(state))


def move_highlight(state: State, direction: Direction) -> State:
    """Up and down wrap round. Left and right turn the page."""
    if direction.right:
        return turn_page(state, direction.right)
    place = _highlighted_place(state) + direction.list_step
    return _highlighting(state, place % max(len(column_list(state).names), 1))


def turn_page(state: State, pages: int) -> State:
    area = layout.pane_areas(state).get(panes.COLUMN_LIST, layout.page_area(state))
    return _highlighting(state, _highlighted_place(state) + pages * max(area.inside.height - _HEADING_ROWS, 1))


def jump(state: State, sign: int) -> State:
    """To the first column for -1, and to the last for 1."""
    return _highlighting(state, sign * len(column_list(state).names))


def _highlighted_place(state: State) -> int:
    return column_list(state).places.get(highlighted_column(state), 0)


def _highlighting(state: State, place: int) -> State:
    names = column_list(state).names
    if not names:
        return state
    return state.with_view(highlighted_column=names[min(max(place, 0), len(names) - 1)], correlation_cursor=0)


def change_formula(change: choose.FormulaChange, column: str, state: State) -> State:
    """A model with nothing in it is only a starting point, so it does not stay among those tried."""
    before = state.request.formula
    formula = change(before, state.request.table, column)
    changed = with_formula(state, formula)
    if before.terms or before.absorbed or before.offsets or formula == before:
        return changed
    tried = tuple(text for text in changed.tried if text != before.text)
    return changed.with_view(tried=tried, tried_cursor=tried.index(formula.text))


def toggle_predictor(state: State) -> State:
    """A category of too many levels for coefficients of its own is absorbed, and an absorbed column is dropped."""
    name = highlighted_column(state)
    formula = state.request.formula
    if name in formula.absorbed_columns and name not in formula.predictors:
        return change_formula(choose.toggle_absorbed, name, state)
    try:
        return change_formula(choose.toggle_predictor, name, state)
    except FormulaError as error:
        if error.suggested_formula is None:
            raise
    absorbed = change_formula(choose.toggle_absorbed, name, state)
    return absorbed.saying(f"Absorbed {name}: it has too many levels for a coefficient each.")


def make_response(state: State) -> State:
    return change_formula(choose.with_response, highlighted_column(state), state)


def toggle_correlations(state: State) -> State:
    return state.with_view(show_correlations=not state.view.show_correlations, correlation_cursor=0)


def step_correlation(state: State, direction: Direction) -> State:
    return state.with_view(correlation_cursor=state.view.correlation_cursor + direction.list_step)


def select_nearest(state: State, direction: Direction) -> State:
    from tui_regress.views.column_picture import column_scatter  # late, so that starting does not wait for it

    scatter = column_scatter(state, layout.pane_areas(state)[panes.COLUMN_PLOT])
    return selection.select_nearest_in(scatter, state, direction)


def is_off_response(state: State) -> bool:
    return state.request.formula.response.columns != (highlighted_column(state),)
