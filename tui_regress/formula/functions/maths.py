"""Functions of a row's own numbers."""

import math
from collections.abc import Callable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_number
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.functions.function import Call, Function, Parameter, option
from tui_regress.formula.tree import Operation

_X = Parameter("x", as_number)
_MOST_DIGITS = 15


def _elementary(name: str, compute: Callable[..., Floats], log_base: float | None = None) -> Function:
    def build(call: Call) -> Operation:
        return Operation("number", inputs=(call.arguments["x"],), compute=compute, log_base=log_base)

    return Function(name=name, usage=f"{name}(x)", parameters=(_X,), build=build)


def log_to_base(x: Floats, base: Floats) -> Floats:
    return np.log(x) / np.log(base)


def _log(call: Call) -> Operation:
    x = call.arguments["x"]
    base = call.arguments.get("base")
    if base is None:
        return Operation("number", inputs=(x,), compute=np.log, log_base=math.e)
    fixed_base = constant_values(base)[0] if base.is_constant and base.size == 1 else math.nan
    if fixed_base in (2, 10):  # as in R, these are exact at the powers of the base
        return Operation("number", inputs=(x,), compute=np.log2 if fixed_base == 2 else np.log10, log_base=fixed_base)
    log_base = fixed_base if 1 < fixed_base < math.inf else None
    return Operation("number", inputs=(x, base), compute=log_to_base, log_base=log_base)


def log_odds(p: Floats) -> Floats:
    return np.log(p / (1.0 - p))


def round_to_digits(x: Floats, digits: int) -> Floats:
    """R's round(): the nearer of the two candidates as they are stored, or the even one if neither is nearer."""
    scaled = x * 10.0**digits
    below = np.floor(scaled) / 10.0**digits
    above = np.ceil(scaled) / 10.0**digits
    goes_down = (x - below < above - x) | ((x - below == above - x) & (np.floor(scaled) % 2 == 0))
    return np.where(np.abs(scaled) < 1e15, np.where(goes_down, below, above), x)


def _round(call: Call) -> Operation:
    inputs = (call.arguments["x"],)
    digits = call.whole_number("digits", default=0, least=-_MOST_DIGITS, most=_MOST_DIGITS)
    if digits == 0:
        return Operation("number", inputs=inputs, compute=np.rint)
    return Operation("number", inputs=inputs, compute=round_to_digits, settings={"digits": digits})


def row_extreme(*columns: Floats, choose: np.ufunc) -> Floats:
    result = columns[0]
    for column in columns[1:]:
        result = choose(result, column)
    return result


def _parallel_extreme(name: str, choose: np.ufunc, choose_ignoring_missing: np.ufunc) -> Function:
    def build(call: Call) -> Operation:
        settings = {"choose": choose_ignoring_missing if call.flag("na.rm", default=False) else choose}
        are_dates = all(argument.kind == "date" for argument in call.repeated)
        return Operation(
            "date" if are_dates else "number", inputs=tuple(call.repeated), compute=row_extreme, settings=settings
        )

    parameters = (Parameter("...", as_number, repeats=True), option("na.rm", named_only=True))
    return Function(name=name, usage=f"{name}(x, 0)", parameters=parameters, build=build)


LOG = Function(
    name="log",
    usage="log(x) or log(x, 2)",
    parameters=(_X, Parameter("base", as_number, required=False)),
    build=_log,
)
ROUND = Function(name="round", usage="round(x) or round(x, 1)", parameters=(_X, option("digits")), build=_round)
PARALLEL_EXTREMES = (
    _parallel_extreme("pmin", np.minimum, np.fmin),
    _parallel_extreme("pmax", np.maximum, np.fmax),
)
ELEMENTARY = (
    _elementary("log2", np.log2, log_base=2.0),
    _elementary("log10", np.log10, log_base=10.0),
    _elementary("log1p", np.log1p),
    _elementary("exp", np.exp),
    _elementary("expm1", np.expm1),
    _elementary("sqrt", np.sqrt),
    _elementary("abs", np.absolute),
    _elementary("sign", np.sign),
    _elementary("floor", np.floor),
    _elementary("ceiling", np.ceil),
    _elementary("trunc", np.trunc),
    _elementary("sin", np.sin),
    _elementary("cos", np.cos),
    _elementary("tan", np.tan),
    _elementary("asin", np.arcsin),
    _elementary("acos", np.arccos),
    _elementary("atan", np.arctan),
    _elementary("sinh", np.sinh),
    _elementary("cosh", np.cosh),
    _elementary("tanh", np.tanh),
    _elementary("asinh", np.arcsinh),
    _elementary("atanh", np.arctanh),
    _elementary("qlogis", log_odds),
)
