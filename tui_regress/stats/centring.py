"""Shifting each column towards zero before the fit, so that years and timestamps keep their digits."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.stats.block import Block
from tui_regress.stats.triangle import norms

SAMPLE_ROWS = 255

_MOST_GROWTH = 1e4


class Centring(Struct, frozen=True, eq=False):
    """Its arrays have the design's columns and then the response, which is how they are factorised."""

    intercept: bool  # without one, a shift would change the model, so none is made
    shift: Floats
    sample: Floats  # some rows as they were given, which show how precisely each column was saved

    @staticmethod
    def of(rows: Block, intercept: bool) -> "Centring":
        sample = np.column_stack([rows.design, rows.response])
        shift = np.zeros(sample.shape[1])
        if intercept and len(sample):
            # A middle value, not the mean: an outlier cannot pull it, and a constant column becomes exactly zero.
            shift[1:] = np.sort(sample[:, 1:], axis=0)[len(sample) // 2]
        return Centring(intercept, shift, sample)

    @property
    def design_shift(self) -> Floats:
        return self.shift[:-1]

    @property
    def response_shift(self) -> float:
        return float(self.shift[-1])

    @property
    def first_slope(self) -> int:
        """The first design column that is not the intercept."""
        return 1 if self.intercept else 0

    def matrix_to_factorise(self, block: Block) -> Floats:
        """The design and the response side by side, shifted and weighted."""
        matrix = np.empty((len(block), len(self.shift)), order="F")
        np.subtract(block.design, self.design_shift, out=matrix[:, :-1])
        np.subtract(block.response, self.response_shift, out=matrix[:, -1])
        return block.weighted(matrix)

    def costs_digits(self, triangle: Floats) -> bool:
        """Whether shifting has made some column of these rows far larger, and not smaller."""
        return bool((norms(triangle) > _MOST_GROWTH * norms(self.unshifted(triangle))).any())

    def unshifted(self, triangle: Floats) -> Floats:
        """The triangle of the columns as given, from that of the shifted ones."""
        return triangle + np.outer(triangle[:, 0], self.shift)
