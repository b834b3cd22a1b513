"""Checks that an operand is of the kind that is needed, and converts it where R would."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.formula.dates import days_of
from tui_regress.formula.errors import Place, Refusal, shown
from tui_regress.formula.evaluation import constant, constant_values
from tui_regress.formula.levels import TextLevels, number_levels
from tui_regress.formula.spelling import r_numbers, rounded_number
from tui_regress.formula.tree import Operation, Tree

# The spellings that R's as.logical() knows.
_TRUTH_VALUES = dict.fromkeys(["TRUE", "True", "true", "T"], 1.0) | dict.fromkeys(["FALSE", "False", "false", "F"], 0.0)
_MOST_LEVELS_SEARCHED = 5_000  # for names close to a mistyped one


def recode(x: Floats, old: Floats, new: Floats) -> Floats:
    """Replace each of the sorted `old` values by the `new` one at its position. Anything else becomes missing."""
    if not len(old):
        return np.full(np.shape(x), np.nan)
    position = np.minimum(np.searchsorted(old, x), len(old) - 1)
    return np.where(old[position] == x, new[position], np.nan)


def recode_settings(new_by_old: Mapping[float, float]) -> dict[str, Floats]:
    old = sorted(new_by_old)
    return {"old": np.array(old, dtype=np.float64), "new": np.array([new_by_old[value] for value in old])}


def is_nonzero(x: Floats) -> Floats:
    return np.abs(np.sign(x))


def as_operand(tree: Tree) -> Tree:
    """Anything that has one value in a row."""
    if tree.kind in ("curve", "offset"):
        raise Refusal(tree, f"{shown(tree.text)} is a whole term, so it cannot be used inside a function or arithmetic")
    return tree


def as_number(tree: Tree) -> Tree:
    """A number, a date or a logical."""
    tree = truth_text_as_logical(as_operand(tree))
    if tree.kind == "string":
        raise Refusal(tree, "a number is needed here, not text; a column's name goes bare or in `backticks`")
    if tree.kind == "category":
        what = "holds text" if tree.operation.column is not None else "is a category"
        raise Refusal(tree, f"{shown(tree.text)} {what}, and arithmetic needs numbers")
    return tree


def as_logical(tree: Tree) -> Tree:
    """As in R, a number other than zero is true."""
    tree = truth_text_as_logical(as_operand(tree))
    if tree.kind == "logical":
        return tree
    if tree.is_constant:
        raise Refusal(tree, "a comparison is needed here; to test for several values, write x %in% c(1, 2)")
    if tree.kind != "number":
        raise Refusal(tree, f"{shown(tree.text)} is not TRUE or FALSE; compare it with a value, using == or %in%")
    return tree.converted(Operation("logical", inputs=(tree,), compute=is_nonzero))


def as_date(tree: Tree) -> Tree:
    if tree.kind == "string":
        days = [_days(text, tree) for text in tree.operation.strings]
        return tree.converted(replace(constant("date", np.array(days)), r=lambda: r_numbers(days)))
    if tree.kind != "date":
        raise Refusal(tree, f"{shown(tree.text)} is not a date")
    return tree


def _days(text: str, place: Place) -> float:
    days = days_of(text)
    if days is None:
        raise Refusal(place, f'{shown(text)} is not a date written as "2024-01-31" or "2024-01-31 14:30:00"')
    return days


def truth_text_as_logical(tree: Tree) -> Tree:
    """A text column of TRUE and FALSE as a logical. Any other tree is returned as it is."""
    levels = tree.operation.levels
    if tree.operation.column is None or not isinstance(levels, TextLevels):
        return tree
    if not 0 < levels.count() <= len(_TRUTH_VALUES) or not set(levels.column.levels) <= _TRUTH_VALUES.keys():
        return tree
    truths = {value: _TRUTH_VALUES[name] for name, value in levels.by_name().items()}
    is_coded_so = all(value == truth for value, truth in truths.items())
    operation = Operation("logical", inputs=(tree,), keeps_values=is_coded_so, r="as.logical({})".format)
    if not is_coded_so:
        operation = replace(operation, compute=recode, settings=recode_settings(truths))
    return tree.converted(operation)


def is_missing_constant(tree: Tree) -> bool:
    return tree.kind == "logical" and tree.is_constant and all(map(math.isnan, constant_values(tree)))


def names_in(tree: Tree) -> Sequence[str]:
    """Constants as the names of levels: R turns a number into its text."""
    if tree.kind == "string":
        return tree.operation.strings
    if not tree.is_constant:
        raise Refusal(tree, "the name of a level is needed here, in quotes")
    values = constant_values(tree)
    if not all(map(math.isfinite, values)):
        raise Refusal(tree, "the name of a level is needed here, in quotes; is.na() finds missing values")
    if tree.kind == "logical":
        return ["TRUE" if value else "FALSE" for value in values]
    return [rounded_number(value) for value in values]


def named_levels(category: Tree) -> Mapping[str, float]:
    """The value of each level, by its name."""
    known = category.levels.by_name()
    if known is None:
        raise Refusal(category, f"the levels of {shown(category.text)} depend on the rows, so they cannot be named")
    return known


def as_values_of(given: Tree, subject: Tree) -> Tree:
    """Constants as values that `subject` can hold: a level's name as its value, and a string as a date or number."""
    if is_missing_constant(given):
        return given
    numbers = number_levels(subject.levels) if subject.kind == "category" else None
    if subject.kind == "date" or (numbers and numbers.are_dates):
        if given.kind == "number" and given.is_constant:  # 2024-01-31 without quotes is a subtraction
            raise Refusal(given, f'{shown(subject.text)} holds dates; write a date in quotes, as "2024-01-31"')
        return as_date(given) if given.kind == "string" else as_number(given)
    if (subject.kind == "category" and not numbers) or (subject.kind == "logical" and given.kind == "string"):
        names = names_in(given)
        levels = subject.levels.values_of(names) or named_levels(subject)
        for name in names:
            if name not in levels:
                hint = _close_to(name, named_levels(subject))
                raise Refusal(given, f"{shown(subject.text)} has no level {shown(name)}; {hint}")
        values = np.array([levels[name] for name in names])
        return given.converted(constant("number", values))
    if given.kind == "string":
        values = np.array([_number_in(text, given, subject) for text in given.operation.strings])
        return given.converted(replace(constant("number", values), r=lambda: r_numbers(values)))
    return as_number(given)


def _number_in(text: str, given: Tree, subject: Tree) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refusal(given, f"{shown(subject.text)} holds numbers, and {shown(text)} is not one")
    return number


def _close_to(name: str, levels: Mapping[str, float]) -> str:
    from difflib import get_close_matches

    by_folded = {level[:100].casefold(): level for level in islice(levels, _MOST_LEVELS_SEARCHED)}
    close = get_close_matches(name[:100].casefold(), by_folded, n=3)
    if close:
        return f"did you mean {' or '.join(shown(by_folded[folded]) for folded in close)}?"
    most = 8
    return f"its levels are {listed(map(shown, islice(levels, most)), total=len(levels), most=most)}"
