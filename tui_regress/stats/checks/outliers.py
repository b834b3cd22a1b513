"""Residuals too large for normal errors, by Rosner's test, in which several outliers cannot hide each other."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats import distributions

GROSS_DISTANCE = 10  # in standard deviations; a row so far out is reported among any number of others

_ALPHA = 0.008
_MOST_SHARE_OF_ROWS = 0.12
_SMALLEST_DISTANCE = 3.5
_SMALLEST_SHARE_OF_ERROR = 0.02
_SMALLEST_VARIANCE = 1e-12


class Outliers(Struct, frozen=True):
    places: Ints  # among the residuals, the farthest first
    distances: Floats  # in standard deviations of the other rows
    share: float  # of the squared error


def find_outliers(std_residuals: Floats, df: int) -> Outliers | None:
    """Takes the farthest rows away one by one, and tests each against the rows that are left. Passes over NaN."""
    places = np.flatnonzero(np.isfinite(std_residuals))
    if df < 2 or len(places) <= df // 2:
        return None
    places = places[np.argsort(-np.abs(std_residuals[places]))]
    residuals = std_residuals[places]
    most = max(1, int(df * _MOST_SHARE_OF_ROWS))
    taken = np.arange(1, most + 1)
    left = len(residuals) - taken
    means = _sums_after_each(residuals)[:most] / left
    mean_squares = _sums_after_each(residuals**2)[:most] / left
    # Each row taken away leaves the fit's parameters to fewer rows.
    df_correction = df / len(residuals) * left / (df - taken)
    deviations = np.sqrt(np.maximum((mean_squares - means**2) * df_correction, _SMALLEST_VARIANCE))
    distances = np.abs(residuals[:most] - means) / deviations
    t_values = distances / np.sqrt(1 + 1 / left)
    # For the first row the exact figure is known: its residual from a fit without it.
    t_values[0] = abs(residuals[0]) * np.sqrt((df - 1) / max(df - residuals[0] ** 2, _SMALLEST_VARIANCE))

    far = np.flatnonzero(t_values > _SMALLEST_DISTANCE)
    p_values = distributions.t_two_sided(t_values[far], df - taken[far]) * len(residuals)
    significant = far[p_values < _ALPHA]
    if not len(significant):
        return None
    last = int(significant[-1])
    outlying = residuals[: last + 1]
    found = Outliers(
        places=places[: last + 1],
        distances=np.abs(outlying - means[last]) / deviations[last] if last else t_values[:1],
        share=float(outlying @ outlying / (residuals @ residuals)),
    )
    return found if found.share >= _SMALLEST_SHARE_OF_ERROR or found.distances[0] > GROSS_DISTANCE else None


def _sums_after_each(values: Floats) -> Floats:
    """Added up from the end, so that a huge first value costs no digits."""
    return np.cumsum(values[::-1])[::-1][1:]
