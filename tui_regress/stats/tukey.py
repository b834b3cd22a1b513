"""Tukey's adjustment, for all the pairwise differences among several means.

The adjusted p-value is the plain one times a factor between 1 and the number of pairs. Integrating for that factor
keeps the digits of tiny p-values. scipy's studentised range does not, and takes 10 ms for each and 0.4 s to load.
"""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats import distributions

_SMALLEST_ADJUSTED_P = 1e-300  # below it the weights underflow
_LARGEST_Z = 20  # past this difference, in standard errors, the factor is the number of pairs
_DEGREE = 200
_REACH = 9  # of a grid, in standard deviations of its integrand
_LONG_TAIL = 30  # over the degrees of freedom: how much further the logarithm of a small estimate of sigma reaches
_WIDEST_STEP = 0.08
_STEPS_PER_DEVIATION = 2


def tukey_p_values(t_values: Floats, mean_count: int, df: int) -> Floats:
    p_values = distributions.t_two_sided(t_values, df)
    is_adjusted = p_values > _SMALLEST_ADJUSTED_P
    if mean_count > 2 and is_adjusted.any():
        p_values[is_adjusted] *= _factors(np.abs(t_values[is_adjusted]), mean_count, df)
    return np.minimum(p_values, 1.0)


def _factors(t_values: Floats, mean_count: int, df: int) -> Floats:
    """The factor for a known sigma, averaged over the estimates of sigma with which one pair would exceed each t."""
    deviation = 1 / math.sqrt(2 * df)
    step = min(deviation / _STEPS_PER_DEVIATION, _WIDEST_STEP)
    grid = np.arange(-_REACH * deviation - _LONG_TAIL / df, _REACH * deviation, step)
    log_sigmas = grid - np.log1p(t_values[:, None] ** 2 / df) / 2  # about the likeliest
    z_values = t_values[:, None] * np.exp(log_sigmas)
    weights = np.exp(df * (log_sigmas - np.expm1(2 * log_sigmas) / 2)) * _normal_below(-z_values)
    log_factor = np.polynomial.Chebyshev.interpolate(
        _log_factors_for_known_sigma, _DEGREE, [0, _LARGEST_Z], args=(mean_count,)
    )
    return np.asarray(np.average(np.exp(log_factor(np.minimum(z_values, _LARGEST_Z))), axis=1, weights=weights))


def _log_factors_for_known_sigma(z_values: Floats, mean_count: int) -> Floats:
    """Of the chance that some pair of normal means differs by this much, over the chance that one given pair does."""
    ranges = math.sqrt(2) * z_values[:, None]
    highest = ranges / 2 + np.arange(-_REACH, _REACH, _WIDEST_STEP)
    below_highest = _normal_below(highest)
    density = mean_count * np.exp(-(highest**2) / 2) / math.sqrt(2 * math.pi) * below_highest ** (mean_count - 1)
    one_is_far = _normal_below(highest - ranges) / below_highest
    with np.errstate(divide="ignore"):
        any_is_far = -np.expm1((mean_count - 1) * np.log1p(-np.minimum(one_is_far, 1.0)))
    chances = (density * any_is_far).sum(axis=1) * _WIDEST_STEP
    return np.asarray(np.log(chances / (2 * _normal_below(-z_values))))


def _normal_below(z_values: Floats) -> Floats:
    return np.asarray(np.vectorize(math.erfc, otypes=[float])(-z_values / math.sqrt(2)) / 2)
