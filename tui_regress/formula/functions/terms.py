"""Functions that say how a value enters the model: as it is, as an offset, or from an earlier row."""

from tui_regress.formula.errors import Refusal
from tui_regress.formula.functions.function import Call, Function, Parameter, as_number_rows, as_rows, as_value, option
from tui_regress.formula.lags import lag_name
from tui_regress.formula.levels import TextLevels
from tui_regress.formula.operators import unchanged
from tui_regress.formula.tree import Lag, Operation

_LONGEST_LAG = 1_000_000_000


def _as_is(call: Call) -> Operation:
    return unchanged(call.arguments["x"])


def _offset(call: Call) -> Operation:
    return Operation("offset", inputs=(call.arguments["object"],))


def _lag(call: Call) -> Operation:
    x = call.arguments["x"]
    if x.kind == "category" and not (x.operation.column is not None and isinstance(x.levels, TextLevels)):
        raise Refusal(x, "lag() goes inside a function that makes a category, as in factor(lag(x))")
    if "k" in call.arguments and "n" in call.arguments:
        raise Refusal(call.arguments["n"], "k and n mean the same, so give only one")
    steps = call.whole_number("n" if "n" in call.arguments else "k", default=1, least=1, most=_LONGEST_LAG)
    label = f"lag({x.text})" if steps == 1 else f"lag({x.text}, {steps})"
    lag = Lag(name=lag_name(label, call.table), tree=x, steps=steps)
    # A script's data holds a logical as 0 and 1.
    in_r = "as.logical({})".format if x.kind == "logical" else None
    return Operation(x.kind, column=lag.name, lag=lag, levels=x.operation.levels, r=in_r)


AS_IS = Function(name="I", usage="I(x^2)", parameters=(Parameter("x", as_value),), build=_as_is)
OFFSET = Function(
    name="offset",
    usage="offset(x)",
    parameters=(Parameter("object", as_number_rows),),
    build=_offset,
    is_whole_term=True,
)
LAG = Function(
    name="lag",
    usage="lag(x) or lag(x, 2)",
    parameters=(Parameter("x", as_rows), option("k"), option("n", named_only=True)),  # dplyr calls it n
    build=_lag,
)
