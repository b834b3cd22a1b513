"""Rows that are alone in a group. An absorbed effect fits them exactly, so they say nothing about the slopes."""

import itertools
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.progress import tick
from tui_regress.stats.absorb.groups import Groups

_WORTHWHILE_SHARE = 0.002  # of the rows: fewer singletons than this do not pay for a pass over all rows
_ROUNDS_BEFORE_CHAINS = 10  # which together cost about what preparing to follow chains does
_ROWS_PER_TICK = 10_000


def without_singletons(effects: Sequence[Groups]) -> Mask | None:
    """The rows left when those alone in a group are dropped, over and over. None if every row is left."""
    if not effects:
        return None
    sizes = [effect.sizes.copy() for effect in effects]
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
            is_alone |= is_singleton.take(effect.codes)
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
        self._sizes = groups.sizes.copy().data
        self._row_sums = row_sums.data

    def remove(self, row: int) -> int | None:
        """Take a row out of its group. Returns the row that this leaves alone, if any."""
        group = self._codes[row]
        self._sizes[group] -= 1
        self._row_sums[group] -= row
        return self._row_sums[group] if self._sizes[group] == 1 else None
