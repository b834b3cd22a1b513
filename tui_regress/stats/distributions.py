"""Tail areas and quantiles. scipy is imported late, since it takes as long to load as the first frame does."""

import math
from functools import cache
from typing import Any

import numpy as np

from tui_regress.base.arrays import Floats

ALPHA = 0.05  # of every interval and test that is reported

_MOST_QUANTILES_WITHOUT_SCIPY = 1000


@cache
def special() -> Any:
    """The module `scipy.special`."""
    from scipy import special

    return special


def special_is_loaded() -> bool:
    return special.cache_info().currsize > 0


def t_two_sided(t: Floats, df: float) -> Floats:
    p: Floats = 2 * special().stdtr(df, -np.abs(t))
    return p


def t_critical(df: float) -> float:
    """The multiple of a standard error that gives a 95% interval."""
    return float(special().stdtrit(df, 1 - ALPHA / 2)) if df > 0 else math.nan


def f_upper(f: float, df_model: float, df_residual: float) -> float:
    return float(special().fdtrc(df_model, df_residual, f))


def joint_radius(df: float) -> float:
    """The radius, in standard errors, of a 95% region for two coefficients: √(2·F), which has a closed form."""
    return math.sqrt(df * (ALPHA ** (-2 / df) - 1)) if df > 0 else math.nan


def normal_quantiles(p: Floats) -> Floats:
    if len(p) <= _MOST_QUANTILES_WITHOUT_SCIPY:
        from statistics import NormalDist

        return np.array([NormalDist().inv_cdf(value) for value in p])
    quantiles: Floats = special().ndtri(p)
    return quantiles
