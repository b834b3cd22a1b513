"""Array arithmetic that keeps its rounding errors, giving about twice the digits of a float."""

import numpy as np

from tui_regress.base.arrays import Floats

Pair = tuple[Floats, Floats]  # a value and what rounding left out of it

_SPLITTER = 2.0**27 + 1  # splits the 53 bits of a float into two halves


def add(a: Floats, b: Floats) -> Pair:
    """The rounded sum and its exact error (Knuth's two-sum)."""
    rounded = a + b
    part_from_b = rounded - a
    part_from_a = rounded - part_from_b
    return rounded, (a - part_from_a) + (b - part_from_b)


def _halves(a: Floats) -> Pair:
    """Two parts that sum to `a`, short enough for their products to be exact."""
    scaled = a * _SPLITTER
    high = scaled - (scaled - a)
    return high, a - high


def multiply(a: Floats, b: Floats) -> Pair:
    """The rounded product and its exact error (Dekker's two-product)."""
    rounded = a * b
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    error = (a_high * b_high - rounded) + a_high * b_low + a_low * b_high + a_low * b_low
    return rounded, error


def _power_of_two_above(values: Floats) -> Floats:
    _, exponents = np.frexp(values)
    return np.asarray(np.ldexp(1.0, exponents))


def dot(a: Pair, b: Pair, axis: int) -> Pair:
    """The sum of `a * b` along an axis."""
    a_value, a_error = a
    b_value, b_error = b
    products, errors = multiply(a_value, b_value)
    errors += a_value * b_error + a_error * b_value

    # Adding and removing a large power of two leaves parts on one grid, which sum without error.
    largest = np.abs(products).max(axis=axis, keepdims=True, initial=0.0)
    shift = _power_of_two_above(largest * (products.shape[axis] + 2))
    coarse = (products + shift) - shift
    fine = (products - coarse) + errors
    return add(coarse.sum(axis=axis), fine.sum(axis=axis))
