"""Standard errors, tests and intervals, under any covariance."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.stats import distributions
from tui_regress.stats.fit import Fit
from tui_regress.stats.triangle import norms, row_norms, triangle_of

_SINGULAR_RATIO = 1e-7  # a spread this small, beside the classical one or the greatest, is rounding


class Covariance(Struct, frozen=True):
    """Of the fit's coordinates in `Fit.basis`, where it is well scaled whatever the columns' units."""

    root: Floats  # the covariance is root @ root.T
    df: int  # of the t and F distributions that go with it
    was_repaired: bool = False  # its estimate had negative variances, which were set to zero


class Tests(Struct, frozen=True):
    """For each coefficient."""

    std_error: Floats
    t_value: Floats
    p_value: Floats
    margin: Floats  # half the width of its 95% interval


class FTest(Struct, frozen=True):
    statistic: float
    df_model: int
    df_residual: int

    @property
    def p_value(self) -> float:
        return distributions.f_upper(self.statistic, self.df_model, self.df_residual)


class Margins(Struct, frozen=True):
    """Half the widths of 95% intervals."""

    of_mean: Floats
    of_new_row: Floats  # of average weight


def classical_covariance(fit: Fit) -> Covariance:
    return Covariance(np.eye(fit.rank) * fit.sigma, fit.df)


def coefficient_tests(fit: Fit, covariance: Covariance) -> Tests:
    std_error = norms(fit.root @ covariance.root, axis=1)
    # Clusters that a coefficient tells apart leave it no variation but rounding.
    is_only_rounding = std_error < _SINGULAR_RATIO * fit.sigma * norms(fit.root, axis=1)
    std_error[np.isnan(fit.coefficients) | is_only_rounding] = np.nan
    t_value = fit.coefficients / np.where(std_error > 0, std_error, np.nan)
    return Tests(
        std_error=std_error,
        t_value=t_value,
        p_value=distributions.t_two_sided(t_value, covariance.df),
        margin=distributions.t_critical(covariance.df) * std_error,
    )


def wald_test(fit: Fit, covariance: Covariance, directions: Floats) -> FTest:
    """Tests that the fit has no part along `directions`, which are orthonormal rows in `Fit.basis`.

    With the classical covariance this is the usual F test. It is undefined where the covariance says too little,
    as it does when there are more directions than clusters.
    """
    count = len(directions)
    undefined = FTest(math.nan, count, covariance.df)
    root = directions @ covariance.root
    if not count or not fit.sigma > 0 or not np.isfinite(root).all():
        return undefined
    triangle = triangle_of(root.T / fit.sigma)
    pivots = np.abs(triangle.diagonal())
    if not pivots.min() > _SINGULAR_RATIO * max(pivots.max(), 1.0):
        return undefined
    parts = directions @ fit.coordinates / fit.sigma
    distance = math.hypot(*np.linalg.solve(triangle.T, parts))
    return FTest(distance * distance / count, count, covariance.df)


def overall_test(fit: Fit, covariance: Covariance) -> FTest:
    """Of every coefficient but the intercept, which is the first direction of the basis."""
    test = wald_test(fit, covariance, np.eye(fit.rank)[fit.centring.first_slope :])
    if test.statistic > 0 and not fit.explained_norm:  # it is only rounding
        return replace(test, statistic=0.0)
    return test


def adjusted_r_squared(fit: Fit, r_squared: float) -> float:
    if fit.df <= 0:
        return math.nan
    total_df = fit.n - 1 if fit.has_intercept else fit.n
    return 1 - (1 - r_squared) * total_df / fit.df


def aic(fit: Fit) -> float:
    """As R's `AIC`, which counts σ as a parameter."""
    if not fit.sigma > 0:
        return math.nan
    per_row = math.log(2 * math.pi / fit.n) + 2 * math.log(fit.residual_norm) + 1
    return fit.n * per_row - fit.reduction.total_log_weight + 2 * (fit.parameter_count + 1)


def variance_inflation(fit: Fit) -> Floats:
    """For each design column. Undefined for the intercept, and in a model without one."""
    if not fit.has_intercept:
        return np.full(len(fit.solution), np.nan)
    inflation = np.maximum((norms(fit.shifted_root, axis=1) * fit.design_spreads) ** 2, 1.0)
    inflation[np.isnan(fit.coefficients)] = np.nan
    inflation[0] = np.nan
    return inflation


def prediction_margins(fit: Fit, covariance: Covariance, design: Floats) -> Margins:
    error_of_mean = row_norms(fit.basis(design) @ covariance.root)
    mean_weight = fit.total_weight / fit.n if fit.n else math.nan
    error_of_new_row = np.hypot(error_of_mean, fit.sigma / math.sqrt(mean_weight))
    multiple = distributions.t_critical(covariance.df)
    return Margins(multiple * error_of_mean, multiple * error_of_new_row)
