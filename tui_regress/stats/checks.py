"""Tests behind the plain findings. Each asks for both significance and an effect large enough to matter."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats import distributions
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import RowStats, largest
from tui_regress.stats.rows import Rows, used_blocks

_ALPHA = 0.015
_SMALLEST_SHARE = 0.01
_SMALLEST_SPREAD_RATIO = 1.3
_ROW_ALPHA = 0.05


def curvature(fit: Fit, rows: Rows, columns: Sequence[int]) -> tuple[int | None, float, float] | None:
    """Tries adding the square of each of `columns`, and of the fitted values (Tukey's test).

    Returns the column (None for the fitted values), the share of the residual variation removed, and p.
    """
    if fit.df < 3 or not fit.sigma > 0 or not fit.explained_norm or not fit.centring.intercept:
        return None
    candidates: list[int | None] = [*columns, None] if fit.rank > 2 or not columns else [*columns]
    centre = fit.means[[*columns, -1]]
    size = np.append(fit.spreads[list(columns)], fit.explained_norm) / math.sqrt(fit.n)
    inside, length, along = np.zeros((fit.rank, len(candidates))), np.zeros(len(candidates)), np.zeros(len(candidates))
    for matrix in used_blocks(rows):
        values = np.vstack([matrix.T[list(columns)], fit.predict(matrix)])
        squares = (((values - centre[:, None]) / size[:, None]) ** 2)[: len(candidates)]
        inside += (squares @ fit.basis(matrix)).T
        length += np.einsum("ij,ij->i", squares, squares)
        along += squares @ (fit.residuals(matrix) / fit.residual_norm)
    new = length - (inside**2).sum(axis=0)  # what the model does not hold already
    shares = np.minimum(along**2 / np.where(new > 1e-9 * length, new, np.inf), 1 - 1e-16)
    best = int((shares * [1 if c is not None else 0.999 for c in candidates]).argmax())
    share = float(shares[best])
    p = min(1.0, len(candidates) * distributions.f_upper(share / (1 - share) * (fit.df - 1), 1, fit.df - 1))
    return (candidates[best], share, p) if p < _ALPHA and share >= _SMALLEST_SHARE else None


def uneven_spread(stats: RowStats) -> tuple[float, float] | None:
    """Tests the trend in the scale-location plot.

    Returns the spread at high fitted values over that at low ones, and p.
    """
    known = np.isfinite(stats.std_residual)
    if stats.fit.df < 8 or known.sum() < 12 or not stats.fit.explained_norm:
        return None
    x, size = stats.fitted[known], np.abs(stats.std_residual[known])
    x = (x - x[0]) / stats.fit.explained_norm
    x -= x.mean()
    root = np.sqrt(size)
    root -= root.mean()
    lengths = float((x @ x) * (root @ root))
    if not lengths > 0:
        return None
    share = min(float(x @ root) ** 2 / lengths, 1 - 1e-16)
    p = distributions.f_upper(share / (1 - share) * (len(x) - 2), 1, len(x) - 2)
    ratio = float(size[x > 0].mean() / max(size[x <= 0].mean(), 1e-12)) if p < _ALPHA else 1.0
    return (ratio, p) if not 1 / _SMALLEST_SPREAD_RATIO < ratio < _SMALLEST_SPREAD_RATIO else None


def _chance_of_distance(distance: float, leverage: Floats, fit: Fit) -> float:
    """A bound on the chance that normal errors give some row a Cook's distance this large."""
    needed = np.minimum(distance * fit.rank * (1 - leverage) / leverage / fit.df, 1.0)
    return float(distributions.special().betainc((fit.df - 1) / 2, 0.5, 1 - needed).sum())


def dominating_row(stats: RowStats) -> int | None:
    """A row that sets a coefficient nearly alone, or has a Cook's distance above 0.5 that chance does not explain."""
    fit, top = stats.fit, stats.most_influential(1)
    if fit.df < 2 or not len(top):
        return None
    row, distance = int(top[0]), float(stats.cooks_distance[top[0]])
    leverage = stats.leverage[largest(stats.leverage, 200)]
    if stats.leverage[row] == 1 or (stats.leverage[row] > 0.8 and fit.n >= 8 * fit.rank):
        return row
    return row if distance > 0.5 and _chance_of_distance(distance, leverage[leverage > 0], fit) < _ROW_ALPHA else None
