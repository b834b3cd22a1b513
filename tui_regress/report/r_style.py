"""Numbers laid out as R prints them: a column shares one notation and one number of decimals."""

import math
import sys
from collections.abc import Iterable

MISSING = "NA"


def _significant(value: float, digits: int) -> tuple[int, int]:
    """How many of `digits` it needs, and its power of ten."""
    mantissa, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
    return max(len(mantissa.replace(".", "").rstrip("0")), 1), int(power)


def column(values: Iterable[float], digits: int) -> list[str]:
    """Every value to at least `digits` where it has them, in fixed notation unless scientific is narrower."""
    values = [float(value) + 0.0 for value in values]
    known = [value for value in values if math.isfinite(value)]
    needs = [_significant(value, digits) for value in known]
    decimals = max((max(count - power - 1, 0) for count, power in needs), default=0)
    precision = max((count - 1 for count, _ in needs), default=0)
    form = min(f".{decimals}f", f".{precision}e", key=lambda f: max((len(format(v, f)) for v in known), default=0))
    return [format(value, form) if math.isfinite(value) else MISSING for value in values]


def single(value: float, digits: int = 4) -> str:
    return column([float(f"{value:.{digits}g}")], digits)[0]


def general(value: float) -> str:
    return f"{value:5.4g}" if math.isfinite(value) else MISSING


def estimates(values: Iterable[float]) -> list[str]:
    """Estimates and standard errors, which share a format."""
    values = [float(value) for value in values]
    smallest = min((abs(value) for value in values if math.isfinite(value) and value), default=1.0)
    decimals = max(1, 3 - math.floor(math.log10(smallest)))
    return column((round(value, decimals) for value in values), 4)


def p_values(values: Iterable[float], digits: int = 3) -> list[str]:
    values = [float(value) for value in values]
    floor, texts = sys.float_info.epsilon, dict[float, str]()
    for group in ([p for p in values if p >= 1e-4], [p for p in values if floor <= p < 1e-4]):
        texts.update(zip(group, column(group, digits), strict=True))
    roomy = digits > 3 or any(len(text) > 6 for text in texts.values())
    tiny = f"<{' ' * roomy}{floor:.{max(digits - 3, 0)}e}"
    return [tiny if p < floor else texts.get(p, MISSING) for p in values]


def quantiles(values: Iterable[float]) -> list[str]:
    values = [float(value) for value in values]
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
    decimals = max(0, math.floor(5.5 - math.log10(largest))) if largest else 0
    return column((round(value, decimals) for value in values), 4)


def stars(p: float) -> str:
    return next((mark for limit, mark in ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")) if p <= limit), "")
