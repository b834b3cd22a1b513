"""What Enter does with the selected row, and with the selected term."""

from functools import partial
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.commands import editing, moving, terms, typed_table
from tui_regress.commands.axes import with_new_axes
from tui_regress.commands.menu_shortcuts import shortcuts
from tui_regress.commands.navigation import show_page
from tui_regress.formula.spec import INTERCEPT_TERM
from tui_regress.regression.notes import row_name
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.state import Action, State
from tui_regress.views import pages
from tui_regress.views.model_pictures import effect_columns
from tui_regress.views.term_lines import can_open, selected_line


class _Choice(NamedTuple):
    key: str
    label: str
    action: Action


def row_menu(state: State) -> State:
    """Each item has a key too. The first item changes nothing, in case of a stray Enter."""
    request = state.request
    if not request.row_count:
        if typed_table.is_typed(state):
            return typed_table.ask_for_rows(state)
        raise InputError("There are no rows.")
    row = state.view.selected
    choices = [
        _Choice("6", "Show its values, residual and leverage", partial(show_page, page=pages.ROWS)),
        _Choice("x", "Restore it" if row in request.edits.excluded else "Exclude it", editing.toggle_excluded),
    ]
    if not moving.why_not_movable(state):
        choices.append(_Choice("space", "Move it with the arrows", partial(_in_fit_view, moving.grab)))
    if typed_table.is_typed(state):
        choices.append(_Choice("=", "Correct it", typed_table.correct_row))
        choices.append(_Choice("D", "Delete it", typed_table.delete_row))
        choices.append(_Choice("a", "Type more rows", typed_table.ask_for_rows))
    keys = shortcuts({choice.key: choice.action for choice in choices})
    items = [MenuItem(choice.label, choice.key, choice.action, keys) for choice in choices]
    title = f"Selected: {row_name(request.table, row)}"
    return state.with_dialog(Menu(title, items, searchable=False, docked=True))


def open_or_plot_term(state: State) -> State:
    term = selected_line(state).term
    return terms.open_or_fold(state) if can_open(state.model, term) else _plot_term(state, term)


def plot_effect(state: State) -> State:
    columns = effect_columns(state)
    if not columns:
        return _plot_term(state, INTERCEPT_TERM)
    column = columns[state.view.effect_cursor % len(columns)]
    return _plot_term(state, state.model.spec.term_of[column])


def _plot_term(state: State, term: int) -> State:
    """In the Fit view, with the term's column along the x axis."""
    formula = state.request.formula
    names = () if term == INTERCEPT_TERM else formula.terms[term].columns
    name = next((name for name in names if name in formula.predictors), state.doc.predictor)
    if name != state.doc.predictor:
        state = with_new_axes(state.with_doc(state.doc.with_predictor(name)))
    return show_page(state, pages.FIT).saying(f"The model along {name}; 2 goes back.")


def _in_fit_view(action: Action, state: State) -> State:
    return action(show_page(state, pages.FIT))
