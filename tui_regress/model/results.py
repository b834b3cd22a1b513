"""What follows from a model and takes a pass over its rows."""

import math
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import tick
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Base, Model
from tui_regress.stats import inference
from tui_regress.stats.influence import RowStats, all_row_stats, row_stats

RANKED = 200


@derived(keep=1, heavy=True)
def every_row(model: Model) -> RowStats:
    return all_row_stats(model.fit, model, model.used)


def some_rows(model: Model, rows: Ints) -> RowStats:
    return row_stats(model.fit, model.read(rows), model.uses(rows))


@derived(keep=2, heavy=True)
def influence_ranking(model: Model) -> Ints:
    return every_row(model).most_influential(RANKED)


@derived(keep=2, heavy=True)
def residual_quantiles(model: Model) -> Floats:
    residual = every_row(model).residual
    residual = residual if model.used is None else residual[model.used]
    if not len(residual):
        return np.full(5, np.nan)
    ordered, places = np.sort(residual), np.linspace(0, len(residual) - 1, 5)  # quicker than np.quantile's selection
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    quantiles: Floats = below + (above - below) * (places % 1)
    return quantiles


@derived(keep=2, heavy=True)
def _hc3(model: Model) -> Floats:
    return inference.hc3_errors(model.fit, model)


def errors_of(model: Model, robust: bool) -> Floats:
    return _hc3(model) if robust else inference.classical_errors(model.fit)


@derived(keep=4)
def coefficients_of(model: Model, robust: bool) -> inference.CoefTable:
    return inference.coef_table(model.fit, errors_of(model, robust))


@dataclass(frozen=True)
class Typical:
    """A predictor's median, or a category's commonest level, and its range."""

    value: float
    low: float
    high: float


def typical(model: Model, column: str) -> Typical:
    """Over the included rows, as they were before any was moved: so a picture holds still during a drag."""
    return _typicals(model.untouched.base, model.data.edits.excluded)[column]


@derived(keep=2, heavy=True)
def _typicals(base: Base, excluded: frozenset[int]) -> dict[str, Typical]:
    keep = base.keeps(slice(0, len(base.table)), np.array(sorted(excluded), np.intp))
    columns = base.spec.formula.predictors
    return {name: _typical(base, keep, name, done / len(columns)) for done, name in enumerate(columns)}


def _typical(base: Base, keep: Mask, column: str, progress: float) -> Typical:
    tick(progress)
    values = base.table.column(column).values[keep]
    if not len(values):
        return Typical(math.nan, math.nan, math.nan)
    if base.spec.formula.is_category(column):
        levels, counts = np.unique(values, return_counts=True)
        middle = levels[counts.argmax()]
    else:
        middle = np.median(values, overwrite_input=True)
    return Typical(float(middle), float(values.min()), float(values.max()))
