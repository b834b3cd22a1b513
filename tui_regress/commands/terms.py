"""Commands of the Model page's table and plot: selecting a line, opening a term, and choosing a baseline."""

from functools import partial

from tui_regress.base.background import if_ready
from tui_regress.base.errors import InputError
from tui_regress.commands.direction import Direction
from tui_regress.commands.modelling import with_formula
from tui_regress.formula.baseline import with_baseline
from tui_regress.formula.terms import Variable
from tui_regress.regression.effects import category_name, parts_of
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.state import State
from tui_regress.views.model_pictures import effect_columns
from tui_regress.views.term_lines import LineKind, can_open, category_of, selected_line, term_lines


def step_line(state: State, direction: Direction) -> State:
    cursor = state.view.coefficient_cursor + direction.list_step
    return state.with_view(coefficient_cursor=cursor % len(term_lines(state)))


def step_effect(state: State, direction: Direction) -> State:
    cursor = state.view.effect_cursor + direction.list_step
    return state.with_view(effect_cursor=cursor % max(len(effect_columns(state)), 1))


def is_on_term_that_opens(state: State) -> bool:
    return bool(if_ready(lambda: can_open(state.model, selected_line(state).term)))


def is_on_category(state: State) -> bool:
    return if_ready(lambda: category_of(state.model, selected_line(state).term)) is not None


def open_or_fold(state: State) -> State:
    """One term is open at a time."""
    term = selected_line(state).term
    if not can_open(state.model, term):
        raise InputError("Categories, curves and interactions open; this line is the whole of its term.")
    label = state.request.formula.terms[term].label
    return _with_term_selected(state.with_view(open_term="" if label == state.view.open_term else label), term)


def choose_baseline(state: State) -> State:
    """The selected level; on any other line of a category, one from a menu."""
    model = state.model
    line = selected_line(state)
    category = category_of(model, line.term)
    if category is None:
        raise InputError("Select a category, to choose its baseline.")
    levels = model.spec.level_names[category.label]
    if line.kind is LineKind.MEAN:
        return _with_baseline(category, line.term, levels[line.place], state)
    if line.kind is LineKind.COEFFICIENT:
        return _with_baseline(category, line.term, levels[parts_of(model, line.column)[0].position], state)
    items = [
        MenuItem(level, "", partial(_with_baseline, category, line.term, level), is_current=level == levels[0])
        for level in levels
    ]
    return state.with_dialog(Menu(f"Baseline of {category_name(category)}", items))


def _with_baseline(category: Variable, term: int, level: str, state: State) -> State:
    if level == state.model.spec.level_names[category.label][0]:
        return state.saying(f"{level} is the baseline already.")
    before = state.request.formula
    formula = with_baseline(before, state.request.table, category, level)
    was_open = before.terms[term].label == state.view.open_term
    # It is the same model, so it takes the other's place among those tried.
    tried = tuple(formula.text if text == before.text else text for text in state.tried)
    state = with_formula(state, formula).with_view(tried=tried, tried_cursor=tried.index(formula.text))
    state = state.with_view(open_term=formula.terms[term].label if was_open else "")
    return _with_term_selected(state, term).saying(f"The baseline of {category_name(category)} is {level}.")


def _with_term_selected(state: State, term: int) -> State:
    terms = [line.term for line in term_lines(state)]
    return state.with_view(coefficient_cursor=terms.index(term))
