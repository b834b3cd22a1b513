"""Commands that find the rows on which a fit rests, and step through them."""

import math
from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.commands.selection import select
from tui_regress.regression.fragility import CAUTION, Fragility, check_fragility
from tui_regress.regression.notes import row_name
from tui_regress.regression.results import influence_ranking, row_results, row_results_are_approximate
from tui_regress.state.dialogs import BULLET, Sheet, SheetEntry
from tui_regress.state.effects import Task
from tui_regress.state.state import Action, InfluencePlace, State
from tui_regress.views.pages import FIT, page_of
from tui_regress.views.selection import coefficient_in_focus, removal_preview

_MOST_ROWS_NAMED = 12


def step_influential(state: State, count: int) -> State:
    """Another fit starts again from its most influential row."""
    ranking = influence_ranking(state.model)
    if not len(ranking):
        raise InputError("No row has a Cook's distance: the fit has no error to measure it by.")
    place = state.influence_place
    rank = 0
    if place and place.request.gives_same_line_as(state.request):
        rank = max(place.rank + count, 0) % len(ranking)
    row = int(ranking[rank])
    state = replace(_select_showing_influence(state, row), influence_place=InfluencePlace(state.request, rank))

    distance = float(row_results(state.model, ranking[rank : rank + 1]).cooks_distance[0])
    about = "≈" if row_results_are_approximate(state.model) else ""
    size = "leverage 1" if math.isnan(distance) else f"Cook's D {about}{brief(distance, 3)}"
    message = f"#{rank + 1}: {row_name(state.request.table, row)}, {size}"
    if page_of(state) is not FIT:  # whose sidebar says this
        preview = removal_preview(state)
        message += f"; without it, {preview.coefficient} {preview.change}"
    return state.saying(message)


def check_or_step_fragility(state: State) -> State:
    """Starts the search; once it is done, steps through the rows that it found."""
    model = state.model
    coefficient = coefficient_in_focus(state).name
    known = state.current_fragility
    if known and known.coefficient == coefficient and known.rows:
        return _select_next_fragile_row(state, known)

    def search() -> Action:
        return partial(_show_fragility, check_fragility(model, coefficient))

    return state.with_effect(Task(f"Checking the fragility of {coefficient}", search))


def _select_showing_influence(state: State, row: int) -> State:
    return select(state.with_view(show_influence=True), row)


def _select_next_fragile_row(state: State, fragility: Fragility) -> State:
    rows = fragility.rows
    cursor = 0 if state.fragility_cursor is None else (state.fragility_cursor + 1) % len(rows)
    state = replace(_select_showing_influence(state, rows[cursor]), fragility_cursor=cursor)
    name = row_name(state.request.table, rows[cursor])
    return state.saying(f"{cursor + 1} of {len(rows):,}: {name}. {fragility.outcome}")


def _show_fragility(fragility: Fragility, state: State) -> State:
    if not fragility.request.gives_same_line_as(state.request):
        return state.saying("The data changed during the fragility check; K starts it again.")
    dialog = state.dialog or _fragility_sheet(fragility)
    return replace(state, fragility=fragility, fragility_cursor=None, dialog=dialog)


def _fragility_sheet(fragility: Fragility) -> Sheet:
    entries = [SheetEntry(BULLET, sentence) for sentence in (*fragility.sentences(), CAUTION)]
    rows = fragility.rows
    if rows:
        names = [row_name(fragility.request.table, row) for row in rows[:_MOST_ROWS_NAMED]]
        entries.append(SheetEntry("The rows"))
        entries.append(SheetEntry("", f"{listed(names, len(rows))}. Close this, and K steps through them."))
    return Sheet(f"Fragility of {fragility.coefficient}", entries)
