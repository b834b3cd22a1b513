"""Commands that choose the model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tui_regress.commands import history
from tui_regress.commands.axes import with_new_axes
from tui_regress.commands.direction import Direction
from tui_regress.data.table import Column, Table
from tui_regress.formula import choose
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula, quoted
from tui_regress.regression.comparison import MOST_TRIED
from tui_regress.regression.errors.hc3 import HC3
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.request import CLASSICAL_ERRORS, Errors
from tui_regress.state.dialogs import Hint, Menu, MenuItem, Prompt
from tui_regress.state.state import State

_FormulaChange = Callable[[Formula, Table, str], Formula]  # its last argument names a column

_VARIABLE_KEYS: dict[str, _FormulaChange] = {
    "space": choose.toggle_predictor,
    "tab": choose.with_response,
    "left": choose.toggle_log,
    "right": choose.toggle_square,
}
_VARIABLE_HINTS = (
    Hint("space", "predictor"),
    Hint("tab", "response"),
    Hint("←", "log"),
    Hint("→", "square"),
    Hint("enter", "done"),
    Hint("esc", "cancel"),
)


def type_formula(state: State) -> State:
    def complete(now: State, text: str, cursor: int) -> tuple[int, list[str]]:
        return choose.completions(text, cursor, now.request.table)

    text = state.request.formula.text
    about = "As in R: y ~ a + log(b) + I(a^2) + a:group, or y ~ ."
    prompt = Prompt("Formula", about, _with_formula_text, text=text, cursor=len(text), complete=complete)
    return state.with_dialog(prompt)


def choose_variables(state: State) -> State:
    def cancel(now: State) -> State:
        was_read_again = now.request.data is not state.request.data
        if was_read_again:
            return now
        return history.unrecorded(replace(state, size=now.size))

    menu = Menu(
        "Variables", _variable_items, hints=_VARIABLE_HINTS, about=lambda now: now.request.formula.text, cancel=cancel
    )
    return state.with_dialog(menu)


def toggle_robust(state: State) -> State:
    errors = Errors(kind=HC3.name) if state.request.errors == CLASSICAL_ERRORS else CLASSICAL_ERRORS
    request = replace(state.request, errors=errors)
    return state.with_request(request).saying(f"{error_kind(request).title} standard errors.")


def step_coefficient(state: State, direction: Direction) -> State:
    cursor = state.view.coefficient_cursor + direction.list_step
    return state.with_view(coefficient_cursor=cursor % state.model.coefficient_count)


def step_tried(state: State, direction: Direction) -> State:
    cursor = state.view.tried_cursor + direction.list_step
    return state.with_view(tried_cursor=cursor % len(state.tried))


def return_to_tried(state: State) -> State:
    return _with_formula_text(state, state.tried[state.view.tried_cursor % len(state.tried)])


def _with_formula_text(state: State, text: str) -> State:
    return _with_formula(state, parse(text, state.request.table))


def _with_formula(state: State, formula: Formula) -> State:
    if formula == state.request.formula:
        return state
    tried = state.tried[-MOST_TRIED:]
    if formula.text not in tried:
        tried = (*tried, formula.text)[-MOST_TRIED:]
    state = with_new_axes(state.with_request(replace(state.request, formula=formula)))
    return state.with_view(tried=tried, tried_cursor=tried.index(formula.text), coefficient_cursor=1, group_cursor=0)


def _variable_items(state: State) -> list[MenuItem[State]]:
    items = []
    for column in state.request.table.columns:
        keys = {key: partial(_change_formula, change, column.name) for key, change in _VARIABLE_KEYS.items()}
        items.append(MenuItem(column.name, _role(state.request.formula, column), choose=keys["space"], keys=keys))
    return items


def _change_formula(change: _FormulaChange, column: str, state: State) -> State:
    return _with_formula(state, change(state.request.formula, state.request.table, column))


def _role(formula: Formula, column: Column) -> str:
    if column.name in formula.response.columns:
        role = "response"
        uses = [formula.response.label]
    else:
        role = "predictor"
        uses = [term.label for term in formula.terms if column.name in term.columns]
    if not uses:
        return "  (has a fault)" if column.fault else f"  ({column.kind})"
    if uses == [quoted(column.name)]:
        return f"● {role}"
    return f"● {role}: {' + '.join(uses)}"
