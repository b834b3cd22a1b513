"""The rows and groups that a fit covers. They settle whether it is refused, and can be found without fitting."""

from collections.abc import Hashable

import numpy as np

from tui_regress.base.arrays import Mask
from tui_regress.base.records import KeyedRecord
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits
from tui_regress.formula.terms import Formula
from tui_regress.regression.absorbed import groups_in
from tui_regress.regression.fitting import edited_data, table_for_fit
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.singletons import without_singletons
from tui_regress.stats.absorb.within import has_exact_leverages


class Coverage(KeyedRecord, frozen=True, kw_only=True):
    """Like models, these are equal when their requests are."""

    request: ModelRequest
    used: Mask | None  # None if every row is
    used_count: int
    cluster_counts: dict[str, int]  # by column
    leverages_are_exact: bool

    @property
    def key(self) -> Hashable:
        return self.request


def coverage_after_adding(model: Model, request: ModelRequest) -> Coverage:
    """For the model's request with lags or absorbed effects added, which can only leave more rows out."""
    formula = request.formula
    data = EditedTable(table_for_fit(edited_data(request), request.recipe), Edits())
    used = np.ones(model.row_count, bool) if model.used is None else model.used.copy()
    for name in formula.columns:
        if name not in model.formula.columns:
            used &= np.isfinite(data.column(name, slice(None)))
    effects = _effects(model, formula, data, used)
    has_company = without_singletons(effects)
    if has_company is not None:
        used[used] = has_company
        effects = [effect.subset(has_company) for effect in effects]
    used_count = int(np.count_nonzero(used))
    by_columns = dict(zip((term.columns for term in formula.absorbed), effects, strict=True))
    clusters = {name: by_columns.get((name,)) or groups_in(data, (name,), used) for name in request.errors.clusters}
    return Coverage(
        request=request,
        used=used,
        used_count=used_count,
        cluster_counts={name: groups.count for name, groups in clusters.items()},
        leverages_are_exact=not effects or not used_count or has_exact_leverages(effects),
    )


def _effects(model: Model, formula: Formula, data: EditedTable, used: Mask) -> list[Groups]:
    """The model's own groups serve again if no more rows are left out."""
    known = model.absorbed_by_columns if np.count_nonzero(used) == model.fit.n else {}
    return [known.get(term.columns) or groups_in(data, term.columns, used) for term in formula.absorbed]
