"""The other effects' dummies as sparse matrices, for groups that each meet few of their levels."""

import numpy as np
from scipy.sparse import csr_array

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.design import Design

_BLOCK_CELLS = 1_000_000
_LEVELS_PER_TASK = 128
_COST_OF_LOOKING_UP = 20  # one cell of a matrix, beside that of a cell in a run of them


def level_shares(design: Design) -> csr_array:
    """For each group of the largest effect, the share of its weight at each level of the others."""
    row_shares = design.row_weights() / design.group_weights[design.largest.codes]
    effect_count = len(design.others)
    cells = (np.tile(design.largest.codes, effect_count), np.concatenate(design.row_levels()))
    shape = (design.largest.count, design.level_count)
    return csr_array((np.tile(row_shares, effect_count), cells), shape=shape)  # which adds up and sorts the cells


def products_of_shares(design: Design) -> Floats:
    """The cross-products of `level_shares`, weighted by the groups' weights."""
    shares = level_shares(design)
    by_level = shares.T.tocsr()
    weighted = (shares * design.group_weights[:, None]).tocsr()
    products = np.empty((design.level_count, design.level_count))

    def fill(levels: slice) -> None:
        products[levels] = (by_level[levels] @ weighted).toarray()

    run_in_parallel(fill, list(spans(design.level_count, _LEVELS_PER_TASK)))
    return products


def dummies_of(design: Design) -> csr_array:
    levels = np.column_stack(design.row_levels()).ravel()
    row_starts = np.arange(0, len(levels) + 1, len(design.others))
    return csr_array((np.ones(len(levels)), levels, row_starts), shape=(design.row_count, design.level_count))


def group_terms(design: Design, inverse: Floats) -> Floats:
    """m'Vm - 2 d'Vm for each row: d its dummies, m its group's `level_shares`, V the inverse."""
    shares = level_shares(design)
    products = csr_array((_product_where_filled(shares, inverse), shares.indices, shares.indptr), shape=shares.shape)
    groups = design.largest.codes
    terms: Floats = (shares * products).sum(axis=1)[groups]
    for levels in design.row_levels():
        terms -= 2 * products[groups, levels]
    return terms


def _product_where_filled(shares: csr_array, matrix: Floats) -> Floats:
    """The cells of `shares @ matrix` in which `shares` has a value. Groups that have equally many are done together."""
    sizes = np.diff(shares.indptr)
    level_count = len(matrix)
    products = np.empty(shares.nnz)

    def looks_up(size: int) -> bool:
        return size * _COST_OF_LOOKING_UP < level_count

    def fill(groups: Ints) -> None:
        size = sizes[groups[0]]
        cells = shares.indptr[groups, None] + np.arange(size)
        levels = shares.indices[cells].astype(np.intp)
        if looks_up(size):
            among_levels = matrix.take(levels[:, :, None] * level_count + levels[:, None, :])
            products[cells] = np.einsum("gij,gj->gi", among_levels, shares.data[cells])
        else:
            products[cells] = np.take_along_axis(shares[groups] @ matrix, levels, axis=1)

    tasks = []
    for size in np.unique(sizes).tolist():
        groups = np.flatnonzero(sizes == size)
        step = max(1, _BLOCK_CELLS // (size * size if looks_up(size) else level_count))
        tasks += [groups[start : start + step] for start in range(0, len(groups), step)]
    run_in_parallel(fill, tasks)
    return products
