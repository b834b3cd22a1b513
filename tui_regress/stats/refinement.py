"""Iterative refinement: the best coefficients that floats can hold, however ill-conditioned the design.

Each round computes the residuals e, and then Xᵀe, with about twice the digits of a float, and corrects the
coefficients by (XᵀX)⁻¹Xᵀe. Arrays over the columns have the design's first and the response last.
"""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.parallel import map_in_parallel
from tui_regress.base.records import replace
from tui_regress.stats import compensated
from tui_regress.stats.block import Block, Rows, block_spans
from tui_regress.stats.compensated import Pair
from tui_regress.stats.fit import Fit
from tui_regress.stats.rank import EPSILON
from tui_regress.stats.triangle import norms

_MOST_ROUNDS = 4
_SETTLED_CORRECTION = 1e-14  # relative to the largest coefficient
_LARGEST_SCALING_POWER = 1000  # of two


def is_accurate(fit: Fit, digits: int) -> bool:
    """Whether rounding moves each coefficient by under 10^-digits of its size, or of its standard error if larger."""
    lengths = norms(fit.triangle)
    design_lengths = lengths[:-1]
    # The usual bound for least squares: rounding in the response, in the fitted values, and through the residuals.
    condition = float((design_lengths @ np.abs(fit.shifted_root)).max(initial=1.0))
    rounding = EPSILON * (lengths[-1] + design_lengths @ np.abs(fit.solution) + condition * fit.residual_norm)
    sensitivity = norms(fit.root, axis=1)  # of each coefficient to a change in the response
    standard_errors = sensitivity * fit.sigma
    size = np.fmax(np.abs(fit.coefficients), standard_errors)
    is_doubtful = sensitivity * rounding > 10.0**-digits * size
    return not is_doubtful[size > 0].any()


def refine(fit: Fit, rows: Rows) -> Fit:
    # Each column is scaled to about unit length, by a power of two so that no digit is lost.
    _, powers = np.frexp(norms(fit.triangle))
    scale = np.ldexp(1.0, -powers.clip(-_LARGEST_SCALING_POWER, _LARGEST_SCALING_POWER))
    design_scale = scale[:-1]
    response_scale = scale[-1]
    shift = fit.centring.shift * scale
    root = fit.shifted_root / design_scale[:, None]

    # (-coefficients, 1): a row's design and response, times these, sum to its residual.
    multipliers = np.append(-fit.solution * response_scale / design_scale, 1.0)
    multiplier_errors = np.zeros(len(scale))  # what rounding leaves out of them
    residual_norm = 0.0
    for _ in range(_MOST_ROUNDS):
        gradient, sum_of_squares = _gradient_and_squares(rows, scale, shift, (multipliers, multiplier_errors))
        step_in_basis = gradient @ root
        correction = np.append(root @ step_in_basis, 0.0)
        multipliers, multiplier_errors = compensated.add(multipliers, multiplier_errors - correction)
        residual_norm = math.sqrt(max(sum_of_squares - step_in_basis @ step_in_basis, 0.0)) / response_scale
        largest_coefficient = np.abs(multipliers[:-1]).max(initial=0.0)
        if np.abs(correction).max() <= _SETTLED_CORRECTION * largest_coefficient:
            break

    # The intercept is the fitted value of a row of zeros. Once shifted, that row is -shift, but for its constant 1.
    if fit.has_intercept:
        shift[0] -= scale[0]
    scaled_intercept, _ = compensated.dot((shift, np.zeros(len(shift))), (multipliers, multiplier_errors), axis=0)
    return replace(
        fit,
        solution=-multipliers[:-1] * design_scale / response_scale,
        intercept=float(scaled_intercept / response_scale),
        residual_norm=0.0 if fit.is_exact else float(residual_norm),
    )


class _Sums(Struct, frozen=True):
    """Xᵀe and eᵀe, each weighted."""

    gradient: Floats
    gradient_error: Floats  # what rounding left out of it
    sum_of_squares: float


def _gradient_and_squares(rows: Rows, scale: Floats, shift: Floats, multipliers: Pair) -> tuple[Floats, float]:
    def sums_over(span: slice) -> _Sums:
        block = rows.read_kept(span, None if rows.used is None else rows.used[span])
        return _sums_of(block, scale, shift, multipliers)

    gradient = np.zeros(len(scale))
    gradient_error = np.zeros(len(scale))
    sum_of_squares = 0.0
    # Blocks, not batches: there are so many arrays of this size that larger ones would leave the cache.
    for part in map_in_parallel(sums_over, list(block_spans(rows.row_count, rows.coefficient_count))):
        gradient, addition_error = compensated.add(gradient, part.gradient)
        gradient_error += part.gradient_error + addition_error
        sum_of_squares += part.sum_of_squares
    return (gradient + gradient_error)[:-1], sum_of_squares


def _sums_of(block: Block, scale: Floats, shift: Floats, multipliers: Pair) -> _Sums:
    matrix = np.vstack([block.design.T, block.response]).T
    columns = compensated.add(matrix * scale, -shift)
    residuals, residual_errors = compensated.dot(columns, multipliers, axis=1)
    weighted = residuals
    weighted_errors = residual_errors
    if block.weight is not None:
        weighted, product_errors = compensated.multiply(residuals, block.weight)
        weighted_errors = product_errors + residual_errors * block.weight
    gradient, gradient_error = compensated.dot(columns, (weighted[:, None], weighted_errors[:, None]), axis=0)
    return _Sums(gradient, gradient_error, float(residuals @ weighted))
