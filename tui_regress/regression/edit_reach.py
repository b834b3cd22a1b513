"""How far each edit reaches: to its own row, to the rows that lag it, or to every row."""

import numpy as np

from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits
from tui_regress.data.row_set import NO_ROWS, RowSet, RowValues
from tui_regress.data.table import Table
from tui_regress.formula.evaluation import compute
from tui_regress.formula.terms import Formula
from tui_regress.formula.tree import Lag, Tree, lags_in, source_columns_of
from tui_regress.regression.relearning import relearnable_curves
from tui_regress.regression.request import ModelRequest, Recipe


def far_reaching_edits(request: ModelRequest) -> Edits:
    """Those that change how other rows enter the fit, so that the table must be prepared again with them in it."""
    edits = request.edits
    recipe = request.recipe
    if not edits.changed and not edits.excluded:
        return Edits()
    learners = _formula_learners(recipe.formula)
    learners += [learner for expression in recipe.expressions for learner in expression.tree.learners.values()]
    columns = _far_reaching_columns(recipe, learners)
    added = edits.added if learners or recipe.lags or recipe.formula.absorbed else 0
    cells = []
    for name, values in edits.cells:
        if name in columns:
            cells.append((name, values))
        elif added:
            cells.append((name, _cells_of_added_rows(request, name)))
    changed = RowSet.of(np.concatenate([values.rows.to_array() for _, values in cells])) if cells else NO_ROWS
    excluded = edits.excluded if exclusions_reach_far(recipe.formula) else NO_ROWS
    return Edits(excluded=excluded, changed=changed, cells=tuple(cells), added=added)


def _cells_of_added_rows(request: ModelRequest, name: str) -> RowValues:
    """In the response, the first row's value stands in for theirs, so that a drag leaves these cells as they are."""
    cells = request.edits.cells_in(name)
    rows = cells.rows.to_array()
    is_added = rows >= len(request.table)
    values = cells.values()[is_added]
    if name in request.formula.response.columns and len(request.table):
        values = np.full(len(values), request.table.column(name).values[0])
    return RowValues.of(rows[is_added], values)


def exclusions_reach_far(formula: Formula) -> bool:
    """Lags, filters and weights are of the whole table, whatever is excluded."""
    return bool(formula.absorbed or _formula_learners(formula))


def edits_over(prepared: Table, request: ModelRequest) -> Edits:
    """The request's edits as they lie over a table that has its lags, and may have some of the edits written in."""
    edits = replace(request.edits, added=request.row_count - len(prepared))
    if not edits.changed:
        return edits
    data = EditedTable(prepared, edits)
    cells = dict(edits.cells)
    changed = edits.changed
    for lag in filter(_is_plain, request.recipe.lags):
        for_each_column = [edits.cells_in(name).rows.to_array() for name in lag.tree.reads]
        sources = np.unique(np.concatenate(for_each_column))
        sources = sources[sources < request.row_count - lag.steps]
        if len(sources):
            values = compute(lag.tree, data.values(lag.tree.reads, sources), {})
            cells[lag.name] = RowValues.of(sources + lag.steps, values)
            changed = changed.with_rows(sources + lag.steps)
    return replace(edits, cells=tuple((name, cells[name]) for name in sorted(cells)), changed=changed)


def _formula_learners(formula: Formula) -> list[Tree]:
    """Those that cannot learn again from a few edited rows alone."""
    relearnable = {curve.label for curve in relearnable_curves(formula)}
    learners = (learner for variable in formula.evaluated for learner in variable.tree.learners.values())
    return [learner for learner in learners if learner.text not in relearnable]


def _far_reaching_columns(recipe: Recipe, learners: list[Tree]) -> set[str]:
    columns = set(source_columns_of([*learners, *(lag.tree for lag in recipe.lags if not _is_plain(lag))]))
    if recipe.formula.absorbed:
        columns.update(recipe.formula.absorbed_columns, recipe.weights.source_columns if recipe.weights else ())
    return columns


def _is_plain(lag: Lag) -> bool:
    """Whether each of its values comes from one row."""
    return not lag.tree.learners and not lags_in([lag.tree])
