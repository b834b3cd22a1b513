"""The menu of other ways to read a file that was refused, and reading the open data again by one of them."""

from collections.abc import Callable
from functools import partial

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits
from tui_regress.data.table import Table, TextColumn
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Dataset
from tui_regress.formula.conditions import parse_condition, parse_weights
from tui_regress.formula.parse import parse
from tui_regress.regression.options import clustered_by
from tui_regress.regression.request import ModelRequest
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.effects import Task
from tui_regress.state.state import Action, State
from tui_regress.storage.loading import load_again


def remedy_menu(error: InputError, choose: Callable[[Remedy, State], State]) -> Menu[State]:
    items = [MenuItem(remedy.label, "", partial(choose, remedy)) for remedy in error.remedies]
    return Menu("How should this be read?", items, about=str(error), excerpt=error.excerpt, searchable=False)


def offer_remedies(
    error: InputError, options: ReadOptions, read: Callable[[ReadOptions, State], State], state: State
) -> State:
    """`options` led to the error. The chosen remedy is added to them, and `read` tries again with the result."""

    def choose(remedy: Remedy, now: State) -> State:
        return read(replace(options, **remedy.options), now)  # type: ignore[arg-type]

    return state.with_dialog(remedy_menu(error, choose))


def run_or_offer_remedies(action: Action, state: State) -> State:
    """If the action meets a faulty column, offers to read the data in another way and then run the action again."""

    def retry(now: State) -> State:
        return action(now.with_dialog(state.dialog))

    try:
        return action(state)
    except InputError as error:
        if not error.remedies:
            raise
        return offer_remedies(error, state.request.data.source.options, partial(_read_again, retry), state)


def _read_again(retry: Action, options: ReadOptions, state: State) -> State:
    """A further refusal offers its own remedies. The data changes only once `retry` has got through."""
    old_data = state.request.data

    def offer_again(error: InputError, now: State) -> State:
        if not error.remedies:
            raise error
        return offer_remedies(error, options, partial(_read_again, retry), now)

    def finish(data: Dataset, now: State) -> State:
        if now.request.data is not old_data:  # undo or the lesson has brought other data meanwhile
            return now
        try:
            return retry(_with_data_read_again(now, data))
        except InputError as error:
            return offer_again(error, now)

    def read() -> Action:
        try:
            data = load_again(old_data, replace(old_data.source, options=options))
            return partial(finish, data)
        except InputError as error:
            return partial(offer_again, error)

    return state.with_effect(Task(f"Reading {old_data.source.title} again", read))


def _with_data_read_again(state: State, data: Dataset) -> State:
    request = state.request
    has_same_row_count = len(data.table) == len(request.table)
    edits_still_fit = has_same_row_count and request.data.can_be_read_again
    if request.edits != Edits() and not edits_still_fit:
        raise InputError("Read again, the file has other rows, which your edits do not fit. Open it afresh: O.")
    for name in request.edits.changed_columns:
        if not _holds_same_kind_of_values(request.table, data.table, name):
            raise InputError(f"Read again, {name} has other values, which your edits do not fit. Open it afresh: O.")
    state = state.with_request(_parsed_again(request, data))
    return state if has_same_row_count else state.with_view(selected=0)


def _holds_same_kind_of_values(old_table: Table, new_table: Table, name: str) -> bool:
    """An edit to a category holds the number of a level, so the levels have to be the same."""
    old = old_table.column(name)
    new = new_table.column(name)
    if isinstance(old, TextColumn) and isinstance(new, TextColumn):
        return old.levels == new.levels
    return old.kind == new.kind


def _parsed_again(request: ModelRequest, data: Dataset) -> ModelRequest:
    """What was parsed refers to the old table's columns and levels."""
    table = data.table
    errors = request.errors
    return replace(
        request,
        data=data,
        formula=parse(request.formula.text, table),
        where=parse_condition(request.where.text, table) if request.where else None,
        weights=parse_weights(request.weights.text, table) if request.weights else None,
        errors=clustered_by(table, errors.clusters) if errors.clusters else errors,
    )
