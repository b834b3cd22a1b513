"""A table's rows, reduced block by block to the small triangles of a QR factorisation.

A fit merges the triangles of the unedited rows and then adds the edited ones, so an edit costs one block.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct, field

from tui_regress.base.arrays import Floats, Ints, Mask, rows_at
from tui_regress.base.parallel import map_in_parallel
from tui_regress.data.row_set import NO_ROWS, RowSet
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.row_selection import LeftOutRows
from tui_regress.stats.block import batch_spans, block_spans
from tui_regress.stats.centring import SAMPLE_ROWS, Centring
from tui_regress.stats.reduction import Reduction, merge_reductions, reduce_block


class TouchedRows(Struct, frozen=True):
    """Which rows are edited. Their new values are not part of it, so it stays equal while a point is dragged."""

    excluded: RowSet = NO_ROWS
    changed: RowSet = NO_ROWS  # moved, retyped or added

    @property
    def is_empty(self) -> bool:
        return not self.excluded and not self.changed

    def near(self, span: slice) -> "TouchedRows":
        """Those in the span, and perhaps some around it, so that an edit far away leaves the result equal."""
        return TouchedRows(self.excluded.near(span), self.changed.near(span))


class ReducedTable(Struct, frozen=True, eq=False):
    rows: DesignRows
    included: Mask | None  # the rows that are in the reductions; None for all
    left_out: LeftOutRows
    centring: Centring
    # By a block's first row: the block as it is, and as it last was with touched rows left out.
    _whole_blocks: dict[int, Reduction] = field(default_factory=dict)
    _partial_blocks: dict[int, tuple[TouchedRows, Reduction]] = field(default_factory=dict)

    @staticmethod
    def of(rows: DesignRows, included: Mask | None, left_out: LeftOutRows) -> "ReducedTable":
        sample = rows.read(_evenly_spaced_rows(rows.data.row_count, included))
        return ReducedTable(rows, included, left_out, Centring.of(sample, rows.spec.formula.intercept))

    @property
    def row_count(self) -> int:
        return self.rows.data.row_count

    @property
    def cell_count(self) -> int:
        return self.row_count * len(self.centring.shift)

    def spans(self) -> Iterator[slice]:
        return block_spans(self.row_count, len(self.rows.spec.names))

    def batches(self) -> list[slice]:
        return batch_spans(self.row_count, len(self.rows.spec.names))

    def only_included(self, rows: Ints) -> Ints:
        rows = rows[rows < self.row_count]  # added rows come after the table's own
        return rows if self.included is None else rows[self.included[rows]]

    def untouched_in(self, span: slice, touched: TouchedRows) -> Mask:
        """Which rows of the span are included and not touched."""
        keep = np.ones(span.stop - span.start, bool) if self.included is None else self.included[span].copy()
        for rows in (touched.excluded, touched.changed):
            if rows:
                keep[rows.within(span) - span.start] = False
        return keep

    def without(self, touched: TouchedRows) -> "UntouchedRows":
        parts = map_in_parallel(lambda span: self._block_without(span, touched.near(span)), self.batches())
        return UntouchedRows(self, touched, merge_reductions(parts, self.centring))

    def _block_without(self, span: slice, touched: TouchedRows) -> Reduction:
        if touched.is_empty:
            if span.start not in self._whole_blocks:
                self._whole_blocks[span.start] = self._reduce(span, touched)
            return self._whole_blocks[span.start]
        last_touched, reduction = self._partial_blocks.get(span.start, (None, None))
        if reduction is None or last_touched != touched:
            reduction = self._reduce(span, touched)
            self._partial_blocks[span.start] = (touched, reduction)
        return reduction

    def _reduce(self, span: slice, touched: TouchedRows) -> Reduction:
        block = self.rows.read_kept(span, self.untouched_in(span, touched))
        return reduce_block(block, self.centring)


class UntouchedRows(Struct, frozen=True, eq=False, dict=True):
    """The included rows that no edit concerns. Work on them is done once for a whole drag."""

    table: ReducedTable
    touched: TouchedRows
    reduction: Reduction

    @property
    def cell_count(self) -> int:
        return self.table.cell_count

    @cached_property
    def excluded_rows(self) -> Ints:
        return self.touched.excluded.to_array()

    @cached_property
    def changed_rows(self) -> Ints:
        """Moved or added, and not excluded."""
        changed = self.touched.changed.to_array()
        return changed[~self.touched.excluded.contains_each(changed)]

    @cached_property
    def values_left_out(self) -> dict[str, Floats]:
        """By column, the values that the touched rows had before they were edited."""
        touched = np.concatenate([self.excluded_rows, self.changed_rows])
        return self.table.rows.values(self.table.only_included(touched))

    def spans(self) -> Iterator[tuple[slice, Mask]]:
        """Runs of the table's rows, and which of them are untouched."""
        for span in self.table.spans():
            yield span, self.table.untouched_in(span, self.touched)


def _evenly_spaced_rows(row_count: int, included: Mask | None) -> Ints:
    count = row_count if included is None else int(np.count_nonzero(included))
    return rows_at(included, np.linspace(0, count - 1, min(count, SAMPLE_ROWS)).astype(np.intp))
