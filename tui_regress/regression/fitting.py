"""From a request to a model, redoing as little as an edit allows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.base.cache import LARGE_CELL_COUNT, cached, forget_results
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits, Noise, noisy_table
from tui_regress.data.table import Table
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.model import Model
from tui_regress.regression.preparation import prepare
from tui_regress.regression.reduced_table import ReducedTable, TouchedRows, UntouchedRows
from tui_regress.regression.request import ModelRequest, Recipe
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
    recipe: Recipe

    @property
    def cell_count(self) -> int:
        return len(self.table) * (len(self.recipe.formula.terms) + 2)


@cached(keep=4)
def model_of(request: ModelRequest) -> Model:
    """Accurate to every digit that the screen shows."""
    model = None
    if not _edits_reach_other_rows(request):
        reduced = _prepare_unedited(_UneditedProblem(edited_data(request).table, request.recipe))
        model = _fit_from_reduced(request, _untouched_rows(reduced, _touched_rows(request)))
    if model is None:
        model = _fit_afresh_cached(request)
    return model if is_accurate(model.fit, _SCREEN_DIGITS) else _refined(model)


def model_for_report(request: ModelRequest, is_rounded: bool = False) -> Model:
    """Accurate to the last digit: always on small data, and on large data wherever that changes what is printed.

    A report that `is_rounded` prints no more digits than the screen does.
    """
    model = model_of(request)
    digits = _SCREEN_DIGITS if is_rounded else _REPORT_DIGITS
    if model.is_refined or (model.cell_count > _MOST_CELLS_ALWAYS_REFINED and is_accurate(model.fit, digits)):
        return model
    return _refined(model)


def fit_afresh(request: ModelRequest) -> Model:
    """Learns the formula's levels and curves from the edited rows. Neither uses nor fills the cache of fits."""
    not_excluded = None
    if request.edits.excluded:
        not_excluded = np.ones(request.row_count, bool)
        not_excluded[request.edits.excluded.to_array()] = False
    reduced = prepare(_table_for_fit(edited_data(request), request.recipe), request.recipe, not_excluded)
    untouched = reduced.without(_touched_rows(request))
    changed = reduced.rows.read(reduced.only_included(untouched.changed_rows))
    return _solve(request, reduced.rows, untouched, changed)


def fit_without_rows(model: Model, rows: Ints) -> Model:
    """The model that excluding these rows too would give."""
    edits = replace(model.request.edits, excluded=model.request.edits.excluded.with_rows(rows))
    request = replace(model.request, edits=edits)
    if _edits_reach_other_rows(request):
        return fit_afresh(request)
    return _fit_from_reduced(request, model.untouched.table.without(_touched_rows(request))) or fit_afresh(request)


def unedited_spec(request: ModelRequest) -> DesignSpec:
    """As learnt before any row was moved, added or excluded, so it is at hand while a refit is under way."""
    return _prepare_unedited(_UneditedProblem(edited_data(request).table, request.recipe)).rows.spec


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


def _edits_reach_other_rows(request: ModelRequest) -> bool:
    """Whether an edit changes how other rows enter the fit, so that no earlier work can be used."""
    edits = request.edits
    if request.formula.absorbed:
        return bool(edits.changed or edits.excluded)
    if not edits.changed:
        return False
    recipe = request.recipe
    return bool(recipe.lags) or any(expression.learns_from_rows for expression in recipe.expressions)


def _table_for_fit(data: EditedTable, recipe: Recipe) -> Table:
    """With the edits written in and the lags added."""
    table = data.table
    if data.edits.changed:
        # The row number is not among a table's own columns, but it can be moved along like one.
        names = [column.name for column in table.columns] + list(data.edits.changed_columns)
        table = data.to_table(dict.fromkeys(names))
    return with_lag_columns(table, recipe.lags)


@cached(keep=3, cells=lambda problem: problem.cell_count)
def _prepare_unedited(problem: _UneditedProblem) -> ReducedTable:
    return prepare(_table_for_fit(EditedTable(problem.table, Edits()), problem.recipe), problem.recipe, None)


@cached(keep=4, cells=lambda reduced: reduced.cell_count)
def _untouched_rows(reduced: ReducedTable, touched: TouchedRows) -> UntouchedRows:
    return reduced.without(touched)


@cached(keep=2, cells=lambda request: request.cell_count)
def _fit_afresh_cached(request: ModelRequest) -> Model:
    return fit_afresh(request)


@cached(keep=2, cells=lambda model: _REFINEMENT_COST * model.cell_count)
def _refined(model: Model) -> Model:
    return replace(model, fit=refine(model.fit, model), is_refined=True)


def _fit_from_reduced(request: ModelRequest, untouched: UntouchedRows) -> Model | None:
    """None if the edits change which rows are usable or what the design columns mean."""
    reduced = untouched.table
    if not any(untouched.touched):
        return _solve(request, reduced.rows, untouched, None)
    if reduced.rows.spec.depends_on_every_row:
        return None
    changed = request.edits.changed.to_array()
    changed_and_reduced = changed[changed < reduced.row_count]
    if len(reduced.only_included(changed_and_reduced)) < len(changed_and_reduced):
        return None

    # With no changed row the reduced table's own columns serve, and they include any lags.
    rows = replace(reduced.rows, data=edited_data(request)) if len(changed) else reduced.rows
    if rows.rules.can_leave_out_rows and rows.rules.reasons(rows.data.values(request.recipe.columns, changed)).any():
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
    absorbed_df = rows.absorbed.df if rows.absorbed else 0
    return Model(request, rows, untouched, solve(reduction, centring, rows.precision, absorbed_df))
