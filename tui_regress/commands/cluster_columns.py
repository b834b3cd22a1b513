"""The columns that errors could be clustered by, the likeliest first."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.base.progress import tick
from tui_regress.data.table import Column, TextColumn
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.model import Model
from tui_regress.regression.results import model_result
from tui_regress.stats.absorb.groups import groups_of

_ROWS_SAMPLED = 1000
_FEWEST_ROWS_PER_CLUSTER = 2  # on average, in a column that is likely to name groups


class ClusterColumn(NamedTuple):
    name: str
    cluster_count: int | None  # among the rows in the fit; None for measurements and labels, which are not counted
    is_absorbed: bool
    is_likely: bool


@cached(keep=1, cells=lambda model: model.request.table.size)
def cluster_columns(model: Model) -> list[ClusterColumn]:
    """Absorbed columns, then others whose values repeat, then the rest. Predictors come last among their like."""
    formula = model.formula
    columns = model.request.table.columns
    most_clusters = model_result(model).n // _FEWEST_ROWS_PER_CLUSTER
    found = []
    for done, column in enumerate(columns):
        tick(done / len(columns))
        is_absorbed = column.name in formula.absorbed_columns
        count = _cluster_count(model, column.name) if is_absorbed or _may_name_groups(column) else None
        is_likely = count is not None and 1 < count <= most_clusters and column.name not in formula.response.columns
        found.append(ClusterColumn(name=column.name, cluster_count=count, is_absorbed=is_absorbed, is_likely=is_likely))
    return sorted(found, key=lambda each: (not each.is_absorbed, not each.is_likely, each.name in formula.predictors))


def _may_name_groups(column: Column) -> bool:
    if column.fault:
        return False
    if isinstance(column, TextColumn):
        return not column.is_label
    sample = column.values[:_ROWS_SAMPLED]
    sample = sample[np.isfinite(sample)]
    return column.kind == "date" or bool((sample == np.rint(sample)).all())


def _cluster_count(model: Model, name: str) -> int:
    values = edited_data(model.request).column(name, slice(None))
    if model.used is not None:
        values = values[model.used]
    return groups_of(values[np.isfinite(values)]).count
