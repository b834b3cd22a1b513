"""Solves for the other effects by a Cholesky factor, where they have few levels."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.design import Design, Step
from tui_regress.stats.absorb.graph import free_nodes, heaviest_members, spanning_edges
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.lower_triangles import cross_products_of_lower, inverse_of_lower

_TABLE_CELLS_PER_ROW = 4
_SMALL_TABLE = 1_000_000
_CACHED_CELLS = 65_536
_ZERO_PIVOT = 1e-13  # as a share of the trace


class DirectSolver:
    variances_are_exact = True
    rank_is_exact = True

    def __init__(self, design: Design) -> None:
        self._design = design
        self._table = _table_of_groups_by_levels(design)
        matrix, free = _equations(design, self._table)
        self.rank = design.largest.count + int(np.count_nonzero(free))
        # A level that is not free gets an equation of its own, and no part in the inverse. That spares a copy.
        fixed = np.flatnonzero(~free)
        matrix[fixed] = 0.0
        matrix[:, fixed] = 0.0
        matrix[fixed, fixed] = 1.0
        try:
            factor = np.linalg.cholesky(matrix)
        except np.linalg.LinAlgError:
            raise design.convergence_error() from None
        self._inverse_factor = inverse_of_lower(np.asarray(factor, float), out=matrix)
        self._inverse_factor[fixed, fixed] = 0.0

    def fit(self, column: Floats, tolerance: float) -> Step:
        """The fit is as close as rounding allows, whatever the tolerance."""
        rotated = self._inverse_factor @ self._design.level_sums(column)
        return Step(coefficients=rotated @ self._inverse_factor, size=float(np.linalg.norm(rotated)))

    def variances(self) -> Floats:
        """For each row, (d - m)' V (d - m): d its dummies, m their means in its group, V the inverse matrix."""
        design = self._design
        inverse = cross_products_of_lower(self._inverse_factor)
        if self._table is None:
            from tui_regress.stats.absorb.sparse import group_terms

            variances = group_terms(design, inverse)
        else:
            variances = self._group_terms(inverse, self._table)
        for span in spans(design.row_count):
            row_levels = design.row_levels(span)
            for first, second in product(row_levels, repeat=2):
                variances[span] += inverse.take(first * design.level_count + second)
        return variances

    def _group_terms(self, inverse: Floats, table: Floats) -> Floats:
        """m'Vm - 2 d'Vm for each row."""
        design = self._design
        terms = table @ inverse  # a row takes one of these for each of its levels
        for block in spans(design.largest.count, max(1, _CACHED_CELLS // design.level_count)):
            group_weights = design.group_weights[block, None]
            products = terms[block] / group_weights
            of_means = np.einsum("ij,ij->i", table[block], products)[:, None] / group_weights
            terms[block] = of_means / len(design.others) - 2 * products
        variances = np.zeros(design.row_count)

        def add_terms(span: slice) -> None:
            group_starts = design.largest.codes[span] * design.level_count
            for levels in design.row_levels(span):
                variances[span] += terms.take(group_starts + levels)

        run_in_parallel(add_terms, list(spans(design.row_count)))
        return variances


def _equations(design: Design, table: Floats | None) -> tuple[Floats, Mask]:
    """The matrix of the normal equations, and a largest set of levels that are linearly independent."""
    matrix = _products_of_group_means(design, table)
    np.negative(matrix, out=matrix)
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
    starts, ends = spanning_edges(matrix != 0)
    return matrix, free_nodes(starts, ends, degrees=diagonal)


def _cross_table(rows: Groups, columns: Groups, weights: Floats | None) -> Floats:
    """The weight of each combination of two effects' levels."""
    table = np.zeros(rows.count * columns.count)
    for span in spans(len(rows.codes)):
        cells = rows.codes[span] * columns.count + columns.codes[span]
        np.add.at(table, cells, 1.0 if weights is None else weights[span])
    return table.reshape(rows.count, columns.count)


def _table_of_groups_by_levels(design: Design) -> Floats | None:
    """The weight of each group of the largest effect at each level of the others; None if it would be mostly empty."""
    cells = design.largest.count * design.level_count
    if cells > max(_SMALL_TABLE, _TABLE_CELLS_PER_ROW * design.row_count):
        return None
    tables = [_cross_table(design.largest, effect, design.weights) for effect in design.others]
    return tables[0] if len(tables) == 1 else np.hstack(tables)


def _products_of_group_means(design: Design, table: Floats | None) -> Floats:
    """The part of the dummies' weighted cross-products that the largest effect explains."""
    if table is not None:
        products = np.zeros((design.level_count, design.level_count))
        for block in spans(len(table), max(design.level_count, _CACHED_CELLS // design.level_count)):
            scaled = table[block] / np.sqrt(design.group_weights[block, None])
            products += scaled.T @ scaled
        return products

    from tui_regress.stats.absorb.sparse import products_of_shares

    return products_of_shares(design)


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
