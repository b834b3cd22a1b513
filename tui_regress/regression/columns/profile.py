"""What one column holds, in the rows that the filter, the weights and the exclusions leave."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.cache import cached
from tui_regress.base.progress import spans
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import TextColumn
from tui_regress.formula.conditions import Expression
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.tree import Lag, source_columns_of
from tui_regress.regression.columns.sample import even_sample
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.request import ModelRequest

_MOST_COUNTED_ROWS = 1_000_000  # past this, distinct values and the histogram come from an even sample
_FINE_BINS = 840  # which most numbers of bars divide
_MOST_LEVELS_NAMED = 12
_PROFILES_REMEMBERED = 1024
_PASSES_PER_SCREEN = 20  # so that a screenful of profiles goes to the background as one large pass would


class Population(NamedTuple):
    """The part of a request that profiles depend on. Choosing other variables leaves it the same."""

    data: EditedTable
    where: Expression | None
    weights: Expression | None
    lags: tuple[Lag, ...]

    @staticmethod
    def of(request: ModelRequest) -> "Population":
        return Population(edited_data(request), request.where, request.weights, request.formula.lags)


class LevelShare(NamedTuple):
    name: str
    share: float


class Profile(Struct, frozen=True, eq=False, kw_only=True):
    """The mean, the sd, the histogram and the shares are weighted."""

    missing: int
    distinct: int = 0
    is_sampled: bool = False  # then `distinct` is a lower bound
    low: float = math.nan
    high: float = math.nan
    mean: float = math.nan
    sd: float = math.nan
    fine_bins: Floats | None = None  # equal ones, from `low` to `high`
    commonest: tuple[LevelShare, ...] = ()

    def histogram(self, bar_count: int) -> Floats:
        if self.fine_bins is None:
            return np.zeros(bar_count)
        bars = np.arange(_FINE_BINS) * bar_count // _FINE_BINS
        return np.bincount(bars, self.fine_bins).astype(float)


class _Rows(NamedTuple):
    is_counted: Mask
    weight: Floats | None  # of every row


@cached(keep=_PROFILES_REMEMBERED, cells=lambda population: _PASSES_PER_SCREEN * population.data.row_count)
def column_profile(population: Population, name: str) -> Profile:
    data = population.data
    rows = _rows_of(population)
    lag = next((lag for lag in population.lags if lag.name == name), None)
    table = with_lag_columns(data.to_table(source_columns_of([lag.tree])), (lag,)) if lag else data.to_table([name])
    column = table.column(name)
    if isinstance(column, TextColumn):
        return _text_profile(column, rows)
    return _number_profile(column.values, rows)


@cached(keep=1)
def _rows_of(population: Population) -> _Rows:
    data = population.data
    is_counted = np.ones(data.row_count, bool)
    is_counted[data.edits.excluded.to_array()] = False
    if population.where:
        is_counted &= _evaluated(population.where, data) == 1
    if population.weights is None:
        return _Rows(is_counted, None)
    weight = _evaluated(population.weights, data)
    return _Rows(is_counted & np.isfinite(weight) & (weight > 0), weight)


def _evaluated(expression: Expression, data: EditedTable) -> Floats:
    table = with_lag_columns(data.to_table(expression.source_columns), expression.lags)
    return expression.learn(table).evaluate({name: table.column(name).values for name in expression.columns})


def _number_profile(values: Floats, rows: _Rows) -> Profile:
    is_known = rows.is_counted & np.isfinite(values)
    count = int(np.count_nonzero(is_known))
    missing = int(np.count_nonzero(rows.is_counted)) - count
    if not count:
        return Profile(missing=missing)
    weight = rows.weight
    if count < len(values):
        values = values[is_known]
        weight = None if weight is None else weight[is_known]
    low = float(values.min())
    high = float(values.max())
    half_range = (high / 2 - low / 2) or 1.0

    def shares(some: Floats) -> Floats:
        """Of the way from the lowest to the highest, so that no square overflows."""
        return (some / 2 - low / 2) / half_range

    def total(terms: Floats, span: slice) -> float:
        return float(terms.sum() if weight is None else terms @ weight[span])

    total_weight = count if weight is None else float(weight.sum())
    mean_share = sum(total(shares(values[span]), span) for span in spans(count)) / total_weight
    squares = sum(total(np.square(shares(values[span]) - mean_share), span) for span in spans(count))
    variance = squares / total_weight * count / (count - 1) if count > 1 else math.nan

    sampled = even_sample(count, _MOST_COUNTED_ROWS)
    some = values[sampled]
    bins = np.minimum((shares(some) * _FINE_BINS).astype(np.intp), _FINE_BINS - 1)
    return Profile(
        missing=missing,
        distinct=1 + int(np.count_nonzero(np.diff(np.sort(some)))),
        is_sampled=len(sampled) < count,
        low=low,
        high=high,
        mean=low * (1 - mean_share) + high * mean_share,
        sd=2 * (half_range * math.sqrt(variance)),
        fine_bins=np.bincount(bins, None if weight is None else weight[sampled], _FINE_BINS).astype(float),
    )


def _text_profile(column: TextColumn, rows: _Rows) -> Profile:
    import polars as pl

    known = np.flatnonzero(rows.is_counted & column.cells.is_not_null().to_numpy())
    sampled = known[even_sample(len(known), _MOST_COUNTED_ROWS)]
    weight = np.ones(len(sampled)) if rows.weight is None else rows.weight[sampled]
    cells = pl.DataFrame({"level": column.cells.gather(sampled).cast(pl.String), "weight": weight})
    totals = cells.group_by("level").agg(pl.col("weight").sum())
    commonest = totals.top_k(_MOST_LEVELS_NAMED, by=["weight", "level"], reverse=[False, True])
    commonest = commonest.sort(["weight", "level"], descending=[True, False])
    total_weight = float(weight.sum())
    return Profile(
        missing=int(np.count_nonzero(rows.is_counted)) - len(known),
        distinct=len(totals),
        is_sampled=len(sampled) < len(known),
        commonest=tuple(LevelShare(level, total / total_weight) for level, total in commonest.iter_rows()),
    )
