"""A function that only rises or only falls, such as the logarithm on a plot's axis, and its numerical inverse."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats

Transform: TypeAlias = Callable[[Floats], Floats]  # NaN where it is undefined

_GRID_POINTS = 129
_END_SHARE = 1e-6  # of the range: a turn this near an end of it is still found
_OUTWARD_STEPS = 2.0 ** np.arange(-10, 200, 0.25)  # in lengths of the range
_NARROWINGS = 9  # each by about the number of grid points, so together by more than a float can tell
_NUDGES = (1e-3, -1e-3, 1e-6, -1e-6, 1e-9, -1e-9)  # as shares of a value
_EVENNESS_TOLERANCE = 1e-9


class Scale(Struct, frozen=True, eq=False, dict=True):
    """An original value is what the transform takes, and a plotted one is what it gives."""

    transform: Transform
    originals: Floats  # ascending, from end to end of the stretch in which the transform keeps its direction
    direction: float  # 1 if it rises, and -1 if it falls
    typical_size: float  # of the original values that it was made for

    @staticmethod
    def over(transform: Transform, low: float, high: float) -> "Scale | None":
        """Reaches as far beyond `low` and `high` as it can. None if the transform turns or is flat between them."""
        length = high - low
        if not 0 < length < math.inf:
            return None
        with np.errstate(all="ignore"):
            grid = np.linspace(low, high, _GRID_POINTS)
            changes = np.diff(transform(grid))
            direction = float(np.sign(changes[0]))
            ends = np.array([low, low + _END_SHARE * length, high - _END_SHARE * length, high])
            if not (direction * changes > 0).all() or not (direction * np.diff(transform(ends)) >= 0).all():
                return None
            below = _while_monotone(transform, _outward(low, -length), -direction)
            above = _while_monotone(transform, _outward(high, length), direction)
        originals = np.unique(np.concatenate([below, grid, above]))
        return Scale(transform, originals, direction, typical_size=max(abs(low), abs(high)))

    @staticmethod
    def around(transform: Transform, value: float) -> "Scale | None":
        """The stretch that holds this one value."""
        for nudge in _NUDGES:
            neighbour = value + nudge * (abs(value) or 1.0)
            scale = Scale.over(transform, min(value, neighbour), max(value, neighbour))
            if scale:
                return scale
        return None

    def holds(self, originals: Floats) -> bool:
        return not ((originals < self.originals[0]) | (originals > self.originals[-1])).any()

    def plotted(self, originals: Floats) -> Floats:
        """NaN outside the stretch."""
        is_inside = (originals >= self.originals[0]) & (originals <= self.originals[-1])
        return np.where(is_inside, self.transform(originals), np.nan)

    def original(self, plotted: float) -> float:
        """NaN if the transform does not reach this value."""
        ends = self.transform(self.originals[[0, -1]])
        return self.nearest_original(plotted) if ends.min() <= plotted <= ends.max() else math.nan

    def nearest_original(self, plotted: float) -> float:
        grid = self.originals
        for _ in range(_NARROWINGS):
            place = int(np.searchsorted(self.direction * self.transform(grid), self.direction * plotted))
            place = min(max(place, 1), len(grid) - 1)
            grid = np.linspace(grid[place - 1], grid[place], _GRID_POINTS)
        return float(grid[np.abs(self.transform(grid) - plotted).argmin()])

    @cached_property
    def unit_length(self) -> float:
        """How long one original unit is when plotted; 0 unless that is the same everywhere."""
        return self._even_step(self.typical_size * np.arange(-2.0, 3.0)) / self.typical_size

    @cached_property
    def decade_length(self) -> float:
        """How long a factor of ten is when plotted; 0 unless that is the same everywhere."""
        return self._even_step(self.typical_size * 10.0 ** np.arange(-2.0, 3.0))

    def _even_step(self, originals: Floats) -> float:
        steps = np.abs(np.diff(self.plotted(originals)))
        return float(steps[0]) if np.ptp(steps) < _EVENNESS_TOLERANCE * steps[0] else 0.0


def _outward(start: float, length: float) -> Floats:
    """Ever longer steps from `start`. Zero is among them, since many a domain ends there."""
    values = np.concatenate([[start], start + length * _OUTWARD_STEPS])
    if start * length < 0:
        values = np.append(values, 0.0)
    ascending: Floats = np.unique(values[np.isfinite(values)])
    return ascending if length > 0 else ascending[::-1]


def _while_monotone(transform: Transform, values: Floats, direction: float) -> Floats:
    """The first of the values, and more between them, up to where the transform turns or ends."""
    found: list[Floats] = []
    for _ in range(_NARROWINGS):
        keeps_direction = direction * np.diff(transform(values)) >= 0
        if keeps_direction.all():
            return np.concatenate([*found, values])
        last_good = int(keeps_direction.argmin())
        surely_good = max(last_good - 1, 0)  # the last good value may itself lie past a turn
        found.append(values[: surely_good + 1])
        if np.isnan(transform(values[last_good + 1 : last_good + 2])[0]):
            found.append(values[last_good : last_good + 1])
            surely_good = last_good
        values = np.linspace(values[surely_good], values[last_good + 1], _GRID_POINTS)
    return np.concatenate(found)
