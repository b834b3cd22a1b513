"""Whole numbers sorted into runs of equal ones."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints

_BITS = np.iinfo(np.intp).bits - 1  # of a whole number that is not negative


class Runs(Struct, frozen=True, eq=False):
    order: Ints  # the numbers' places, by value and then by place
    starts: Ints  # of each run, in `order`
    sizes: Ints
    values: Ints  # of each run

    @staticmethod
    def of(numbers: Ints) -> "Runs":
        """None may be negative. Their array is overwritten."""
        order = _sort(numbers)
        is_start = np.ones(len(numbers), bool)
        np.not_equal(numbers[1:], numbers[:-1], out=is_start[1:])
        starts = np.flatnonzero(is_start)
        sizes = np.empty_like(starts)
        np.subtract(starts[1:], starts[:-1], out=sizes[:-1])
        sizes[-1:] = len(numbers) - starts[-1:]
        return Runs(order, starts, sizes, numbers.take(starts))

    def sums(self, figures: Floats) -> Floats:
        """For each run, given a figure for each of the numbers."""
        return np.add.reduceat(figures.take(self.order), self.starts)

    def spread(self, of_runs: Ints) -> Ints:
        """Gives each of the numbers, in the place that it came from, the figure of its run."""
        figures = np.empty_like(self.order)
        figures[self.order] = np.repeat(of_runs, self.sizes)
        return figures


def _sort(numbers: Ints) -> Ints:
    """In place. Returns the place that each came from."""
    place_bits = len(numbers).bit_length()
    if int(numbers.max(initial=0)).bit_length() + place_bits > _BITS:
        order = np.argsort(numbers, kind="stable")
        numbers[:] = numbers[order]
        return order
    # Each number carries its place in its low bits, since `sort` is several times quicker than `argsort`.
    order = np.arange(len(numbers))
    numbers <<= place_bits
    numbers |= order
    numbers.sort()
    np.bitwise_and(numbers, (1 << place_bits) - 1, out=order)
    numbers >>= place_bits
    return order
