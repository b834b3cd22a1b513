"""Numbers and dates as people read them."""

import math
from datetime import datetime, timedelta
from functools import lru_cache

UNDEFINED = "–"
DAY_OF_BARE_TIMES = "1970-01-01 "  # a time with no date is held as a time on this day
SECONDS_PER_DAY = 86_400

_EPOCH = datetime(1970, 1, 1)
_FIRST_DAY = -719_162  # of the year 1, where Python's calendar starts
_LAST_DAY = 2_932_896  # of the year 9999
_LARGEST_PLAIN_EXPONENT = 19
_PLAIN_MAY_BE_LONGER_BY = 2  # characters, before scientific notation is used instead
_FLOAT_DIGITS = 17
_SMALLEST_P_SHOWN = 2e-16
_SMALLEST_PLAIN_P = 1e-3


@lru_cache(maxsize=512)  # most of a frame's figures were in the frame before
def figure(value: float | None, digits: int = 5, cells: int = 99) -> str:
    """`digits` significant digits, zeros kept so that columns hold still; fewer only to fit in `cells`."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    mantissa, _, exponent_text = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(exponent_text)
    text = f"{mantissa}e{exponent}"
    if abs(exponent) <= _LARGEST_PLAIN_EXPONENT:
        decimals = max(digits - 1 - exponent, 0)
        plain = f"{value:.{decimals}f}"
        if len(plain) <= min(len(text) + _PLAIN_MAY_BE_LONGER_BY, cells):
            text = plain
    if len(text) > cells and digits > 1:
        return figure(value, digits - 1, cells)
    return text


@lru_cache(maxsize=512)
def brief(value: float | None, digits: int = 4) -> str:
    """As `figure`, without trailing zeros: for a number in a sentence."""
    mantissa, separator, exponent = figure(value, digits).partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + separator + exponent


def digits_to_resolve(value: float, step: float, least: int = 4) -> int:
    """How many significant digits of `value` it takes to show a change of `step`."""
    if not (value and step and math.isfinite(value) and math.isfinite(step)):
        return least
    needed = power_of_ten(value) - power_of_ten(step) + 1
    return min(max(needed, least), _FLOAT_DIGITS)


def power_of_ten(value: float) -> int:
    """The exponent that `value` has in scientific notation."""
    return math.floor(math.log10(abs(value)))


def probability(p: float, digits: int = 2) -> str:
    if p < _SMALLEST_P_SHOWN:
        return f"< {_SMALLEST_P_SHOWN}"
    if p < _SMALLEST_PLAIN_P:
        return f"{p:.{digits - 1}e}"
    return figure(p, digits)


def p_clause(p: float) -> str:
    """Such as "p = 0.03" or "p < 2e-16"."""
    text = probability(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def round_step(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = power_of_ten(size)
    steps = [float(f"{multiple}e{power}") for multiple in (1, 2, 5, 10)]
    return min(steps, key=lambda step: abs(math.log(step / size)))


def datetime_of(days: float) -> datetime | None:
    """The time that is `days` after 1970, if the calendar reaches it."""
    if not _FIRST_DAY <= days < _LAST_DAY:
        return None
    return _EPOCH + timedelta(milliseconds=round(days * (SECONDS_PER_DAY * 1000)))


def days_since_1970(when: datetime) -> float:
    return (when - _EPOCH) / timedelta(days=1)


def date_text(days: float) -> str:
    """A date, a time or both, without the parts that are zero."""
    when = datetime_of(days)
    if when is None:
        return brief(days)
    text = when.isoformat(" ", "milliseconds").removesuffix(".000").removesuffix(":00")
    return text.removeprefix(DAY_OF_BARE_TIMES).removesuffix(" 00:00")
