"""The normal equations of the other effects, once the largest is removed, as sparse matrices."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from tui_regress.base.arrays import Floats
from tui_regress.stats.absorb.design import Design
from tui_regress.stats.absorb.graph import heaviest_members


class SparseEquations:
    """Built from each row's dummies less those of one base row in its group of the largest effect.

    Demeaning gives these differences the same values as the dummies. But a group that stays at one level
    has differences of exactly zero, so it adds neither work nor rounding error.
    """

    def __init__(self, design: Design) -> None:
        self._design = design
        self.base_rows = heaviest_members(design.largest, design.weights)[design.largest.codes]
        dummies = _dummies(design)
        self._differences = dummies - dummies[self.base_rows]

        rows = np.arange(design.row_count)
        membership = csr_array((design.row_weights(), (design.largest.codes, rows)))
        self._group_sums = membership @ self._differences
        weighted = diags_array(design.row_weights()) @ self._differences
        self._products = (self._differences.T @ weighted).tocsr()

    def right_side(self, column: Floats) -> Floats:
        """For a column that is already demeaned."""
        return np.asarray(self._differences.T @ self._design.weighted(column))

    def times(self, coefficients: Floats) -> Floats:
        """The matrix is not formed, since one group that meets many levels would fill it."""
        group_means = (self._group_sums @ coefficients) / self._design.group_weights
        return np.asarray(self._products @ coefficients - self._group_sums.T @ group_means)


def level_shares(design: Design) -> csr_array:
    """For each group of the largest effect, the share of its weight at each level of the others."""
    groups = design.largest.codes
    row_shares = design.row_weights() / design.group_weights[groups]
    return csr_array((row_shares, (groups, np.arange(design.row_count)))) @ _dummies(design)


def _dummies(design: Design) -> csr_array:
    levels = np.column_stack(design.row_levels()).ravel()
    row_starts = np.arange(0, len(levels) + 1, len(design.others))
    return csr_array((np.ones(len(levels)), levels, row_starts), shape=(design.row_count, design.level_count))
