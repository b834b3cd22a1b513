"""From a table and a recipe to rows that are ready to be reduced: filtered, weighted, coded and absorbed."""

import numpy as np

from tui_regress.base.arrays import Mask
from tui_regress.base.parallel import map_in_parallel, run_in_parallel
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits
from tui_regress.data.table import Table
from tui_regress.formula.spec import learn_spec
from tui_regress.regression.absorbed import AbsorbedEffects, effect_groups
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.reduced_table import ReducedTable
from tui_regress.regression.request import Recipe
from tui_regress.regression.row_selection import Reason, RowRules
from tui_regress.stats.absorb.singletons import without_singletons
from tui_regress.stats.block import Batch, Block, batches_of


def prepare(table: Table, recipe: Recipe, not_excluded: Mask | None) -> ReducedTable:
    """The formula learns its levels and curves from the rows that the filter, weights and exclusions leave."""
    data = EditedTable(table, Edits())
    rules = RowRules.learn(recipe, table)
    left_out = rules.reasons_for_all(data)
    eligible = _both(not_excluded, left_out.remaining)
    spec = learn_spec(recipe.formula, table, eligible)
    if spec.usable is not None:
        left_out = left_out.with_reason(Reason.MISSING_VALUE, ~spec.usable)
    included = _both(eligible, spec.usable)
    if not recipe.formula.absorbed:
        return ReducedTable.of(DesignRows(data, spec, rules), included, left_out)

    groups = effect_groups(recipe.formula, data, included)
    has_company = without_singletons(groups)
    if has_company is not None:
        is_singleton = np.zeros(len(table), bool)
        is_singleton[slice(None) if included is None else included] = ~has_company
        left_out = left_out.with_reason(Reason.SINGLETON, is_singleton)
        included = _both(included, ~is_singleton)
        groups = map_in_parallel(lambda effect: effect.subset(has_company, overwrite=True), groups)
        if spec.levels:  # a level may have gone with them
            spec = learn_spec(recipe.formula, table, _both(eligible, ~is_singleton))
    rows = DesignRows(data, spec, rules)
    if groups[0].count:
        rows = replace(rows, absorbed=AbsorbedEffects.of(_gathered(rows, included), included, groups))
    return ReducedTable.of(rows, included, left_out)


def _gathered(rows: DesignRows, included: Mask | None) -> Block:
    """The included rows, in new arrays."""
    coefficient_count = len(rows.spec.names)
    batches = batches_of(rows.data.row_count, coefficient_count, included)
    count = batches[-1].places.stop
    design = np.empty((count, coefficient_count), order="F")
    response = np.empty(count)

    def fill(batch: Batch) -> None:
        block = rows.read_kept(batch.span, batch.used)
        design[batch.places] = block.design
        response[batch.places] = block.response

    run_in_parallel(fill, batches)
    return Block(design, response, rows.weights(slice(None), included))


def _both(first: Mask | None, second: Mask | None) -> Mask | None:
    if first is None:
        return second
    return first if second is None else first & second
