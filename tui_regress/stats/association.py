"""How strongly two columns go together. Each figure is weighted, and NaN if a column does not vary."""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.gains import centred, unit_length


def correlation(x: Floats, y: Floats, weight: Floats) -> float:
    x = unit_length(centred(x, weight), weight)
    y = unit_length(centred(y, weight), weight)
    if not x.any() or not y.any():
        return math.nan
    return float(np.clip(weight @ (x * y), -1.0, 1.0))


def group_means(groups: Groups, values: Floats, weight: Floats) -> Floats:
    return groups.sums(weight * values) / groups.sums(weight)


def correlation_ratio(groups: Groups, values: Floats, weight: Floats) -> float:
    """The correlation of the values with their groups' means."""
    values = unit_length(centred(values, weight), weight)
    if groups.count < 2 or not values.any():
        return math.nan
    return math.sqrt(min(float(groups.sums(weight) @ np.square(group_means(groups, values, weight))), 1.0))


def cramers_v(first: Groups, second: Groups, weight: Floats) -> float:
    fewest_levels = min(first.count, second.count)
    if fewest_levels < 2:
        return math.nan
    pairs = first.crossed_with(second)
    margins = first.sums(weight)[first.codes] * second.sums(weight)[second.codes]
    phi_squared = float(weight @ (pairs.sums(weight)[pairs.codes] / margins)) - 1
    return math.sqrt(max(phi_squared, 0.0) / (fewest_levels - 1))
