"""Tail areas and quantiles. scipy takes a tenth of a second to import, which pays only for a long array."""

import math
from functools import lru_cache

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.incomplete_beta import beta_below, beta_kernel

ALPHA = 0.05  # of every interval and test that is reported

_MOST_TAILS_WITHOUT_SCIPY = 5000
_MOST_QUANTILES_WITHOUT_SCIPY = 1000
_BELOW_EVERY_CRITICAL_T = 1.9599
_SETTLED_STEP = 1e-9  # of Newton's, which leaves an error of about its square


def t_two_sided(t: Floats, df: float | Ints) -> Floats:
    if np.size(t) > _MOST_TAILS_WITHOUT_SCIPY:
        from scipy.special import stdtr

        return np.asarray(2 * stdtr(df, -np.abs(t)))
    pairs = np.broadcast(t, df)
    return np.array([_t_two_sided(float(value), float(its_df)) for value, its_df in pairs]).reshape(pairs.shape)


def _t_two_sided(t: float, df: float) -> float:
    return f_upper(t * t, 1, df)


@lru_cache(maxsize=64)
def t_critical(df: float) -> float:
    """The multiple of a standard error that gives a 95% interval."""
    if not df > 0:
        return math.nan
    # The tail area is convex in t, so Newton's steps rise to the answer and never pass it.
    t = _BELOW_EVERY_CRITICAL_T
    step = math.inf
    while step > _SETTLED_STEP * t:
        density = beta_kernel(df / 2, 0.5, df / (df + t * t), t * t / (df + t * t)) / t
        step = (_t_two_sided(t, df) - ALPHA) / (2 * density)
        t += step
    return float(t)


def f_upper(f: float, df_model: float, df_residual: float) -> float:
    if not (f >= 0 and df_model > 0 and df_residual > 0):
        return math.nan
    odds = float(f) * float(df_model / df_residual)
    if odds == math.inf:
        return 0.0
    return beta_below(float(df_residual) / 2, float(df_model) / 2, 1 / (1 + odds), odds / (1 + odds))


def normal_two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def joint_radius(df: float) -> float:
    """The radius, in standard errors, of a 95% region for two coefficients: √(2·F), which has a closed form."""
    return math.sqrt(df * (ALPHA ** (-2 / df) - 1)) if df > 0 else math.nan


def normal_quantiles(p: Floats) -> Floats:
    if len(p) <= _MOST_QUANTILES_WITHOUT_SCIPY:
        from statistics import NormalDist

        return np.array([NormalDist().inv_cdf(value) for value in p])
    from scipy.special import ndtri

    return np.asarray(ndtri(p))
