"""Rows sorted into groups: the levels of an absorbed effect, or clusters."""

import itertools
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans, tick

_TABLE_CELLS_PER_ROW = 4  # up to this size, a table of every possible value is quicker than a sort
_SMALL_TABLE = 10_000
_WORTHWHILE_SHARE = 0.002  # of the rows: fewer singletons than this do not pay for a pass over all rows
_ROUNDS_BEFORE_CHAINS = 10  # which together cost about what preparing to follow chains does
_ROWS_PER_TICK = 10_000


class Groups(Struct, frozen=True, eq=False):
    codes: Ints  # each row's group, from 0 to count - 1
    count: int

    def subset(self, keep: Mask) -> "Groups":
        """The groups of the kept rows, without those that are left empty."""
        return _renumbered(self.codes[keep], self.count)

    def sums(self, values: Floats | None) -> Floats:
        """The sum of the values in each group; with None, the number of rows."""
        return np.bincount(self.codes, values, minlength=self.count).astype(float, copy=False)

    def crossed_with(self, other: "Groups") -> "Groups":
        """A group for each combination that occurs."""
        combinations = self.codes * other.count + other.codes
        possible = self.count * other.count
        if _fits_a_table(possible, len(combinations)):
            return _renumbered(combinations, possible)
        return _by_sorting(combinations)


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
    return _renumbered(steps, int(possible))


def _by_sorting(values: Floats | Ints) -> Groups:
    distinct, codes = np.unique(values, return_inverse=True)
    return Groups(codes=codes, count=len(distinct))


def _renumbered(codes: Ints, possible: int) -> Groups:
    """Closes, in place, the gaps in codes that are below `possible`."""
    occurs = np.zeros(possible, bool)
    occurs[codes] = True
    count = int(np.count_nonzero(occurs))
    if count < possible:
        new_codes = occurs.cumsum() - 1
        for span in spans(len(codes)):
            codes[span] = new_codes.take(codes[span])
    return Groups(codes=codes, count=count)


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


def without_singletons(effects: Sequence[Groups]) -> Mask | None:
    """The rows left when those alone in a group are dropped, over and over. None if every row is left."""
    if not effects:
        return None
    sizes = [np.bincount(effect.codes) for effect in effects]
    keep = np.ones(len(effects[0].codes), bool)
    for round_number in itertools.count():
        tick(0.0)
        alone = _alone(effects, sizes, keep)
        if not len(alone):
            break
        if round_number >= _ROUNDS_BEFORE_CHAINS and len(alone) < _WORTHWHILE_SHARE * len(keep):
            keep[keep] = _drop_one_by_one([effect.subset(keep) for effect in effects], keep.cumsum()[alone] - 1)
            break
        keep[alone] = False
        for effect, group_sizes in zip(effects, sizes, strict=True):
            np.subtract.at(group_sizes, effect.codes[alone], 1)
    return None if keep.all() else keep


def _alone(effects: Sequence[Groups], sizes: Sequence[Ints], keep: Mask) -> Ints:
    """The kept rows that are the last in a group."""
    is_alone = np.zeros(len(keep), bool)
    for effect, group_sizes in zip(effects, sizes, strict=True):
        is_singleton = group_sizes == 1
        if is_singleton.any():
            is_alone |= is_singleton[effect.codes]
    return np.flatnonzero(is_alone & keep)


def _drop_one_by_one(effects: Sequence[Groups], alone: Ints) -> Mask:
    """Follows each drop to the rows that it leaves alone, so that a long chain costs one step for each link."""
    tallies = [_Tally(effect) for effect in effects]
    keep = np.ones(len(effects[0].codes), bool)
    keep[alone] = False
    pending: list[int] = alone.tolist()
    dropped = 0
    while pending:
        if dropped % _ROWS_PER_TICK == 0:
            tick(dropped / len(keep))
        row = pending.pop()
        dropped += 1
        for tally in tallies:
            last_row = tally.remove(row)
            if last_row is not None and keep[last_row]:
                keep[last_row] = False
                pending.append(last_row)
    return keep


class _Tally:
    """The size of each group and the sum of its row numbers, which names the row when only one is left."""

    def __init__(self, groups: Groups) -> None:
        row_sums = np.zeros(groups.count, np.intp)
        np.add.at(row_sums, groups.codes, np.arange(len(groups.codes)))
        # Single items are read and written several times faster through a memoryview.
        self._codes = groups.codes.data
        self._sizes = np.bincount(groups.codes).data
        self._row_sums = row_sums.data

    def remove(self, row: int) -> int | None:
        """Take a row out of its group. Returns the row that this leaves alone, if any."""
        group = self._codes[row]
        self._sizes[group] -= 1
        self._row_sums[group] -= row
        return self._row_sums[group] if self._sizes[group] == 1 else None
