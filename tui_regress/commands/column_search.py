"""Typing to find a column on the Data page: `v` from any page, and `/` there."""

from functools import partial

from tui_regress.base.records import replace
from tui_regress.commands import data_page, history
from tui_regress.commands.direction import DOWN, UP
from tui_regress.commands.navigation import show_page
from tui_regress.formula import choose
from tui_regress.state.dialogs import Hint, Search
from tui_regress.state.state import Action, State
from tui_regress.views.column_list import column_list, highlighted_column
from tui_regress.views.pages import DATA

_MOVING_KEYS: dict[str, Action] = {
    "up": partial(data_page.move_highlight, direction=UP),
    "down": partial(data_page.move_highlight, direction=DOWN),
    "pageup": partial(data_page.turn_page, pages=-1),
    "pagedown": partial(data_page.turn_page, pages=1),
    "home": partial(data_page.jump, sign=-1),
    "end": partial(data_page.jump, sign=1),
}
_CHANGING_KEYS: dict[str, choose.FormulaChange] = {
    "space": choose.toggle_predictor,
    "tab": choose.with_response,
    "left": choose.toggle_log,
    "right": choose.toggle_square,
    "|": choose.toggle_absorbed,
}
_CHOOSING_HINTS = (
    Hint("enter", "ok"),
    Hint("space", "add/drop"),
    Hint("tab", "response"),
    Hint("←", "log"),
    Hint("→", "square"),
    Hint("|", "absorb"),
    Hint("esc", "cancel"),
)
_FINDING_HINTS = (Hint("↑↓", "choose"), Hint("enter", "go to it"), Hint("esc", "cancel"))


def choose_variables(state: State) -> State:
    """Enter adds or drops the highlighted column, unless another key has just changed it, and comes back."""

    def leave(now: State) -> State:
        return now.with_dialog(None).with_view(page=state.view.page, focus=state.view.focus)

    def accept(now: State) -> State:
        if _search_in(now).enter_only_closes:
            return leave(now)
        return leave(_change(choose.toggle_predictor, now)) if column_list(now).names else now

    def cancel(now: State) -> State:
        was_read_again = now.request.data is not state.request.data
        return leave(now) if was_read_again else history.unrecorded(replace(state, size=now.size))

    keys = {key: partial(_move, move) for key, move in _MOVING_KEYS.items()}
    keys |= {key: partial(_change, change) for key, change in _CHANGING_KEYS.items()}
    search = Search(keys={**keys, "enter": accept}, hints=_CHOOSING_HINTS, leave=leave, cancel=cancel)
    return show_page(state, DATA).with_view(focus=0).with_dialog(search)


def find_column(state: State) -> State:
    def leave(now: State) -> State:
        return now.with_dialog(None)

    def accept(now: State) -> State:
        return leave(now) if column_list(now).names else now

    def cancel(now: State) -> State:
        return now.with_view(highlighted_column=state.view.highlighted_column)

    search = Search(keys={**_MOVING_KEYS, "enter": accept}, hints=_FINDING_HINTS, leave=leave, cancel=cancel)
    return state.with_view(focus=0).with_dialog(search)


def with_query(state: State, query: str) -> State:
    """The best match is highlighted."""
    state = state.with_dialog(replace(_search_in(state), query=query, enter_only_closes=False))
    return state.with_view(highlighted_column=column_list(state).first_choice, correlation_cursor=0)


def _search_in(state: State) -> Search[State]:
    assert isinstance(state.dialog, Search)
    return state.dialog


def _move(move: Action, state: State) -> State:
    return move(state).with_dialog(replace(_search_in(state), enter_only_closes=False))


def _change(change: choose.FormulaChange, state: State) -> State:
    """The search is cleared for the next choice, and the highlight stays."""
    if not column_list(state).names:
        return state
    changed = data_page.change_formula(change, highlighted_column(state), state)
    return changed.with_dialog(replace(_search_in(state), query="", enter_only_closes=True))
