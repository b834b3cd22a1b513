"""What leaving out rows would do to one coefficient's classical t value, from those rows and the fit alone.

It subtracts, and takes absorbed effects as fixed, so it only guides a search. What is reported comes from a refit.
"""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.block import Block
from tui_regress.stats.fit import Fit
from tui_regress.stats.triangle import norm

_SMALLEST_SQUARED_ERROR = 1e-12
_LEAST_SHARE_LEFT = 1e-8  # of a direction of the design; with less, the removed rows alone set a coefficient


class Removable(Struct, frozen=True, eq=False, kw_only=True):
    """Some rows of a fit. They are weighted, and in units of the first fit's sigma."""

    basis: Floats  # their part of one that is orthonormal over all the fit's rows
    residuals: Floats
    absorbed_leverage: Floats
    direction: Floats  # takes coordinates in the basis to the coefficient
    estimate: float
    squared_error: float
    df: int

    @staticmethod
    def of(fit: Fit, column: int, block: Block) -> "Removable":
        """The block must have been read with its leverage."""
        root_length = norm(fit.root[column])
        return Removable(
            basis=block.weighted(fit.basis(block.design)),
            residuals=block.weighted(fit.residuals(block)) / fit.sigma,
            absorbed_leverage=np.zeros(len(block)) if block.absorbed_leverage is None else block.absorbed_leverage,
            direction=fit.root[column] / root_length,
            estimate=float(fit.coefficients[column]) / root_length / fit.sigma,
            squared_error=float(fit.df),
            df=fit.df,
        )

    @property
    def t_value(self) -> float:
        variance = max(self.squared_error, _SMALLEST_SQUARED_ERROR) / self.df
        return self.estimate / math.sqrt(variance * float(self.direction @ self.direction))

    def t_changes(self) -> Floats:
        """With each row in turn left out. NaN for one that alone sets a coefficient."""
        remainder = 1 - np.einsum("ij,ij->i", self.basis, self.basis) - self.absorbed_leverage
        remainder[remainder < _LEAST_SHARE_LEFT] = np.nan
        deleted_residuals = self.residuals / remainder
        pull = self.basis @ self.direction
        squared_error = np.maximum(self.squared_error - self.residuals * deleted_residuals, _SMALLEST_SQUARED_ERROR)
        variance = squared_error / (self.df - 1) * (self.direction @ self.direction + pull**2 / remainder)
        changes: Floats = (self.estimate - pull * deleted_residuals) / np.sqrt(variance) - self.t_value
        return changes

    def without(self, places: Ints) -> "Removable | None":
        """The other rows, in the fit that lacks these. None if it would also lack a coefficient."""
        basis = self.basis[places]
        residuals = self.residuals[places]
        remainder = 1 - self.absorbed_leverage[places]
        shares_left, axes = np.linalg.eigh(np.eye(len(self.direction)) - (basis.T / remainder) @ basis)
        if not shares_left.min() > _LEAST_SHARE_LEFT:
            return None
        rotation = axes / np.sqrt(shares_left)
        shift = -(residuals / remainder) @ basis @ rotation
        direction = self.direction @ rotation
        other_basis = np.delete(self.basis, places, axis=0) @ rotation
        return Removable(
            basis=other_basis,
            residuals=np.delete(self.residuals, places) - other_basis @ shift,
            absorbed_leverage=np.delete(self.absorbed_leverage, places),
            direction=direction,
            estimate=self.estimate + float(direction @ shift),
            squared_error=self.squared_error - float(residuals @ (residuals / remainder) + shift @ shift),
            df=self.df - len(places),
        )
