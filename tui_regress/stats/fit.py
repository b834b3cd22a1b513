"""A least-squares fit, and the figures that follow from it with no pass over the rows."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.block import Block
from tui_regress.stats.centring import Centring
from tui_regress.stats.reduction import Reduction
from tui_regress.stats.triangle import norms

# `rounding_noise` is a generous bound. Unless the fit is exact, only this much less is taken for zero.
_NOISE_SAFETY_FACTOR = 16


class Projection(NamedTuple):
    """Of some rows on a fit. The arrays are new, so they may be written to."""

    predicted: Floats
    residuals: Floats
    basis: Floats


class Fit(Struct, frozen=True, eq=False, dict=True):
    """NaN marks whatever is undefined. A norm is the root of a weighted sum of squares."""

    reduction: Reduction
    centring: Centring
    kept: Ints  # the design columns that are not redundant
    inverse: Floats  # of the kept columns' triangle
    coordinates: Floats  # of the fitted values, in `basis`
    solution: Floats  # coefficients for the shifted columns; 0 for a redundant one
    intercept: float  # for the columns as given
    residual_norm: float
    rounding_noise: float  # the residual norm that rounding alone would explain
    absorbed_df: int = 0  # the parameters of absorbed effects, beyond the intercept

    @property
    def n(self) -> int:
        return self.reduction.row_count

    @property
    def total_weight(self) -> float:
        return self.reduction.total_weight

    @property
    def triangle(self) -> Floats:
        return self.reduction.triangle

    @property
    def has_intercept(self) -> bool:
        return self.centring.intercept

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def parameter_count(self) -> int:
        return self.rank + self.absorbed_df

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return self.n - self.parameter_count

    @property
    def is_exact(self) -> bool:
        return self.n > 0 and self.residual_norm == 0

    @cached_property
    def coefficients(self) -> Floats:
        """For the columns as given; NaN for a redundant one."""
        coefficients = np.full(len(self.solution), np.nan)
        coefficients[self.kept] = self.solution[self.kept]
        if self.has_intercept and self.n:
            coefficients[0] = self.intercept
        # A coefficient that moves the fitted values by less than rounding does is zero, not 3e-17.
        column_norms = norms(self.centring.unshifted(self.triangle))[:-1]
        coefficients[np.abs(coefficients) * column_norms <= self._negligible_norm] = 0.0
        return coefficients

    @property
    def design_means(self) -> Floats:
        """For a model with an intercept."""
        return self._means[:-1]

    @property
    def response_mean(self) -> float:
        """For a model with an intercept."""
        return float(self._means[-1])

    @property
    def design_spreads(self) -> Floats:
        """Each design column's norm about its mean; about zero in a model with no intercept."""
        return self._spreads[:-1]

    @property
    def total_norm(self) -> float:
        """The response's norm about its mean; about zero in a model with no intercept."""
        spread = float(self._spreads[-1])
        if self.is_exact and spread <= self.rounding_noise:
            return 0.0
        return spread

    @property
    def explained_norm(self) -> float:
        length = math.hypot(*(self.triangle[self.centring.first_slope :, :-1] @ self.solution))
        return length if length > self._negligible_norm else 0.0

    @property
    def sigma(self) -> float:
        return self.residual_norm / math.sqrt(self.df) if self.df > 0 else math.nan

    @property
    def r_squared(self) -> float:
        if not self.total_norm:
            return math.nan
        return (self.explained_norm / math.hypot(self.explained_norm, self.residual_norm)) ** 2

    @cached_property
    def shifted_root(self) -> Floats:
        """`inverse` with a row for every design column. Times its own transpose it inverts the shifted XᵀX."""
        root = np.zeros((len(self.solution), self.rank))
        root[self.kept] = self.inverse
        return root

    @cached_property
    def root(self) -> Floats:
        """As `shifted_root`, for the columns as given. It takes coordinates in `basis` to coefficients."""
        root = self.shifted_root.copy()
        root[:1] -= self.centring.design_shift @ self.shifted_root
        return root

    def predict(self, design: Floats) -> Floats:
        """With no offset added."""
        return self._explained(design - self.centring.design_shift) + self.centring.response_shift

    def residuals(self, block: Block) -> Floats:
        """In the response's own units: not weighted."""
        return self._residuals(block, self._explained(block.design - self.centring.design_shift))

    def basis(self, design: Floats) -> Floats:
        """The rows in a basis of the design that is orthonormal once the rows are weighted."""
        return self._basis(design - self.centring.design_shift)

    def project(self, block: Block) -> Projection:
        """`predict`, `residuals` and `basis` at once, for less work."""
        shifted = block.design - self.centring.design_shift
        explained = self._explained(shifted)
        residuals = self._residuals(block, explained)
        explained += self.centring.response_shift
        return Projection(explained, residuals, self._basis(shifted))

    def _explained(self, shifted: Floats) -> Floats:
        if not self.n:
            return np.full(len(shifted), np.nan)
        return shifted @ self.solution

    def _residuals(self, block: Block, explained: Floats) -> Floats:
        residuals: Floats = block.response - self.centring.response_shift
        residuals -= explained
        if self.is_exact:
            residuals[np.abs(block.weighted(residuals)) <= self.rounding_noise] = 0.0
        return residuals

    def _basis(self, shifted: Floats) -> Floats:
        return (self.shifted_root.T @ shifted.T).T  # transposed, so that the columns come out contiguous

    @property
    def _negligible_norm(self) -> float:
        return self.rounding_noise if self.is_exact else self.rounding_noise / _NOISE_SAFETY_FACTOR

    @cached_property
    def _means(self) -> Floats:
        intercept_norm = self.triangle[0, 0] or np.nan
        means: Floats = self.centring.shift + self.triangle[0] / intercept_norm
        return means

    @cached_property
    def _spreads(self) -> Floats:
        return norms(self.triangle[self.centring.first_slope :])
