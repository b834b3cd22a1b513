"""Array arithmetic that keeps its rounding errors, giving about twice the digits of a float."""

import numpy as np

from tui_regress.base.arrays import Floats

Pair = tuple[Floats, Floats]  # a value and what rounding left out of it


def add(a: Floats, b: Floats) -> Pair:
    rounded = a + b
    part = rounded - a
    return rounded, (a - (rounded - part)) + (b - part)


def _halves(a: Floats) -> Pair:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def multiply(a: Floats, b: Floats) -> Pair:
    rounded = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return rounded, ((a_high * b_high - rounded) + a_high * b_low + a_low * b_high) + a_low * b_low


def dot(a: Pair, b: Pair, axis: int) -> Pair:
    """The sum of `a * b` along an axis."""
    products, errors = multiply(a[0], b[0])
    errors += a[0] * b[1] + a[1] * b[0]
    # Adding and removing a large power of two leaves parts on one grid, which sum without error.
    largest = np.abs(products).max(axis=axis, keepdims=True, initial=0.0)
    grid = np.ldexp(1.0, np.frexp(largest * (products.shape[axis] + 2))[1])
    coarse = (products + grid) - grid
    return add(coarse.sum(axis=axis), ((products - coarse) + errors).sum(axis=axis))
