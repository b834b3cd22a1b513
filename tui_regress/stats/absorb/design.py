"""The effects, split into the largest, which group means remove, and the others, whose levels are solved for."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.groups import Groups, is_nested

RowFigures = Callable[[RowChoice], Floats]  # gives a figure for each of these rows, in a new array


class Step(Struct, frozen=True):
    """The least-squares fit of a demeaned column on the demeaned dummies of the other effects."""

    coefficients: Floats
    size: float  # the weighted norm of the fitted values


class Design:
    """The levels of the other effects are numbered in one sequence, effect after effect."""

    def __init__(self, effects: Sequence[Groups], weights: Floats | None) -> None:
        self.largest, *self.others = _without_redundant(effects)
        self.row_count = len(self.largest.codes)
        self.weights = None if weights is None else weights / weights.max()
        self.group_weights = self.largest.sums(self.weights)

        self.level_count = 0
        self.level_ranges: list[slice] = []
        for effect in self.others:
            self.level_ranges.append(slice(self.level_count, self.level_count + effect.count))
            self.level_count += effect.count

    def row_weights(self) -> Floats:
        return np.ones(self.row_count) if self.weights is None else self.weights

    def level_weights(self) -> Floats:
        return np.concatenate([effect.sums(self.weights) for effect in self.others])

    def row_levels(self, rows: RowChoice = slice(None)) -> list[Ints]:
        """For each of the other effects, each row's level in the common numbering."""
        pairs = zip(self.others, self.level_ranges, strict=True)
        return [effect.codes[rows] + levels.start for effect, levels in pairs]

    def weighted(self, column: Floats) -> Floats:
        return column if self.weights is None else column * self.weights

    def norm(self, column: Floats) -> float:
        return math.sqrt(self.weighted(column) @ column)

    def level_sums(self, column: Floats) -> Floats:
        """The weighted sum of the column at each level of the other effects."""
        weighted = self.weighted(column)
        return np.concatenate([effect.sums(weighted) for effect in self.others])

    def demean(self, column: Floats) -> None:
        """Subtract, in place, the means of the largest effect's groups."""
        means = self.largest.sums(self.weighted(column)) / self.group_weights
        self.add_for_groups(column, -means)

    def add_for_groups(self, column: Floats, values: Floats) -> None:
        """Add, in place, the value of each row's group of the largest effect."""
        _add(column, values, self.largest)

    def subtract_levels(self, column: Floats, coefficients: Floats) -> None:
        """Subtract, in place, the coefficients of each row's levels of the other effects."""
        for effect, levels in zip(self.others, self.level_ranges, strict=True):
            _add(column, -coefficients[levels], effect)

    def convergence_error(self) -> InputError:
        cause = "too few rows link their levels"
        if self.weights is not None:
            cause += ", or the weights are too unequal"
        return InputError(f"The effects cannot be absorbed accurately: {cause}. Absorb fewer effects.")


def _add(column: Floats, values: Floats, groups: Groups) -> None:
    for span in spans(len(column)):
        column[span] += values.take(groups.codes[span])


def _without_redundant(effects: Sequence[Groups]) -> list[Groups]:
    """Largest first, and without any effect whose levels only merge those of another, as regions do firms."""
    needed: list[Groups] = []
    for effect in sorted(effects, key=lambda effect: -effect.count):
        if not any(is_nested(finer, effect) for finer in needed):
            needed.append(effect)
    return needed
