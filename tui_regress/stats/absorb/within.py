"""The within transformation: what is left of a column once the absorbed effects are fitted to it."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.stats.absorb.design import Design, RowFigures, Step
from tui_regress.stats.absorb.groups import Groups

MOST_DIRECT_LEVELS = 2000  # in all effects but the largest

_TOLERANCE = 1e-12  # as a share of the result's norm
_ROUNDING = 1e-15  # as a share of the demeaned column's norm
_MOST_ROUNDS = 20


class _Solver(Protocol):
    """Fits the effects other than the largest."""

    rank: int
    rank_is_exact: bool
    variances_are_exact: bool

    def fit(self, column: Floats, tolerance: float) -> Step: ...

    def variances(self) -> RowFigures: ...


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

    def leverages(self) -> RowFigures:
        """The diagonal of the weighted hat matrix of the dummies alone. Estimates, unless `leverages_are_exact`."""
        design = self._design
        variances_of = self._solver.variances() if self._solver else None
        group_variances = 1 / design.group_weights

        def leverages_of(rows: RowChoice) -> Floats:
            values = group_variances.take(design.largest.codes[rows])
            if variances_of:
                values += variances_of(rows)
            if design.weights is not None:
                values *= design.weights[rows]
            return values.clip(0.0, 1.0, out=values)

        return leverages_of


def has_exact_leverages(effects: Sequence[Groups]) -> bool:
    """What an `Absorber` of these effects would say, without the cost of making one."""
    return _is_solved_directly(Design(effects, None))


def _is_solved_directly(design: Design) -> bool:
    return design.level_count <= MOST_DIRECT_LEVELS


def _solver_for(design: Design) -> _Solver | None:
    if not design.others:
        return None
    if _is_solved_directly(design):
        from tui_regress.stats.absorb.direct import DirectSolver

        return DirectSolver(design)
    from tui_regress.stats.absorb.iterative import IterativeSolver

    return IterativeSolver(design)


def _power_of_two_near(value: float) -> float:
    _, exponent = math.frexp(value)
    return math.ldexp(1.0, exponent - 1)
