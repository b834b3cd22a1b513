"""What further columns would do for a fitted model, without fitting it again from its table."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.records import replace
from tui_regress.stats import tall
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.within import Absorber
from tui_regress.stats.block import select_rows

# With less left of a column's squared length of 1, the other columns explain it.
_LEAST_NEW_SQUARE = 1e-14
_LEAST_EIGENVALUE = 1e-11  # the same, where it is found from cross products and so less accurately


class Problem(Struct, frozen=True, eq=False, kw_only=True):
    """Rows of a regression, held in memory. Nothing in it is multiplied by the weights."""

    columns: Floats  # (rows, count), none much longer than 1 once it is weighted
    response: Floats  # any combination of the columns and effects may have been taken off it
    whole_response: Floats  # whose variance R² is a share of
    weight: Floats
    effects: tuple[Groups, ...]  # absorbed
    has_intercept: bool

    def __len__(self) -> int:
        return len(self.response)

    def only(self, keep: Mask) -> "Problem":
        return replace(
            self,
            columns=select_rows(self.columns, keep),
            response=self.response[keep],
            whole_response=self.whole_response[keep],
            weight=self.weight[keep],
            effects=tuple(effect.subset(keep) for effect in self.effects),
        )

    def with_effect(self, groups: Groups) -> "Problem":
        return replace(self, effects=(*self.effects, groups))

    def with_columns(self, *columns: Floats) -> "Problem":
        return replace(self, columns=tall.side_by_side([self.columns, *map(self.standardised, columns)]))

    def standardised(self, column: Floats) -> Floats:
        """Of length 1 once it is weighted, and centred if that leaves the model the same. Zeros if nothing is left."""
        if self.has_intercept:
            column = centred(column, self.weight)
        return unit_length(column, self.weight)


class Solution:
    """The least-squares fit of a problem that has at least one row."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._root_weight = np.sqrt(problem.weight)
        self._absorber = Absorber(problem.effects, problem.weight) if problem.effects else None
        columns = tall.weighted_within(problem.columns, self._root_weight, self._absorber)
        self._basis = tall.combined(columns, tall.orthonormaliser(columns, _LEAST_EIGENVALUE))
        self._residuals = self._unexplained(problem.response[:, np.newaxis])[:, 0]
        self.sse = float(self._residuals @ self._residuals)
        self.df = len(problem) - self._basis.shape[1] - (self._absorber.rank if self._absorber else 0)

        whole = problem.whole_response
        total_df = len(problem)
        if problem.has_intercept:
            whole = centred(whole, problem.weight)
            total_df -= 1
        self._total_variance = _quotient(float(problem.weight @ np.square(whole)), total_df)

    @property
    def adjusted_r_squared(self) -> float:
        return self._adjusted_r_squared(self.sse, self.df)

    def gains(self, columns: list[Floats]) -> list[float | None]:
        """In adjusted R², from adding each column alone. None for one that the model explains already."""
        standardised = tall.side_by_side(map(self.problem.standardised, columns))
        new_parts = self._unexplained(standardised)
        squares = np.einsum("ij,ij->j", new_parts, new_parts)
        gains: list[float | None] = []
        for square, product in zip(squares.tolist(), (self._residuals @ new_parts).tolist(), strict=True):
            if square <= _LEAST_NEW_SQUARE:
                gains.append(None)
            else:
                sse = max(self.sse - product * product / square, 0.0)
                gains.append(self._adjusted_r_squared(sse, self.df - 1) - self.adjusted_r_squared)
        return gains

    def _adjusted_r_squared(self, sse: float, df: int) -> float:
        return 1 - _quotient(_quotient(sse, df), self._total_variance)

    def _unexplained(self, columns: Floats) -> Floats:
        return tall.unexplained(columns, self._basis, self._root_weight, self._absorber)


def centred(values: Floats, weight: Floats) -> Floats:
    shifted = values - values[0]  # so that a constant becomes exactly zero
    deviations: Floats = shifted - (weight / weight.sum()) @ shifted
    return deviations


def unit_length(values: Floats, weight: Floats) -> Floats:
    """Scaled first, so that no square overflows. Zeros stay zeros."""
    scaled = values / (largest_size(values) or 1.0)
    return scaled / (math.sqrt(weight @ np.square(scaled)) or 1.0)


def largest_size(values: Floats) -> float:
    return float(max(values.max(initial=0.0), -values.min(initial=0.0)))


def _quotient(top: float, bottom: float) -> float:
    return top / bottom if bottom > 0 else math.nan
