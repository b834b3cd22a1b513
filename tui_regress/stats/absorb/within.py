"""The within transformation: what is left of a column once the absorbed effects are fitted to it."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.stats.absorb.design import Design, Step
from tui_regress.stats.absorb.direct import DirectSolver
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.iterative import IterativeSolver

MOST_DIRECT_LEVELS = 2000  # in all effects but the largest

_TOLERANCE = 1e-12  # as a share of the result's norm
_ROUNDING = 1e-15  # as a share of the demeaned column's norm
_MOST_ROUNDS = 20


class Leverages(Struct, frozen=True, eq=False):
    values: Floats
    is_exact: bool


class _Solver(Protocol):
    """Fits the effects other than the largest."""

    rank: int
    rank_is_exact: bool
    variances_are_exact: bool

    def fit(self, column: Floats, tolerance: float) -> Step: ...

    def variances(self) -> Floats: ...


class Absorber:
    """Weighted least squares on the dummies of one or more effects. It needs a row, and weights above zero.

    `rank` is that of the dummies, intercept included. Unless `rank_is_exact`, it is an upper bound.
    """

    def __init__(self, effects: Sequence[Groups], weights: Floats | None) -> None:
        self._design = Design(effects, weights)
        self._solver = _solver_for(self._design)
        self.rank = self._solver.rank if self._solver else self._design.largest.count
        self.rank_is_exact = self._solver is None or self._solver.rank_is_exact

    @property
    def leverages_are_exact(self) -> bool:
        return self._solver is None or self._solver.variances_are_exact

    def residuals(self, column: Floats) -> Floats:
        """A finite column less its fitted values, in its own units: they are not multiplied by the weights."""
        residuals = np.array(column, dtype=float)
        self.take_effects_out(residuals)
        return residuals

    def take_effects_out(self, column: Floats) -> None:
        """Turns the column into its `residuals`, in place."""
        unit = _power_of_two_near(max(column.max(), -column.min()))  # so that no square overflows
        column /= unit
        self._design.demean(column)
        if self._solver is None:
            self._design.demean(column)  # removes the rounding error of large means
        else:
            self._remove_other_effects(column, self._solver)
        column *= unit

    def _remove_other_effects(self, residuals: Floats, solver: _Solver) -> None:
        """Fits what is left, again and again, until a fresh fit to the rows finds nothing more."""
        design = self._design
        norm = design.norm(residuals)
        rounding = _ROUNDING * norm
        step = solver.fit(residuals, _TOLERANCE * norm)
        for _ in range(_MOST_ROUNDS):
            design.subtract_levels(residuals, step.coefficients)
            design.demean(residuals)
            tolerance = _TOLERANCE * design.norm(residuals) + rounding
            step = solver.fit(residuals, tolerance)
            if step.size <= tolerance:
                return
        raise design.convergence_error()

    def leverages(self) -> Leverages:
        """The diagonal of the weighted hat matrix of the dummies alone, in a new array."""
        design = self._design
        values = self._solver.variances() if self._solver else np.zeros(design.row_count)
        design.add_for_groups(values, 1 / design.group_weights)
        if design.weights is not None:
            values *= design.weights
        return Leverages(values=values.clip(0.0, 1.0, out=values), is_exact=self.leverages_are_exact)


def has_exact_leverages(effects: Sequence[Groups]) -> bool:
    """What an `Absorber` of these effects would say, without the cost of making one."""
    return _is_solved_directly(Design(effects, None))


def _is_solved_directly(design: Design) -> bool:
    return design.level_count <= MOST_DIRECT_LEVELS


def _solver_for(design: Design) -> _Solver | None:
    if not design.others:
        return None
    if _is_solved_directly(design):
        return DirectSolver(design)
    return IterativeSolver(design)


def _power_of_two_near(value: float) -> float:
    _, exponent = math.frexp(value)
    return math.ldexp(1.0, exponent - 1)
