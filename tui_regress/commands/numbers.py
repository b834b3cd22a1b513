"""Numbers that the user steps or types."""

import math
import re
from datetime import datetime

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import DAY_OF_BARE_TIMES, days_since_1970
from tui_regress.base.window import LARGEST_VALUE

_DIGITS_KEPT_BELOW_STEP = 9

# Spaces or a semicolon. A bare comma counts only before a decimal point or a name: `0,5` may be meant as a half.
_SEPARATOR = re.compile(r"[,;]?\s+|;|,(?=\S*[.=])")
_TIME_ALONE = re.compile(r"\d\d:")
_EQUALS_AND_SPACES = re.compile(r"\s*=\s*")


def stepped(value: float, step: float, count: int) -> float:
    """Rounded so that steps do not pile up binary error, and 0 comes out as 0."""
    if count == 0:
        return value
    decimals = _DIGITS_KEPT_BELOW_STEP - math.floor(math.log10(step))
    return round(value + count * step, decimals)


def number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def is_lone_number(text: str) -> bool:
    """Whether `parse_pair` would be given one value, with no name."""
    return len(text.split()) == 1 and not any(mark in text for mark in "=,;")


def parse_number(text: str) -> float:
    value = number_or_nan(text.replace("−", "-"))
    if not abs(value) < LARGEST_VALUE:
        raise InputError("Type a number.")
    return value


def parse_date(text: str) -> float:
    """In days since 1970. A time alone is held on the first of them, as the file's are."""
    if _TIME_ALONE.match(text):
        text = DAY_OF_BARE_TIMES + text
    try:
        return days_since_1970(datetime.fromisoformat(text))
    except (ValueError, TypeError):
        raise InputError("Type a date, such as 2024-12-31.") from None


def parse_pair(text: str, current: dict[str, float]) -> tuple[float, float]:
    """Two numbers in order, or either by name: `0.8 1`, `b=1`. `current` has the two names, and their defaults."""
    first_name, second_name = current
    values = dict(current)
    names_in_order = iter(current)
    tidied = _EQUALS_AND_SPACES.sub("=", text.strip()).replace("−", "-")
    for part in _SEPARATOR.split(tidied):
        name, _, number = part.rpartition("=")
        name = name or next(names_in_order, "")
        value = number_or_nan(number)
        if name not in values or not math.isfinite(value):
            raise InputError(f"Type two numbers, such as 0.8 1.5, or one by name, such as {second_name}=1.5")
        values[name] = value
    return values[first_name], values[second_name]
