"""Numbers laid out as R prints them: a column shares one notation and one number of decimals."""

import math
import sys
from collections.abc import Iterable
from typing import NamedTuple

MISSING = "NA"

_SUMMARY_DIGITS = 4  # the significant digits of R's `print.summary.lm`
_P_DIGITS_IN_TABLE = 3
_SMALLEST_FIXED_P = 1e-4  # smaller p-values are formatted as a group of their own
_SMALLEST_P_SHOWN = sys.float_info.epsilon
_WIDEST_NARROW_P = 6  # among p-values no wider than this, R leaves out the space in "< 2e-16"
_QUANTILE_DIGITS = 5.5  # R's `zapsmall` keeps five digits of the largest, and rounds that count to the nearest
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


class _Digits(NamedTuple):
    needed: int  # significant digits, not counting zeros at the end
    power_of_ten: int


def _digits_of(value: float, most: int) -> _Digits:
    mantissa, power = f"{abs(value):.{most - 1}e}".split("e")
    needed = len(mantissa.replace(".", "").rstrip("0"))
    return _Digits(max(needed, 1), int(power))


def column(values: Iterable[float], digits: int) -> list[str]:
    """Every value to at least `digits` where it has them, in fixed notation unless scientific is narrower."""
    numbers = [float(value) + 0.0 for value in values]  # adding zero unsigns -0.0
    finite = [number for number in numbers if math.isfinite(number)]
    fixed_decimals = 0
    scientific_decimals = 0
    for number in finite:
        needed, power_of_ten = _digits_of(number, digits)
        fixed_decimals = max(fixed_decimals, needed - power_of_ten - 1)
        scientific_decimals = max(scientific_decimals, needed - 1)

    def width_in(notation: str) -> int:
        return max((len(format(number, notation)) for number in finite), default=0)

    narrower = min(f".{fixed_decimals}f", f".{scientific_decimals}e", key=width_in)
    return [format(number, narrower) if math.isfinite(number) else MISSING for number in numbers]


def single(value: float, digits: int = _SUMMARY_DIGITS) -> str:
    rounded = float(f"{value:.{digits}g}")
    return column([rounded], digits)[0]


def general(value: float) -> str:
    """As R's `formatC` writes R² and F."""
    return f"{value:5.4g}" if math.isfinite(value) else MISSING


def estimate_columns(first: list[float], second: list[float]) -> tuple[list[str], list[str]]:
    """Two columns that share a format: estimates and their errors, or the two ends of intervals."""
    values = first + second
    smallest = min((abs(value) for value in values if math.isfinite(value) and value), default=1.0)
    decimals = max(1, _SUMMARY_DIGITS - 1 - math.floor(math.log10(smallest)))
    texts = column((round(value, decimals) for value in values), _SUMMARY_DIGITS)
    return texts[: len(first)], texts[len(first) :]


def t_values(values: Iterable[float]) -> list[str]:
    return column((round(value, _SUMMARY_DIGITS - 1) for value in values), _SUMMARY_DIGITS)


def p_values(values: list[float], digits: int = _P_DIGITS_IN_TABLE) -> list[str]:
    large = [p for p in values if p >= _SMALLEST_FIXED_P]
    small = [p for p in values if _SMALLEST_P_SHOWN <= p < _SMALLEST_FIXED_P]
    texts: dict[float, str] = {}
    for group in (large, small):
        texts.update(zip(group, column(group, digits), strict=True))
    extra_digits = max(digits - _P_DIGITS_IN_TABLE, 0)
    is_wide = extra_digits > 0 or any(len(text) > _WIDEST_NARROW_P for text in texts.values())
    less_than = "< " if is_wide else "<"
    too_small = f"{less_than}{_SMALLEST_P_SHOWN:.{extra_digits}e}"
    return [too_small if p < _SMALLEST_P_SHOWN else texts.get(p, MISSING) for p in values]


def overall_p_value(p: float) -> str:
    return p_values([p], _SUMMARY_DIGITS)[0]


def quantiles(values: list[float]) -> list[str]:
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
    decimals = max(0, math.floor(_QUANTILE_DIGITS - math.log10(largest))) if largest else 0
    return column((round(value, decimals) for value in values), _SUMMARY_DIGITS)


def stars(p: float) -> str:
    for limit, mark in _STARS:
        if p <= limit:
            return mark
    return ""
