"""What a report says about the rows, from one pass that keeps the figures of only the few that stand out."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, rows_at, scattered
from tui_regress.stats.block import Batch, Rows, map_batches
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import RowTable, joined_tables, largest, row_table
from tui_regress.stats.quartiles import WIDEST_BRACKETS, Bracket, Tally, brackets_from, quartiles, tally

MOST_RANKED_ROWS = 200

_ROWS_FOR_EACH_SAMPLED = 100
_MOST_SAMPLED_CELLS = 200_000


class NotableRows(Struct, frozen=True):
    """Holds the rows of greatest influence, those of greatest leverage, and the one farthest from the fit."""

    rows: Ints  # in order
    table: RowTable  # without fitted values

    @property
    def influence_ranking(self) -> Ints:
        return self.rows[self.table.most_influential(MOST_RANKED_ROWS)]


class RowSummary(Struct, frozen=True, eq=False):
    notable: NotableRows
    residual_quartiles: Floats  # of the weighted residuals in the fit: the lowest, three quartiles and the highest


def summarise_rows(fit: Fit, rows: Rows) -> RowSummary:
    summary = _summary(fit, rows, brackets_from(_sample_of_residuals(fit, rows)))
    if np.isnan(summary.residual_quartiles).any():  # the sample was far from typical
        return _summary(fit, rows, WIDEST_BRACKETS)
    return summary


def _sample_of_residuals(fit: Fit, rows: Rows) -> Floats:
    """Weighted."""
    size = min(rows.row_count // _ROWS_FOR_EACH_SAMPLED, _MOST_SAMPLED_CELLS // (rows.coefficient_count + 1))
    chosen = np.sort(scattered(size) * rows.row_count).astype(np.intp)
    block = rows.read(chosen if rows.used is None else chosen[rows.used[chosen]])
    return block.weighted(fit.residuals(block))


def _summary(fit: Fit, rows: Rows, brackets: Sequence[Bracket]) -> RowSummary:
    def summarise(batch: Batch) -> tuple[Ints, RowTable, Tally]:
        block = batch.used_block(rows, with_leverage=True)
        table = row_table(fit, block, None)
        places = _notable_places(table)
        notable_rows = batch.span.start + rows_at(batch.used, places)
        return notable_rows, table.take(places), tally(block.weighted(table.residual), brackets)

    notable_rows, tables, tallies = zip(*map_batches(summarise, rows, with_leverage=True), strict=True)
    notable = NotableRows(np.concatenate(notable_rows), joined_tables(tables))
    notable.table.fitted[:] = np.nan  # they may lack the offset
    return RowSummary(notable, quartiles(tallies, brackets, fit.n))


def _notable_places(table: RowTable) -> Ints:
    is_notable = np.zeros(len(table.leverage), bool)
    is_notable[table.most_influential(MOST_RANKED_ROWS)] = True
    is_notable[largest(table.leverage, MOST_RANKED_ROWS)] = True
    is_notable[largest(np.abs(table.std_residual), 1)] = True
    return np.flatnonzero(is_notable)
