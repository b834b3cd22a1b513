"""Arithmetic and logic between operands."""

from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_logical, as_number
from tui_regress.formula.errors import Place, Refusal
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.limits import MAX_LIST_SIZE
from tui_regress.formula.spelling import spaced
from tui_regress.formula.tree import Kind, Operation, Tree

ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_IN_PYTHON = {"+": " + ", "-": " - ", "*": " * ", "/": " / ", "^": "**"}
_IN_PYTHON |= {"%%": " % ", "%/%": " // "}


def joined(operands: Sequence[Tree], operators: Sequence[str]) -> list[str | Tree]:
    """The pieces that spell operands with operators between them."""
    pieces: list[str | Tree] = [operands[0]]
    for operator, operand in zip(operators, operands[1:], strict=True):
        pieces += [spaced(operator), operand]
    return pieces


def arithmetic(operands: Sequence[Tree], operators: Sequence[str], place: Place) -> Tree:
    """Operators of one precedence, applied from left to right."""
    numbers = tuple(map(as_number, operands))

    def compute(result: Floats, *others: Floats) -> Floats:
        for operator, other in zip(operators, others, strict=True):
            result = ARITHMETIC[operator](result, other)
        return result

    def python(source: str, *others: str) -> str:
        for operator, other in zip(operators, others, strict=True):
            source += _IN_PYTHON[operator] + other
        if operators[0].startswith("%"):  # these bind tighter than * in R, but not in Python
            return f"({source})"
        return source

    operation = Operation(_kind_of_result(numbers, operators), inputs=numbers, compute=compute, python=python)
    return Tree(operation, joined(numbers, operators), place)


def _kind_of_result(operands: Sequence[Tree], operators: Sequence[str]) -> Kind:
    """A date plus or minus some days is a date."""
    is_shifted_date = (
        operands[0].kind == "date"
        and operators[0] in ("+", "-")
        and all(operand.kind != "date" for operand in operands[1:])
    )
    return "date" if is_shifted_date else "number"


def prefixed(prefix: str, operand: Tree, place: Place) -> Tree:
    if prefix == "!":
        operand = as_logical(operand)
        return Tree(Operation("logical", inputs=(operand,), compute=negation), [prefix, operand], place)
    operand = as_number(operand)
    sign = np.negative if prefix == "-" else np.positive
    operation = Operation("number", inputs=(operand,), compute=sign, python=lambda source: prefix + source)
    return Tree(operation, [prefix, operand], place)


def unchanged(operand: Tree) -> Operation:
    """What brackets do."""
    if operand.kind == "string":
        return operand.operation
    levels = operand.operation.levels
    return Operation(operand.kind, inputs=(operand,), levels=levels, keeps_values=True)


def negation(x: Floats) -> Floats:
    return 1.0 - x


def all_true(*conditions: Floats) -> Floats:
    """R's &: false if any is false, and otherwise missing if any is missing."""
    result = conditions[0]
    for condition in conditions[1:]:
        both = np.minimum(result, condition)
        result = np.where(np.isnan(both) & ((result == 0) | (condition == 0)), 0.0, both)
    return result


def any_true(*conditions: Floats) -> Floats:
    """R's |: true if any is true, and otherwise missing if any is missing."""
    result = conditions[0]
    for condition in conditions[1:]:
        either = np.maximum(result, condition)
        result = np.where(np.isnan(either) & ((result == 1) | (condition == 1)), 1.0, either)
    return result


def logic(operands: Sequence[Tree], operators: Sequence[str], place: Place) -> Tree:
    """A run of & or a run of |."""
    conditions = tuple(map(as_logical, operands))
    operation = Operation("logical", inputs=conditions, compute=all_true if operators[0] == "&" else any_true)
    return Tree(operation, joined(conditions, operators), place)


def evenly_spaced(start: float, step: float, count: int) -> Floats:
    return start + step * np.arange(count, dtype=np.float64)


def sequence(start: float, end: float, step: float, place: Place) -> Operation:
    """The numbers from `start` in steps of `step` that do not pass `end`."""
    steps = (end - start) / step + 1e-10 if step else -1.0  # R allows this much for rounding
    if not steps >= 0:
        raise Refusal(place, "these steps never reach the end")
    if steps >= MAX_LIST_SIZE:
        raise Refusal(place, f"a list can have at most {MAX_LIST_SIZE:,} values; >= and <= test for a range")
    count = int(steps) + 1
    return Operation(
        "number", compute=evenly_spaced, settings={"start": start, "step": step, "count": count}, size=count
    )


def number_range(first: Tree, last: Tree, place: Place) -> Tree:
    """R's 1:10."""
    if not all(end.is_constant and end.size == 1 and end.kind == "number" for end in (first, last)):
        raise Refusal(place, "here : makes a range of two numbers, as in 1:10; a product is written with *")
    (start,) = constant_values(first)
    (end,) = constant_values(last)
    return Tree(sequence(start, end, 1.0 if end >= start else -1.0, place), [first, ":", last], place)
