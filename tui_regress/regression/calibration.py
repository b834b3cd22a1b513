"""A model read backwards: the value of one predictor at which it predicts a given response.

The interval holds the values whose 95% band covers that response. For a straight line it is Fieller's.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.regression.model import Model
from tui_regress.regression.own_units import response_units
from tui_regress.regression.predictors import predict, predict_with_intervals, predictor_summary, values_at

_POINTS_IN_DATA = 513
_OUTWARD_STEPS = 2.0 ** np.arange(-9, 30, 0.125)  # in lengths of the data's range
_SHARES_TOWARDS_ZERO = 2.0 ** -np.arange(0.25, 60, 0.25)  # where a logarithm still has far to go
_POINTS_PER_NARROWING = 65
_NARROWINGS = 9
_JUMP_RATIO = 1e-6  # of the gap between neighbouring predictions: a true crossing leaves less
_MOST_SOLUTIONS = 8


class Limits(NamedTuple):
    """Infinite where the band covers the response however far the predictor goes."""

    low: float
    high: float


class Solution(Struct, frozen=True, kw_only=True):
    value: float
    for_one: Limits  # if the response is one new reading
    for_mean: Limits  # if it is known exactly


def solve_for(model: Model, predictor: str, response: float, held: Mapping[str, float]) -> list[Solution]:
    """`response` is in its own units. Solutions inside the data come first, and then those nearest the held value."""
    if model.formula.is_category(predictor):
        raise InputError(f"{predictor} is a category, so it cannot be solved for.")
    units = response_units(model)
    target = units.fitted_value(response)
    if not math.isfinite(target):
        raise InputError(f"{model.formula.response.label} is undefined where {units.name} is {brief(response)}.")
    summary = predictor_summary(model, predictor)
    curve = _Curve(model, predictor, held, target)
    with np.errstate(all="ignore"):
        grid = _grid(summary.low, summary.high)
        roots = curve.roots(grid)
        roots.sort(key=lambda x: (not summary.low <= x <= summary.high, abs(x - held[predictor])))
        return [
            Solution(
                value=root,
                for_one=_limits(curve.band_for_one_covers, grid, root),
                for_mean=_limits(curve.band_for_mean_covers, grid, root),
            )
            for root in roots[:_MOST_SOLUTIONS]
        ]


class _Curve(Struct, frozen=True):
    model: Model
    predictor: str
    held: Mapping[str, float]
    target: float

    def excess(self, x: Floats) -> Floats:
        return predict(self.model, values_at(self.held, {self.predictor: x})) - self.target

    def band_for_one_covers(self, x: Floats) -> Mask:
        predicted = predict_with_intervals(self.model, values_at(self.held, {self.predictor: x}))
        return np.abs(predicted.value - self.target) <= predicted.new_margin

    def band_for_mean_covers(self, x: Floats) -> Mask:
        predicted = predict_with_intervals(self.model, values_at(self.held, {self.predictor: x}))
        return np.abs(predicted.value - self.target) <= predicted.mean_margin

    def roots(self, grid: Floats) -> list[float]:
        excess = self.excess(grid)
        is_above = excess > 0
        gaps = np.abs(np.diff(excess))
        roots = []
        for place in np.flatnonzero((is_above[:-1] != is_above[1:]) & np.isfinite(gaps)):
            below, above = (grid[place + 1], grid[place]) if is_above[place] else (grid[place], grid[place + 1])
            root = _edge(lambda x: self.excess(x) <= 0, below, above)
            rounding = 2 * np.spacing(abs(self.target))
            if abs(self.excess(np.array([root]))[0]) <= _JUMP_RATIO * gaps[place] + rounding:
                roots.append(root)
        return list(dict.fromkeys(roots))


def _grid(low: float, high: float) -> Floats:
    steps = (high - low or abs(high) or 1.0) * _OUTWARD_STEPS
    parts = [low - steps, np.linspace(low, high, _POINTS_IN_DATA), high + steps]
    if low > 0:
        parts.append(low * _SHARES_TOWARDS_ZERO)
    return np.unique(np.concatenate(parts))


def _limits(covers: Callable[[Floats], Mask], grid: Floats, root: float) -> Limits:
    """The ends of the stretch about the root in which the band covers the response."""
    if not covers(np.array([root]))[0]:  # the fit is exact, or has no errors
        return Limits(math.nan, math.nan)
    return Limits(
        low=_limit(covers, np.append(root, grid[grid < root][::-1]), -math.inf),
        high=_limit(covers, np.append(root, grid[grid > root]), math.inf),
    )


def _limit(covers: Callable[[Floats], Mask], outward: Floats, endless: float) -> float:
    is_covered = covers(outward)
    if is_covered.all():
        return endless
    first_outside = max(int(is_covered.argmin()), 1)
    return _edge(covers, outward[first_outside - 1], outward[first_outside])


def _edge(holds: Callable[[Floats], Mask], inside: float, outside: float) -> float:
    """The last value, on the way from `inside` to `outside`, at which the condition holds."""
    for _ in range(_NARROWINGS):
        points = np.linspace(inside, outside, _POINTS_PER_NARROWING)
        is_inside = holds(points)
        is_inside[0] = True
        is_inside[-1] = False
        first_outside = int(is_inside.argmin())
        inside = points[first_outside - 1]
        outside = points[first_outside]
    return float(inside)
