"""Whether each residual follows the one before it in time."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats import distributions
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.checks.trial_fit import TrialFit

FEWEST_STEPS = 7

_ALPHA = 0.01
_NEGATIVE_HANDICAP = 5  # on the p-value: a negative correlation is rare, and makes errors too large, not too small
_SMALLEST_CORRELATION = 0.15
_HIGHEST_CORRELATION = 0.99


class Steps(Struct, frozen=True):
    """From each moment to the next in its series. A moment is one row, or all the rows that share a time."""

    moments: Groups
    earlier: Ints
    later: Ints

    def at_moments(self, values: Floats) -> Floats:
        """Scaled so that independent values keep their variance."""
        scaled: Floats = self.moments.sums(values) / np.sqrt(self.moments.sums(None))
        return scaled

    def sum_of_products(self, values: Floats) -> float:
        at_moments = self.at_moments(values)
        return float(at_moments[self.earlier] @ at_moments[self.later])


class Autocorrelation(Struct, frozen=True):
    correlation: float
    p_value: float
    support: float  # twice the log likelihood that the correlation gains

    @property
    def stands_out(self) -> bool:
        alpha = _ALPHA if self.correlation > 0 else _ALPHA / _NEGATIVE_HANDICAP
        return self.p_value < 2 * alpha and abs(self.correlation) >= _SMALLEST_CORRELATION


def autocorrelation(fit: TrialFit, steps: Steps) -> Autocorrelation:
    """At lag 1, beyond the negative correlation that fitting itself gives to residuals."""
    residuals = steps.at_moments(fit.residuals)
    products = residuals[steps.earlier] * residuals[steps.later]
    mean_square = float(np.mean(residuals**2))
    if not mean_square > 0:
        return Autocorrelation(correlation=0.0, p_value=1.0, support=0.0)
    count = len(products)
    excess = float(products.mean()) + fit.variance * _shared_leverage(fit, steps) / count
    # The products' own spread is the larger when the errors' spread is uneven.
    error = max(mean_square, float(products.std())) / math.sqrt(count)
    p_value = distributions.normal_two_sided(excess / error)
    correlation = float(np.clip(excess / mean_square, -_HIGHEST_CORRELATION, _HIGHEST_CORRELATION))
    return Autocorrelation(correlation=correlation, p_value=p_value, support=-count * math.log1p(-(correlation**2)))


def _shared_leverage(fit: TrialFit, steps: Steps) -> float:
    """The sum of the hat matrix over the steps."""
    total = sum(steps.sum_of_products(column) for column in fit.basis.T)
    if fit.effects is None:
        return float(total)
    row_of_moment = np.empty(steps.moments.count, np.intp)
    row_of_moment[steps.moments.codes] = np.arange(len(fit))
    root_weight = steps.at_moments(fit.root_weight)
    for groups in fit.effects.groups:
        group = groups.codes[row_of_moment]
        shares = root_weight[steps.earlier] * root_weight[steps.later]
        shares /= groups.sums(fit.root_weight**2)[group[steps.earlier]]
        is_shared = group[steps.earlier] == group[steps.later]
        total += float(np.minimum(shares[is_shared], 1.0).sum())
    return float(total)


def inflation_by_series(steps: Steps, correlation: float, directions: Floats) -> float:
    """How many times the variance along these unit directions is that under independent errors."""
    own_correlation = float(np.mean([steps.sum_of_products(column) for column in directions.T]))
    product = max(correlation * own_correlation, 0.0)
    return (1 + product) / (1 - product)


def lags_for(correlation: float, moment_count: int) -> int:
    """For Newey-West errors, by Andrews' rule of 1991 for a first-order autoregression."""
    persistence = 4 * correlation**2 / (1 - correlation**2) ** 2
    return int(min(1.1447 * (persistence * moment_count) ** (1 / 3), moment_count // 4))
