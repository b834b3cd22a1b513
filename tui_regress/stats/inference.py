"""Standard errors, tests and intervals."""

import math
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats import distributions
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import leverages
from tui_regress.stats.rows import Rows, used_blocks
from tui_regress.stats.triangle import merged, norms, triangle


def classical_errors(fit: Fit) -> Floats:
    """The square root of the covariance of the response's coordinates in `fit.basis`."""
    return np.eye(fit.rank) * fit.sigma


def hc3_errors(fit: Fit, rows: Rows) -> Floats:
    """As `classical_errors`, without assuming even spread. Undefined if a row has leverage 1."""

    def part(matrix: Floats) -> Floats:
        basis = fit.basis(matrix)
        room = 1 - leverages(basis)
        return triangle(basis * (fit.residuals(matrix) / np.where(room > 0, room, np.nan))[:, None])

    if fit.df <= 0 or not fit.rank:
        return classical_errors(fit)
    return merged(map(part, used_blocks(rows)), fit.rank).T


@dataclass(frozen=True, eq=False)
class CoefTable:
    estimate: Floats
    std_error: Floats
    t_value: Floats
    p_value: Floats
    conf_low: Floats
    conf_high: Floats


def coef_table(fit: Fit, errors: Floats) -> CoefTable:
    estimate = fit.coefficients
    std_error = np.where(np.isnan(estimate), np.nan, norms(fit.given_root @ errors, axis=1))
    t_value = estimate / np.where(std_error > 0, std_error, np.nan)
    margin = distributions.t_critical(fit.df) * std_error
    p_value = distributions.t_two_sided(t_value, fit.df)
    return CoefTable(estimate, std_error, t_value, p_value, estimate - margin, estimate + margin)


@dataclass(frozen=True)
class FTest:
    statistic: float
    df_model: int
    df_residual: int

    @property
    def p_value(self) -> float:
        return distributions.f_upper(self.statistic, self.df_model, self.df_residual)


def overall_test(fit: Fit) -> FTest:
    df_model = max(fit.rank - fit.centring.intercept, 0)
    ratio = fit.explained_norm / fit.sigma if df_model and fit.sigma > 0 else math.nan
    return FTest(ratio * ratio / (df_model or 1), df_model, fit.df)


def nested_test(smaller: Fit, larger: Fit) -> FTest:
    extra = smaller.df - larger.df
    ratio = smaller.residual_norm / larger.residual_norm if extra > 0 and larger.sigma > 0 else math.nan
    return FTest(max(ratio * ratio - 1, 0.0) * larger.df / (extra or 1), extra, larger.df)


def adjusted_r_squared(fit: Fit) -> float:
    return 1 - (1 - fit.r_squared) * (fit.n - fit.centring.intercept) / fit.df if fit.df > 0 else math.nan


def aic(fit: Fit) -> float:
    """As R's `AIC`, which counts σ as a parameter."""
    if not fit.sigma > 0:
        return math.nan
    return fit.n * (math.log(2 * math.pi / fit.n) + 2 * math.log(fit.residual_norm) + 1) + 2 * (fit.rank + 1)


def variance_inflation(fit: Fit) -> Floats:
    """For each design column. Undefined for the intercept, and without one."""
    vif = np.maximum((norms(fit.root, axis=1) * fit.spreads[:-1]) ** 2, 1.0)
    vif[np.isnan(fit.coefficients) | (not fit.centring.intercept)] = np.nan
    vif[:1] = np.nan
    return vif


def margins(fit: Fit, errors: Floats, matrix: Floats) -> tuple[Floats, Floats]:
    """Half-widths of the 95% intervals at these rows: for the mean, and for one new value."""
    of_mean = norms(fit.basis(matrix) @ errors, axis=1)
    t = distributions.t_critical(fit.df)
    return t * of_mean, t * np.hypot(of_mean, fit.sigma)
