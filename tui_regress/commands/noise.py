"""The command that adds random noise to the response."""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.commands.editing import with_edits
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Noise
from tui_regress.regression.request import ModelRequest
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.document import Document
from tui_regress.state.state import State

_NOISE_PER_SPREAD = 0.3
_MOST_ROWS_MEASURED = 5000
_CONSTANT_RATIO = 1e-14  # of a column's spread to its size


def add_noise(state: State) -> State:
    """Asks before the first noise on the user's own data: `n` is also what follows a search in a pager."""
    request = state.request
    if request.data.source.is_built_in or request.edits.noise:
        return _with_more_noise(state)
    column = _next_noise(state.doc).column
    items = [MenuItem("Leave the data as it is", "", lambda now: now), MenuItem("Add noise", "", _with_more_noise)]
    about = f"Random noise in {column} changes every result. Your file is not written, and u undoes it."
    return state.with_dialog(Menu("Add noise to your data?", items, about=about, searchable=False))


def _with_more_noise(state: State) -> State:
    noise = _next_noise(state.doc)
    size = f"{brief(noise.size)} in logs" if noise.relative else brief(noise.size)
    return with_edits(state, state.request.edits.with_noise(noise)).saying(f"Added noise to {noise.column}, sd {size}.")


def _next_noise(doc: Document) -> Noise:
    """Sized to the response without its earlier noise, so that each press adds as much."""
    response = doc.request.formula.response
    column = doc.response_column
    if column is None:
        raise InputError(f"Noise goes into a column of numbers, and {response.columns[0]} is not one.")
    values = _some_included_values(doc.request, column)
    if not len(values):
        raise InputError("There are no points to add noise to.")
    relative = not response.is_bare and bool((values > 0).all())
    size = _NOISE_PER_SPREAD * _spread(np.log(values) if relative else values)
    size_to_two_digits = float(f"{size:.1e}")
    return Noise(column, size_to_two_digits, relative)


def _some_included_values(request: ModelRequest, column: str) -> Floats:
    rows = np.linspace(0, request.row_count - 1, min(request.row_count, _MOST_ROWS_MEASURED)).astype(np.intp)
    included = rows[~request.edits.excluded.contains_each(rows)]
    values = EditedTable(request.table, request.edits).column(column, included)
    return values[np.isfinite(values)]


def _spread(values: Floats) -> float:
    """The standard deviation, with no overflow; for a constant, something of its size."""
    spread = float(np.hypot.reduce(values - values.mean(), initial=0.0)) / math.sqrt(len(values))
    size = abs(float(values[0]))
    if spread > _CONSTANT_RATIO * size:
        return spread
    return size / 4 or 1.0
