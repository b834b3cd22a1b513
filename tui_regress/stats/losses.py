"""The best line under absolute, Huber and perpendicular loss, and the size of each loss."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import tick
from tui_regress.stats.line import Bowl, Line

Loss = Literal["squared", "absolute", "Huber", "perpendicular"]
HUBER_K = 1.345

_MOST_CUTS = 200
_TYPICAL_CUTS = 10
_CUT_TOLERANCE = 1e-15

_MAD_TO_SIGMA = 0.6745
_MOST_HUBER_STEPS = 500
_TYPICAL_HUBER_STEPS = 5
_HUBER_TOLERANCE = 1e-10
_NEGLIGIBLE_CORNER = 1e-13  # as a share of the largest residual

_GRID_COLUMNS = 16
_QUANTILE_SAMPLE = 20_000


@dataclass(frozen=True)
class _Tangent:
    """One straight piece of the absolute loss, as a function of the change in slope."""

    loss_at_zero: float
    gradient: float

    def at(self, slope_change: float) -> float:
        return self.loss_at_zero + self.gradient * slope_change

    def crossing(self, other: "_Tangent") -> float:
        return (self.loss_at_zero - other.loss_at_zero) / (other.gradient - self.gradient)


def _tangent(dx: Floats, dy: Floats, weights: Floats | None, ranked_by: Floats) -> _Tangent:
    """The piece on which the residuals are in the order of `ranked_by`."""
    signs = _halves(ranked_by, weights)
    return _Tangent(loss_at_zero=float(signs @ dy), gradient=-float(signs @ dx))


def _halves(values: Floats, weights: Floats | None) -> Floats:
    """How much of each value's weight lies above the median, less how much lies below."""
    signs = np.zeros(len(values))
    if weights is None:
        half = len(values) // 2
        order = np.argpartition(values, half)
        signs[order[:half]] = -1.0
        signs[order[len(values) - half :]] = 1.0
        return signs
    order = np.argsort(values)
    ordered_weights = weights[order]
    weight_so_far = np.cumsum(ordered_weights)
    above = np.clip(weight_so_far - weight_so_far[-1] / 2, 0.0, ordered_weights)
    signs[order] = 2 * above - ordered_weights
    return signs


def _median(values: Floats, weights: Floats | None) -> float:
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    weight_so_far = np.cumsum(weights[order])
    half = weight_so_far[-1] / 2
    lower = order[np.searchsorted(weight_so_far, half, side="left")]
    upper = order[np.searchsorted(weight_so_far, half, side="right")]
    return float(values[lower] / 2 + values[upper] / 2)


def least_absolute(x: Floats, y: Floats, start: Line, weights: Floats | None = None) -> Line:
    """The exact optimum, by cutting planes.

    With the best intercept, the loss is the sum of the upper half of the residuals less that of the lower half:
    convex and piecewise linear in the slope. Each trial gives one piece; the next is where two pieces cross.
    """
    dx = x - start.x
    dy = y - start.at(x)

    # The steepest pieces on either side lie below the loss everywhere, so they bracket the minimum.
    falling = _tangent(dx, dy, weights, ranked_by=dx)
    rising = _tangent(dx, dy, weights, ranked_by=-dx)
    slope_change = 0.0
    for trial in range(_MOST_CUTS):
        tick(trial / (trial + _TYPICAL_CUTS))
        tangent = _tangent(dx, dy, weights, ranked_by=dy - slope_change * dx)
        if tangent.gradient == 0:
            break
        # After the first trial the slope is at a crossing, whose height no slope's loss can be below.
        lower_bound = max(falling.at(slope_change), rising.at(slope_change))
        rounding = _CUT_TOLERANCE * abs(tangent.loss_at_zero)
        if trial > 0 and tangent.at(slope_change) <= lower_bound + rounding:
            break
        if tangent.gradient < 0:
            falling = tangent
        else:
            rising = tangent
        slope_change = falling.crossing(rising)

    height_change = _median(dy - slope_change * dx, weights)
    return Line(slope=start.slope + slope_change, x=start.x, y=start.y + height_change)


def _weighted_slope_and_intercept(x: Floats, y: Floats, weights: Floats) -> tuple[float, float]:
    total = weights.sum()
    x_mean = weights @ x / total
    y_mean = weights @ y / total
    weighted_x = weights * (x - x_mean)
    slope = float(weighted_x @ y / (weighted_x @ x))
    return slope, float(y_mean - slope * x_mean)


def huber(x: Floats, y: Floats, start: Line, weights: Floats | None = None) -> tuple[Line, float]:
    """As R's `rlm`, run to convergence. Returns the line and the residual at which the loss turns linear.

    A row of weight 2 counts as two rows.
    """
    dx = x - start.x
    dy = y - start.at(x)
    x_unit = float(np.abs(dx).max())
    y_unit = float(np.abs(dy).max()) or 1.0
    dx = dx / x_unit
    dy = dy / y_unit

    slope = 0.0
    intercept = 0.0
    corner = 0.0
    for step in range(_MOST_HUBER_STEPS):
        tick(step / (step + _TYPICAL_HUBER_STEPS))
        sizes = np.abs(dy - slope * dx - intercept)
        corner = HUBER_K * _median(sizes, weights) / _MAD_TO_SIGMA
        if corner <= _NEGLIGIBLE_CORNER:  # most points lie on one line
            corner = 0.0
            break
        previous = (slope, intercept)
        trust = corner / np.maximum(sizes, corner)
        slope, intercept = _weighted_slope_and_intercept(dx, dy, trust if weights is None else trust * weights)
        if math.dist(previous, (slope, intercept)) <= _HUBER_TOLERANCE * corner:
            break

    line = Line(slope=start.slope + slope * y_unit / x_unit, x=start.x, y=start.y + intercept * y_unit)
    return line, corner * y_unit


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
