"""The beta distribution, from which the tails of t and F follow. Importing scipy's would take longer than a small fit.

Each function takes both x and y = 1 - x, since either may be too small to get from the other.
"""

import math

_MOST_TERMS = 100_000  # the fraction needs at most about the root of the smaller parameter
_SETTLED = 1e-15
_SMALLEST_FOR_SERIES = 16.0
_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)
_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


def beta_below(a: float, b: float, x: float, y: float) -> float:
    """The chance of a value below x: the regularised incomplete beta function. NaN if it is undefined."""
    if not (a > 0 and b > 0 and x >= 0 and y >= 0):
        return math.nan
    if x == 0 or y == 0:
        return 0.0 if x == 0 else 1.0
    if x * (b + 1) > y * (a + 1):  # past the middle, where the fraction is slow
        return 1 - beta_kernel(b, a, y, x) / _continued_fraction(b, a, y, x)
    return beta_kernel(a, b, x, y) / _continued_fraction(a, b, x, y)


def beta_kernel(a: float, b: float, x: float, y: float) -> float:
    """xᵃ yᵇ / B(a, b). By Stirling's formula its large terms cancel exactly, so millions of rows cost no digits."""
    total = a + b
    shortfall = a * y - b * x  # of x below its mean, times the total
    exponent = _stirling_error(total) - _stirling_error(a) - _stirling_error(b)
    exponent += a * _log_below_tangent(x * total / a, -shortfall / a)
    exponent += b * _log_below_tangent(y * total / b, shortfall / b)
    return math.sqrt(a * b / total) * math.exp(exponent - _LOG_ROOT_TWO_PI)


def _log_below_tangent(ratio: float, excess: float) -> float:
    """log(ratio) - excess, where excess is ratio - 1."""
    return (math.log1p(excess) if excess > -0.5 else math.log(ratio)) - excess


def _stirling_error(z: float) -> float:
    """log Γ(z) less Stirling's approximation to it."""
    if z < _SMALLEST_FOR_SERIES:
        return math.log(math.gamma(z) * math.exp(z) / z ** (z - 0.5)) - _LOG_ROOT_TWO_PI
    total = 0.0
    for coefficient in reversed(_STIRLING_SERIES):
        total = total / (z * z) + coefficient
    return total / z


def _continued_fraction(a: float, b: float, x: float, y: float) -> float:
    """DiDonato and Morris's, which holds no difference of large terms, summed by Lentz's method."""
    shortfall = a * y - b * x
    value = a * (shortfall + 1) / (a + 1)
    ratio_of_tops = value
    ratio_of_bottoms = 0.0
    for step in range(1, _MOST_TERMS):
        middle = a + 2 * step - 1
        shared = step * (b - step) * x / middle
        numerator = shared * x * (a + step - 1) * (a + b + step - 1) / middle
        denominator = step + shared + (a + step) * (shortfall + 1 + step * (1 + y)) / (middle + 2)
        ratio_of_tops = denominator + numerator / ratio_of_tops
        ratio_of_bottoms = 1 / (denominator + numerator * ratio_of_bottoms)
        change = ratio_of_tops * ratio_of_bottoms
        value *= change
        if abs(change - 1) < _SETTLED:
            break
    return value
