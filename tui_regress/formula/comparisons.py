"""Comparisons, and %in%."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import (
    as_number,
    as_operand,
    as_values_of,
    is_missing_constant,
    named_levels,
    recode,
    recode_settings,
    truth_text_as_logical,
)
from tui_regress.formula.errors import Place, Refusal, shown
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.operators import joined
from tui_regress.formula.tree import Operation, Tree

_TESTS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def compare(left: Floats, right: Floats, test: np.ufunc) -> Floats:
    """1 where the test holds, 0 where it does not, and missing where either side is."""
    return np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right))


def is_among(x: Floats, choices: Floats) -> Floats:
    """R's %in%, which is never missing."""
    found = np.isin(x, choices)
    if np.isnan(choices).any():
        found = found | np.isnan(x)
    return found.astype(np.float64)


def comparison(left: Tree, operator: str, right: Tree, place: Place) -> Tree:
    left = _unless_beside_text(as_operand(left), right)
    right = _unless_beside_text(as_operand(right), left)
    for side in (left, right):
        if is_missing_constant(side):
            raise Refusal(side, "a comparison with NA is never true; is.na(x) finds missing values")
        if side.kind == "category" and operator not in ("==", "!="):
            raise Refusal(side, f"{shown(side.text)} is a category, so it has no {operator}; use ==, != or %in%")
    if left.kind == "string" and right.is_constant:
        raise Refusal(left, "this compares two fixed values; a column's name goes bare or in `backticks`")

    if left.kind == right.kind == "category":
        left, right = _on_common_levels(left, right)
    elif right.is_constant:
        right = as_values_of(right, left)
    elif left.is_constant:
        left = as_values_of(left, right)
    else:
        left = as_number(left)
        right = as_number(right)
    operation = Operation("logical", inputs=(left, right), compute=compare, settings={"test": _TESTS[operator]})
    return Tree(operation, joined([left, right], [operator]), place)


def membership(subject: Tree, choices: Tree, place: Place) -> Tree:
    subject = _unless_beside_text(as_operand(subject), choices)
    if not subject.varies_by_row or not choices.is_constant:
        raise Refusal(place, '%in% takes a column and a list of values, as in x %in% c("a", "b")')
    choices = as_values_of(choices, subject)
    operation = Operation(
        "logical", inputs=(subject,), compute=is_among, settings={"choices": np.array(constant_values(choices))}
    )
    return Tree(operation, joined([subject, choices], ["%in%"]), place)


def _unless_beside_text(side: Tree, other: Tree) -> Tree:
    """A text column of TRUE and FALSE is a logical, unless it is compared with a string."""
    return side if other.kind == "string" else truth_text_as_logical(side)


def _on_common_levels(left: Tree, right: Tree) -> tuple[Tree, Tree]:
    """Two categories, coded so that levels of one name have one value."""
    names = dict.fromkeys([*named_levels(left), *named_levels(right)])
    common = {name: float(position) for position, name in enumerate(names)}

    def recoded(category: Tree) -> Tree:
        settings = recode_settings({value: common[name] for name, value in named_levels(category).items()})
        operation = Operation(
            "number", inputs=(category,), compute=recode, settings=settings, r="as.character({})".format
        )
        return category.converted(operation)

    return recoded(left), recoded(right)
