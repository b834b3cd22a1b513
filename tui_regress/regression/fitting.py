"""From a request to a model, redoing as little as an edit allows."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Ints
from tui_regress.base.cache import LARGE_CELL_COUNT, cached, forget_results
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits, Noise, noisy_table
from tui_regress.data.table import Table
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.omissions import usable_rows
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression.absorbed_edits import absorb_changes
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.edit_reach import edits_over, exclusions_reach_far, far_reaching_edits
from tui_regress.regression.model import Model
from tui_regress.regression.preparation import prepare
from tui_regress.regression.reduced_table import ReducedTable, TouchedRows, UntouchedRows
from tui_regress.regression.relearning import Relearnt, relearnt
from tui_regress.regression.request import ModelRequest, Recipe
from tui_regress.regression.row_selection import Reason
from tui_regress.stats.centring import Centring
from tui_regress.stats.reduction import Reduction, with_block
from tui_regress.stats.refinement import is_accurate, refine
from tui_regress.stats.solve import solve

_SCREEN_DIGITS = 9
_REPORT_DIGITS = 11
_MOST_CELLS_ALWAYS_REFINED = 100_000
_REFINEMENT_COST = 10  # in plain passes over the rows


class _Problem(Struct, frozen=True):
    """What a table is prepared from. It stays equal through edits that reach only a few rows."""

    table: Table  # with any noise in it
    recipe: Recipe
    written_in: Edits

    @staticmethod
    def of(request: ModelRequest, written_in: Edits) -> "_Problem":
        return _Problem(edited_data(request).table, request.recipe, written_in)

    @property
    def cell_count(self) -> int:
        return len(self.table) * (len(self.recipe.formula.terms) + 2)


@cached(keep=4)
def model_of(request: ModelRequest) -> Model:
    """Accurate to every digit that the screen shows."""
    far_reaching = far_reaching_edits(request)
    model = None
    if far_reaching != _all_edits(request):
        reduced = _prepared(_Problem.of(request, far_reaching))
        edits = edits_over(reduced.rows.data.table, request)
        model = _fit_with_edits_over(request, _untouched_rows(reduced, _touched_rows(edits)), edits)
    if model is None:
        reduced = _prepared(_Problem.of(request, _all_edits(request)))
        model = _fit_with_edits_in(request, _untouched_rows(reduced, _touched_rows(request.edits)))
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
    reduced = _prepare(_Problem.of(request, _all_edits(request)))
    return _fit_with_edits_in(request, reduced.without(_touched_rows(request.edits)))


def fit_without_rows(model: Model, rows: Ints) -> Model:
    """The model that excluding these rows too would give."""
    excluded = model.request.edits.excluded.with_rows(rows)
    request = replace(model.request, edits=replace(model.request.edits, excluded=excluded))
    if exclusions_reach_far(request.formula):
        return fit_afresh(request)
    reduced = model.untouched.table
    edits = edits_over(reduced.rows.data.table, request)
    return _fit_with_edits_over(request, reduced.without(_touched_rows(edits)), edits) or fit_afresh(request)


def unedited_spec(request: ModelRequest) -> DesignSpec:
    """As learnt before any row was moved, added or excluded, so it is at hand while a refit is under way."""
    return _prepared(_Problem.of(request, Edits())).rows.spec


def edited_data(request: ModelRequest) -> EditedTable:
    """The request's rows, with its noise and its edits in them."""
    noise = request.edits.noise
    return EditedTable(_noisy_table(request.table, noise) if noise else request.table, request.edits)


@cached(keep=2, cells=lambda table: table.size)
def _noisy_table(table: Table, noise: tuple[Noise, ...]) -> Table:
    if table.size > LARGE_CELL_COUNT:
        forget_results()  # each cached result would keep its own noisy column alive
    return noisy_table(table, noise)


def _all_edits(request: ModelRequest) -> Edits:
    """But for the noise, which is in the table."""
    return replace(request.edits, noise=())


def _touched_rows(edits: Edits) -> TouchedRows:
    return TouchedRows(edits.excluded, edits.changed)


def table_for_fit(data: EditedTable, recipe: Recipe) -> Table:
    """With the edits written in and the lags added."""
    table = data.table
    if data.edits.changed:
        # The row number is not among a table's own columns, but it can be moved along like one.
        names = [column.name for column in table.columns] + list(data.edits.changed_columns)
        table = data.to_table(dict.fromkeys(names))
    return with_lag_columns(table, recipe.lags)


def _prepare(problem: _Problem) -> ReducedTable:
    data = EditedTable(problem.table, problem.written_in)
    not_excluded = None
    if data.edits.excluded:
        not_excluded = np.ones(data.row_count, bool)
        not_excluded[data.edits.excluded.to_array()] = False
    return prepare(table_for_fit(data, problem.recipe), problem.recipe, not_excluded)


def _prepared(problem: _Problem) -> ReducedTable:
    """Unedited tables are cached apart, so that a run of edits cannot push them out."""
    return _prepared_unedited(problem) if problem.written_in == Edits() else _prepared_edited(problem)


@cached(keep=3, cells=lambda problem: problem.cell_count)
def _prepared_unedited(problem: _Problem) -> ReducedTable:
    return _prepare(problem)


@cached(keep=2, cells=lambda problem: problem.cell_count)
def _prepared_edited(problem: _Problem) -> ReducedTable:
    return _prepare(problem)


@cached(keep=4, cells=lambda reduced: reduced.cell_count)
def _untouched_rows(reduced: ReducedTable, touched: TouchedRows) -> UntouchedRows:
    return reduced.without(touched)


@cached(keep=2, cells=lambda model: _REFINEMENT_COST * model.cell_count)
def _refined(model: Model) -> Model:
    return replace(model, fit=refine(model.fit, model), is_refined=True)


def _fit_with_edits_in(request: ModelRequest, untouched: UntouchedRows) -> Model:
    """From a table that was prepared with all the edits written in."""
    reduced = untouched.table
    reduction = untouched.reduction
    if untouched.touched.changed:
        changed = reduced.rows.read(reduced.only_included(untouched.changed_rows))
        reduction = with_block(reduction, changed, reduced.centring)
    return _solve(request, reduced.rows, untouched, reduction, reduced.centring)


def _fit_with_edits_over(request: ModelRequest, untouched: UntouchedRows, edits: Edits) -> Model | None:
    """From a table that lacks some of them. None if they change which rows are usable or what the columns mean.

    Also None if they take most rows far from the values that the columns were centred on.
    """
    reduced = untouched.table
    rows = replace(reduced.rows, data=EditedTable(reduced.rows.data.table, edits)) if edits.changed else reduced.rows
    if not _keeps_rows_eligible(untouched, rows):
        return None
    removed = untouched.values_left_out
    added = rows.values(untouched.changed_rows)
    if not rows.spec.survives(removed, added):
        return None
    changed = rows.read_as_given(untouched.changed_rows)
    if not np.isfinite(changed.design).all() or not np.isfinite(changed.response).all():
        return None

    if rows.absorbed:
        absorbed = absorb_changes(untouched, rows, changed)
        if absorbed is None:
            return None
        rows, reduction = absorbed
        return _solve(request, rows, untouched, reduction, reduced.centring)
    reduction = with_block(untouched.reduction, changed, reduced.centring)
    are_most_edited = 2 * untouched.reduction.row_count <= reduced.row_count
    if are_most_edited and reduced.centring.costs_digits(reduction.triangle):
        return None
    learnt = relearnt(Relearnt(rows.spec, reduced.centring, reduction), removed, added)
    if learnt is None:
        return None
    if learnt.spec is not rows.spec:
        rows = replace(rows, spec=learnt.spec)
    return _solve(request, rows, untouched, learnt.reduction, learnt.centring)


def _keeps_rows_eligible(untouched: UntouchedRows, rows: DesignRows) -> bool:
    """Whether the changed rows had no reason to be left out, and still have none."""
    left_out = untouched.table.left_out
    changed = untouched.touched.changed.to_array()
    if left_out.reasons_of(changed).any():
        return False
    # Functions learn from a row that lacks other values, though it is not in the fit.
    if rows.spec.knowledge and (left_out.reasons_of(untouched.excluded_rows) == Reason.MISSING_VALUE).any():
        return False
    values = rows.data.values(rows.rules.recipe.columns, changed)
    if rows.rules.can_leave_out_rows and rows.rules.reasons(values).any():
        return False
    return usable_rows(rows.spec.formula, values, rows.spec.knowledge) is None


def _solve(
    request: ModelRequest, rows: DesignRows, untouched: UntouchedRows, reduction: Reduction, centring: Centring
) -> Model:
    absorbed_df = rows.absorbed.df if rows.absorbed else 0
    return Model(request, rows, untouched, solve(reduction, centring, rows.precision, absorbed_df))
