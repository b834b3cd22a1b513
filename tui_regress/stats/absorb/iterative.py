"""Solves for the other effects by preconditioned conjugate gradients, where they have many levels."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.parallel import map_in_parallel
from tui_regress.base.progress import tick
from tui_regress.stats.absorb.design import Design, RowFigures, Step
from tui_regress.stats.absorb.graph import component_count
from tui_regress.stats.absorb.groups import Groups

MOST_ITERATIONS = 5000
MOST_PLAIN_ITERATIONS = 40  # beyond these, the set-up for weak links pays

_TYPICAL_ITERATIONS = 30
_GREATEST_REDUCTION = 1e-8  # in one solve; past it, rounding errors can make redundant levels diverge
_LIGHTEST_PLAIN_WEIGHT = 1e-4  # of the heaviest; a link made of lighter rows could escape the trial


class _Equations(Protocol):
    """The normal equations of the other effects, once the largest is removed."""

    def right_side(self, column: Floats) -> Floats:
        """For a column that is already demeaned."""

    def times(self, coefficients: Floats) -> Floats: ...

    def solve_roughly(self, right_side: Floats) -> Floats: ...


class _PlainEquations:
    """Need no set-up, and take a few iterations where many rows link the levels."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._level_weights = design.level_weights()

    def right_side(self, column: Floats) -> Floats:
        return self._sums_within_groups(column.copy())  # what rounding left of the means would have no solution

    def times(self, coefficients: Floats) -> Floats:
        column = np.zeros(self._design.row_count)
        self._design.subtract_levels(column, -coefficients)
        return self._sums_within_groups(column)

    def solve_roughly(self, right_side: Floats) -> Floats:
        return right_side / self._level_weights

    def _sums_within_groups(self, column: Floats) -> Floats:
        self._design.demean(column)
        return self._design.level_sums(column)


class IterativeSolver:
    variances_are_exact = False

    def __init__(self, design: Design) -> None:
        self._design = design
        self._equations = _equations_for(design)
        self.rank = _rank_bound(design)
        self.rank_is_exact = len(design.others) == 1

    def fit(self, column: Floats, tolerance: float) -> Step:
        """Stops when the fitted values are within about `tolerance` in norm, or have gained eight digits."""
        right_side = self._equations.right_side(column)
        for iterate in islice(_conjugate_gradients(self._equations, right_side), MOST_ITERATIONS):
            if iterate.error <= max(tolerance, _GREATEST_REDUCTION * iterate.first_error):
                return Step(coefficients=iterate.solution, size=math.sqrt(abs(iterate.solution @ right_side)))
        raise self._design.convergence_error()

    def variances(self) -> RowFigures:
        """As the direct solver's, but from the diagonal of the matrix alone."""
        variances, *others = map_in_parallel(self._variances_from, self._design.others)
        for part in others:
            variances += part
        return lambda rows: variances[rows].copy()

    def _variances_from(self, effect: Groups) -> Floats:
        design = self._design
        cells = design.largest.crossed_with(effect)
        level_shares = cells.sums(design.weights)[cells.codes]
        level_shares /= design.group_weights[design.largest.codes]
        diagonal = effect.sums(design.weighted(1 - level_shares))
        variances = np.divide(1.0, diagonal, out=np.zeros(effect.count), where=diagonal > 0)[effect.codes]
        level_shares *= variances
        variances -= 2 * level_shares
        design.add_for_groups(variances, design.largest.sums(design.weighted(level_shares)) / design.group_weights)
        return variances


class _Iterate(Struct, frozen=True):
    solution: Floats
    error: float  # roughly, the norm of what the fitted values still lack
    first_error: float


def _conjugate_gradients(equations: _Equations, right_side: Floats) -> Iterator[_Iterate]:
    """Ever better solutions, from zero. They end only if rounding leaves no way to improve."""
    solution = np.zeros(len(right_side))
    residual = right_side.copy()
    direction = equations.solve_roughly(residual)
    squared_error = float(residual @ direction)
    first_error = math.sqrt(abs(squared_error))
    iteration = 0
    while True:
        yield _Iterate(solution, math.sqrt(abs(squared_error)), first_error)
        tick(iteration / (iteration + _TYPICAL_ITERATIONS))
        iteration += 1
        image = equations.times(direction)
        curvature = float(direction @ image)
        if not curvature > 0:
            return
        distance = squared_error / curvature
        solution = solution + distance * direction
        residual -= distance * image
        preconditioned = equations.solve_roughly(residual)
        previous = squared_error
        squared_error = float(residual @ preconditioned)
        direction = preconditioned + (squared_error / previous) * direction


def _equations_for(design: Design) -> _Equations:
    plain = _PlainEquations(design)
    has_light_rows = design.weights is not None and design.weights.min() < _LIGHTEST_PLAIN_WEIGHT
    if not has_light_rows and _converge_quickly(plain, design):
        return plain

    from tui_regress.stats.absorb.weak_links import WeakLinkEquations  # imports scipy

    return WeakLinkEquations(design)


def _converge_quickly(equations: _Equations, design: Design) -> bool:
    """Tried on a column of noise, which has a part along every weak link. Gives up once it falls behind."""
    noise = np.random.default_rng(0).random(design.row_count)
    design.demean(noise)
    iterates = _conjugate_gradients(equations, equations.right_side(noise))
    for iteration, iterate in enumerate(islice(iterates, MOST_PLAIN_ITERATIONS)):
        if iterate.error <= _GREATEST_REDUCTION * iterate.first_error:
            return True
        if iterate.error > _GREATEST_REDUCTION ** ((iteration - 1) / MOST_PLAIN_ITERATIONS) * iterate.first_error:
            break
    return False


def _rank_bound(design: Design) -> int:
    """An effect loses at least one level for each component that it forms with any one effect before it."""
    effects = [design.largest, *design.others]

    def rank_added(place: int) -> int:
        return effects[place].count - max(component_count(earlier, effects[place]) for earlier in effects[:place])

    return min(design.largest.count + sum(map_in_parallel(rank_added, range(1, len(effects)))), design.row_count)
