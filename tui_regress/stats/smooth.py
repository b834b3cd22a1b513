"""The smoother drawn through residual plots: Cleveland's lowess, with the defaults of R's `lowess`.

Up to `_MOST_EXACT_POINTS` the curve is R's. Beyond that, close neighbours share their distance weight,
and beyond `_SAMPLE_SIZE` the crowded stretches of x are represented by a weighted sample.
"""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.medians import median

_FEWEST_POINTS = 4
_SPAN = 2 / 3  # the share of the points in each local fit
_ROBUSTNESS_STEPS = 3
_KNOT_GAP = 0.01  # R's delta, as a share of the range of x
_OUTLIER_MEDIANS = 6  # a residual this many times the median one has no weight
_NEGLIGIBLE_LIMIT = 1e-7  # of the mean residual: most points lie on the curve
_ROUNDING = 1e-12  # of the range of y
_LEAST_SPREAD = 0.001  # of the range of x: a local fit on a narrower stretch is level
_FULL_WEIGHT_WITHIN = 0.001
_NO_WEIGHT_BEYOND = 0.999

_MOST_EXACT_POINTS = 1000
_BINS = 400
_SAMPLE_SIZE = 60_000
_SAMPLE_SLICES = 100


class _Points(Struct, frozen=True):
    """Sorted by x."""

    x: Floats
    y: Floats
    counts: Floats  # how many of the data's points each one stands for


def lowess(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The corners of the smooth curve, from left to right. Empty for too few points or a constant x."""
    if len(x) < _FEWEST_POINTS or x.min() == x.max():
        return x[:0], y[:0]
    points = _sorted_points(x, y)
    knots = _knots(points.x)
    local_lines = _LocalLines(points, knots, window=int(_SPAN * len(x)))
    rounding = _ROUNDING * float(np.ptp(points.y))

    heights = local_lines.heights(points.counts)
    for _ in range(_ROBUSTNESS_STEPS):
        misses = np.abs(points.y - np.interp(local_lines.x, local_lines.x[knots], heights))
        limit = _OUTLIER_MEDIANS * median(misses, points.counts)
        if limit <= rounding or limit <= _NEGLIGIBLE_LIMIT * np.average(misses, weights=points.counts):
            break
        heights = local_lines.heights(points.counts * _taper(misses, limit, power=2))
    return points.x[knots], heights


def _sorted_points(x: Floats, y: Floats) -> _Points:
    if len(x) > _SAMPLE_SIZE:
        rows, counts = _sample(x)
    else:
        rows = np.arange(len(x))
        counts = np.ones(len(x))
    order = np.argsort(x[rows], kind="stable")
    rows = rows[order]
    return _Points(x=x[rows], y=y[rows], counts=counts[order])


def _sample(x: Floats) -> tuple[Ints, Floats]:
    """Some rows, and how many each stands for. Where x is sparse, as in a long tail, every row is taken."""
    lowest = x.argmin()
    highest = x.argmax()
    slices = ((x - x[lowest]) / (x[highest] - x[lowest]) * _SAMPLE_SLICES).astype(np.intp)
    sizes = np.bincount(slices)
    wanted = np.maximum(sizes * (_SAMPLE_SIZE / len(x)), _SAMPLE_SIZE / _SAMPLE_SLICES)
    chances = wanted / np.maximum(sizes, 1)

    # Random, since every nth row could follow a cycle in the data; seeded, so that the picture is steady.
    taken = np.random.default_rng(0).random(len(x)) < chances[slices]
    taken[[lowest, highest]] = True
    rows = np.flatnonzero(taken)
    slices = slices[rows]
    return rows, sizes[slices] / np.bincount(slices)[slices]


def _knots(x: Floats) -> Ints:
    """The points at which a line is fitted: each is the last within the gap of the one before, or else the next."""
    gap = _KNOT_GAP * (x[-1] - x[0])
    knots = [0]
    while x[knots[-1]] < x[-1]:
        here = x[knots[-1]]
        next_distinct = int(x.searchsorted(here, side="right"))
        last_within_gap = int(x.searchsorted(here + gap, side="right")) - 1
        knots.append(max(next_distinct, last_within_gap))
    return np.array(knots)


def _radii(x: Floats, counts: Floats, centres: Floats, window: int) -> Floats:
    """For each centre, the least distance that takes in `window` points."""
    counted = counts.cumsum()
    ends = np.searchsorted(counted, counted - counts + window)
    ends = ends[ends < len(x)]
    lefts = x[: len(ends)]
    rights = x[ends]

    # The best run of points is one of the two whose middles lie on either side of the centre.
    after = np.searchsorted((lefts + rights) / 2, centres)
    runs = np.clip([after - 1, after], 0, len(ends) - 1)
    return np.asarray(np.maximum(centres - lefts[runs], rights[runs] - centres).min(axis=0))


def _bin_starts(x: Floats) -> Ints:
    """Where runs of neighbours begin. A run is both few in number and narrow, however skewed x is."""
    if len(x) <= _MOST_EXACT_POINTS:
        return np.arange(len(x))
    steps = np.arange(_BINS) / _BINS
    equally_full = (steps * len(x)).astype(np.intp)
    equally_wide = np.searchsorted(x, steps)
    return np.union1d(equally_full, equally_wide)


def _taper(distances: Floats, limit: Floats | float, power: int) -> Floats:
    """Weights that fall from 1 to 0 at `limit`: the bisquare for power 2, the tricube for 3."""
    ratios = np.minimum(distances, limit) / np.where(limit > 0, limit, 1.0)
    weights: Floats = (1 - ratios**power) ** power
    weights[distances > _NO_WEIGHT_BEYOND * limit] = 0.0
    weights[distances <= _FULL_WEIGHT_WITHIN * limit] = 1.0
    return weights


class _LocalLines:
    """A weighted straight line about each knot. Here x runs from 0 to 1, and y is measured from its median."""

    def __init__(self, points: _Points, knots: Ints, window: int) -> None:
        self.x = (points.x - points.x[0]) / (points.x[-1] - points.x[0])
        self._y_origin = float(np.median(points.y))
        x = self.x
        y = points.y - self._y_origin
        self._knot_x = x[knots]
        self._knot_y = y[knots]
        self._terms = np.array([np.ones(len(x)), x, x * x, y, x * y])

        self._bin_starts = _bin_starts(x)
        bin_ends = np.append(self._bin_starts[1:], len(x)) - 1
        bin_middles = (x[self._bin_starts] + x[bin_ends]) / 2
        distances = np.abs(bin_middles[:, None] - self._knot_x)
        self._distance_weights = _taper(distances, _radii(x, points.counts, self._knot_x, window), power=3)

    def heights(self, weights: Floats) -> Floats:
        """The height of each line at its knot, when the points have these weights besides those for distance."""
        sums = np.add.reduceat(self._terms * weights, self._bin_starts, axis=1) @ self._distance_weights
        has_points = sums[0] > 0
        x_mean, xx_mean, y_mean, xy_mean = sums[1:] / np.where(has_points, sums[0], 1.0)
        variance = xx_mean - x_mean**2
        covariance = xy_mean - x_mean * y_mean
        slopes = np.divide(covariance, variance, out=np.zeros(len(variance)), where=variance > _LEAST_SPREAD**2)
        fitted = y_mean + slopes * (self._knot_x - x_mean)
        return np.where(has_points, fitted, self._knot_y) + self._y_origin
