"""A syntax tree as numbers, and as R or Python source."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.spelling import quoted
from tui_regress.formula.syntax import Node

Values = Mapping[str, Floats]
Language = Literal["r", "python"]

ARITHMETIC: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}


def compute(node: Node, values: Values) -> Floats | float:
    """The value of checked arithmetic. The caller silences numpy's warnings."""
    if node.kind == "name":
        return values[node.text]
    if node.kind == "number":
        return float(node.text)
    result = compute(node.parts[0], values)
    if node.kind == "chain":
        for operator, operand in node.steps():
            result = ARITHMETIC[operator](result, compute(operand, values))
    elif node.kind == "call" and (ufunc := FUNCTIONS[node.text].compute):
        result = ufunc(result)
    return -result if node.text == "-" else result


def source(node: Node, column: Callable[[str], str] = quoted, language: Language = "r") -> str:
    """The tree written out, spaced as R spaces it."""
    if node.kind == "name":
        return column(node.text)
    if node.kind == "number":
        return node.text
    parts = [source(part, column, language) for part in node.parts]
    if node.kind == "sign":
        return node.text + parts[0]
    if node.kind == "keyword":
        return f"{node.text} = {parts[0] if node.parts[0].kind == 'number' else node.parts[0].text}"
    if node.kind == "chain":
        return joined(parts, node.operators, language)
    function = node.text
    if language == "python" and function:
        ufunc = FUNCTIONS[function].compute
        function = f"np.{ufunc.__name__}" if ufunc else ""
    return f"{function}({', '.join(parts)})"


def joined(operands: Sequence[str], operators: Sequence[str], language: Language = "r") -> str:
    tight = {"/": "/", ":": ":", "^": "^" if language == "r" else "**"}
    rest = zip(operators, operands[1:], strict=True)
    return operands[0] + "".join(tight.get(operator, f" {operator} ") + operand for operator, operand in rest)
