"""The ranges that a picture shows."""

import math

from msgspec import Struct

from tui_regress.base.arrays import Number
from tui_regress.base.numbers import round_step

LARGEST_VALUE = 1e300  # sums and differences of values up to this size do not overflow

_FLOAT_RESOLUTION = 1e-15
_GROWTH_PARTS = 6  # a range that has been outgrown widens by a sixth
_MOST_ROUNDED_STEPS = 1e12  # further than this from zero, floats cannot hold a round end


class Span(Struct, frozen=True):
    """A range along one axis."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise ValueError("a range must run from low to high")

    @staticmethod
    def centred(middle: float, half_length: float) -> "Span":
        """Valid for any arguments: as near to what was asked as floats can tell apart."""
        if math.isnan(middle):
            middle = 0.0
        middle = min(max(middle, -LARGEST_VALUE), LARGEST_VALUE)
        if not half_length > 0:
            half_length = abs(middle) / 10 or 1.0
        shortest = max(abs(middle) * _FLOAT_RESOLUTION, 1 / LARGEST_VALUE)
        half_length = min(max(half_length, shortest), LARGEST_VALUE)
        return Span(middle - half_length, middle + half_length)

    @staticmethod
    def covering(low: float, high: float, margin: float = 0.0) -> "Span":
        """`margin` is the room left at each end, as a share of the length."""
        # Halving first keeps huge values from overflowing.
        middle = low / 2 + high / 2
        half_length = high / 2 - low / 2
        return Span.centred(middle, half_length * (1 + 2 * margin))

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return self.low / 2 + self.high / 2

    def share(self, value: Number) -> Number:
        """Where `value` lies, from 0 at the low end to 1 at the high end."""
        return (value - self.low) / self.length

    def value(self, share: Number) -> Number:
        """The inverse of `share`."""
        return self.low + share * self.length

    def holds(self, value: float, margin: float = 0.0) -> bool:
        return margin <= self.share(value) <= 1 - margin

    def grown(self, low: float, high: float) -> "Span":
        """Widened, with room to spare, on each side that `low` or `high` has reached."""
        passes_low = low <= self.low
        passes_high = high >= self.high
        if not passes_low and not passes_high:
            return self
        room = (max(high, self.high) - min(low, self.low)) / _GROWTH_PARTS
        new_low = low - room if passes_low else self.low
        new_high = high + room if passes_high else self.high
        return Span.covering(new_low, new_high)

    def rounded(self) -> "Span":
        """Widened to round ends."""
        step = round_step(self.length / 10)
        if abs(self.middle) > _MOST_ROUNDED_STEPS * step:
            return self
        return Span(math.floor(self.low / step) * step, math.ceil(self.high / step) * step)

    def scaled(self, factor: float) -> "Span":
        return Span.centred(self.middle, self.length / 2 * factor)

    def moved_to(self, middle: float) -> "Span":
        return Span.centred(middle, self.length / 2)


class Window(Struct, frozen=True):
    x: Span
    y: Span
