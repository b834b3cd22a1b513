"""The line of least absolute loss, exactly."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans, tick
from tui_regress.stats.line import Line
from tui_regress.stats.medians import median, weight_of

_MOST_CUTS = 200
_TYPICAL_CUTS = 10
_CUT_TOLERANCE = 1e-15

_MOST_POINTS_SOLVED_DIRECTLY = 50_000
_FIRST_REACH = 4  # in standard errors of a sample's line: the points this near to it may change sides
_REACH_GROWTH = 3


class _Tangent(Struct, frozen=True):
    """A straight line that touches the loss from below, as a function of the change in slope."""

    loss_at_zero: float
    gradient: float

    def at(self, slope_change: float) -> float:
        return self.loss_at_zero + self.gradient * slope_change

    def crossing(self, other: "_Tangent") -> float:
        return (self.loss_at_zero - other.loss_at_zero) / (other.gradient - self.gradient)


def least_absolute(x: Floats, y: Floats, start: Line, weights: Floats | None = None) -> Line:
    """Among many points, those far from a sample's line are pooled, as Portnoy and Koenker (1997) propose.

    One heavy point at their mean has the same loss as all those on one side, for any line that leaves them there.
    """
    if len(x) <= _MOST_POINTS_SOLVED_DIRECTLY:
        return _by_cutting_planes(x, y, start, weights)
    sample = np.sort(np.random.default_rng(0).integers(len(x), size=round(len(x) ** (2 / 3))))
    if x[sample].min() == x[sample].max():
        return _by_cutting_planes(x, y, start, weights)
    x_size = float(np.abs(x[sample] - start.x).mean())
    rough = _by_cutting_planes(x[sample], y[sample], start, None if weights is None else weights[sample])
    sample_distances = np.abs(_distances(x[sample], y[sample], rough, x_size))

    share_near = _FIRST_REACH / math.sqrt(len(sample))
    while share_near < 1:
        reach = float(np.quantile(sample_distances, share_near))
        if not reach:  # so many lie on the line that pooling would gain little
            break
        line = _with_far_points_pooled(x, y, weights, rough, x_size, reach)
        if line:
            return line
        share_near *= _REACH_GROWTH
    return _by_cutting_planes(x, y, start, weights)


def _distances(x: Floats, y: Floats, rough: Line, x_size: float) -> Floats:
    """Residuals, scaled down where the line is less sure: far from the middle of x."""
    dx = x - rough.x
    return (y - rough.y - rough.slope * dx) / (1 + np.abs(dx) / x_size)


def _with_far_points_pooled(
    x: Floats, y: Floats, weights: Floats | None, rough: Line, x_size: float, reach: float
) -> Line | None:
    """None if the line that is found could have a pooled point on its other side."""
    near = []
    sums = np.zeros((2, 3))  # above and below: the weight, and its products with x and the residual
    for span in spans(len(x)):
        dx = x[span] - rough.x
        residuals = y[span] - rough.y - rough.slope * dx
        margins = reach + (reach / x_size) * np.abs(dx)
        weight = np.ones(len(dx)) if weights is None else weights[span]
        is_above = residuals > margins
        is_below = residuals < -margins
        for side_sums, is_on_side in zip(sums, (is_above, is_below), strict=True):
            side_weight = weight * is_on_side
            side_sums += [side_weight.sum(), side_weight @ dx, side_weight @ residuals]
        places = np.flatnonzero(~(is_above | is_below))
        near.append(np.array([dx[places], residuals[places], weight[places]]))
    for total, x_sum, residual_sum in sums[sums[:, 0] > 0]:
        near.append(np.array([[x_sum / total], [residual_sum / total], [total]]))
    dx, residuals, weight = np.concatenate(near, axis=1)
    if dx.min() == dx.max():
        return None
    change = _by_cutting_planes(dx, residuals, Line(0.0, 0.0, 0.0), weight)
    if max(abs(change.y), abs(change.slope) * x_size) > reach:
        return None
    return Line(slope=rough.slope + change.slope, x=rough.x, y=rough.y + change.y)


def _by_cutting_planes(x: Floats, y: Floats, start: Line, weights: Floats | None) -> Line:
    """With the best intercept, the loss is the sum of the upper half of the residuals less that of the lower half.

    That is convex and piecewise linear in the slope. Each trial gives one piece; the next is where two pieces cross.
    """
    dx = x - start.x
    dy = y - start.at(x)

    # The steepest pieces on either side lie below the loss everywhere, so they bracket the minimum.
    falling = _tangent(dx, dy, weights, ranked_by=dx)
    rising = _Tangent(-falling.loss_at_zero, -falling.gradient)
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

    height_change = median(dy - slope_change * dx, weights)
    return Line(slope=start.slope + slope_change, x=start.x, y=start.y + height_change)


def _tangent(dx: Floats, dy: Floats, weights: Floats | None, ranked_by: Floats) -> _Tangent:
    """Where the residuals are in the order of `ranked_by`. Those at its median share what evens the two halves."""
    middle = median(ranked_by, weights)
    signs = np.sign(ranked_by - middle)
    is_at_middle = signs == 0
    if is_at_middle.any():
        excess = signs.sum() if weights is None else signs @ weights
        signs[is_at_middle] = -excess / weight_of(is_at_middle, weights)
    if weights is not None:
        signs *= weights
    return _Tangent(loss_at_zero=float(signs @ dy), gradient=-float(signs @ dx))
