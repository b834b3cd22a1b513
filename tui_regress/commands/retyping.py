"""The command that retypes a cell of the Rows page."""

import math
from functools import partial
from itertools import islice

from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import date_text
from tui_regress.base.text import listed, shorten
from tui_regress.commands import typed_table
from tui_regress.commands.editing import with_edits
from tui_regress.commands.numbers import parse_date, parse_number
from tui_regress.data.table import Column, TextColumn
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.notes import row_name
from tui_regress.state.dialogs import Prompt
from tui_regress.state.state import State
from tui_regress.views.row_listing import ColumnRole, column_at_cursor

_MISSING = "NA"
_MOST_LEVELS_OFFERED = 200
_LONGEST_VALUE_QUOTED = 24
_WHAT_TO_TYPE = {"number": "A number", "date": "A date such as 2024-12-31", "text": "One of its levels"}


def why_not_retypable(state: State) -> str:
    """Of the cell at the cursor. Empty if it can be retyped."""
    request = state.request
    listed_column = column_at_cursor(state)
    name = listed_column.name
    if not request.row_count:
        return "There are no rows."
    if typed_table.is_typed(state):
        return ""
    if listed_column.role is ColumnRole.RESULT:
        return f"{name} is a result of the fit, so it cannot be typed."
    if any(lag.name == name for lag in request.recipe.lags):
        return f"{name} is taken from another row; retype the value there."
    if listed_column.role is ColumnRole.ROW_NUMBER or request.table.column(name) not in request.table.columns:
        return "A row keeps its number. ← → choose a column of data."
    column = request.table.column(name)
    if isinstance(column, TextColumn) and column.is_label:
        return f"{name} labels the rows, so it cannot be changed."
    return ""


def retype_cell(state: State) -> State:
    reason = why_not_retypable(state)
    if reason:
        raise InputError(reason)
    if typed_table.is_typed(state):
        return typed_table.correct_cell(state)
    data = edited_data(state.request)
    column = _with_levels_sorted(data.table.column(column_at_cursor(state).name))
    if column.fault:
        raise column.fault
    row = state.view.selected
    about = f"{_WHAT_TO_TYPE[column.kind]}, or {_MISSING} for missing."
    text = _exact_text(column, data.cell(column.name, row))
    if row < len(column) and row in data.edits.cells_in(column.name).rows:
        about += f" It was {_quoted(column, float(column.values[row]))}."
    prompt = Prompt(
        f"{column.name} in {row_name(data.table, row)}",
        about,
        partial(_with_cell_typed, column, row),
        text=text,
        complete=partial(_level_completions, column) if isinstance(column, TextColumn) else None,
        text_is_suggestion=True,
        docked=True,
    )
    return state.with_dialog(prompt)


@cached(keep=2, cells=len)
def _with_levels_sorted(column: Column) -> Column:
    """The same column. Asking for a category's values sorts its levels, which on large data is background work."""
    _ = column.values
    return column


def _with_cell_typed(column: Column, row: int, state: State, text: str) -> State:
    value = _parse_cell(column, text)
    old_value = edited_data(state.request).cell(column.name, row)
    if _is_same(column, value, old_value):
        return state
    edits = state.request.edits
    place = f"{column.name} in row {row + 1}"
    if row < len(column) and _is_same(column, value, float(column.values[row])):
        restored = with_edits(state, edits.without_cells(row, [column.name]))
        return restored.saying(f"{place} is {_quoted(column, value)} again.")
    edited = with_edits(state, edits.with_cells(row, {column.name: value}))
    return edited.saying(f"{place}: {_quoted(column, old_value)} → {_quoted(column, value)}.")


def _is_same(column: Column, one: float, other: float) -> bool:
    """By their texts, since a time that is typed may differ from the file's in its last binary digit."""
    return _exact_text(column, one) == _exact_text(column, other)


def _exact_text(column: Column, value: float) -> str:
    """Empty for a missing value."""
    if math.isnan(value):
        return ""
    if isinstance(column, TextColumn):
        return column.levels[int(value)]
    return date_text(value) if column.kind == "date" else repr(value).removesuffix(".0")


def _quoted(column: Column, value: float) -> str:
    return shorten(_exact_text(column, value), _LONGEST_VALUE_QUOTED) or "missing"


def _parse_cell(column: Column, text: str) -> float:
    if isinstance(column, TextColumn) and text in column.levels:  # a level may be called NA
        return float(column.levels.index(text))
    text = text.strip()
    if text.upper() in ("", _MISSING):
        return math.nan
    if isinstance(column, TextColumn):
        return _level_like(column, text)
    return parse_date(text) if column.kind == "date" else parse_number(text)


def _level_like(column: TextColumn, text: str) -> float:
    """Whatever its case, if that leaves no doubt."""
    alike = [code for code, level in enumerate(column.levels) if level.casefold() == text.casefold()]
    if len(alike) != 1:
        raise InputError(f"The levels of {column.name} are {listed(column.levels)}.")
    return float(alike[0])


def _level_completions(column: TextColumn, state: State, text: str, cursor: int) -> tuple[int, list[str]]:
    """All the levels, while the text is the cell's own."""
    is_untouched = isinstance(state.dialog, Prompt) and state.dialog.text_is_suggestion
    stem = "" if is_untouched else text[:cursor].casefold()
    starting = (level for level in column.levels if level.casefold().startswith(stem))
    return 0, list(islice(starting, _MOST_LEVELS_OFFERED))
