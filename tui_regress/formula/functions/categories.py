"""Functions that make a category, reorder its levels or turn it into numbers."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.formula.conversions import (
    as_number,
    as_values_of,
    names_in,
    recode,
    recode_settings,
    truth_text_as_logical,
)
from tui_regress.formula.errors import Refusal, shown
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.functions.function import Call, Function, Parameter, as_rows, as_value, option
from tui_regress.formula.learned import Learned
from tui_regress.formula.levels import ListedLevels, Rebased, number_levels
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.spelling import r_numbers, r_strings
from tui_regress.formula.table_levels import levels_of, r_level, require_fixed_names, values_in_table
from tui_regress.formula.tree import Operation, Tree

# R's own relevel() needs a factor, and stops if a filter has removed the level.
_R_RELEVEL = (
    "relevel <- function(x, ref) if (ref %in% x) stats::relevel(as.factor(x), as.character(ref)) else as.factor(x)"
)


def _as_factor(call: Call) -> Operation:
    x = call.arguments["x"]
    return Operation("category", inputs=(x,), levels=levels_of(x), keeps_values=True)


def _values_in_table(call: Call, x: Tree) -> tuple[float, ...]:
    values = values_in_table(x, call.table)
    if len(values) > MAX_LEVELS:
        raise Refusal(x, f"{shown(x.text)} has too many levels; a category can have at most {MAX_LEVELS}")
    return values


def _factor(call: Call) -> Operation:
    x = call.arguments["x"]
    given_levels = call.arguments.get("levels")
    given_labels = call.arguments.get("labels")
    if given_levels is None and given_labels is None:
        return _as_factor(call)
    require_fixed_names(x)

    if given_levels is None:
        values = list(_values_in_table(call, x))
    else:
        x = x if given_levels.kind == "string" else truth_text_as_logical(x)
        values = _given_values(given_levels, x)
    names = _labels(given_labels, len(values)) if given_labels else levels_of(x).names(values, {})

    # As in R, levels with the same label become one.
    values_by_name: dict[str, float] = {}
    merged = {value: values_by_name.setdefault(name, value) for value, name in zip(values, names, strict=True)}
    r_options = f"levels = c({', '.join(r_level(x, value) for value in values)}), labels = {r_strings(names)}"
    return Operation(
        "category",
        inputs=(x,),
        compute=recode,
        settings=recode_settings(merged),
        levels=ListedLevels(values_by_name),
        keeps_values=len(values_by_name) == len(values),
        r=lambda x: f"factor({x}, {r_options})",
    )


def _given_values(given: Tree, x: Tree) -> list[float]:
    if not given.is_constant:
        raise Refusal(given, "the levels must be written out")
    values = constant_values(as_values_of(given, x))
    if len(set(values)) < len(values) or not all(map(math.isfinite, values)):
        raise Refusal(given, "the levels must all differ, and none can be NA or Inf")
    if x.kind == "logical" and not set(values) <= {0, 1}:
        raise Refusal(given, f"the levels of {shown(x.text)} are FALSE and TRUE")
    return values


def _labels(given: Tree, count: int) -> Sequence[str]:
    labels = names_in(given)
    if len(labels) == count:
        return labels
    if len(labels) == 1:
        return [f"{labels[0]}{number}" for number in range(1, count + 1)]
    raise Refusal(given, f"there are {count} levels, so {count} labels are needed")


def _relevel(call: Call) -> Operation:
    x = call.arguments["x"]
    reference = call.arguments["ref"]
    if x.kind in ("number", "date"):
        raise Refusal(x, f"{shown(x.text)} is not a category; put it in factor() first")
    if reference.size != 1:
        raise Refusal(reference, "ref must be one level")
    require_fixed_names(x)

    known = x.levels.by_name()
    values = list(_values_in_table(call, x) if known is None else known.values())
    if reference.kind == "number":  # as in R, a number is a position
        position = constant_values(reference)[0] if reference.is_constant else 0
        if position not in range(1, len(values) + 1):
            raise Refusal(reference, f"ref must be a level in quotes, or a position from 1 to {len(values)}")
        baseline = values[int(position) - 1]
    else:
        (baseline,) = _given_values(reference, x)
        if baseline not in values:
            raise Refusal(reference, f"{shown(x.text)} has no level {shown(names_in(reference)[0])}")

    operation = Operation("category", inputs=(x,), levels=Rebased(x.levels, baseline), keeps_values=True)
    if x.operation.column is not None and x.kind == "category" and reference.kind == "string":
        return operation
    r_reference = r_level(x, baseline)
    return replace(operation, r=lambda x: f"relevel({x}, ref = {r_reference})", r_setup=_R_RELEVEL)


def combined_positions(*positions: Floats, counts: Floats) -> Floats:
    """The position of each row's combination of levels, where the first category varies fastest."""
    combined = positions[-1]
    for position, count in zip(positions[-2::-1], counts[-2::-1], strict=True):
        combined = combined * count + position
    return combined


def _interaction(call: Call) -> Operation:
    call.flag("drop", default=False)  # checked only, since a fit drops the levels without rows in any case
    positions = []
    names_by_argument = []
    r_levels = []
    for x in call.repeated:
        require_fixed_names(x)
        values = _values_in_table(call, x)
        numbering = recode_settings({value: float(position) for position, value in enumerate(values)})
        r_values = ", ".join(r_level(x, value) for value in values)
        positions.append(x.converted(Operation("number", inputs=(x,), compute=recode, settings=numbering)))
        names_by_argument.append(levels_of(x).names(values, {}))
        r_levels.append(r_values)

    counts = [len(names) for names in names_by_argument]
    if math.prod(counts) > MAX_LEVELS:
        raise Refusal(call, f"this gives {math.prod(counts):,} levels; a category can have at most {MAX_LEVELS}")
    names = [".".join(reversed(parts)) for parts in itertools.product(*reversed(names_by_argument))]
    if len(set(names)) < len(names):
        raise Refusal(call, "two combinations of these levels would have one name; write a:b instead")

    def in_r(*sources: str) -> str:
        factors = (f"factor({source}, levels = c({levels}))" for source, levels in zip(sources, r_levels, strict=True))
        return f"factor(as.integer(interaction({', '.join(factors)})), 1:{len(names)}, {r_strings(names)})"

    return Operation(
        "category",
        inputs=tuple(positions),
        compute=combined_positions,
        settings={"counts": np.array(counts, np.float64)},
        levels=ListedLevels.numbered(names),
        r=in_r,
    )


def _level_numbers(category: Tree) -> Operation:
    """Each level's position, from 1."""
    known = category.levels.by_name()
    operation = Operation("number", inputs=(category,), compute=recode)
    if known is not None:
        operation = replace(operation, settings=_numbered(list(known.values())))
        if category.operation.column is not None:
            return operation
        # R's factor() would drop the levels that a script's rows lack, and so renumber the rest.
        return replace(operation, r=lambda x: f"match({x}, {r_strings(known)})")
    if not number_levels(category.levels):
        return replace(operation, settings=_numbered(range(category.levels.count() or 0)))

    def learn(sample: Floats) -> Learned:
        values = category.levels.ordered(np.unique(sample).tolist())
        return Learned(_numbered(values), r=lambda x: f"match({x}, {r_numbers(values)})")

    return replace(operation, learn=learn, learns_from=(category,), r_skips_missing=True)


def _numbered(values: Sequence[float]) -> dict[str, Floats]:
    return recode_settings({value: float(number) for number, value in enumerate(values, 1)})


def _as_numbers(name: str, compute: np.ufunc | None) -> Function:
    def build(call: Call) -> Operation:
        x = call.arguments["x"]
        if x.kind == "category":
            return _level_numbers(x)
        return Operation("number", inputs=(as_number(x),), compute=compute)

    return Function(name=name, usage=f"{name}(x)", parameters=(Parameter("x", as_value),), build=build)


_X = Parameter("x", as_rows)

AS_FACTOR = Function(name="as.factor", usage="as.factor(x)", parameters=(_X,), build=_as_factor)
FACTOR = Function(
    name="factor",
    usage='factor(x) or factor(x, levels = c(1, 0), labels = c("yes", "no"))',
    parameters=(_X, option("levels"), option("labels")),
    build=_factor,
)
RELEVEL = Function(
    name="relevel",
    usage='relevel(x, ref = "control")',
    parameters=(_X, Parameter("ref", is_option=True)),
    build=_relevel,
)
INTERACTION = Function(
    name="interaction",
    usage="interaction(a, b)",
    parameters=(Parameter("...", as_rows, repeats=True), option("drop", named_only=True)),
    build=_interaction,
)
AS_NUMBERS = (_as_numbers("as.numeric", None), _as_numbers("as.double", None), _as_numbers("as.integer", np.trunc))
