"""Tukey's adjustment, for all the pairwise differences among several means."""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import tick
from tui_regress.stats import distributions

_MOST_INTEGRALS = 80  # each takes about ten milliseconds
_SMALLEST_INTEGRATED_P = 1e-8  # scipy's integral has an absolute error, which would swamp anything smaller


def tukey_p_values(t_values: Floats, mean_count: int, df: int) -> Floats:
    """Far in the tail these are Bonferroni's bound, which is a little larger."""
    unadjusted = distributions.t_two_sided(t_values, df)
    p_values: Floats = np.minimum(unadjusted * max(math.comb(mean_count, 2), 1), 1.0)
    needs_integral = p_values > _SMALLEST_INTEGRATED_P
    if mean_count > 2 and needs_integral.any():
        tails = _upper_tails(math.sqrt(2) * np.abs(t_values[needs_integral]), mean_count, df)
        p_values[needs_integral] = np.clip(tails, unadjusted[needs_integral], p_values[needs_integral])
    return p_values


def _upper_tails(ranges: Floats, mean_count: int, df: int) -> Floats:
    """Of the studentised range. Many are read from a spline through a few."""
    distinct, places = np.unique(ranges, return_inverse=True)
    if len(distinct) <= _MOST_INTEGRALS:
        return _integrated_tails(distinct, mean_count, df)[places]

    from scipy.interpolate import CubicSpline

    knots = np.linspace(0.0, math.log1p(distinct[-1]), _MOST_INTEGRALS)
    tails = np.maximum(_integrated_tails(np.expm1(knots), mean_count, df), np.finfo(float).eps)
    return np.asarray(np.exp(CubicSpline(knots, np.log(tails))(np.log1p(ranges))))


def _integrated_tails(ranges: Floats, mean_count: int, df: int) -> Floats:
    from scipy.stats import studentized_range  # takes most of a second to load

    tails = np.empty(len(ranges))
    for index, value in enumerate(ranges):
        tick(index / len(ranges))
        tails[index] = studentized_range.sf(value, mean_count, df)
    return tails
