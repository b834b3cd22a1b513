"""How one variable becomes design columns. Each coding gives an array with a row for each design column."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import tick


class Coding:
    """A number, as it is."""

    suffixes: Sequence[str] = ("",)  # what each column adds to the variable's label

    def expand(self, x: Floats) -> Floats:
        return x[np.newaxis]


class Zero(Coding):
    """Stands in for a category that cannot be coded, and still shows which rows are missing."""

    def expand(self, x: Floats) -> Floats:
        return 0.0 * x[np.newaxis]


class Indicators(Coding):
    """Treatment contrasts, or with `full` a column for every level. A lone level keeps its column."""

    def __init__(self, levels: Sequence[float], names: Sequence[str], full: bool) -> None:
        self._levels = np.array(levels)[:, np.newaxis]
        self._first = 0 if full or len(levels) == 1 else 1
        self.suffixes = names[self._first :]
        self.coded_levels = levels[self._first :]

    def expand(self, x: Floats) -> Floats:
        matches = self._levels == x
        columns: Floats = matches[self._first :].astype(np.float64)
        if np.count_nonzero(matches) < len(x):
            columns[:, ~matches.any(axis=0)] = np.nan
        return columns


class Powers(Coding):
    def __init__(self, degree: int) -> None:
        self.suffixes = [str(power) for power in range(1, degree + 1)] if degree > 1 else [""]

    def expand(self, x: Floats) -> Floats:
        columns = np.empty((len(self.suffixes), len(x)))
        for power, column in enumerate(columns, 1):
            np.power(x, float(power), out=column)
        return columns


class Orthogonal(Powers):
    """R's poly(): polynomials that are orthonormal over the rows learnt from.

    They come from Stieltjes's recurrence on x mapped to [-1, 1], so no large power is ever formed.
    Degrees that the distinct values of x cannot support are zero.
    """

    def __init__(self, degree: int, x: Floats, distinct: int) -> None:
        super().__init__(degree)
        low, high = (x.min() / 2, x.max() / 2) if len(x) else (0.0, 0.0)
        self._centre, self._radius = low + high, high - low or 1.0
        self._constant = 1 / math.sqrt(len(x) or 1)
        self._steps: list[tuple[float, float]] = []
        t = self._mapped(x)
        previous, current, norm = np.zeros(len(x)), np.full(len(x), self._constant), 0.0
        for step in range(min(degree, distinct - 1)):
            tick(step / degree)
            shift = float(np.sum(t * current * current))
            following = (t - shift) * current - norm * previous
            norm = math.sqrt(np.sum(following * following))
            if norm < 4 * np.finfo(np.float64).eps:  # the remaining values differ by less than rounding
                break
            self._steps.append((shift, norm))
            previous, current = current, following / norm

    @property
    def recurrence(self) -> tuple[float, float, float, list[tuple[float, float]]]:
        return float(self._centre), float(self._radius), self._constant, self._steps

    @property
    def supported_degree(self) -> int:
        return len(self._steps)

    def expand(self, x: Floats) -> Floats:
        t = self._mapped(x)
        columns = np.empty((len(self.suffixes), len(x)))
        previous: Floats | float = 0.0
        current: Floats | float = self._constant
        last_norm = 0.0
        for column, (shift, norm) in zip(columns, self._steps, strict=False):
            np.divide((t - shift) * current - last_norm * previous, norm, out=column)
            previous, current, last_norm = current, column, norm
        if self.supported_degree < len(columns):
            columns[self.supported_degree :] = 0.0 * x
        return columns

    def _mapped(self, x: Floats) -> Floats:
        return (x - self._centre) / self._radius
