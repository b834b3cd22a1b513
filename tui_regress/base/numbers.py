"""Numbers and dates as people read them."""

import math
from datetime import datetime, timedelta

UNDEFINED = "–"
TIME_ALONE = "1970-01-01 "  # the day on which a time with no date falls
_EPOCH = datetime(1970, 1, 1)


def figure(value: float | None, digits: int = 5, cells: int = 99) -> str:
    """`digits` significant digits, zeros kept so that columns hold still; fewer only to fit in `cells`."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    scientific = f"{mantissa}e{exponent}"
    plain = f"{value:.{max(digits - 1 - exponent, 0)}f}" if -20 < exponent < 20 else scientific
    text = plain if len(plain) <= min(len(scientific) + 2, cells) else scientific
    return text if len(text) <= cells or digits == 1 else figure(value, digits - 1, cells)


def brief(value: float | None, digits: int = 4) -> str:
    """As `figure`, without trailing zeros: for a number in a sentence."""
    mantissa, e, exponent = figure(value, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def digits_to_resolve(value: float, step: float, least: int = 4) -> int:
    """How many significant digits of `value` it takes to show a change of `step`."""
    if not (value and step and math.isfinite(value) and math.isfinite(step)):
        return least
    return min(17, max(least, math.floor(math.log10(abs(value))) - math.floor(math.log10(abs(step))) + 1))


def probability(p: float, digits: int = 2) -> str:
    return "< 2e-16" if p < 2e-16 else f"{p:.{digits - 1}e}" if p < 1e-3 else figure(p, digits)


def p_clause(p: float) -> str:
    text = probability(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def round_step(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = math.floor(math.log10(size))
    return min((float(f"{m}e{power}") for m in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / size)))


def moment(days: float) -> datetime | None:
    """The time that is `days` after 1970, if the calendar reaches it."""
    return _EPOCH + timedelta(milliseconds=round(days * 86_400_000)) if -719_162 <= days < 2_932_896 else None


def days_since_1970(when: datetime) -> float:
    return (when - _EPOCH) / timedelta(days=1)


def date_text(days: float) -> str:
    when = moment(days)
    if when is None:
        return brief(days)
    text = when.isoformat(" ", "milliseconds").removesuffix(".000").removesuffix(":00")
    return text.removeprefix(TIME_ALONE).removesuffix(" 00:00")
