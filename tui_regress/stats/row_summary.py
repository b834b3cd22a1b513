"""What a report says about the rows, from one pass that keeps the figures of only the few that stand out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.block import Batch, Rows, map_batches
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import RowTable, joined_tables, largest, row_table

MOST_RANKED_ROWS = 200

_QUARTILE_COUNT = 5  # with both ends


class NotableRows(NamedTuple):
    """Holds the rows of greatest influence, those of greatest leverage, and the one farthest from the fit."""

    rows: Ints  # in order
    table: RowTable

    @property
    def influence_ranking(self) -> Ints:
        return self.rows[self.table.most_influential(MOST_RANKED_ROWS)]


@dataclass(frozen=True, eq=False)
class RowSummary:
    notable: NotableRows
    residual_quartiles: Floats  # of the weighted residuals in the fit: the lowest, three quartiles and the highest


def summarise_rows(fit: Fit, rows: Rows) -> RowSummary:
    residuals = np.empty(fit.n)

    def summarise(batch: Batch) -> NotableRows:
        block = rows.read(batch.span, with_leverage=True)
        table = row_table(fit, block, batch.used)
        weighted = block.weighted(table.residual)
        residuals[batch.places] = weighted if batch.used is None else weighted[batch.used]
        places = _notable_places(table)
        return NotableRows(batch.span.start + places, table.take(places))

    parts = map_batches(summarise, rows, with_leverage=True)
    notable = NotableRows(np.concatenate([part.rows for part in parts]), joined_tables([part.table for part in parts]))
    return RowSummary(notable, _quartiles(residuals))


def _notable_places(table: RowTable) -> Ints:
    is_notable = np.zeros(len(table.leverage), bool)
    is_notable[table.most_influential(MOST_RANKED_ROWS)] = True
    is_notable[largest(table.leverage, MOST_RANKED_ROWS)] = True
    is_notable[largest(np.abs(table.std_residual), 1)] = True
    return np.flatnonzero(is_notable)


def _quartiles(values: Floats) -> Floats:
    """As R's `quantile`. It reorders the values."""
    if not len(values):
        return np.full(_QUARTILE_COUNT, np.nan)
    places = np.linspace(0, len(values) - 1, _QUARTILE_COUNT)
    below = np.floor(places).astype(int)
    above = np.ceil(places).astype(int)
    _put_in_place(values, sorted({*below.tolist(), *above.tolist()}))
    quartiles: Floats = values[below] + (values[above] - values[below]) * (places % 1)
    return quartiles


def _put_in_place(values: Floats, places: list[int]) -> None:
    """Gives these places the values that sorting would. numpy is several times quicker with one place at a time."""
    if not places:
        return
    half = len(places) // 2
    cut = places[half]
    values.partition(cut)
    _put_in_place(values[:cut], places[:half])
    _put_in_place(values[cut + 1 :], [place - cut - 1 for place in places[half + 1 :]])
