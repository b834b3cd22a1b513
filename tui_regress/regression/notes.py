"""Plain statements of whatever changes a result or leaves part of it undefined."""

import math
import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief
from tui_regress.base.text import counted, listed, shorten
from tui_regress.data.edits import Noise
from tui_regress.data.table import Table, TextColumn
from tui_regress.formula.omissions import omissions
from tui_regress.regression.model import Model
from tui_regress.regression.reduced_table import ReducedTable
from tui_regress.regression.row_selection import MISSING_REASONS, Reason

RowStatus = Literal["excluded", "filtered", "zero weight", "missing", "singleton", "added", "moved", "used"]

STATUS_OF_REASON: dict[Reason, RowStatus] = {
    Reason.FILTERED: "filtered",
    Reason.ZERO_WEIGHT: "zero weight",
    Reason.NEGATIVE_WEIGHT: "missing",
    Reason.SINGLETON: "singleton",
    **dict.fromkeys(MISSING_REASONS, "missing"),
}

_CAUSES = {
    Reason.NEGATIVE_WEIGHT: "for a negative weight",
    Reason.ZERO_WEIGHT: "for a weight of zero",
    Reason.MISSING_WEIGHT: "for a missing or infinite weight",
    Reason.MISSING_CLUSTER: "for a missing cluster",
    Reason.SINGLETON: "as singletons, alone in a group of an absorbed effect",
}
_MOST_LEFT_OUT_NAMED = 12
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
    reason = model.left_out.reason_of(row)
    if reason is not Reason.NONE:
        return STATUS_OF_REASON[reason]
    if row >= len(model.request.table):
        return "added"
    return "moved" if row in edits.changed else "used"


def missing_count(model: Model) -> int:
    """Of the rows that lack a value that the model needs."""
    return sum(model.left_out.count(reason) for reason in MISSING_REASONS)


def data_notes(model: Model) -> list[str]:
    """How the rows in the fit differ from the rows in the file."""
    request = model.request
    notes = [*request.table.notes, *_filter_and_weight_notes(model), *_omissions(model), *_left_out_notes(model)]
    for how, rows in request.edited_rows._asdict().items():
        if rows:
            notes.append(f"{counted(len(rows), 'row')} {how}: {listed(rows, most=_MOST_ROWS_NAMED)}")
    return notes + _noise_notes(request.edits.noise)


def _filter_and_weight_notes(model: Model) -> list[str]:
    request = model.request
    notes = []
    if request.where:
        kept = request.row_count - model.left_out.count(Reason.FILTERED)
        notes.append(f"only rows where {request.where.text}: {kept:,} of {request.row_count:,}")
    if request.weights:
        notes.append(f"rows are weighted by {request.weights.text}")
    return notes


def _omissions(model: Model) -> tuple[str, ...]:
    """Of the rows that lack a value for the formula, and would otherwise be in the fit."""
    if not model.rows.rules.can_leave_out_rows:
        return model.spec.omissions
    return _omissions_among_eligible(model.untouched.table)


@cached(keep=2, cells=lambda reduced: reduced.cell_count)
def _omissions_among_eligible(reduced: ReducedTable) -> tuple[str, ...]:
    if not reduced.left_out.count(Reason.MISSING_VALUE):
        return ()
    is_complete = np.ones(reduced.row_count, bool)
    is_complete[reduced.left_out.rows(Reason.MISSING_VALUE)] = False
    spec = reduced.rows.spec
    return omissions(spec.formula, reduced.rows.values(slice(None)), spec.knowledge, is_complete)


def _left_out_notes(model: Model) -> list[str]:
    notes = []
    for reason, cause in _CAUSES.items():
        rows = model.left_out.rows(reason)
        if len(rows):
            numbers = listed((rows[:_MOST_LEFT_OUT_NAMED] + 1).tolist(), len(rows))
            notes.append(f"{counted(len(rows), 'row')} left out {cause}: {numbers}")
    return notes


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
    if fit.df <= 0:
        coefficients = counted(fit.parameter_count, "coefficient")
        notes.append(f"{counted(fit.n, 'row')} for {coefficients}: none is left to measure error")
    elif not fit.total_norm:
        response = model.formula.response.label
        if model.absorbed:
            response += ", with the absorbed effects taken out,"
        notes.append(f"{response} is constant, so there is nothing to explain: R², t and p are undefined")
    elif fit.is_exact:
        notes.append("the fit is perfect, so t, p and the residual diagnostics are undefined")
    if not model.formula.intercept:
        notes.append("with no intercept R² is uncentred, and not comparable with that of a model that has one")
    notes += _method_notes(model)
    fitted_columns = dict.fromkeys([*model.formula.response.columns, *model.formula.predictors])
    column_notes = [_column_note(model, name) for name in fitted_columns]
    return notes + [note for note in column_notes if note]


def _method_notes(model: Model) -> list[str]:
    notes = []
    if model.spec.response_event:
        notes.append(
            f"the response is 1 where {model.spec.response_event} and 0 elsewhere, so the fit is a probability"
        )
    if model.formula.offsets:
        notes.append("R² and F are of the response less the offset")
    if model.absorbed and not model.absorbed.absorber.leverages_are_exact:
        notes.append("with so many groups, leverage, standardised residuals and Cook's distance are approximate")
    if model.absorbed and not model.absorbed.absorber.rank_is_exact:
        notes.append("the absorbed effects' degrees of freedom are an upper bound, so errors may be slightly too large")
    return notes


def is_degenerate(model: Model) -> bool:
    """Whether the fit is perfect or lacks a coefficient. The first of `fit_notes` then says why."""
    fit = model.fit
    return fit.n > 0 and (fit.is_exact or fit.rank < model.coefficient_count)


def _redundancy_notes(model: Model) -> list[str]:
    fit = model.fit
    sizes = np.abs(fit.centring.design_shift) * math.sqrt(fit.total_weight)
    is_constant = fit.design_spreads <= _CONSTANT_RATIO * sizes
    why_constant = "constant in the rows used"
    if model.absorbed:
        is_constant |= fit.design_spreads <= model.absorbed.noise[:-1]
        why_constant = "swallowed by the absorbed effects, which leave it no variation"
    dropped = np.flatnonzero(np.isnan(fit.coefficients))
    constant = [model.spec.names[column] for column in dropped if is_constant[column]]
    redundant = [model.spec.names[column] for column in dropped if not is_constant[column]]
    notes = []
    if constant:
        notes.append(f"no coefficient for {listed(constant)}: {why_constant}")
    if redundant:
        reason = "too few rows for so many terms" if fit.df <= 0 else "redundant, given the terms before it"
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
