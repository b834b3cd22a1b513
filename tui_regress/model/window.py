"""The ranges that a picture shows."""

import math
from dataclasses import dataclass

from tui_regress.base.numbers import round_step
from tui_regress.stats.line import Number

FARTHEST = 1e300


@dataclass(frozen=True)
class Span:
    low: float
    high: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise ValueError("a range must run from low to high")

    @staticmethod
    def about(middle: float, half: float) -> "Span":
        """Always valid: as near to what was asked as floats can tell apart."""
        middle = min(max(middle, -FARTHEST), FARTHEST) if not math.isnan(middle) else 0.0
        half = half if half > 0 else abs(middle) / 10 or 1.0
        half = min(max(half, abs(middle) * 1e-15, 1 / FARTHEST), FARTHEST)
        return Span(middle - half, middle + half)

    @staticmethod
    def around(low: float, high: float, margin: float = 0.07) -> "Span":
        return Span.about(low / 2 + high / 2, (high / 2 - low / 2) * (1 + 2 * margin))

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
        return self.low + share * self.length

    def holds(self, value: float, margin: float = 0.0) -> bool:
        return margin <= self.share(value) <= 1 - margin

    def grown(self, low: float, high: float) -> "Span":
        """Widened, with room to spare, on a side that `low` or `high` has passed."""
        if not (low <= self.low or high >= self.high):
            return self
        room = (max(high, self.high) - min(low, self.low)) / 6
        low, high = low - room if low <= self.low else self.low, high + room if high >= self.high else self.high
        return Span.around(low, high, 0.0)

    def rounded(self) -> "Span":
        """Widened to round ends."""
        step = round_step(self.length / 10)
        if abs(self.middle) > 1e12 * step:
            return self
        return Span(math.floor(self.low / step) * step, math.ceil(self.high / step) * step)

    def scaled(self, factor: float, middle: float | None = None) -> "Span":
        return Span.about(self.middle if middle is None else middle, self.length / 2 * factor)


@dataclass(frozen=True)
class Window:
    x: Span
    y: Span
