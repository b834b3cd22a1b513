"""Solves for the other effects by a Cholesky factor, where they have few levels."""

from itertools import combinations, combinations_with_replacement

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans, tick
from tui_regress.stats.absorb.design import Design, Step
from tui_regress.stats.absorb.graph import free_nodes, heaviest_members
from tui_regress.stats.absorb.groups import Groups

_TABLE_CELLS_PER_ROW = 4
_SMALL_TABLE = 1_000_000
_BLOCK_CELLS = 4_000_000
_ZERO_PIVOT = 1e-13  # as a share of the trace


class DirectSolver:
    variances_are_exact = True
    rank_is_exact = True

    def __init__(self, design: Design) -> None:
        self._design = design
        self._table = _table_of_groups_by_levels(design)
        matrix, self._free = _equations(design, self._table)
        self.rank = design.largest.count + int(np.count_nonzero(self._free))
        try:
            factor = np.linalg.cholesky(matrix[np.ix_(self._free, self._free)])
        except np.linalg.LinAlgError:
            raise design.convergence_error() from None
        self._inverse_factor = np.linalg.inv(factor)

    def fit(self, column: Floats, tolerance: float) -> Step:
        """The fit is as close as rounding allows, whatever the tolerance."""
        rotated = self._inverse_factor @ self._design.level_sums(column)[self._free]
        coefficients = np.zeros(self._design.level_count)
        coefficients[self._free] = rotated @ self._inverse_factor
        return Step(coefficients=coefficients, size=float(np.linalg.norm(rotated)))

    def variances(self) -> Floats:
        """For each row, (d - m)' V (d - m): d its dummies, m their means in its group, V the inverse matrix."""
        design = self._design
        inverse = np.zeros((design.level_count, design.level_count))
        inverse[np.ix_(self._free, self._free)] = self._inverse_factor.T @ self._inverse_factor
        row_levels = design.row_levels()
        variances = np.zeros(design.row_count)
        for first in row_levels:
            for second in row_levels:
                variances += inverse[first, second]

        groups = design.largest.codes
        if self._table is not None:
            means = self._table / design.group_weights[:, None]
            products = means @ inverse
            variances += np.einsum("ij,ij->i", means, products)[groups]
            for levels in row_levels:
                variances -= 2 * products.take(groups * design.level_count + levels)
            return variances
        return variances + self._sparse_group_terms(inverse, row_levels)

    def _sparse_group_terms(self, inverse: Floats, row_levels: list[Ints]) -> Floats:
        """m'Vm - 2 d'Vm for each row, a block of groups at a time."""
        from tui_regress.stats.absorb.sparse import level_shares

        design = self._design
        groups = design.largest.codes
        means = level_shares(design)
        variances = np.zeros(design.row_count)
        for block in spans(design.largest.count, _BLOCK_CELLS // design.level_count):
            rows = np.flatnonzero((groups >= block.start) & (groups < block.stop))
            places = groups[rows] - block.start
            products = means[block] @ inverse
            variances[rows] += (means[block] * products).sum(axis=1)[places]
            for levels in row_levels:
                variances[rows] -= 2 * products[places, levels[rows]]
        return variances


def _equations(design: Design, table: Floats | None) -> tuple[Floats, Mask]:
    """The matrix of the normal equations, and a largest set of levels that are linearly independent."""
    matrix = -_products_of_group_means(design, table)
    for first, second in combinations(range(len(design.others)), 2):
        block = _cross_table(design.others[first], design.others[second], design.weights)
        matrix[design.level_ranges[first], design.level_ranges[second]] += block
        matrix[design.level_ranges[second], design.level_ranges[first]] += block.T

    # Within one effect each row of the matrix sums to zero, which gives the diagonal without cancellation.
    np.fill_diagonal(matrix, 0.0)
    diagonal = np.concatenate([-matrix[levels, levels].sum(axis=1) for levels in design.level_ranges])
    np.fill_diagonal(matrix, diagonal)

    if len(design.others) > 1:
        return matrix, _independent_levels(design)
    starts, ends = np.nonzero(matrix)
    return matrix, free_nodes(starts, ends, degrees=diagonal)


def _cross_table(rows: Groups, columns: Groups, weights: Floats | None) -> Floats:
    """The weight of each combination of two effects' levels."""
    tick(0.0)
    cells = rows.codes * columns.count
    cells += columns.codes
    table = np.bincount(cells, weights, minlength=rows.count * columns.count)
    return table.reshape(rows.count, columns.count).astype(float, copy=False)


def _table_of_groups_by_levels(design: Design) -> Floats | None:
    """The weight of each group of the largest effect at each level of the others; None if it would be mostly empty."""
    cells = design.largest.count * design.level_count
    if cells > max(_SMALL_TABLE, _TABLE_CELLS_PER_ROW * design.row_count):
        return None
    return np.hstack([_cross_table(design.largest, effect, design.weights) for effect in design.others])


def _products_of_group_means(design: Design, table: Floats | None) -> Floats:
    """The part of the dummies' weighted cross-products that the largest effect explains."""
    if table is not None:
        scaled = table / np.sqrt(design.group_weights)[:, None]
        return np.asarray(scaled.T @ scaled)

    from tui_regress.stats.absorb.sparse import level_shares

    means = level_shares(design)
    return np.asarray((means.T @ (means * design.group_weights[:, None])).toarray())


def _independent_levels(design: Design) -> Mask:
    """Found from each row's dummies less those of one row in its group of the largest effect.

    These differences are dependent exactly where the demeaned dummies are, and their cross-products are
    whole numbers, which no weight or rounding error obscures.
    """
    from scipy.linalg.lapack import dpstrf

    base_rows = heaviest_members(design.largest, None)[design.largest.codes]
    bases = [Groups(codes=effect.codes[base_rows], count=effect.count) for effect in design.others]
    products = np.zeros((design.level_count, design.level_count))  # LAPACK reads the upper triangle alone
    for first, second in combinations_with_replacement(range(len(bases)), 2):
        block = products[design.level_ranges[first], design.level_ranges[second]]
        block += _cross_table(design.others[first], design.others[second], None)
        block -= _cross_table(design.others[first], bases[second], None)
        block -= _cross_table(bases[first], design.others[second], None)
        block += _cross_table(bases[first], bases[second], None)

    _, pivots, rank, _ = dpstrf(products, tol=_ZERO_PIVOT * products.trace())
    independent = np.zeros(design.level_count, bool)
    independent[pivots[:rank] - 1] = True  # LAPACK counts from 1
    return independent
