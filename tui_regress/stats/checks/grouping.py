"""Whether residuals are alike within groups of rows, by analysis of variance."""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.checks.trial_fit import Gain, TrialFit

ALPHA = 0.01

_SMALLEST_CORRELATION = 0.01
_MOST_ROWS = 0.5  # as a share
_SMALLEST_F = 1.15
_HIGHEST_CORRELATION = 0.999
_IN_THE_FIT = 1 - 1e-8  # the share of a direction above which the fit holds all of it


class Grouping(Struct, frozen=True, eq=False, dict=True):
    """The groups of two rows or more. Other rows are in none."""

    members: Ints  # the rows that are in one
    groups: Groups  # of the members

    @staticmethod
    def of(groups: Groups, is_known: Mask) -> "Grouping":
        is_member = is_known & (groups.sums(None)[groups.codes] > 1)
        return Grouping(np.flatnonzero(is_member), groups.subset(is_member))

    @cached_property
    def sizes(self) -> Floats:
        return self.groups.sums(None)

    def sums(self, values: Floats) -> Floats:
        """Of values for all the rows."""
        return self.groups.sums(values[self.members])

    def parts(self, fit: TrialFit, weighted: Floats) -> Floats:
        """(groups, columns): each weighted column's coordinate along each group's own direction."""
        sums = [self.sums(column * fit.root_weight) for column in weighted.T]
        by_group = np.array(sums).reshape(-1, self.groups.count).T
        parts: Floats = by_group / np.sqrt(self.sums(fit.root_weight**2))[:, None]
        return parts


class Likeness(Struct, frozen=True):
    gain: Gain  # from a mean for each group
    correlation: float  # between two residuals of one group
    support: float  # twice the log likelihood that the correlation gains

    @property
    def is_large(self) -> bool:
        return self.correlation >= _SMALLEST_CORRELATION and self.gain.f_statistic >= _SMALLEST_F


def rough_gain(fit: TrialFit, grouping: Grouping) -> Gain:
    """Quick at any number of predictors, since it ignores them. It is never above the true gain."""
    parts = grouping.parts(fit, fit.residuals[:, None])[:, 0]
    return _gain(fit, grouping, float(parts @ parts), len(parts) - 1)


def _gain(fit: TrialFit, grouping: Grouping, between: float, df_used: int) -> Gain:
    """Where most rows are in no group, as in a sample of a large table, they would only blur the test."""
    share_of_rows = len(grouping.members) / len(fit)
    if share_of_rows > _MOST_ROWS:
        return Gain(share=between / fit.squared_error, df_used=df_used, df_left=fit.df - df_used)
    residuals = fit.residuals[grouping.members]
    share = between / (float(residuals @ residuals) or math.inf)
    return Gain(share=share, df_used=df_used, df_left=round(fit.df * share_of_rows) - df_used)


def likeness(fit: TrialFit, grouping: Grouping) -> Likeness:
    """Its gain is that of adding the groups to the fit as a category."""
    parts = grouping.parts(fit, fit.residuals[:, None])[:, 0]
    axes, cosines, _ = np.linalg.svd(grouping.parts(fit, fit.basis), full_matrices=False)
    inside = cosines**2
    is_new = inside < _IN_THE_FIT
    # Where the predictors explain part of a contrast between groups, the residuals show only the rest of it.
    hidden = (parts @ axes[:, is_new]) ** 2 * inside[is_new] / (1 - inside[is_new])
    df_used = len(parts) - int(np.count_nonzero(~is_new))
    gain = _gain(fit, grouping, float(parts @ parts + hidden.sum()), df_used)

    sizes = grouping.sizes
    excess = max(gain.f_statistic - 1, 0.0)
    correlation = min(excess / (excess + float(sizes.mean())), _HIGHEST_CORRELATION)
    log_determinant = (sizes - 1) * math.log1p(-correlation) + np.log1p((sizes - 1) * correlation)
    return Likeness(gain=gain, correlation=correlation, support=-float(log_determinant.sum()))


def inflation_by_groups(grouping: Grouping, correlation: float, directions: Floats) -> float:
    """Moulton's factor: how many times the variance along these unit directions is that under independent errors."""
    in_pairs = [np.sum(grouping.sums(column) ** 2 - grouping.sums(column**2)) for column in directions.T]
    return 1 + correlation * max(float(np.mean(in_pairs)), 0.0)


def inflation_by_spread(fit: TrialFit, grouping: Grouping) -> float:
    """Of the gain. Each group counts once in it, so it grows by chance if the small groups are the noisy ones."""
    residuals = fit.residuals[grouping.members]
    deviations = residuals - (grouping.groups.sums(residuals) / grouping.sizes)[grouping.groups.codes]
    squares = grouping.groups.sums(deviations**2)
    pooled = float(squares.sum() / (grouping.sizes - 1).sum())
    return max(float(np.mean(squares / (grouping.sizes - 1))) / pooled, 1.0) if pooled else 1.0
