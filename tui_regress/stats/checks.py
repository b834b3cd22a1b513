"""Tests behind the plain findings. Each asks for both significance and an effect large enough to matter."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.stats import distributions
from tui_regress.stats.block import Block, Rows, select_rows, used_blocks
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import RowTable, largest

FEWEST_DF_TO_CHECK = 3

SquaresOfBlock = Callable[[Block, slice], Floats]  # from a block, and its place among the rows in the fit

_ALPHA = 0.015  # for each check, so that together they seldom raise a false alarm
_NEARLY_ALL = 1 - 1e-16

_SMALLEST_CURVED_SHARE = 0.01
_SMALLEST_NEW_SHARE = 1e-9  # a square with less of it outside the model is in the model already
_FITTED_SQUARE_HANDICAP = 0.999  # on a tie, naming a column is the more useful

_FEWEST_DF_FOR_SPREAD = 10
_SMALLEST_SPREAD_RATIO = 1.3
_SPREAD_ROWS_PER_SPAN = 16_384

_ROW_ALPHA = 0.05
_LARGE_COOKS_DISTANCE = 0.5
_DOMINATING_LEVERAGE = 0.8
_FEWEST_ROWS_PER_COEFFICIENT = 8  # with fewer, a high leverage is ordinary
_LEVERAGES_COUNTED = 200


class Curvature(NamedTuple):
    column: int | None  # whose square helps most; None for the square of the fitted values
    share: float  # of the squared error that it would remove
    p_value: float


class UnevenSpread(NamedTuple):
    ratio: float  # of the spread at high fitted values to that at low ones
    p_value: float


def _p_value_of_share(share: float, df: float) -> float:
    """For one more column that removes this share of the squared error, and leaves `df` degrees of freedom."""
    return distributions.f_upper(share / (1 - share) * df, 1, df)


def curvature(fit: Fit, rows: Rows, columns: Sequence[int], squares: Floats | None = None) -> Curvature | None:
    """Tries adding the square of each of these design columns, and of the fitted values (Tukey's test).

    Under absorbed effects the caller gives the columns' `squares` for the rows in the fit, since the square of an
    absorbed column is not the absorbed square. The fitted values' square is then not tried.
    """
    if fit.df < FEWEST_DF_TO_CHECK or not fit.sigma > 0 or not fit.explained_norm or not fit.has_intercept:
        return None
    candidates: list[int | None] = list(columns)
    # With one predictor, its square and that of the fitted values are the same test.
    if squares is None and (fit.rank > 2 or not columns):
        candidates.append(None)
    if not candidates:
        return None
    squares_of = _square_maker(fit, list(columns)) if squares is None else lambda _, rows: squares[rows]
    shares = _shares_removed(fit, rows, squares_of)[: len(candidates)]
    handicaps = [_FITTED_SQUARE_HANDICAP if candidate is None else 1.0 for candidate in candidates]
    best = int((shares * handicaps).argmax())
    share = float(shares[best])
    p_value = min(1.0, len(candidates) * _p_value_of_share(share, fit.df - 1))
    if p_value < _ALPHA and share >= _SMALLEST_CURVED_SHARE:
        return Curvature(candidates[best], share, p_value)
    return None


def _square_maker(fit: Fit, columns: list[int]) -> SquaresOfBlock:
    """For each column, and last for the fitted values."""
    centring = fit.centring
    # Standardised before squaring, so that the squares neither overflow nor lose their digits.
    means = np.append(fit.design_means[columns], fit.response_mean - centring.response_shift)
    sizes = np.append(fit.design_spreads[columns], fit.explained_norm) / math.sqrt(fit.total_weight)

    def squares_of(block: Block, _: slice) -> Floats:
        shifted_fitted = (block.design - centring.design_shift) @ fit.solution
        squares = np.vstack([block.design.T[columns], shifted_fitted]).T
        squares -= means
        squares /= sizes
        return np.square(squares, out=squares)

    return squares_of


def _shares_removed(fit: Fit, rows: Rows, squares_of: SquaresOfBlock) -> Floats:
    """Of the squared error, by adding each square to the model."""
    parts = []
    rows_done = 0
    for block in used_blocks(rows):
        squares = block.weighted(squares_of(block, slice(rows_done, rows_done + len(block))))
        rows_done += len(block)
        design = block.weighted(block.design - fit.centring.design_shift)
        residuals = block.weighted(block.response - fit.centring.response_shift) - design @ fit.solution
        parts.append((squares.T @ design, squares.T @ residuals, np.einsum("ij,ij->j", squares, squares)))
    with_design, with_residuals, with_themselves = (np.sum(sums, axis=0) for sums in zip(*parts, strict=True))

    inside_model = ((with_design @ fit.shifted_root) ** 2).sum(axis=1)
    outside_model = with_themselves - inside_model
    outside_model[~(outside_model > _SMALLEST_NEW_SHARE * with_themselves)] = np.inf
    shares: Floats = (with_residuals / fit.residual_norm) ** 2 / outside_model
    return np.minimum(shares, _NEARLY_ALL)


def uneven_spread(fit: Fit, table: RowTable) -> UnevenSpread | None:
    """Tests the trend in the scale-location plot: of the root of each residual's size on its fitted value."""
    if fit.df < _FEWEST_DF_FOR_SPREAD or not fit.sigma > 0 or not fit.explained_norm:
        return None
    sums = _spread_sums(fit, table)
    count, fitted_sum, root_sum, size_sum, high_count = sums[0]
    if not 0 < high_count < count:
        return None

    fitted_squares = sums[1, 1] - fitted_sum * fitted_sum / count
    root_squares = sums[2, 2] - root_sum * root_sum / count
    products = sums[1, 2] - fitted_sum * root_sum / count
    if not fitted_squares * root_squares > 0:
        return None
    share = min(products * products / (fitted_squares * root_squares), _NEARLY_ALL)
    p_value = _p_value_of_share(share, count - 2)

    high_size_sum = sums[3, 4]
    size_at_high = high_size_sum / high_count
    size_at_low = (size_sum - high_size_sum) / (count - high_count)
    ratio = float(size_at_high / max(size_at_low, 1e-12))
    if p_value < _ALPHA and not 1 / _SMALLEST_SPREAD_RATIO < ratio < _SMALLEST_SPREAD_RATIO:
        return UnevenSpread(ratio, p_value)
    return None


def _spread_sums(fit: Fit, table: RowTable) -> Floats:
    """The sums of products of: 1, the fitted value, √size and size of the residual, and whether the fit is high."""
    is_in_fit = np.isfinite(table.leverage)
    middle = float(np.mean(table.fitted, where=is_in_fit))
    sums = np.zeros((5, 5))
    for span in spans(len(table.fitted), _SPREAD_ROWS_PER_SPAN):
        fitted = (table.fitted[span] - middle) / fit.explained_norm
        size = np.abs(table.std_residual[span])
        columns = np.array([np.ones(len(size)), fitted, np.sqrt(size), size, fitted > 0]).T
        columns = select_rows(columns, np.isfinite(size))
        sums += columns.T @ columns
    return sums


def dominating_row(fit: Fit, table: RowTable) -> int | None:
    """A row that sets a coefficient nearly alone, or has a large Cook's distance that chance does not explain."""
    most_influential = table.most_influential(1)
    if fit.df < 2 or not len(most_influential):
        return None
    row = int(most_influential[0])
    leverage = table.leverage[row]
    if leverage == 1 or (
        leverage > _DOMINATING_LEVERAGE and fit.n >= _FEWEST_ROWS_PER_COEFFICIENT * fit.parameter_count
    ):
        return row
    distance = float(table.cooks_distance[row])
    if distance > _LARGE_COOKS_DISTANCE and _chance_of_distance(fit, table, distance) < _ROW_ALPHA:
        return row
    return None


def _chance_of_distance(fit: Fit, table: RowTable, distance: float) -> float:
    """A bound on the chance that normal errors give some row a Cook's distance this large."""
    leverage = table.leverage[largest(table.leverage, _LEVERAGES_COUNTED)]
    leverage = leverage[leverage > 0]
    # A squared standardised residual, over the degrees of freedom, has a beta distribution.
    share_needed = np.minimum(distance * fit.parameter_count * (1 - leverage) / leverage / fit.df, 1.0)
    return float(distributions.special().betainc((fit.df - 1) / 2, 0.5, 1 - share_needed).sum())
