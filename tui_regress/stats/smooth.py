"""The smoother drawn through residual plots."""

import numpy as np

from tui_regress.base.arrays import Floats

_SPAN = 2 / 3
_MOST_POINTS = 300


def lowess(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Local lines with R's span and robustness steps. Many points are first reduced to the means of slices of x."""
    low, high = (float(x.min()), float(x.max())) if len(x) > 3 else (0.0, 0.0)
    if not high > low:
        return x[:0], y[:0]
    u, weight, steps = (x - low) / (high - low), np.ones(len(x)), 3
    if len(x) > _MOST_POINTS:
        part = (u * _MOST_POINTS).astype(np.intp)
        weight, steps = np.bincount(part).astype(float), 0
        filled = weight > 0
        u, y = (np.bincount(part, values)[filled] / weight[filled] for values in (u, y))
        weight = weight[filled]
    knots = np.linspace(0, 1, 21)
    offset = u - knots[:, None]
    order = np.abs(offset).argsort(axis=1)
    last = (weight[order].cumsum(axis=1) >= np.floor(_SPAN * weight.sum())).argmax(axis=1)
    reach = np.abs(offset)[np.arange(len(knots)), order[np.arange(len(knots)), last]] + 1e-6
    nearness = weight * (1 - np.minimum(np.abs(offset) / reach[:, None], 1) ** 3) ** 3
    trust, smooth = np.ones(len(u)), knots
    for _ in range(steps + 1):
        share = nearness * trust
        share /= share.sum(axis=1, keepdims=True)
        centre = (share * offset).sum(axis=1, keepdims=True)
        spread = (share * (offset - centre) ** 2).sum(axis=1, keepdims=True)
        smooth = (share * (1 - centre * (offset - centre) / (spread + 1e-6))) @ y
        misses = np.abs(y - np.interp(u, knots, smooth))
        limit = 6 * float(np.median(misses))
        if not limit > 0:
            break
        trust = (1 - (np.minimum(misses, limit) / limit) ** 2) ** 2 + 1e-9
    return low + knots * (high - low), smooth
