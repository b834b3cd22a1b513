"""The table of the largest effect's groups by the other effects' levels, for when most of it would be empty.

Only its filled cells are held. The work on them goes with the number of pairs of cells that share a group.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import tick
from tui_regress.stats.absorb.design import Design, RowFigures
from tui_regress.stats.absorb.runs import Runs

_ROWS_PER_PART = 50_000
_CELLS_PER_BUNDLE = 50_000  # few enough to stay in the processor's cache
_CELLS_PER_WHOLE_BLOCK = 1_000_000
_CROWDED_SHARE = 0.1  # of the levels; a group that meets more is quicker to multiply out with its zeros


class _WholeBlock(Struct, frozen=True):
    """Some groups' rows of the table, with their zeros."""

    shares: Floats  # (groups, levels)
    cells: Ints  # the filled ones, as `FilledCells` numbers them
    places: tuple[Ints, Ints]  # of those, in `shares`


class FilledCells:
    """A group's cells lie together, in order of level. A cell's share is its part of its group's weight."""

    def __init__(self, design: Design) -> None:
        self._design = design
        most_cells = len(design.others) * design.row_count  # room that is never written takes no memory
        level_type = np.min_scalar_type(design.level_count)
        self._levels = np.empty(most_cells, level_type)
        self._shares = np.empty(most_cells)
        self._firsts = np.empty(design.largest.count, np.intp)  # where each group's cells start
        self._counts = np.empty(design.largest.count, np.intp)
        self._places_in_group = np.empty((len(design.others), design.row_count), level_type)  # of each row's cells

        by_group = Runs.of(design.largest.codes.copy())
        cuts = by_group.starts.searchsorted(np.arange(0, design.row_count, _ROWS_PER_PART)).tolist()
        parts = [slice(start, stop) for start, stop in pairwise([*cuts, design.largest.count]) if start < stop]
        run_in_parallel(partial(self._find_cells, by_group), parts)
        self._is_crowded = self._counts > _CROWDED_SHARE * design.level_count

    def _find_cells(self, by_group: Runs, groups: slice) -> None:
        design = self._design
        effect_count = len(design.others)
        sizes = by_group.sizes[groups]
        rows_before = by_group.starts[groups.start]
        rows = by_group.order[rows_before : rows_before + sizes.sum()]
        group_starts = np.repeat(np.arange(len(sizes)) * design.level_count, sizes)
        runs = Runs.of(np.concatenate([group_starts + levels for levels in design.row_levels(rows)]))
        owners = runs.values // design.level_count
        counts = np.bincount(owners)
        firsts = counts.cumsum() - counts
        weights = runs.sizes if design.weights is None else runs.sums(np.tile(design.weights[rows], effect_count))

        room = slice(effect_count * rows_before, effect_count * rows_before + len(owners))
        self._levels[room] = runs.values - owners * design.level_count
        self._shares[room] = weights / design.group_weights[groups].take(owners)
        self._firsts[groups] = room.start + firsts
        self._counts[groups] = counts
        places = runs.spread(np.arange(len(owners)) - firsts.take(owners)).reshape(effect_count, -1)
        for effect_places, found in zip(self._places_in_group, places, strict=True):
            effect_places[rows] = found

    def products_of_shares(self) -> Floats:
        level_count = self._design.level_count
        group_weights = self._design.group_weights
        above_diagonal = np.zeros(level_count**2)
        bundles = list(self._bundles())
        for done, groups in enumerate(bundles):
            tick(done / len(bundles))
            cells, levels, shares = self._bundle(groups)
            weights = shares * group_weights[groups]
            for first in range(len(cells) - 1):
                pairs = levels[first] * level_count + levels[first + 1 :]
                np.add.at(above_diagonal, pairs.ravel(), (weights[first] * shares[first + 1 :]).ravel())
        upper = above_diagonal.reshape(level_count, level_count)
        products: Floats = upper + upper.T

        def products_of_crowded(groups: Ints) -> Floats:
            scaled = self._whole_block(groups).shares * np.sqrt(group_weights[groups, None])
            return scaled.T @ scaled

        def add_to_products(part: Floats) -> None:
            np.add(products, part, out=products)

        run_in_parallel(products_of_crowded, list(self._crowded_blocks()), add_to_products)
        return products

    def group_terms(self, inverse: Floats) -> RowFigures:
        design = self._design
        diagonal = inverse.diagonal().copy()
        terms = np.empty(len(self._shares))  # a row takes one of these for each of its cells

        def fill_bundle(groups: Ints) -> None:
            cells, levels, shares = self._bundle(groups)
            own_variances = diagonal.take(levels)
            products = own_variances * shares
            for first in range(len(cells) - 1):
                later = slice(first + 1, None)
                of_pairs = inverse.take(levels[first] * design.level_count + levels[later])
                products[first] += np.einsum("cg,cg->g", of_pairs, shares[later])
                of_pairs *= shares[first]
                products[later] += of_pairs
            of_means = np.einsum("cg,cg->g", shares, products)
            terms[cells] = of_means / len(design.others) - 2 * products + own_variances

        def fill_crowded(groups: Ints) -> None:
            block = self._whole_block(groups)
            products = block.shares @ inverse
            of_means = np.einsum("gl,gl->g", block.shares, products)[:, None]
            terms[block.cells] = (of_means / len(design.others) - 2 * products + diagonal)[block.places]

        def terms_of(rows: RowChoice) -> Floats:
            cells = self._firsts.take(design.largest.codes[rows]) + self._places_in_group[:, rows]
            total: Floats = terms.take(cells).sum(axis=0)
            return total

        run_in_parallel(fill_bundle, list(self._bundles()))
        run_in_parallel(fill_crowded, list(self._crowded_blocks()))
        return terms_of

    def _bundles(self) -> Iterator[Ints]:
        """Groups that have equally many cells, and so can be worked on together. None of them is crowded."""
        groups = np.flatnonzero(~self._is_crowded)
        runs = Runs.of(self._counts[groups])
        for count, alike in zip(runs.values.tolist(), np.split(groups[runs.order], runs.starts)[1:], strict=True):
            yield from _in_parts(alike, _CELLS_PER_BUNDLE // count)

    def _bundle(self, groups: Ints) -> tuple[Ints, Ints, Floats]:
        """Their cells, and the levels and shares of those, with a column for each group."""
        cells = self._firsts[groups] + np.arange(self._counts[groups[0]])[:, None]
        return cells, self._levels.take(cells).astype(np.intp), self._shares.take(cells)

    def _crowded_blocks(self) -> Iterator[Ints]:
        return _in_parts(np.flatnonzero(self._is_crowded), _CELLS_PER_WHOLE_BLOCK // self._design.level_count)

    def _whole_block(self, groups: Ints) -> _WholeBlock:
        counts = self._counts[groups]
        owners = np.repeat(np.arange(len(groups)), counts)
        firsts_in_block = counts.cumsum() - counts
        cells = np.arange(len(owners)) + (self._firsts[groups] - firsts_in_block)[owners]
        places = (owners, self._levels[cells].astype(np.intp))
        shares = np.zeros((len(groups), self._design.level_count))
        shares[places] = self._shares[cells]
        return _WholeBlock(shares, cells, places)


def _in_parts(groups: Ints, size: int) -> Iterator[Ints]:
    size = max(size, 1)
    return (groups[start : start + size] for start in range(0, len(groups), size))
