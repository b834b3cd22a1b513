"""The table of the largest effect's groups by the other effects' levels, for when it is small enough to hold whole."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.parallel import run_in_parallel
from tui_regress.base.progress import spans
from tui_regress.stats.absorb.design import Design, RowFigures
from tui_regress.stats.absorb.groups import Groups

_CACHED_CELLS = 65_536


def cross_table(rows: Groups, columns: Groups, weights: Floats | None) -> NDArray[np.float64 | np.unsignedinteger]:
    """The weight of each combination of two effects' levels. Counts are held in as few bytes as they can be."""
    cell_type = np.min_scalar_type(rows.sizes.max()) if weights is None else weights.dtype
    table = np.zeros(rows.count * columns.count, cell_type)
    for span in spans(len(rows.codes)):
        cells = rows.codes[span] * columns.count + columns.codes[span]
        np.add.at(table, cells, cell_type.type(1) if weights is None else weights[span])
    return table.reshape(rows.count, columns.count)


class WholeTable:
    def __init__(self, design: Design) -> None:
        self._design = design
        tables = [cross_table(design.largest, effect, design.weights) for effect in design.others]
        self._weights = tables[0] if len(tables) == 1 else np.hstack(tables)

    def products_of_shares(self) -> Floats:
        design = self._design
        products = np.zeros((design.level_count, design.level_count))
        for groups in self._blocks():
            scaled = self._weights[groups] / np.sqrt(design.group_weights[groups, None])
            products += scaled.T @ scaled
        return products

    def group_terms(self, inverse: Floats) -> RowFigures:
        design = self._design
        terms = np.empty(self._weights.shape)  # a row takes one of these for each of its levels

        def fill(groups: slice) -> None:
            shares = self._weights[groups] / design.group_weights[groups, None]
            products = shares @ inverse
            of_means = np.einsum("ij,ij->i", shares, products)[:, None]
            terms[groups] = of_means / len(design.others) - 2 * products + inverse.diagonal()

        def terms_of(rows: RowChoice) -> Floats:
            group_starts = design.largest.codes[rows] * design.level_count
            total, *others = (terms.take(group_starts + levels) for levels in design.row_levels(rows))
            for part in others:
                total += part
            return total

        run_in_parallel(fill, list(self._blocks()))
        return terms_of

    def _blocks(self) -> Iterator[slice]:
        level_count = self._design.level_count
        return spans(len(self._weights), max(level_count, _CACHED_CELLS // level_count))
