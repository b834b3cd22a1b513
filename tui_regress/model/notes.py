"""Plain statements of whatever changes a result or leaves part of it undefined."""

import math
import re

import numpy as np

from tui_regress.base.numbers import brief
from tui_regress.base.text import counted, listed, shorten
from tui_regress.data.table import Table, TextColumn
from tui_regress.model.fitted import Model
from tui_regress.model.state import Document

_COARSE = 1e5  # distinct floats across a column's range, below which fewer than five digits survive


def row_name(table: Table, row: int) -> str:
    label = table.label(row)
    return f"row {row + 1}" + (f" ({shorten(label, 40)})" if label else "")


def row_changes(doc: Document) -> dict[str, list[int]]:
    """The rows that the user has touched, numbered from 1."""
    edits, length = doc.edits, len(doc.table)
    return {
        "excluded": sorted(row + 1 for row in edits.excluded),
        "moved": sorted(row + 1 for row in edits.changed if row < length),
        "added": list(range(length + 1, doc.row_count + 1)),
    }


def missing_count(model: Model) -> int:
    usable = model.spec.usable
    return 0 if usable is None else len(usable) - int(np.count_nonzero(usable))


def change_notes(doc: Document, model: Model) -> list[str]:
    """How the rows in the fit differ from the rows in the file."""
    notes = [*doc.table.notes, *model.spec.omissions]
    notes += [f"{counted(len(r), 'row')} {how}: {listed(r, most=40)}" for how, r in row_changes(doc).items() if r]
    for column, relative in dict.fromkeys((noise.column, noise.relative) for noise in doc.edits.noise):
        sizes = [noise.size for noise in doc.edits.noise if (noise.column, noise.relative) == (column, relative)]
        scale = " on the log scale" if relative else ""
        notes.append(f"random noise was added to {column}, with sd {brief(np.hypot.reduce(sizes), 3)}{scale}")
    return notes


def fit_notes(model: Model) -> list[str]:
    """What is undefined, and why."""
    fit, names, response = model.fit, model.spec.names, model.formula.response.label
    notes = list(model.spec.notes)
    if not fit.n:
        return notes
    dropped = np.flatnonzero(np.isnan(fit.coefficients))
    flat = fit.spreads[dropped] <= 1e-13 * np.abs(fit.centring.shift[dropped]) * fit.n**0.5
    if constant := [names[j] for j in dropped[flat]]:
        notes.append(f"no coefficient for {listed(constant)}: constant in the rows used")
    if redundant := [names[j] for j in dropped[~flat]]:
        reason = "too few rows for so many terms" if fit.df == 0 else "redundant, given the terms before it"
        notes.append(f"no coefficient for {listed(redundant)}: {reason}")
    if fit.df == 0:
        notes.append(f"{counted(fit.n, 'row')} for {counted(fit.rank, 'coefficient')}: none is left to measure error")
    elif not fit.total_norm:
        notes.append(f"{response} is constant, so there is nothing to explain: R², t and p are undefined")
    elif fit.exact:
        notes.append("the fit is perfect, so t, p and the residual diagnostics are undefined")
    if not model.formula.intercept:
        notes.append("with no intercept R² is uncentred, and not comparable with that of a model that has one")
    return notes + [note for name in model.formula.columns if (note := _column_note(model, name))]


def _column_note(model: Model, name: str) -> str:
    """For a column that may not be in the model as the user would think."""
    column = model.data.table.column(name)
    if isinstance(column, TextColumn):
        numeric = [level for level in column.levels if re.match(r"[-+<>~]?\s?\d", level)]
        looks_numeric = 2 * len(numeric) > len(column.levels)
        return (
            f"{name} is fitted as categories, not numbers: it has cells such as {numeric[0]!r}" if looks_numeric else ""
        )
    values = column.values[:: 1 + len(column) // 1000]
    values = values[np.isfinite(values)]
    if not len(values) or model.formula.is_category(name):
        return ""
    low, high = float(values.min()), float(values.max())
    if 0 < high - low < _COARSE * math.ulp(high) and (column.kind == "date" or high > 2**53):
        return f"{name} varies only in the last digits that a float holds, so results are rough; count from its start"
    if column.kind == "date":
        return "" if 0 <= low <= high < 1 else f"{name} is in days since 1970-01-01"
    month, day = values // 100 % 100, values % 100
    if 19000101 <= low < high <= 21001231 and ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
        return f"{name} is fitted as plain numbers; if it holds dates, write them as 2024-01-31"
    return ""
