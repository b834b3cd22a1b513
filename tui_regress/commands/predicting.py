"""Commands of the Predict pane, which set the values at which predictors are held."""

import math
from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, round_step
from tui_regress.base.window import LARGEST_VALUE
from tui_regress.commands.axes import with_ranges_released
from tui_regress.commands.direction import Direction
from tui_regress.commands.numbers import parse_date, parse_number
from tui_regress.regression.own_units import response_units
from tui_regress.regression.predictors import ChosenValues, Levels, category_levels, held_value, predictor_summary
from tui_regress.regression.results import model_result
from tui_regress.state.dialogs import Menu, MenuItem, Prompt
from tui_regress.state.state import State
from tui_regress.state.view import Target
from tui_regress.views.cell_text import cell_text
from tui_regress.views.model_slice import predictor_axis, response_axis
from tui_regress.views.solved import solutions

_STEPS_PER_RANGE = 20


def change_held(state: State, direction: Direction) -> State:
    """Up and down choose a predictor or the response; left and right change a predictor's value."""
    name = _predictor_at_cursor(state)
    if direction.up:
        cursor = state.view.held_cursor - direction.up
        return state.with_view(held_cursor=cursor % (len(state.request.formula.predictors) + 1))
    if name is None:
        raise InputError("The response follows the predictors; = solves for the one that gives a value.")
    value = held_value(state.model, name, state.view.held)
    levels = [level for level, _ in category_levels(state.model, name)]
    if levels:
        return _holding(state, name, levels[(levels.index(value) + direction.right) % len(levels)])
    summary = predictor_summary(state.model, name)
    share_of_range = min((summary.high - summary.low) / _STEPS_PER_RANGE, LARGEST_VALUE)
    step = round_step(share_of_range or abs(value) / 10 or 1.0)
    nearest_multiple = value - math.remainder(value, step)
    return _holding(state, name, nearest_multiple + direction.right * step)


def type_held(state: State) -> State:
    name = _predictor_at_cursor(state)
    if name is None:
        return _ask_for_target(state)
    axis = predictor_axis(state.model, name)

    def submit(now: State, text: str) -> State:
        text = text.strip()
        if axis.levels:
            return _holding(now, name, _parse_level(text, axis.levels))
        return _holding(now, name, parse_date(text) if axis.is_date else parse_number(text))

    text = cell_text(state.model.data.table.column(name), held_value(state.model, name, state.view.held))
    prompt = Prompt("Predict", f"The value of {name}", submit, text=text, text_is_suggestion=True)
    return state.with_dialog(prompt)


def release_held(state: State) -> State:
    return _with_held(state, (), moves_points=len(state.request.formula.predictors) > 1)


def is_on_response(state: State) -> bool:
    count = len(state.request.formula.predictors)
    return count > 0 and state.view.held_cursor % (count + 1) == count


def _ask_for_target(state: State) -> State:
    formula = state.request.formula
    numbers = [name for name in formula.predictors if not formula.is_category(name)]
    if not numbers:
        raise InputError("The model has only categories, so there is no number to solve for.")
    units = response_units(state.model)
    is_date = response_axis(state.model).is_date

    def submit(now: State, text: str) -> State:
        response = parse_date(text.strip()) if is_date else parse_number(text.strip())
        if len(numbers) == 1:
            return _solving(Target(numbers[0], response), now)
        items = [MenuItem(name, "", partial(_solving, Target(name, response))) for name in numbers]
        return now.with_dialog(Menu("Solve for", items, about="The other predictors stay as they are held."))

    title = f"Solve for {numbers[0]}" if len(numbers) == 1 else "Solve"
    return state.with_dialog(Prompt(title, f"The value of {units.name}", submit))


def _solving(target: Target, state: State) -> State:
    found = solutions(state.model, target, state.view.held)
    if not found:
        name = response_units(state.model).name
        raise InputError(f"No value of {target.predictor} gives {name} = {brief(target.response)}.")
    return _holding(state, target.predictor, found[0].value).with_view(target=target)


def _predictor_at_cursor(state: State) -> str | None:
    """None on the response."""
    names = state.request.formula.predictors
    if not names or not model_result(state.model).n:
        raise InputError("The model has no predictor to give a value to.")
    return None if is_on_response(state) else names[state.view.held_cursor % (len(names) + 1)]


def _holding(state: State, name: str, value: float) -> State:
    held = dict(state.view.held)
    held[name] = float(value)
    return _with_held(state, tuple(held.items()), moves_points=name != state.doc.predictor)


def _with_held(state: State, held: ChosenValues, moves_points: bool) -> State:
    """The Fit page's points are adjusted to the held values of the predictors that are not on its x axis."""
    doc = state.doc.with_line_released() if moves_points else state.doc.without_traces()
    return with_ranges_released(state.with_doc(doc).with_view(held=held, target=None))


def _parse_level(text: str, levels: Levels) -> float:
    for value, name in levels:
        if name.casefold() == text.casefold():
            return value
    raise InputError(f"The levels are {', '.join(name for _, name in levels)}.")
