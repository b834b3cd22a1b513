"""Commands that choose the model."""

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.commands.axes import with_new_axes
from tui_regress.commands.direction import Direction
from tui_regress.formula import choose
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula
from tui_regress.regression.comparison import MOST_TRIED
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State
from tui_regress.state.view import first_slope_cursor


def type_formula(state: State) -> State:
    def complete(now: State, text: str, cursor: int) -> tuple[int, list[str]]:
        return choose.completions(text, cursor, now.request.table)

    text = state.request.formula.text
    about = "As in R: y ~ a + log(b) + I(a^2) + a:group, y ~ . or y ~ a | firm + year"
    prompt = Prompt("Formula", about, with_formula_text, text=text, complete=complete, docked=True)
    return state.with_dialog(prompt)


def step_tried(state: State, direction: Direction) -> State:
    cursor = state.view.tried_cursor + direction.list_step
    return state.with_view(tried_cursor=cursor % len(state.tried))


def return_to_tried(state: State) -> State:
    """On the current model, it asks for another formula."""
    text = state.tried[state.view.tried_cursor % len(state.tried)]
    return type_formula(state) if text == state.request.formula.text else with_formula_text(state, text)


def forget_tried(state: State) -> State:
    cursor = state.view.tried_cursor % len(state.tried)
    if state.tried[cursor] == state.request.formula.text:
        raise InputError("That is the current model; return to another before dropping it.")
    tried = (*state.tried[:cursor], *state.tried[cursor + 1 :])
    return state.with_view(tried=tried, tried_cursor=min(cursor, len(tried) - 1))


def toggle_shared_rows(state: State) -> State:
    """For the comparison only: the current model keeps its own rows."""
    return state.with_view(on_shared_rows=not state.view.on_shared_rows)


def with_formula_text(state: State, text: str) -> State:
    return with_formula(state, parse(text, state.request.table))


def with_formula(state: State, formula: Formula) -> State:
    if formula == state.request.formula:
        return state
    tried = state.tried[-MOST_TRIED:]
    if formula.text not in tried:
        tried = (*tried, formula.text)[-MOST_TRIED:]
    state = with_new_axes(state.with_request(replace(state.request, formula=formula)))
    return state.with_view(
        tried=tried,
        tried_cursor=tried.index(formula.text),
        coefficient_cursor=first_slope_cursor(formula),
        open_term="",
        target=None,
        group_cursor=0,
    )
