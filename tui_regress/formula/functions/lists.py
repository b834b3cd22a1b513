"""Lists of values, for %in%, breaks, knots and levels."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_number, is_missing_constant
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.functions.function import Call, Function, Parameter, option
from tui_regress.formula.limits import MAX_LIST_SIZE
from tui_regress.formula.operators import sequence
from tui_regress.formula.tree import Kind, Operation, Tree


def combine(*parts: Floats) -> Floats:
    return np.concatenate([np.ravel(part) for part in parts])


def _as_list_item(tree: Tree) -> Tree:
    if tree.varies_by_row:
        raise Refusal(tree, "c() lists fixed values, not columns; factor() makes a category")
    return tree


def _combine(call: Call) -> Operation:
    items = call.repeated
    size = sum(item.size or 0 for item in items)
    if size > MAX_LIST_SIZE:
        raise Refusal(call, f"a list can have at most {MAX_LIST_SIZE:,} values")
    if any(item.kind == "string" for item in items):
        for item in items:
            if item.kind != "string":
                advice = "is.na() finds missing values" if is_missing_constant(item) else "put this in quotes"
                raise Refusal(item, f"the other values are text; {advice}")
        return Operation("string", strings=tuple(text for item in items for text in item.operation.strings), size=size)
    kinds = {item.kind for item in items if not is_missing_constant(item)} or {items[0].kind}
    kind: Kind = kinds.pop() if len(kinds) == 1 else "number"
    return Operation(kind, inputs=tuple(items), compute=combine, size=size)


def _one_number(call: Call, name: str) -> float:
    given = call.arguments[name]
    if not given.is_constant or given.size != 1 or not np.isfinite(constant_values(given)[0]):
        raise Refusal(given, f"{name} must be one number, written out")
    return constant_values(given)[0]


def _sequence(call: Call) -> Operation:
    start = _one_number(call, "from")
    end = _one_number(call, "to")
    if "length.out" not in call.arguments:
        default_step = 1.0 if end >= start else -1.0
        return sequence(start, end, _one_number(call, "by") if "by" in call.arguments else default_step, call)
    if "by" in call.arguments:
        raise Refusal(call, "give by or length.out, not both")
    count = call.whole_number("length.out", default=2, least=2, most=MAX_LIST_SIZE)
    return Operation("number", compute=np.linspace, settings={"start": start, "stop": end, "num": count}, size=count)


COMBINE = Function(
    name="c",
    usage='c(1, 2) or c("a", "b")',
    parameters=(Parameter("...", _as_list_item, repeats=True),),
    build=_combine,
)
SEQUENCE = Function(
    name="seq",
    usage="seq(0, 100, 10) or seq(0, 1, length.out = 5)",
    parameters=(
        Parameter("from", as_number, is_option=True),
        Parameter("to", as_number, is_option=True),
        option("by", as_number),
        option("length.out"),
    ),
    build=_sequence,
)
