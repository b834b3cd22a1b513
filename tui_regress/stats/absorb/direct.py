"""Solves for the other effects by a Cholesky factor, where they have few levels."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.design import Design, RowFigures, Step, looked_up_in
from tui_regress.stats.absorb.graph import free_nodes, heaviest_members, spanning_edges
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.lower_triangles import cross_products_of_lower, inverse_of_lower

_TABLE_CELLS_PER_ROW = 4
_SMALL_TABLE = 1_000_000
_CACHED_CELLS = 65_536
_ZERO_PIVOT = 1e-13  # as a share of the trace

_Table = NDArray[np.float64 | np.unsignedinteger]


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

    def variances(self) -> RowFigures:
        """For each row, (d - m)' V (d - m): d its dummies, m their means in its group, V the inverse matrix."""
        design = self._design
        inverse = cross_products_of_lower(self._inverse_factor)
        if self._table is None:
            from tui_regress.stats.absorb.sparse import group_terms

            group_terms_of = looked_up_in(group_terms(design, inverse))
        else:
            group_terms_of = _group_terms(design, inverse, self._table)

        def variances_of(rows: RowChoice) -> Floats:
            variances = group_terms_of(rows)
            for first, second in product(design.row_levels(rows), repeat=2):
                variances += inverse.take(first * design.level_count + second)
            return variances

        return variances_of


def _group_terms(design: Design, inverse: Floats, table: _Table) -> RowFigures:
    """m'Vm - 2 d'Vm for each row."""
    terms = np.empty(table.shape)  # a row takes one of these for each of its levels

    def fill(groups: slice) -> None:
        shares = table[groups] / design.group_weights[groups, None]
        products = shares @ inverse
        of_means = np.einsum("ij,ij->i", shares, products)[:, None]
        terms[groups] = of_means / len(design.others) - 2 * products

    def terms_of(rows: RowChoice) -> Floats:
        group_starts = design.largest.codes[rows] * design.level_count
        total, *others = (terms.take(group_starts + levels) for levels in design.row_levels(rows))
        for part in others:
            total += part
        return total

    run_in_parallel(fill, list(_blocks_of_groups(design)))
    return terms_of


def _blocks_of_groups(design: Design) -> Iterator[slice]:
    """Of the table of groups by levels."""
    return spans(design.largest.count, max(design.level_count, _CACHED_CELLS // design.level_count))


def _equations(design: Design, table: _Table | None) -> tuple[Floats, Mask]:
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


def _cross_table(rows: Groups, columns: Groups, weights: Floats | None) -> _Table:
    """The weight of each combination of two effects' levels. Counts are held in as few bytes as they can be."""
    cell_type = np.min_scalar_type(rows.sizes.max()) if weights is None else weights.dtype
    table = np.zeros(rows.count * columns.count, cell_type)
    for span in spans(len(rows.codes)):
        cells = rows.codes[span] * columns.count + columns.codes[span]
        np.add.at(table, cells, cell_type.type(1) if weights is None else weights[span])
    return table.reshape(rows.count, columns.count)


def _table_of_groups_by_levels(design: Design) -> _Table | None:
    """The weight of each group of the largest effect at each level of the others; None if it would be mostly empty."""
    cells = design.largest.count * design.level_count
    if cells > max(_SMALL_TABLE, _TABLE_CELLS_PER_ROW * design.row_count):
        return None
    tables = [_cross_table(design.largest, effect, design.weights) for effect in design.others]
    return tables[0] if len(tables) == 1 else np.hstack(tables)


def _products_of_group_means(design: Design, table: _Table | None) -> Floats:
    """The part of the dummies' weighted cross-products that the largest effect explains."""
    if table is not None:
        products = np.zeros((design.level_count, design.level_count))
        for block in _blocks_of_groups(design):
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
    bases = [Groups.of(codes=effect.codes[base_rows], count=effect.count) for effect in design.others]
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
