"""The line of the file that each row of a table came from."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Ints


class RowLines(Struct, frozen=True, eq=False):
    """Held as runs of rows on consecutive lines, since most tables are one such run."""

    count: int
    first_rows: Ints  # of each run
    first_lines: Ints

    @classmethod
    def counting_from_one(cls, count: int) -> "RowLines":
        return cls(count, np.array([0]), np.array([1]))

    @classmethod
    def of(cls, lines: Ints) -> "RowLines":
        """`lines` ascend."""
        if len(lines) and lines[-1] - lines[0] == len(lines) - 1:
            return cls(len(lines), np.array([0]), lines[:1].copy())
        first_rows = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
        return cls(len(lines), first_rows, lines[first_rows])

    @classmethod
    def joined(cls, parts: Sequence["RowLines"]) -> "RowLines":
        starts = np.cumsum([0, *map(len, parts)])
        first_rows = np.concatenate([part.first_rows + start for part, start in zip(parts, starts, strict=False)])
        first_lines = np.concatenate([part.first_lines for part in parts])
        follows_gap = np.diff(first_lines - first_rows, prepend=0) != 0
        return cls(int(starts[-1]), first_rows[follows_gap], first_lines[follows_gap])

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, row: int) -> int:
        return int(self.at([row % self.count])[0])

    def at(self, rows: Ints | Sequence[int]) -> Ints:
        indexes = np.asarray(rows, np.intp)
        runs = np.searchsorted(self.first_rows, indexes, side="right") - 1
        return self.first_lines[runs] + indexes - self.first_rows[runs]

    def to_array(self) -> Ints:
        run_lengths = np.diff(self.first_rows, append=self.count)
        return np.arange(self.count) + np.repeat(self.first_lines - self.first_rows, run_lengths)

    def without(self, rows: list[int]) -> "RowLines":
        """`rows` ascend."""
        starts = np.union1d(self.first_rows, np.add(rows, 1))
        starts = np.setdiff1d(starts, [*rows, self.count])
        return RowLines(self.count - len(rows), starts - np.searchsorted(rows, starts), self.at(starts))
