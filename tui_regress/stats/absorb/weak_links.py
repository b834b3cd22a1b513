"""The normal equations of the other effects, set up for designs in which few rows link the levels."""

from itertools import combinations

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array, diags_array, get_index_dtype

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.parallel import map_in_parallel
from tui_regress.stats.absorb.design import Design
from tui_regress.stats.absorb.graph import heaviest_members
from tui_regress.stats.absorb.multigrid import Multigrid


class _Block(Struct, frozen=True):
    """Part of the preconditioner. Any two effects form a graph; a block solves the equations of one such pair."""

    levels: Ints
    signs: Floats
    multigrid: Multigrid


class WeakLinkEquations:
    """Built from each row's dummies less those of one base row in its group of the largest effect.

    Demeaning gives these differences the same values as the dummies. But a group that stays at one level
    has differences of exactly zero, so it adds neither work nor rounding error.
    """

    def __init__(self, design: Design) -> None:
        self._design = design
        base_rows = heaviest_members(design.largest, design.weights)[design.largest.codes]
        self._differences = _differences(design, base_rows)

        cells = (design.largest.codes.astype(np.int32), np.arange(design.row_count, dtype=np.int32))
        membership = csr_array((design.row_weights(), cells))
        self._group_sums = membership @ self._differences
        weighted = self._differences if design.weights is None else diags_array(design.weights) @ self._differences
        self._products = (self._differences.T @ weighted).tocsr()
        self._blocks = _blocks(design, base_rows)

    def right_side(self, column: Floats) -> Floats:
        return np.asarray(self._differences.T @ self._design.weighted(column))

    def times(self, coefficients: Floats) -> Floats:
        """The matrix is not formed, since one group that meets many levels would fill it."""
        group_means = (self._group_sums @ coefficients) / self._design.group_weights
        return np.asarray(self._products @ coefficients - self._group_sums.T @ group_means)

    def solve_roughly(self, right_side: Floats) -> Floats:
        result = np.zeros(len(right_side))
        for block in self._blocks:
            result[block.levels] += block.signs * block.multigrid.solve(block.signs * right_side[block.levels])
        return result


def _differences(design: Design, base_rows: Ints) -> csr_array:
    """Where a row's level is not its base row's, it has 1 at its own and -1 at the other."""
    effect_count = len(design.others)
    index_type = get_index_dtype(maxval=2 * effect_count * design.row_count)  # narrow ones make every product quicker
    levels = np.stack(design.row_levels(), axis=1, dtype=index_type)
    base_levels = levels.take(base_rows, axis=0)
    differs = levels != base_levels
    pairs = np.column_stack([levels[differs], base_levels[differs]])
    row_starts = np.zeros(design.row_count + 1, index_type)
    row_starts[1:] = 2 * differs.cumsum(dtype=index_type)[effect_count - 1 :: effect_count]
    signs = np.tile([1.0, -1.0], len(pairs))
    return csr_array((signs, pairs.ravel(), row_starts), shape=(design.row_count, design.level_count))


def _blocks(design: Design, base_rows: Ints) -> list[_Block]:
    weights = design.row_weights()
    levels = [np.arange(levels.start, levels.stop) for levels in design.level_ranges]

    def with_largest(place: int) -> _Block:
        """Each of its groups ties the levels that it meets to that of its base row."""
        effect = design.others[place]
        multigrid = Multigrid(effect.count, starts=effect.codes, ends=effect.codes[base_rows], weights=weights)
        return _Block(levels=levels[place], signs=np.ones(effect.count), multigrid=multigrid)

    def of_pair(places: tuple[int, int]) -> _Block:
        """A row adds its two coefficients; with one sign changed it takes their difference, as an edge does."""
        first, second = (design.others[place] for place in places)
        signs = np.repeat([1.0, -1.0], [first.count, second.count])
        multigrid = Multigrid(len(signs), starts=first.codes, ends=first.count + second.codes, weights=weights)
        return _Block(levels=np.concatenate([levels[place] for place in places]), signs=signs, multigrid=multigrid)

    places = range(len(design.others))
    return map_in_parallel(with_largest, places) + map_in_parallel(of_pair, list(combinations(places, 2)))
