"""What each row does to a fit."""

import math
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.fit import Fit
from tui_regress.stats.rows import Rows, blocks

ROW_FIGURES = ("fitted", "residual", "leverage", "std_residual", "cooks_distance")


def leverages(basis: Floats) -> Floats:
    leverage: Floats = np.einsum("ij,ij->i", basis, basis)
    leverage[leverage > 1 - 1e-12] = 1.0
    return leverage


@dataclass(frozen=True, eq=False)
class RowStats:
    """A row that is not in the fit has a fitted value and a residual, if they can be computed, and nothing else."""

    fit: Fit
    fitted: Floats
    residual: Floats
    leverage: Floats
    std_residual: Floats
    cooks_distance: Floats

    @property
    def loo_error(self) -> float:
        """The root mean square error in predicting each row from all the others."""
        if self.fit.df <= 0 or (self.leverage == 1).any():
            return math.nan
        scale = self.fit.sigma or 1.0
        return scale * math.sqrt(np.nansum((self.residual / scale / (1 - self.leverage)) ** 2) / self.fit.n)

    def most_influential(self, count: int) -> Ints:
        """Rows by Cook's distance. A row with leverage 1 has none, because it alone sets a coefficient: it is first."""
        return np.concatenate([np.flatnonzero(self.leverage == 1), largest(self.cooks_distance, count)])[:count]


def largest(scores: Floats, count: int) -> Ints:
    """Where the `count` largest scores are, largest first and ties in order, passing over NaN."""
    # The cut-off for an even sample is a safe one for the whole, and leaves few to sort.
    sample = scores[:: max(1, len(scores) // (64 * count + 4096))]
    sample = np.sort(sample[~np.isnan(sample)])
    candidates = np.flatnonzero(scores >= (sample[-count] if 0 < count <= len(sample) else -np.inf))
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def row_stats(fit: Fit, matrix: Floats, used: Mask | None) -> RowStats:
    residual, leverage = fit.residuals(matrix), leverages(fit.basis(matrix))
    if used is not None:
        leverage[~used] = np.nan
    residual[leverage == 1] = 0.0
    room = np.where(leverage < 1, 1 - leverage, np.nan)
    standard = residual / (fit.sigma or math.nan) / np.sqrt(room)
    return RowStats(
        fit, fit.predict(matrix), residual, leverage, standard, standard**2 * leverage / (room * (fit.rank or math.nan))
    )


def all_row_stats(fit: Fit, rows: Rows, used: Mask | None) -> RowStats:
    whole = RowStats(fit, *(np.empty(rows.count) for _ in ROW_FIGURES))
    for span, matrix in blocks(rows):
        part = row_stats(fit, matrix, None if used is None else used[span])
        for name in ROW_FIGURES:
            getattr(whole, name)[span] = getattr(part, name)
    return whole


def coefficients_without(fit: Fit, row: Floats) -> Floats:
    """The coefficients if this one row, which is in the fit, were left out."""
    basis = fit.basis(row)
    room = 1 - leverages(basis)[0]
    change: Floats = fit.given_root @ basis[0] * (fit.residuals(row)[0] / room if room > 0 else math.nan)
    return fit.coefficients - change
