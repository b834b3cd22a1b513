"""Solves for the other effects by a Cholesky factor, where they have few levels."""

from itertools import combinations, combinations_with_replacement
from typing import Protocol

import numpy as np

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.stats.absorb.design import Design, RowFigures, Step
from tui_regress.stats.absorb.filled_cells import FilledCells
from tui_regress.stats.absorb.graph import free_nodes, heaviest_members, spanning_edges
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.lower_triangles import cross_products_of_lower, inverse_of_lower
from tui_regress.stats.absorb.whole_table import WholeTable, cross_table

_TABLE_CELLS_PER_ROW = 4
_SMALL_TABLE = 1_000_000
_ZERO_PIVOT = 1e-13  # as a share of the trace
_GREATEST_SURE_INFLATION = 1e8  # summed over the levels; a dependence that rounding hides would give far more


class _Table(Protocol):
    """For each group of the largest effect, the share of its weight at each level of the others."""

    def products_of_shares(self) -> Floats:
        """The table's cross-products, weighted by the groups' weights. The diagonal is not used."""

    def group_terms(self, inverse: Floats) -> RowFigures:
        """m'Vm - 2 d'Vm + d' diag(V) for each row: d its dummies, m its group's shares, V the inverse."""


class DirectSolver:
    variances_are_exact = True
    rank_is_exact = True

    def __init__(self, design: Design) -> None:
        self._design = design
        self._table = _table_for(design)
        self._inverse_factor, free = _factorised(design, _equations(design, self._table))
        self.rank = design.largest.count + int(np.count_nonzero(free))

    def fit(self, column: Floats, tolerance: float) -> Step:
        """The fit is as close as rounding allows, whatever the tolerance."""
        rotated = self._inverse_factor @ self._design.level_sums(column)
        return Step(coefficients=rotated @ self._inverse_factor, size=float(np.linalg.norm(rotated)))

    def variances(self) -> RowFigures:
        """For each row, (d - m)' V (d - m): d its dummies, m their means in its group, V the inverse matrix."""
        design = self._design
        inverse = cross_products_of_lower(self._inverse_factor)
        group_terms_of = self._table.group_terms(inverse)

        def variances_of(rows: RowChoice) -> Floats:
            variances = group_terms_of(rows)
            if len(design.others) > 1:
                for first, second in combinations(design.row_levels(rows), 2):
                    variances += 2 * inverse.take(first * design.level_count + second)
            return variances

        return variances_of


def _table_for(design: Design) -> _Table:
    cell_count = design.largest.count * design.level_count
    is_mostly_empty = cell_count > max(_SMALL_TABLE, _TABLE_CELLS_PER_ROW * design.row_count)
    return FilledCells(design) if is_mostly_empty else WholeTable(design)


def _equations(design: Design, table: _Table) -> Floats:
    """The matrix of the normal equations."""
    matrix = table.products_of_shares()
    np.negative(matrix, out=matrix)
    for first, second in combinations(range(len(design.others)), 2):
        block = cross_table(design.others[first], design.others[second], design.weights)
        matrix[design.level_ranges[first], design.level_ranges[second]] += block
        matrix[design.level_ranges[second], design.level_ranges[first]] += block.T

    # Within one effect each row of the matrix sums to zero, which gives the diagonal without cancellation.
    np.fill_diagonal(matrix, 0.0)
    diagonal = np.concatenate([-matrix[levels, levels].sum(axis=1) for levels in design.level_ranges])
    np.fill_diagonal(matrix, diagonal)
    return matrix


def _factorised(design: Design, matrix: Floats) -> tuple[Floats, Mask]:
    """The inverse of its Cholesky factor, and a largest set of levels that are linearly independent."""
    free = np.concatenate([_free_within_effect(matrix[levels, levels]) for levels in design.level_ranges])
    if len(design.others) > 1:
        # Several effects can depend on each other in further ways, but seldom do, and finding those is slow.
        inverse_factor = _inverse_factor(matrix.copy(), free)
        if inverse_factor is not None and _is_surely_independent(design, inverse_factor):
            return inverse_factor, free
        free = _independent_levels(design)
    inverse_factor = _inverse_factor(matrix, free)
    if inverse_factor is None:
        raise design.convergence_error()
    return inverse_factor, free


def _free_within_effect(matrix: Floats) -> Mask:
    starts, ends = spanning_edges(matrix != 0)
    return free_nodes(starts, ends, degrees=matrix.diagonal())


def _inverse_factor(matrix: Floats, free: Mask) -> Floats | None:
    """In the matrix's own memory. None if it has none."""
    # A level that is not free gets an equation of its own, and no part in the inverse. That spares a copy.
    fixed = np.flatnonzero(~free)
    matrix[fixed] = 0.0
    matrix[:, fixed] = 0.0
    matrix[fixed, fixed] = 1.0
    try:
        factor = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None
    inverse_factor = inverse_of_lower(np.asarray(factor, float), out=matrix)
    inverse_factor[fixed, fixed] = 0.0
    return inverse_factor


def _is_surely_independent(design: Design, inverse_factor: Floats) -> bool:
    """Judged by how many times larger each level's variance is than it would be on its own."""
    variances = np.einsum("ij,ij->j", inverse_factor, inverse_factor)
    return bool(variances @ design.level_weights() < _GREATEST_SURE_INFLATION)


def _independent_levels(design: Design) -> Mask:
    """Found from each row's dummies less those of one row in its group of the largest effect.

    These differences are dependent exactly where the demeaned dummies are, and their cross-products are
    whole numbers, which no weight or rounding error obscures.
    """
    from scipy.linalg.lapack import dpstrf

    base_rows = heaviest_members(design.largest, None)[design.largest.codes]
    bases = [Groups.of(codes=effect.codes[base_rows], count=effect.count) for effect in design.others]
    products = np.zeros((design.level_count, design.level_count))  # LAPACK reads the upper triangle alone
    for first, second in combinations_with_replacement(range(len(bases)), 2):
        block = products[design.level_ranges[first], design.level_ranges[second]]
        block += cross_table(design.others[first], design.others[second], None)
        block -= cross_table(design.others[first], bases[second], None)
        block -= cross_table(bases[first], design.others[second], None)
        block += cross_table(bases[first], bases[second], None)

    _, pivots, rank, _ = dpstrf(products, tol=_ZERO_PIVOT * products.trace())
    independent = np.zeros(design.level_count, bool)
    independent[pivots[:rank] - 1] = True  # LAPACK counts from 1
    return independent
