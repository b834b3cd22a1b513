"""A straight line, and its squared loss from the sums of the points alone."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Number


class Line(Struct, frozen=True):
    """Held by a point near the data, since an intercept at x = 0 loses the digits of timestamps."""

    slope: float
    x: float
    y: float

    def at(self, x: Number) -> Number:
        return self.y + self.slope * (x - self.x)


class Bowl(Struct, frozen=True):
    """The mean squared error of every line through some points. Sizes are root mean squares."""

    n: int
    total_weight: float  # the divisor of the means; n, if there are no weights
    best: Line  # through the means; level if x is constant
    x_size: float
    residual_size: float
    total_size: float  # of the response about its mean: what R² compares with

    @property
    def y_size(self) -> float:
        return math.hypot(self.residual_size, self.best.slope * self.x_size)

    def rms(self, slope: Floats | float, height: Floats | float, x: float) -> Floats:
        """The root mean squared residual of lines that have this `height` at `x`."""
        slope_error = slope - self.best.slope
        error_at_mean = (height - self.best.at(x)) + slope_error * (self.best.x - x)
        distance_from_best = np.hypot(slope_error * self.x_size, error_at_mean)
        return np.asarray(np.hypot(distance_from_best, self.residual_size))

    def rms_of(self, line: Line) -> float:
        return float(self.rms(line.slope, line.y, line.x))

    def r_squared(self, line: Line) -> float:
        ratio = self.rms_of(line) / self.total_size if self.total_size else math.nan
        return 1 - ratio * ratio
