"""Whether the size of the residuals follows some quantity, as in the scale-location plot."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.stats.checks.trial_fit import Gain, standardised
from tui_regress.stats.medians import median

ALPHA = 0.008
FEWEST_DF = 10

_SMALLEST_RATIO = 1.3
_TINY = 1e-12
_ROWS_PER_BAND = 25
_FEWEST_BANDS = 3
_MOST_BANDS = 40
_MOST_LOG_GROWTH_BEYOND = 1.0
_LEAST_SHARE_OF_USUAL = 0.25  # where residuals nearly vanish, a tiny one is still no outlier


class SpreadTrend(Struct, frozen=True):
    ratio: float  # of the spread where the quantity is above its mean, to that where it is below
    gain: Gain

    @property
    def is_large(self) -> bool:
        return not 1 / _SMALLEST_RATIO < self.ratio < _SMALLEST_RATIO


def spread_trend(std_residuals: Floats, quantity: Floats) -> SpreadTrend | None:
    """Regresses the root of each residual's size on the quantity. Passes over NaN. None if either is constant."""
    is_known = np.isfinite(std_residuals)
    if not is_known.any():
        return None
    size = np.abs(std_residuals[is_known])
    along = standardised(quantity[is_known])
    root = standardised(np.sqrt(size))
    is_high = along > 0
    if is_high.all() or not is_high.any() or not root.any():
        return None
    share = float((along @ root) ** 2 / ((along @ along) * (root @ root)))
    ratio = float(max(size[is_high].mean(), _TINY) / max(size[~is_high].mean(), _TINY))
    return SpreadTrend(ratio, Gain(share=share, df_used=1, df_left=len(size) - 2))


def local_spread(std_residuals: Floats, quantity: Floats) -> Floats:
    """For each row, that of the rows near it in the quantity, scaled to a mean square of 1. Passes over NaN."""
    size = np.abs(std_residuals)
    quantity = standardised(quantity)
    known = np.flatnonzero(np.isfinite(size))
    in_order = known[np.argsort(quantity[known])]
    bands = np.array_split(in_order, min(max(len(known) // _ROWS_PER_BAND, _FEWEST_BANDS), _MOST_BANDS))
    middles = np.array([quantity[band].mean() for band in bands])
    # A quartile, not the mean: an outlier cannot pull it.
    spreads = np.array([np.sort(size[band])[len(band) * 3 // 4] for band in bands])
    logs = np.log(np.maximum(spreads, max(_LEAST_SHARE_OF_USUAL * median(spreads), _TINY)))
    # Beyond the outer bands the trend carries on, but only upwards.
    offsets = middles - middles.mean()
    slope = float(offsets @ logs) / max(float(offsets @ offsets), _TINY)
    beyond = quantity - np.clip(quantity, middles[0], middles[-1])
    local = np.exp(np.interp(quantity, middles, logs) + np.clip(slope * beyond, 0, _MOST_LOG_GROWTH_BEYOND))
    scaled: Floats = local / np.sqrt(np.mean(local**2))
    return scaled
