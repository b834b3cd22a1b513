"""From a request to a model, redoing as little as an edit allows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.cache import LARGE_CELL_COUNT, cached, forget_results
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits, Noise, noisy_table
from tui_regress.data.table import NumberColumn, Table
from tui_regress.formula.spec import DesignSpec, learn_spec
from tui_regress.formula.terms import Formula
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.model import Model
from tui_regress.regression.reduced_table import ReducedTable, TouchedRows, UntouchedRows
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.block import Block
from tui_regress.stats.reduction import with_block
from tui_regress.stats.refinement import is_accurate, refine
from tui_regress.stats.solve import solve

_SCREEN_DIGITS = 9
_REPORT_DIGITS = 11
_MOST_CELLS_ALWAYS_REFINED = 100_000
_REFINEMENT_COST = 10  # in plain passes over the rows


class _UneditedProblem(NamedTuple):
    """The part of a request that moving, adding and excluding rows leave alone."""

    table: Table
    formula: Formula

    @property
    def cell_count(self) -> int:
        return len(self.table) * (len(self.formula.terms) + 2)


@cached(keep=4)
def model_of(request: ModelRequest) -> Model:
    """Accurate to every digit that the screen shows."""
    data = edited_data(request)
    reduced = _reduce_unedited(_UneditedProblem(data.table, request.formula))
    model = _fit_from_reduced(request, data, _untouched_rows(reduced, _touched_rows(request)))
    if model is None:
        model = _fit_afresh_cached(request)
    return model if is_accurate(model.fit, _SCREEN_DIGITS) else _refined(model)


def model_for_report(request: ModelRequest) -> Model:
    """Accurate to the last digit: always on small data, and on large data wherever that changes what is printed."""
    model = model_of(request)
    if model.is_refined or (model.cell_count > _MOST_CELLS_ALWAYS_REFINED and is_accurate(model.fit, _REPORT_DIGITS)):
        return model
    return _refined(model)


def fit_afresh(request: ModelRequest) -> Model:
    """Learns the formula's levels and curves from the edited rows. Neither uses nor fills the cache of fits."""
    data = edited_data(request)
    not_excluded = None
    if request.edits.excluded:
        not_excluded = np.ones(request.row_count, bool)
        not_excluded[request.edits.excluded.to_array()] = False
    reduced = _reduce(data.to_table(request.formula.columns), request.formula, not_excluded)
    untouched = reduced.without(_touched_rows(request))
    rows = DesignRows(data, reduced.rows.spec)
    return _solve(request, rows, untouched, rows.read(reduced.only_included(untouched.changed_rows)))


def fit_without_rows(model: Model, rows: Ints) -> Model:
    """The model that excluding these rows too would give."""
    edits = replace(model.request.edits, excluded=model.request.edits.excluded.with_rows(rows))
    request = replace(model.request, edits=edits)
    untouched = model.untouched.table.without(_touched_rows(request))
    return _fit_from_reduced(request, EditedTable(model.data.table, edits), untouched) or fit_afresh(request)


def unedited_spec(request: ModelRequest) -> DesignSpec:
    """As learnt before any row was moved, added or excluded, so it is at hand while a refit is under way."""
    return _reduce_unedited(_UneditedProblem(edited_data(request).table, request.formula)).rows.spec


def edited_data(request: ModelRequest) -> EditedTable:
    """The request's rows, with its noise and its edits in them."""
    noise = request.edits.noise
    return EditedTable(_noisy_table(request.table, noise) if noise else request.table, request.edits)


@cached(keep=2, cells=lambda table: table.size)
def _noisy_table(table: Table, noise: tuple[Noise, ...]) -> Table:
    if table.size > LARGE_CELL_COUNT:
        forget_results()  # each cached result would keep its own noisy column alive
    return noisy_table(table, noise)


def _touched_rows(request: ModelRequest) -> TouchedRows:
    return TouchedRows(request.edits.excluded, request.edits.changed)


def _reduce(table: Table, formula: Formula, not_excluded: Mask | None) -> ReducedTable:
    spec = learn_spec(formula, table, not_excluded)
    return ReducedTable.of(DesignRows(EditedTable(table, Edits()), spec), _both(not_excluded, spec.usable))


def _both(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None:
        return second
    return first if second is None else first & second


@cached(keep=3, cells=lambda problem: problem.cell_count)
def _reduce_unedited(problem: _UneditedProblem) -> ReducedTable:
    return _reduce(problem.table, problem.formula, None)


@cached(keep=4, cells=lambda reduced: reduced.cell_count)
def _untouched_rows(reduced: ReducedTable, touched: TouchedRows) -> UntouchedRows:
    return reduced.without(touched)


@cached(keep=2, cells=lambda request: request.cell_count)
def _fit_afresh_cached(request: ModelRequest) -> Model:
    return fit_afresh(request)


@cached(keep=2, cells=lambda model: _REFINEMENT_COST * model.cell_count)
def _refined(model: Model) -> Model:
    return replace(model, fit=refine(model.fit, model), is_refined=True)


def _fit_from_reduced(request: ModelRequest, data: EditedTable, untouched: UntouchedRows) -> Model | None:
    """None if the edits change which rows are usable or what the design columns mean."""
    reduced = untouched.table
    rows = DesignRows(data, reduced.rows.spec)
    if not any(untouched.touched):
        return _solve(request, rows, untouched, None)
    changed = request.edits.changed.to_array()
    changed_and_reduced = changed[changed < reduced.row_count]
    if len(reduced.only_included(changed_and_reduced)) < len(changed_and_reduced):
        return None
    if rows.spec.depends_on_every_row:
        return None
    block = rows.read(untouched.changed_rows)
    if not np.isfinite(block.design).all() or not np.isfinite(block.response).all():
        return None
    if not rows.spec.survives(untouched.values_left_out, rows.values(untouched.changed_rows)):
        return None
    return _solve(request, rows, untouched, block)


def _solve(request: ModelRequest, rows: DesignRows, untouched: UntouchedRows, changed: Block | None) -> Model:
    centring = untouched.table.centring
    reduction = untouched.reduction if changed is None else with_block(untouched.reduction, changed, centring)
    return Model(request, rows, untouched, solve(reduction, centring, _stored_precisions(rows)))


def _stored_precisions(rows: DesignRows) -> dict[int, float]:
    precisions = {}
    for design_column, name in rows.spec.plain_columns.items():
        column = rows.data.table.column(name)
        if isinstance(column, NumberColumn):
            precisions[design_column] = column.relative_precision
    return precisions
