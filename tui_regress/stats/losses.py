"""The best line under Huber and perpendicular loss, and the size of each loss."""

import math
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import tick
from tui_regress.stats.line import Bowl, Line
from tui_regress.stats.medians import median

Loss = Literal["squared", "absolute", "Huber", "perpendicular"]
HUBER_K = 1.345

_MAD_TO_SIGMA = 0.6745
_MOST_HUBER_STEPS = 500
_TYPICAL_HUBER_STEPS = 5
_HUBER_TOLERANCE = 1e-10
_NEGLIGIBLE_CORNER = 1e-13  # as a share of the largest residual

_POINTS_PER_SPAN = 16_384
_GRID_COLUMNS = 16
_QUANTILE_SAMPLE = 20_000


def huber(x: Floats, y: Floats, start: Line, weights: Floats | None = None) -> tuple[Line, float]:
    """As R's `rlm`, run to convergence. Returns the line and the residual at which the loss turns linear.

    A row of weight 2 counts as two rows.
    """
    dx = x - start.x
    residuals = y - start.at(x)
    x_unit = float(max(dx.max(), -dx.min()))
    sizes = np.abs(residuals)
    y_unit = float(sizes.max()) or 1.0
    dx /= x_unit
    residuals /= y_unit
    sizes /= y_unit

    slope = 0.0
    intercept = 0.0
    corner = 0.0
    for step in range(_MOST_HUBER_STEPS):
        tick(step / (step + _TYPICAL_HUBER_STEPS))
        corner = HUBER_K * median(sizes, weights) / _MAD_TO_SIGMA
        if corner <= _NEGLIGIBLE_CORNER:  # most points lie on one line
            corner = 0.0
            break
        previous = (slope, intercept)
        slope, intercept = _reweighted_line(dx, residuals, weights, sizes, corner)
        if math.dist(previous, (slope, intercept)) <= _HUBER_TOLERANCE * corner:
            break
        for span in _short_spans(len(dx)):
            np.abs(residuals[span] - slope * dx[span] - intercept, out=sizes[span])

    line = Line(slope=start.slope + slope * y_unit / x_unit, x=start.x, y=start.y + intercept * y_unit)
    return line, corner * y_unit


def _reweighted_line(x: Floats, y: Floats, weights: Floats | None, sizes: Floats, corner: float) -> tuple[float, float]:
    """The slope and intercept of least squares, with less weight on the residuals whose sizes are past the corner."""
    parts = []
    for span in _short_spans(len(x)):
        trust = corner / np.maximum(sizes[span], corner)
        if weights is not None:
            trust *= weights[span]
        total = trust.sum()
        x_mean = trust @ x[span] / total
        deviations = x[span] - x_mean
        weighted = trust * deviations
        parts.append([total, x_mean, trust @ y[span] / total, weighted @ deviations, weighted @ y[span]])
    totals, x_means, y_means, squares, products = np.array(parts).T
    x_mean = np.average(x_means, weights=totals)
    between = totals * (x_means - x_mean)
    slope = (products.sum() + between @ y_means) / (squares.sum() + between @ (x_means - x_mean))
    return float(slope), float(np.average(y_means, weights=totals) - slope * x_mean)


def _short_spans(count: int) -> list[slice]:
    """Which stay in the processor's cache. They report no progress, since they are walked again and again."""
    return [slice(start, start + _POINTS_PER_SPAN) for start in range(0, count, _POINTS_PER_SPAN)]


def perpendicular(bowl: Bowl) -> Line | None:
    """The first principal axis. None where it is vertical, or where every direction is as good."""
    unit = max(bowl.x_size, bowl.y_size)
    x_variance = (bowl.x_size / unit) ** 2
    y_variance = (bowl.y_size / unit) ** 2
    covariance = bowl.best.slope * x_variance
    gap = y_variance - x_variance
    if covariance == 0 and gap >= 0:
        return None

    # Two forms of the same slope: each avoids cancellation for one sign of the gap.
    radius = math.hypot(gap, 2 * covariance)
    slope = (gap + radius) / (2 * covariance) if gap > 0 else 2 * covariance / (radius - gap)
    return Line(slope=slope, x=bowl.best.x, y=bowl.best.y)


def robust_losses(residuals: Floats, corner: float) -> Floats:
    """Huber's loss, scaled to equal the square up to `corner`; the absolute value if `corner` is 0."""
    sizes: Floats = np.abs(residuals)
    if corner == 0:
        return sizes
    capped = np.minimum(sizes, corner)
    return capped * (2 * sizes - capped)


def _quantile_bins(values: Floats, count: int) -> Ints:
    """For each value, which of `count` about equally full bins holds it."""
    stride = 1 + len(values) // _QUANTILE_SAMPLE
    edges = np.quantile(values[::stride], np.arange(1, count) / count)
    return np.searchsorted(edges, values)


def summarised(
    x: Floats, y: Floats, line: Line, most: int, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """The x, y and weights of at most `most` points that stand for all: the means of a grid laid along `line`."""
    if len(x) <= most:
        return x, y, np.ones(len(x)) if weights is None else weights
    grid_rows = most // _GRID_COLUMNS
    cells = _quantile_bins(x, _GRID_COLUMNS) * grid_rows + _quantile_bins(y - line.at(x), grid_rows)
    counts = np.bincount(cells, weights).astype(float)
    filled = counts > 0

    def cell_means(values: Floats) -> Floats:
        origin = float(values[0])  # summing differences keeps the digits of values far from zero
        differences = values - origin
        sums = np.bincount(cells, differences if weights is None else differences * weights)
        return np.asarray(sums[filled] / counts[filled] + origin)

    return cell_means(x), cell_means(y), counts[filled]
