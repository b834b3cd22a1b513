"""A saved exploration laid on its data again, which may have changed since."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.data.edits import Edits, Noise
from tui_regress.data.row_set import RowSet
from tui_regress.data.table import Column, TextColumn
from tui_regress.files.source import Dataset
from tui_regress.formula.conditions import parse_condition, parse_weights
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.renaming import with_columns_renamed
from tui_regress.regression.options import clustered_by
from tui_regress.regression.refusals import check_request
from tui_regress.regression.request import Errors, ModelRequest
from tui_regress.state.changes import Change
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.storage.checksums import DataMatch, column_named_exactly
from tui_regress.storage.conversion import draw_from_saved, line_from_saved, view_from_saved
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.schema import SavedCell, SavedExploration, SavedRequest


class _RestoredEdits(NamedTuple):
    edits: Edits
    lost_rows: list[int]  # numbered as they were when saved


def restore(saved: SavedExploration, data: Dataset, choice: FormulaChoice | None = None) -> State:
    """`choice` replaces the saved formula. If the data has changed, the state and every report say so."""
    match = DataMatch(saved.checksums, data.table)
    edits, lost_rows = _restore_edits(saved.request, match)
    note = "" if match.is_same else _note_of_change(match, lost_rows)
    if note:
        data = replace(data, table=replace(data.table, notes=(*data.table.notes, note)), has_changed=True)

    try:
        state = _with_other_formula(saved, data, match, choice) if choice else _with_saved_formula(saved, data, match)
        request = _with_saved_options(replace(state.request, edits=edits), saved.request, match)
    except InputError as error:
        if match.is_same or error.remedies or choice:
            raise
        reason = error.reason if isinstance(error, FormulaError) else error
        advice = "give another formula to go on with the edits"
        raise InputError(f"the data has changed since saving, and {reason} ({advice})") from None
    state = state.with_doc(replace(state.doc, request=request))
    state = state.with_view(selected=max(min(state.view.selected, request.row_count - 1), 0))
    if not note:
        return state
    state = state.with_doc(state.doc.without_traces()).with_view(window=None, zoomed=False, map_window=None)
    return state.saying(note[0].upper() + note[1:])


def _with_saved_options(request: ModelRequest, saved: SavedRequest, match: DataMatch) -> ModelRequest:
    renamed = _renamer(match)
    table = request.table
    errors = Errors(saved.errors.kind, lags=saved.errors.lags)
    if saved.errors.clusters:
        errors = clustered_by(table, [_verified_new_names(match).get(name, name) for name in saved.errors.clusters])
    request = replace(
        request,
        errors=errors,
        where=parse_condition(renamed(saved.where), table) if saved.where else None,
        weights=parse_weights(renamed(saved.weights), table) if saved.weights else None,
    )
    check_request(request)
    return request


def _with_other_formula(saved: SavedExploration, data: Dataset, match: DataMatch, choice: FormulaChoice) -> State:
    return begin(data, choice).with_view(tried=tuple(map(_renamer(match), saved.view.tried)))


def _with_saved_formula(saved: SavedExploration, data: Dataset, match: DataMatch) -> State:
    renamed = _renamer(match)
    hand_fit = saved.hand_fit
    doc = Document(
        request=ModelRequest(data, parse(renamed(saved.request.formula), data.table)),
        first_formula=renamed(saved.first_formula),
        formula_was_given=Change.GIVEN_FORMULA in saved.changes,
        loss=hand_fit.loss,
        chosen_predictor=hand_fit.predictor and match.new_names.get(hand_fit.predictor, hand_fit.predictor),
        line=line_from_saved(hand_fit.line) if hand_fit.line else None,
        descent_trail=tuple(map(line_from_saved, hand_fit.descent_trail)),
        draws=tuple(map(draw_from_saved, hand_fit.sample_lines)),
        draws_are_shuffles=hand_fit.samples_are_shuffles,
    )
    view = view_from_saved(saved.view)
    return State(doc, replace(view, tried=tuple(map(renamed, view.tried))))


def _verified_new_names(match: DataMatch) -> Mapping[str, str]:
    """A model follows a renamed column only if its values are known to be the same."""
    return match.new_names if match.saved_table is not None else {}


def _renamer(match: DataMatch) -> Callable[[str], str]:
    return lambda text: with_columns_renamed(text, _verified_new_names(match))


def _note_of_change(match: DataMatch, lost_rows: list[int]) -> str:
    note = "the data has changed since saving"
    if match.saved_table is not None and match.new_names:
        note += f"; {listed(f'{old} is named {new}' for old, new in match.new_names.items())}"
    if lost_rows:
        note += f"; edits not applied to rows {listed(lost_rows)}"
    return note


def _restore_edits(saved: SavedRequest, match: DataMatch) -> _RestoredEdits:
    """An edit is kept only where its row is known to be the same."""
    lost_rows = set()
    excluded = []
    for number in saved.excluded:
        row = match.row_now(number)
        if row is None:
            lost_rows.add(number)
        else:
            excluded.append(row)

    cells = []
    for cell in saved.cells:
        row = match.row_now(cell.row)
        column = _column_now(cell.column, match)
        value = None if column is None else _value_now(cell, column, match)
        if row is None or column is None or value is None:
            lost_rows.add(cell.row)
        else:
            cells.append((row, column.name, value))

    noise = []
    for dose in saved.noise:
        column = _column_now(dose.column, match)
        if column is not None:
            noise.append(Noise(column.name, dose.size, dose.relative))

    edits = Edits.of_cells(cells)
    added_rows = RowSet.of(range(len(match.table), len(match.table) + saved.added))
    changed = edits.changed.with_rows(added_rows.to_array())  # even one that has lost all its cells
    edits = replace(edits, excluded=RowSet.of(excluded), changed=changed, added=saved.added, noise=tuple(noise))
    return _RestoredEdits(edits, sorted(lost_rows))


def _column_now(saved_name: str, match: DataMatch) -> Column | None:
    return column_named_exactly(match.table, match.new_names.get(saved_name, saved_name))


def _value_now(cell: SavedCell, column: Column, match: DataMatch) -> float | None:
    """None if the column cannot hold it."""
    if cell.value is None:
        return math.nan
    if not isinstance(column, TextColumn):
        return None if isinstance(cell.value, str) else cell.value
    level = cell.value if isinstance(cell.value, str) else _level_then(cell.column, cell.value, match)
    return float(column.levels.index(level)) if level in column.levels else None


def _level_then(saved_name: str, place: float, match: DataMatch) -> str | None:
    if match.saved_table is None:
        return None
    column = column_named_exactly(match.saved_table, saved_name)
    if isinstance(column, TextColumn) and place.is_integer() and 0 <= place < len(column.levels):
        return column.levels[int(place)]
    return None
