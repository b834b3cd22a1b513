"""Figures that are learned from a column's rows, such as its mean, and scale(). Missing values are passed over."""

import math
from collections.abc import Callable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_number
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant_values, fixed_values
from tui_regress.formula.functions.function import Call, Function, Parameter, as_number_rows, option
from tui_regress.formula.learned import Learned
from tui_regress.formula.spelling import r_number
from tui_regress.formula.tree import Operation, Tree

_X = Parameter("x", as_number_rows)
_SKIP_MISSING = option("na.rm", named_only=True)
_QUARTILES = [0.0, 0.25, 0.5, 0.75, 1.0]


def quantiles(x: Floats, probabilities: Floats) -> Floats:
    """R's default quantiles, rounded as R rounds them, since cut() compares rows with them exactly."""
    if not len(x) or not len(probabilities):
        return np.full(len(probabilities), np.nan)
    rank = 1 + (len(x) - 1) * probabilities
    below = np.floor(rank).astype(np.intp) - 1
    above = np.ceil(rank).astype(np.intp) - 1
    ordered = np.partition(x, np.union1d(below, above))
    weight = rank - np.floor(rank)
    between = (1 - weight) * ordered[below] + weight * ordered[above]
    return np.where(ordered[below] == ordered[above], ordered[below], between)


def _mean(x: Floats) -> float:
    """With R's second pass, after which the mean of equal values is that value."""
    first = np.mean(x)
    return float(first + np.mean(x - first))


def _spread_about_zero(x: Floats) -> float:
    """The root mean square, with n - 1 as the divisor. Dividing by the largest value first avoids overflow."""
    if len(x) < 2:
        return math.nan
    largest = float(np.abs(x).max())
    if largest == 0 or 1e-100 < largest < 1e100:
        return math.sqrt(np.sum(x * x) / (len(x) - 1))
    return largest * math.sqrt(np.sum((x / largest) ** 2) / (len(x) - 1))


def _standard_deviation(x: Floats) -> float:
    return _spread_about_zero(x - _mean(x))


def _summary(call: Call, summarise: Callable[[Floats], object], size: int, keeps_dates: bool) -> Operation:
    x = call.arguments["x"]

    def learn(sample: Floats) -> Learned:
        values = summarise(sample) if len(sample) else np.full(size, np.nan)
        return Learned({"values": np.array(values, dtype=np.float64).squeeze()})

    return Operation(
        "date" if keeps_dates and x.kind == "date" else "number",
        compute=fixed_values,
        size=size,
        learn=learn,
        learns_from=(x,),
        r_skips_missing=call.flag("na.rm", default=False),
    )


def _statistic(
    name: str, summarise: Callable[[Floats], object], *, size: int = 1, keeps_dates: bool = False, advice: str = ""
) -> Function:
    return Function(
        name=name,
        usage=f"{name}(x){advice}",
        parameters=(_X, _SKIP_MISSING),
        build=lambda call: _summary(call, summarise, size=size, keeps_dates=keeps_dates),
    )


def _quantile(call: Call) -> Operation:
    given = call.arguments.get("probs")
    probabilities = constant_values(given) if given and given.is_constant else _QUARTILES
    if given and not (given.is_constant and all(0 <= each <= 1 for each in probabilities)):
        raise Refusal(given, "probs must be numbers from 0 to 1")
    return _summary(call, lambda x: quantiles(x, np.array(probabilities)), size=len(probabilities), keeps_dates=True)


def standardise(x: Floats, centre: float, spread: float) -> Floats:
    return (x - centre) / spread


def _scale(call: Call) -> Operation:
    x = call.arguments["x"]
    # Each of these options is TRUE, FALSE or a number.
    numbers: dict[str, Tree] = {}
    wanted: dict[str, bool] = {}
    for name in ("center", "scale"):
        given = call.arguments.get(name)
        if given is None or given.kind == "logical":
            wanted[name] = call.flag(name, default=True)
        elif given.size == 1:
            numbers[name] = given
        else:
            raise Refusal(given, f"{name} must be TRUE, FALSE or one number")

    def learn(sample: Floats, *number_values: Floats) -> Learned:
        chosen = {name: float(values[0]) for name, values in zip(numbers, number_values, strict=True)}
        centre = _mean(sample) if wanted.get("center") and len(sample) else chosen.get("center", 0.0)
        spread = _spread_about_zero(sample - centre) if wanted.get("scale") else chosen.get("scale", 1.0)
        problem = ""
        if wanted.get("scale") and not spread > 0:
            problem = "needs values that differ, and the rows used have none"
            spread = 1.0
        return Learned(
            {"centre": centre, "spread": spread},
            problem=problem,
            r=lambda x: f"drop(scale({x}, center = {r_number(centre)}, scale = {r_number(spread)}))",
            r_learns_alike=not problem,
        )

    learns_from = (x, *numbers.values())
    return Operation(
        "number", inputs=(x,), compute=standardise, learn=learn, learns_from=learns_from, r_skips_missing=True
    )


STATISTICS = (
    _statistic("mean", _mean, keeps_dates=True),
    _statistic("median", np.median, keeps_dates=True),
    _statistic("sd", _standard_deviation),
    _statistic("var", lambda x: np.square(_standard_deviation(x))),
    _statistic("sum", np.sum),
    _statistic("min", np.min, keeps_dates=True, advice="; pmin(x, 0) works row by row"),
    _statistic("max", np.max, keeps_dates=True, advice="; pmax(x, 0) works row by row"),
    _statistic("range", lambda x: [x.min(), x.max()], size=2, keeps_dates=True),
)
QUANTILE = Function(
    name="quantile",
    usage="quantile(x, 0.9)",
    parameters=(_X, option("probs", as_number), _SKIP_MISSING),
    build=_quantile,
)
SCALE = Function(
    name="scale",
    usage="scale(x) or scale(x, scale = FALSE)",
    parameters=(_X, option("center", as_number), option("scale", as_number)),
    build=_scale,
)
