"""The textbook's matrices for this data. They are for showing: the fit is not computed from them.

With weights, XᵀX below is XᵀWX and so on. With absorbed effects, X and y have them taken out.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.state.state import State
from tui_regress.stats.block import Block
from tui_regress.stats.triangle import norms
from tui_regress.views.hand_fit import HandFit, hand_fit

_ROUNDING_RATIO = 1e-14
_MOST_ROWS_SHOWN = 8


class Excerpt(NamedTuple):
    """Which of some rows or columns to show."""

    indices: list[int]
    gap: int | None  # the place among `indices` before which some are left out


class _Departure(NamedTuple):
    """Your line less the best one."""

    column: int
    slope: float
    height_at_mean: float


def excerpt(count: int, most: int) -> Excerpt:
    """The first few and the last."""
    if count <= most:
        return Excerpt(list(range(count)), None)
    return Excerpt([*range(most - 1), count - 1], most - 1)


class Algebra(Struct, frozen=True, eq=False, dict=True):
    model: Model
    hand: HandFit | None

    @cached_property
    def best_beta(self) -> Floats:
        """With 0 for a redundant column."""
        return np.nan_to_num(self.model.fit.coefficients)

    @cached_property
    def your_beta(self) -> Floats:
        beta = self.best_beta.copy()
        if self.hand:
            departure = self._departure
            beta[departure.column] += departure.slope
            beta[0] += departure.height_at_mean - departure.slope * self.hand.bowl.best.x
        return beta

    @property
    def xtx(self) -> Floats:
        return self._products[:-1, :-1]

    @property
    def xty(self) -> Floats:
        return self._products[:-1, -1]

    @property
    def centred_xtx(self) -> Floats:
        """About the means, in a model with an intercept."""
        return self._centred_products[:-1, :-1]

    @property
    def centred_xty(self) -> Floats:
        return self._centred_products[:-1, -1]

    @cached_property
    def xtx_inverse(self) -> Floats:
        return _cross_products(self.model.fit.root.T)

    @cached_property
    def your_xte(self) -> Floats:
        """Xᵀe, for the residuals from your line."""
        if self.hand is None:
            return np.zeros(len(self.best_beta))
        fit = self.model.fit
        departure = self._departure
        from_height: Floats = fit.total_weight * departure.height_at_mean * fit.design_means
        from_slope: Floats = departure.slope * self.centred_xtx[departure.column]
        return 0.0 - from_height - from_slope  # from 0.0, so that a zero is not negative

    @property
    def sst(self) -> float:
        return self.model.fit.total_norm * self.model.fit.total_norm

    @property
    def ssr(self) -> float:
        return self.model.fit.explained_norm * self.model.fit.explained_norm

    @property
    def sse(self) -> float:
        return self.residual_length * self.residual_length

    @property
    def residual_length(self) -> float:
        return self.model.fit.residual_norm

    @property
    def is_exact(self) -> bool:
        return self.model.fit.is_exact

    @property
    def has_constant_y(self) -> bool:
        return not self.model.fit.total_norm

    @property
    def your_sse(self) -> float:
        return self.sse + self._distance_from_best * self._distance_from_best

    @property
    def your_r_squared(self) -> float:
        total = self.model.fit.total_norm
        return 1 - self.your_sse / total / total if total else math.nan

    @property
    def angle(self) -> float:
        """Between your residuals and the column space, in degrees."""
        if not self.residual_length and not self._distance_from_best:
            return math.nan
        return math.degrees(math.atan2(self.residual_length, self._distance_from_best))

    def some_rows(self, most: int) -> tuple[Block, int | None]:
        """The first few rows of the fit and its last, and where the gap is."""
        rows = _first_and_last_rows(self.model)
        shown = excerpt(len(rows), most)
        return self.model.read(np.array(rows)[shown.indices]), shown.gap

    def pseudoinverse(self, rows: Block) -> Floats:
        """Its columns for these rows: (XᵀWX)⁻¹XᵀW."""
        fit = self.model.fit
        columns: Floats = fit.root @ rows.weighted(fit.basis(rows.design)).T
        is_noise = np.abs(columns) <= _ROUNDING_RATIO * norms(fit.root, axis=1)[:, None]
        return rows.weighted(np.where(is_noise, 0.0, columns).T).T

    @cached_property
    def _products(self) -> Floats:
        return _cross_products(self.model.fit.centring.unshifted(self.model.fit.triangle))

    @cached_property
    def _centred_products(self) -> Floats:
        return _cross_products(self.model.fit.triangle[1:])

    @cached_property
    def _departure(self) -> _Departure:
        assert self.hand is not None
        yours = self.hand.yours
        best = self.hand.bowl.best
        return _Departure(self.hand.model_slice.slope_column, yours.slope - best.slope, yours.at(best.x) - best.y)

    @property
    def _distance_from_best(self) -> float:
        """From your Xβ to the best one."""
        if self.hand is None:
            return 0.0
        rms = math.hypot(self._departure.height_at_mean, self._departure.slope * self.hand.bowl.x_size)
        return math.sqrt(self.model.fit.total_weight) * rms


@cached(keep=1)
def algebra_of(state: State) -> Algebra:
    return Algebra(state.model, hand_fit(state))


def _cross_products(matrix: Floats) -> Floats:
    """MᵀM, with what rounding alone made set to zero."""
    products: Floats = matrix.T @ matrix
    lengths = np.sqrt(products.diagonal())
    products[np.abs(products) <= _ROUNDING_RATIO * np.outer(lengths, lengths)] = 0.0
    return products


@cached(keep=2, cells=cells_of_model)
def _first_and_last_rows(model: Model) -> list[int]:
    rows = range(model.row_count) if model.used is None else np.flatnonzero(model.used)
    return [int(rows[index]) for index in excerpt(len(rows), _MOST_ROWS_SHOWN).indices]
