"""The best line under absolute, Huber and perpendicular loss, and the size of each loss."""

import math
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import tick
from tui_regress.stats.line import Bowl, Line

Loss = Literal["squared", "absolute", "Huber", "perpendicular"]
HUBER_K = 1.345
_MAD_TO_SIGMA = 0.6745


def least_absolute(x: Floats, y: Floats, start: Line) -> Line:
    """The exact optimum, by cutting planes.

    With the best intercept, the loss is the sum of the upper half of the residuals less that of the lower half:
    convex and piecewise linear in the slope. Each trial gives one piece; the next is where two pieces cross.
    """
    dx, rest, half = x - start.x, y - start.at(x), len(x) // 2

    def piece(residuals: Floats) -> tuple[float, float]:
        order = np.argpartition(residuals, half)
        lower, upper = order[:half], order[len(x) - half :]
        return float(rest[upper].sum() - rest[lower].sum()), float(dx[lower].sum() - dx[upper].sum())

    # The steepest pieces on either side lie below the loss everywhere, so they bracket the minimum.
    falling, rising, tilt = piece(dx), piece(-dx), 0.0
    for trial in range(200):
        tick(trial / (trial + 10))
        level, gradient = piece(rest - tilt * dx)
        bound = max(falling[0] + falling[1] * tilt, rising[0] + rising[1] * tilt)
        if gradient == 0 or (trial and level + gradient * tilt <= bound + 1e-15 * abs(level)):
            break
        falling, rising = ((level, gradient), rising) if gradient < 0 else (falling, (level, gradient))
        tilt = (falling[0] - rising[0]) / (rising[1] - falling[1])
    return Line(start.slope + tilt, start.x, start.y + float(np.median(rest - tilt * dx)))


def huber(x: Floats, y: Floats, start: Line) -> tuple[Line, float]:
    """As R's `rlm`, run to convergence. Returns the line and the residual at which the loss turns linear."""
    dx, rest = x - start.x, y - start.at(x)
    x_unit, y_unit = float(np.abs(dx).max()), float(np.abs(rest).max()) or 1.0
    dx, rest = dx / x_unit, rest / y_unit
    tilt = lift = corner = 0.0
    for trial in range(500):
        tick(trial / (trial + 5))
        size = np.abs(rest - tilt * dx - lift)
        corner = HUBER_K * float(np.median(size)) / _MAD_TO_SIGMA
        if corner <= 1e-13:  # most points lie on one line
            corner = 0.0
            break
        weight = corner / np.maximum(size, corner)
        x_mean, y_mean = weight @ dx / weight.sum(), weight @ rest / weight.sum()
        weighted = weight * (dx - x_mean)
        before, tilt = (tilt, lift), float(weighted @ rest / (weighted @ dx))
        lift = float(y_mean - tilt * x_mean)
        if math.dist(before, (tilt, lift)) <= 1e-10 * corner:
            break
    return Line(start.slope + tilt * y_unit / x_unit, start.x, start.y + lift * y_unit), corner * y_unit


def perpendicular(bowl: Bowl) -> Line | None:
    """The first principal axis. None where it is vertical, or where every direction is as good."""
    unit = max(bowl.x_size, bowl.y_size)
    xx, yy = (bowl.x_size / unit) ** 2, (bowl.y_size / unit) ** 2
    xy, gap = bowl.best.slope * xx, yy - xx
    if xy == 0 and gap >= 0:
        return None
    radius = math.hypot(gap, 2 * xy)
    return Line((gap + radius) / (2 * xy) if gap > 0 else 2 * xy / (radius - gap), bowl.best.x, bowl.best.y)


def robust_losses(residuals: Floats, corner: float) -> Floats:
    """Huber's loss, scaled to equal the square up to `corner`; the absolute value if `corner` is 0."""
    size = np.abs(residuals)
    inner = np.minimum(size, corner)
    return inner * (2 * size - inner) if corner else size


def summarised(x: Floats, y: Floats, line: Line, most: int) -> tuple[Floats, Floats, Floats]:
    """At most `most` weighted points that stand for all: the means of a grid laid along `line`."""
    if len(x) <= most:
        return x, y, np.ones(len(x))
    columns, cell = 16, np.zeros(len(x), np.intp)
    for values, count in ((x, columns), (y - line.at(x), most // columns)):
        edges = np.quantile(values[:: 1 + len(x) // 20_000], np.arange(1, count) / count)
        cell = cell * count + np.searchsorted(edges, values)
    weight = np.bincount(cell).astype(float)
    filled = weight > 0
    mean_x, mean_y = (np.bincount(cell, v - v[0])[filled] / weight[filled] + v[0] for v in (x, y))
    return mean_x, mean_y, weight[filled]
