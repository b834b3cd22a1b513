"""Rows sorted into groups: the levels of an absorbed effect, or clusters."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.runs import Runs

_TABLE_CELLS_PER_ROW = 4  # up to this size, a table of every possible value is quicker than a sort
_SMALL_TABLE = 10_000


class Groups(Struct, frozen=True, eq=False):
    codes: Ints  # each row's group, from 0 to count - 1
    sizes: Ints  # the number of rows in each group

    @staticmethod
    def of(codes: Ints, count: int) -> "Groups":
        return Groups(codes, np.bincount(codes, minlength=count))

    @property
    def count(self) -> int:
        return len(self.sizes)

    def subset(self, keep: Mask, overwrite: bool = False) -> "Groups":
        """The groups of the kept rows, without those left empty. With `overwrite`, these groups give up their codes."""
        sizes = self.sizes - np.bincount(self.codes[~keep], minlength=self.count)
        new_codes = np.cumsum(sizes > 0) - 1
        codes = self.codes if overwrite else np.empty(sizes.sum(), np.intp)
        end = 0
        for span in spans(len(keep)):
            kept_codes = self.codes[span][keep[span]]
            codes[end : end + len(kept_codes)] = new_codes.take(kept_codes)
            end += len(kept_codes)
        return Groups(codes[:end], sizes[sizes > 0])

    def sums(self, values: Floats | None) -> Floats:
        """The sum of the values in each group; with None, the number of rows."""
        if values is None:
            return self.sizes.astype(float)
        return np.bincount(self.codes, values, minlength=self.count).astype(float, copy=False)

    def crossed_with(self, other: "Groups") -> "Groups":
        """A group for each combination that occurs."""
        combinations = self.codes * other.count + other.codes
        if _fits_a_table(self.count * other.count, len(combinations)):
            return _renumbered(combinations)
        runs = Runs.of(combinations)
        return Groups(runs.spread(np.arange(len(runs.sizes))), runs.sizes)


def groups_of(*columns: Floats) -> Groups:
    """The combinations of the values in one or more finite columns, numbered in sorted order."""
    groups = _of_column(columns[0])
    for column in columns[1:]:
        groups = groups.crossed_with(_of_column(column))
    return groups


def _fits_a_table(possible: float, rows: int) -> bool:
    return possible <= max(_SMALL_TABLE, _TABLE_CELLS_PER_ROW * rows)


def _of_column(column: Floats) -> Groups:
    if len(column) == 0:
        return _by_sorting(column)
    lowest = float(column.min())
    possible = float(column.max()) - lowest + 1
    if not _fits_a_table(possible, len(column)):
        return _by_sorting(column)
    steps = np.empty(len(column), np.intp)
    for span in spans(len(column)):
        steps[span] = column[span] - lowest
        if not np.array_equal(steps[span] + lowest, column[span]):
            return _by_sorting(column)
    return _renumbered(steps)


def _by_sorting(values: Floats) -> Groups:
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return Groups(codes, sizes)


def _renumbered(codes: Ints) -> Groups:
    """Closes the gaps in the codes, in place."""
    sizes = np.bincount(codes)
    occurring = np.flatnonzero(sizes)
    if len(occurring) == len(sizes):
        return Groups(codes, sizes)
    occurring_sizes = sizes[occurring]
    new_codes = sizes  # its memory is used again, since there can be several possible codes for each row
    new_codes[occurring] = np.arange(len(occurring))
    for span in spans(len(codes)):
        codes[span] = new_codes.take(codes[span])
    return Groups(codes, occurring_sizes)


def is_nested(inner: Groups, outer: Groups) -> bool:
    """Whether each inner group lies within one outer group, as towns do within countries."""
    if inner is outer:
        return True
    if inner.count < outer.count:
        return False
    outer_of_inner = np.full(inner.count, -1)
    for span in spans(len(inner.codes)):
        inner_codes = inner.codes[span]
        outer_codes = outer.codes[span]
        is_new = outer_of_inner[inner_codes] < 0
        outer_of_inner[inner_codes[is_new]] = outer_codes[is_new]
        if not np.array_equal(outer_of_inner[inner_codes], outer_codes):
            return False
    return True
