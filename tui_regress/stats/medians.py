"""Weighted medians, with no sorting of more than a few of the values."""

import numpy as np

from tui_regress.base.arrays import Floats, Mask

_SAMPLE_SIZE = 20_000
_SHARES_AROUND_HALF = [0.48, 0.52]  # over five standard errors to each side, in a sample of that size


def median(values: Floats, weights: Floats | None = None) -> float:
    """A value of weight 2 counts as two values."""
    half = (len(values) if weights is None else weights.sum()) / 2
    if len(values) > 2 * _SAMPLE_SIZE:
        step = len(values) // _SAMPLE_SIZE
        sample_weights = None if weights is None else weights[::step]
        low, high = np.quantile(values[::step], _SHARES_AROUND_HALF, weights=sample_weights, method="inverted_cdf")
        is_below = values < low
        is_between = ~is_below & (values <= high)
        half_from_low = half - weight_of(is_below, weights)
        weights_between = None if weights is None else weights[is_between]
        weight_between = np.count_nonzero(is_between) if weights_between is None else weights_between.sum()
        if 0 < half_from_low < weight_between:
            return _value_at(half_from_low, values[is_between], weights_between)
    return _value_at(half, values, weights)


def weight_of(chosen: Mask, weights: Floats | None) -> float:
    return float(np.count_nonzero(chosen) if weights is None else np.einsum("i,i", weights, chosen))


def _value_at(weight_below: float, values: Floats, weights: Floats | None) -> float:
    """Midway between two values, if just that much weight lies below the gap between them."""
    if weights is None:
        ordered = np.sort(values)
        weight_so_far = np.arange(1.0, len(values) + 1)
    else:
        order = np.argsort(values)
        ordered = values[order]
        weight_so_far = np.cumsum(weights[order])
    lower = ordered[np.searchsorted(weight_so_far[:-1], weight_below, side="left")]
    upper = ordered[np.searchsorted(weight_so_far[:-1], weight_below, side="right")]
    return float(lower if lower == upper else lower / 2 + upper / 2)
