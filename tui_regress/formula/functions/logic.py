"""ifelse() and is.na()."""

from collections.abc import Mapping

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.data.table import TextColumn
from tui_regress.formula.conversions import (
    as_logical,
    as_number,
    is_missing_constant,
    named_levels,
    recode,
    recode_settings,
)
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant
from tui_regress.formula.functions.function import Call, Function, Parameter, as_rows, as_value
from tui_regress.formula.levels import ListedLevels
from tui_regress.formula.spelling import r_strings
from tui_regress.formula.tree import Kind, Operation, Tree


def if_else(test: Floats, yes: Floats, no: Floats) -> Floats:
    """R's ifelse(): missing where the test is."""
    return np.where(np.isnan(test), np.nan, np.where(test == 1, yes, no))


def is_missing(x: Floats) -> Floats:
    return np.isnan(x).astype(np.float64)


def _as_test(tree: Tree) -> Tree:
    return as_rows(as_logical(tree))


def _if_else(call: Call) -> Operation:
    test = call.arguments["test"]
    branches = [call.arguments["yes"], call.arguments["no"]]
    present = [branch for branch in branches if not is_missing_constant(branch)]
    if any(branch.kind in ("category", "string") for branch in present):
        return _choice_of_levels(test, branches)
    kinds = {branch.kind for branch in present}
    kind: Kind = kinds.pop() if len(kinds) == 1 else "number"
    return Operation(kind, inputs=(test, *map(as_number, branches)), compute=if_else)


def _choice_of_levels(test: Tree, branches: list[Tree]) -> Operation:
    """As in R, the result is text, whose levels are in alphabetical order."""
    names = _in_level_order([name for branch in branches for name in _level_names(branch)])
    levels = ListedLevels.numbered(names)
    return Operation(
        "category",
        inputs=(test, *(_coded(branch, levels.by_name()) for branch in branches)),
        compute=if_else,
        levels=levels,
        r=lambda test, yes, no: f"factor(ifelse({test}, {yes}, {no}), levels = {r_strings(names)})",
    )


def _in_level_order(names: list[str]) -> tuple[str, ...]:
    import polars as pl

    return TextColumn("", pl.Series(names, dtype=pl.String)).levels


def _level_names(branch: Tree) -> list[str]:
    if is_missing_constant(branch):
        return []
    if branch.kind == "string":
        return list(branch.operation.strings)
    if branch.kind == "category":
        return list(named_levels(branch))
    raise Refusal(branch, "one choice is text, so the other must be text too")


def _coded(branch: Tree, values_by_name: Mapping[str, float]) -> Tree:
    if branch.kind == "string":
        return branch.converted(constant("number", np.array([values_by_name[name] for name in _level_names(branch)])))
    if branch.kind != "category":
        return branch
    settings = recode_settings({value: values_by_name[name] for name, value in named_levels(branch).items()})
    return branch.converted(
        Operation("number", inputs=(branch,), compute=recode, settings=settings, r="as.character({})".format)
    )


def _is_missing(call: Call) -> Operation:
    return Operation("logical", inputs=(call.arguments["x"],), compute=is_missing)


IF_ELSE = Function(
    name="ifelse",
    usage="ifelse(x > 0, 1, 0)",
    parameters=(Parameter("test", _as_test), Parameter("yes", as_value), Parameter("no", as_value)),
    build=_if_else,
)
IS_MISSING = Function(name="is.na", usage="is.na(x)", parameters=(Parameter("x", as_rows),), build=_is_missing)
