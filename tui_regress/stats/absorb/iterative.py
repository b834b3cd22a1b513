"""Solves for the other effects by preconditioned conjugate gradients, where they have many levels."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import tick
from tui_regress.stats.absorb.design import Design, Step
from tui_regress.stats.absorb.graph import component_count
from tui_regress.stats.absorb.multigrid import Multigrid
from tui_regress.stats.absorb.sparse import SparseEquations

MOST_ITERATIONS = 5000
_TYPICAL_ITERATIONS = 30
_GREATEST_REDUCTION = 1e-8  # in one solve; past it, rounding errors can make redundant levels diverge


@dataclass(frozen=True)
class _Block:
    """Part of the preconditioner. Any two effects form a graph; a block solves the equations of one such pair."""

    levels: Ints
    signs: Floats
    multigrid: Multigrid


class IterativeSolver:
    variances_are_exact = False

    def __init__(self, design: Design) -> None:
        self._design = design
        self._equations = SparseEquations(design)
        self._blocks = _blocks(design, self._equations.base_rows)
        self.rank = _rank_bound(design)
        self.rank_is_exact = len(design.others) == 1

    def fit(self, column: Floats, tolerance: float) -> Step:
        """Stops when the fitted values are within about `tolerance` in norm, or have gained eight digits."""
        right_side = self._equations.right_side(column)
        coefficients = np.zeros(len(right_side))
        residual = right_side.copy()
        direction = self._precondition(residual)
        squared_error = float(residual @ direction)
        goal = max(tolerance**2, _GREATEST_REDUCTION**2 * squared_error)

        for iteration in range(MOST_ITERATIONS):
            if abs(squared_error) <= goal:
                return Step(coefficients=coefficients, size=math.sqrt(abs(coefficients @ right_side)))
            tick(iteration / (iteration + _TYPICAL_ITERATIONS))
            image = self._equations.times(direction)
            curvature = float(direction @ image)
            if not curvature > 0:
                break
            distance = squared_error / curvature
            coefficients += distance * direction
            residual -= distance * image
            preconditioned = self._precondition(residual)
            previous = squared_error
            squared_error = float(residual @ preconditioned)
            direction = preconditioned + (squared_error / previous) * direction
        raise self._design.convergence_error()

    def _precondition(self, residual: Floats) -> Floats:
        result = np.zeros(len(residual))
        for block in self._blocks:
            result[block.levels] += block.signs * block.multigrid.solve(block.signs * residual[block.levels])
        return result

    def variances(self) -> Floats:
        """As the direct solver's, but from the diagonal of the matrix alone."""
        design = self._design
        groups = design.largest.codes
        weights = design.row_weights()
        row_shares = weights / design.group_weights[groups]
        variances = np.zeros(design.row_count)
        for effect in design.others:
            cells = design.largest.crossed_with(effect)
            level_shares = cells.sums(weights)[cells.codes] / design.group_weights[groups]
            diagonal = effect.sums(weights * (1 - level_shares))
            inverse = np.divide(1.0, diagonal, out=np.zeros(effect.count), where=diagonal > 0)[effect.codes]
            of_group_means = design.largest.sums(row_shares * level_shares * inverse)
            variances += (1 - 2 * level_shares) * inverse + of_group_means[groups]
        return variances


def _blocks(design: Design, base_rows: Ints) -> list[_Block]:
    weights = design.row_weights()
    others = [
        (effect, np.arange(levels.start, levels.stop))
        for effect, levels in zip(design.others, design.level_ranges, strict=True)
    ]
    blocks = []
    for effect, levels in others:
        # Paired with the largest effect, whose groups each tie the levels that they meet to that of their base row.
        multigrid = Multigrid(effect.count, starts=effect.codes, ends=effect.codes[base_rows], weights=weights)
        blocks.append(_Block(levels=levels, signs=np.ones(effect.count), multigrid=multigrid))
    for (first, first_levels), (second, second_levels) in combinations(others, 2):
        # A row adds its two coefficients; with one sign changed it takes their difference, as an edge does.
        levels = np.concatenate([first_levels, second_levels])
        signs = np.repeat([1.0, -1.0], [first.count, second.count])
        multigrid = Multigrid(len(levels), starts=first.codes, ends=first.count + second.codes, weights=weights)
        blocks.append(_Block(levels=levels, signs=signs, multigrid=multigrid))
    return blocks


def _rank_bound(design: Design) -> int:
    """An effect loses at least one level for each component that it forms with any one effect before it."""
    effects = [design.largest, *design.others]
    rank = design.largest.count
    for place, effect in enumerate(design.others, start=1):
        rank += effect.count - max(component_count(earlier, effect) for earlier in effects[:place])
    return min(rank, design.row_count)
