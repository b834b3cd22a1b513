"""Plain statements of whatever changes a result or leaves part of it undefined."""

import math
import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import brief
from tui_regress.base.text import counted, listed, shorten
from tui_regress.data.edits import Noise
from tui_regress.data.table import Table, TextColumn
from tui_regress.regression.model import Model

RowStatus = Literal["excluded", "missing", "added", "moved", "used"]

_MOST_ROWS_NAMED = 40
_LONGEST_LABEL = 40
_CONSTANT_RATIO = 1e-13  # of a column's spread to its size
_FEWEST_DISTINCT_FLOATS = 1e5  # across a column's range; with fewer, under five digits survive
_LARGEST_EXACT_WHOLE_NUMBER = 2**53
_VALUES_SAMPLED = 1000
_STARTS_AS_NUMBER = re.compile(r"[-+<>~]?\s?\d")
_FIRST_LIKELY_DATE = 19000101
_LAST_LIKELY_DATE = 21001231


def row_name(table: Table, row: int) -> str:
    label = table.label(row)
    if label:
        return f"row {row + 1} ({shorten(label, _LONGEST_LABEL)})"
    return f"row {row + 1}"


def row_status(model: Model, row: int) -> RowStatus:
    """The first that applies."""
    edits = model.request.edits
    if row in edits.excluded:
        return "excluded"
    if not model.is_used(row):
        return "missing"
    if row >= len(model.request.table):
        return "added"
    return "moved" if row in edits.changed else "used"


def missing_count(model: Model) -> int:
    """Of the rows that lack a value that the model needs."""
    usable = model.spec.usable
    return 0 if usable is None else len(usable) - int(np.count_nonzero(usable))


def data_notes(model: Model) -> list[str]:
    """How the rows in the fit differ from the rows in the file."""
    request = model.request
    notes = [*request.table.notes, *model.spec.omissions]
    for how, rows in request.edited_rows._asdict().items():
        if rows:
            notes.append(f"{counted(len(rows), 'row')} {how}: {listed(rows, most=_MOST_ROWS_NAMED)}")
    return notes + _noise_notes(request.edits.noise)


def _noise_notes(noise: Iterable[Noise]) -> list[str]:
    sizes: dict[tuple[str, bool], list[float]] = {}
    for dose in noise:
        sizes.setdefault((dose.column, dose.relative), []).append(dose.size)
    notes = []
    for (column, relative), each in sizes.items():
        note = f"random noise was added to {column}, with sd {brief(math.hypot(*each), 3)}"
        notes.append(f"{note} on the log scale" if relative else note)
    return notes


def fit_notes(model: Model) -> list[str]:
    """What is undefined and why, and columns that may not be in the model as the user would think."""
    fit = model.fit
    notes = list(model.spec.notes)
    if not fit.n:
        return notes
    notes += _redundancy_notes(model)
    if fit.df == 0:
        notes.append(f"{counted(fit.n, 'row')} for {counted(fit.rank, 'coefficient')}: none is left to measure error")
    elif not fit.total_norm:
        response = model.formula.response.label
        notes.append(f"{response} is constant, so there is nothing to explain: R², t and p are undefined")
    elif fit.is_exact:
        notes.append("the fit is perfect, so t, p and the residual diagnostics are undefined")
    if not model.formula.intercept:
        notes.append("with no intercept R² is uncentred, and not comparable with that of a model that has one")
    column_notes = [_column_note(model, name) for name in model.formula.columns]
    return notes + [note for note in column_notes if note]


def is_degenerate(model: Model) -> bool:
    """Whether the fit is perfect or lacks a coefficient. The first of `fit_notes` then says why."""
    fit = model.fit
    return fit.n > 0 and (fit.is_exact or fit.rank < model.coefficient_count)


def _redundancy_notes(model: Model) -> list[str]:
    fit = model.fit
    sizes = np.abs(fit.centring.design_shift) * math.sqrt(fit.total_weight)
    is_constant = fit.design_spreads <= _CONSTANT_RATIO * sizes
    dropped = np.flatnonzero(np.isnan(fit.coefficients))
    constant = [model.spec.names[column] for column in dropped if is_constant[column]]
    redundant = [model.spec.names[column] for column in dropped if not is_constant[column]]
    notes = []
    if constant:
        notes.append(f"no coefficient for {listed(constant)}: constant in the rows used")
    if redundant:
        reason = "too few rows for so many terms" if fit.df == 0 else "redundant, given the terms before it"
        notes.append(f"no coefficient for {listed(redundant)}: {reason}")
    return notes


def _column_note(model: Model, name: str) -> str:
    column = model.data.table.column(name)
    if isinstance(column, TextColumn):
        return _text_column_note(column)
    values = column.values[:: 1 + len(column) // _VALUES_SAMPLED]
    values = values[np.isfinite(values)]
    if not len(values) or model.formula.is_category(name):
        return ""
    low = float(values.min())
    high = float(values.max())
    is_rounded = column.kind == "date" or high > _LARGEST_EXACT_WHOLE_NUMBER
    if is_rounded and 0 < high - low < _FEWEST_DISTINCT_FLOATS * math.ulp(high):
        return f"{name} varies only in the last digits that a float holds, so results are rough; count from its start"
    if column.kind == "date":
        is_time_of_day = 0 <= low <= high < 1
        return "" if is_time_of_day else f"{name} is in days since 1970-01-01"
    if _FIRST_LIKELY_DATE <= low < high <= _LAST_LIKELY_DATE and _could_be_yyyymmdd(values):
        return f"{name} is fitted as plain numbers; if it holds dates, write them as 2024-01-31"
    return ""


def _text_column_note(column: TextColumn) -> str:
    like_numbers = [level for level in column.levels if _STARTS_AS_NUMBER.match(level)]
    if len(like_numbers) <= len(column.levels) / 2:
        return ""
    return f"{column.name} is fitted as categories, not numbers: it has cells such as {like_numbers[0]!r}"


def _could_be_yyyymmdd(values: Floats) -> bool:
    months = values // 100 % 100
    days = values % 100
    return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())
