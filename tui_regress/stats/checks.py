"""Tests behind the plain findings. Each asks for both significance and an effect large enough to matter."""

import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.stats import distributions
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import RowStats, largest
from tui_regress.stats.rows import Rows, kept_rows, used_blocks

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
    centre = (fit.means - fit.centring.shift)[[*columns, -1], None]
    size = np.append(fit.spreads[list(columns)], fit.explained_norm)[:, None] / math.sqrt(fit.n)
    products, length = np.zeros((len(candidates), rows.width)), np.zeros(len(candidates))
    for matrix in used_blocks(rows):
        matrix -= fit.centring.shift
        fitted = matrix[:, :-1] @ fit.solution
        matrix[:, -1] -= fitted
        squares = np.vstack([matrix.T[list(columns)], fitted])
        squares -= centre
        squares /= size
        squares = np.square(squares, out=squares)[: len(candidates)]
        products += squares @ matrix
        length += np.einsum("ij,ij->i", squares, squares)
    inside, along = (products[:, :-1] @ fit.root).T, products[:, -1] / fit.residual_norm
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
    fit = stats.fit
    if fit.df < 10 or not fit.sigma > 0 or not fit.explained_norm:
        return None
    middle = fit.means[-1] if fit.centring.intercept else np.nanmean(stats.fitted[np.isfinite(stats.leverage)])
    sums = np.zeros((5, 5))
    for span in spans(len(stats.fitted), 1 << 14):
        x, size = (stats.fitted[span] - middle) / fit.explained_norm, np.abs(stats.std_residual[span])
        columns = kept_rows(np.array([np.ones(len(x)), x, np.sqrt(size), size, x > 0]).T, np.isfinite(size))
        sums += columns.T @ columns
    count, high = sums[0, 0], sums[0, 4]
    if not 0 < high < count:
        return None
    (xx, xy), (_, yy) = sums[1:3, 1:3] - np.outer(sums[0, 1:3], sums[0, 1:3]) / count
    share = min(xy * xy / (xx * yy), 1 - 1e-16) if xx * yy > 0 else 0.0
    p = distributions.f_upper(share / (1 - share) * (count - 2), 1, count - 2)
    ratio = float(sums[3, 4] / high / max((sums[0, 3] - sums[3, 4]) / (count - high), 1e-12))
    return (ratio, p) if p < _ALPHA and not 1 / _SMALLEST_SPREAD_RATIO < ratio < _SMALLEST_SPREAD_RATIO else None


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
