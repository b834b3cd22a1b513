"""cut(): numbers put into intervals."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.formula.conversions import as_number, names_in
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.functions.function import Call, Function, Parameter, as_number_rows, option
from tui_regress.formula.learned import Learned, Setting
from tui_regress.formula.levels import LearnedLevels, ListedLevels
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.spelling import r_flag, r_numbers, r_strings
from tui_regress.formula.tree import Operation

_MOST_DIGITS = 17  # enough to tell any two numbers apart
_MARGIN = 1000  # R widens the range of the values by one part in this many


def interval_number(x: Floats, breaks: Floats, right: bool, include_lowest: bool, first: float) -> Floats:
    """R's cut(): which interval between the breaks holds each value, counted from `first`."""
    position = np.searchsorted(breaks, x, side="left" if right else "right") - 1.0
    if include_lowest and right:
        position[x == breaks[0]] = np.searchsorted(breaks, breaks[0], side="right") - 1
    elif include_lowest:
        position[x == breaks[-1]] = np.searchsorted(breaks, breaks[-1], side="left") - 1
    return np.where((position >= 0) & (position < len(breaks) - 1), position + first, np.nan)


class _Intervals(NamedTuple):
    """A call's options."""

    total: int
    right: bool
    include_lowest: bool
    digits: int
    labels: Sequence[str]  # empty to name each interval by its ends
    as_numbers: bool

    def names(self, breaks: Floats) -> tuple[str, ...]:
        if self.labels:
            return tuple(self.labels)
        for digits in range(self.digits, _MOST_DIGITS + 1):
            ends = [_end_text(value, digits) for value in breaks]
            if len(set(ends)) == len(set(breaks)):
                break
        names = []
        for low, high in pairwise(range(len(breaks))):
            closes_lowest = self.include_lowest and breaks[low] == breaks[0]
            closes_highest = self.include_lowest and breaks[high] == breaks[-1]
            opening = "[" if not self.right or closes_lowest else "("
            closing = "]" if self.right or closes_highest else ")"
            names.append(f"{opening}{ends[low]},{ends[high]}{closing}")
        return tuple(names)

    def learn_equal_widths(self, x: Floats) -> Learned:
        low = float(x.min()) if len(x) else 0.0
        high = float(x.max()) if len(x) else 0.0
        margin = ((high - low) or abs(low) or 1.0) / _MARGIN
        if low == high:
            return self.learn_breaks(np.linspace(low - margin, high + margin, self.total + 1))
        breaks = np.linspace(low, high, self.total + 1)
        breaks[0] -= margin
        breaks[-1] += margin
        return self.learn_breaks(breaks)

    def learn_breaks(self, breaks: Floats) -> Learned:
        breaks = np.sort(breaks)
        names = self.names(breaks)
        # Quantiles of tied values can be equal, which R refuses. The intervals between them are empty.
        filled = np.flatnonzero(np.diff(breaks) > 0)
        options = f"{r_numbers(np.unique(breaks))}, labels = {r_strings(names[each] for each in filled)}"
        options += f", right = {r_flag(self.right)}, include.lowest = {r_flag(self.include_lowest)}"

        def in_r(x: str) -> str:
            category = f"cut({x}, {options})"
            return f"{r_numbers(filled + 1.0)}[{category}]" if self.as_numbers else category

        has_ties = len(filled) < self.total
        return Learned(
            {"breaks": breaks},
            problem="has breaks that are equal, so it has fewer intervals than were asked for" if has_ties else "",
            level_names=names,
            r=in_r,
            r_learns_alike=not has_ties,
        )


def _end_text(value: float, digits: int) -> str:
    if np.isinf(value):
        return " Inf" if value > 0 else "-Inf"  # R pads it so
    return f"{value + 0.0:.{digits}g}"


def _options(call: Call) -> _Intervals:
    breaks = call.arguments["breaks"]
    if breaks.size == 1:
        count = call.whole_number("breaks", default=2, least=2, most=MAX_LEVELS)
    else:
        count = (breaks.size or 0) - 1
        if count > MAX_LEVELS:
            raise Refusal(breaks, f"a category can have at most {MAX_LEVELS} levels")

    given = call.arguments.get("labels")
    as_numbers = given is not None and given.kind == "logical" and not call.flag("labels", default=True)
    labels = names_in(given) if given and not as_numbers else ()
    if given and not as_numbers and (len(labels) != count or len(set(labels)) != count):
        raise Refusal(given, f"labels must be FALSE, or a different name for each of the {count} intervals")
    return _Intervals(
        total=count,
        right=call.flag("right", default=True),
        include_lowest=call.flag("include.lowest", default=False),
        digits=call.whole_number("dig.lab", default=3, least=1, most=_MOST_DIGITS),
        labels=labels,
        as_numbers=as_numbers,
    )


def _cut(call: Call) -> Operation:
    x = call.arguments["x"]
    if x.kind != "number":
        raise Refusal(x, "cut() takes numbers; for periods of time, write factor(year(date)) or the like")
    breaks = call.arguments["breaks"]
    intervals = _options(call)
    settings: dict[str, Setting] = {
        "right": intervals.right,
        "include_lowest": intervals.include_lowest,
        "first": 1.0 if intervals.as_numbers else 0.0,
    }
    operation = Operation("category", inputs=(x,), compute=interval_number, settings=settings, r_skips_missing=True)
    names = intervals.labels
    if breaks.size == 1:
        operation = replace(operation, learn=intervals.learn_equal_widths, learns_from=(x,))
    elif breaks.is_constant:
        ordered = np.sort(constant_values(breaks))
        if not (ordered[1:] > ordered[:-1]).all():
            raise Refusal(breaks, "breaks must be numbers that all differ")
        operation = replace(operation, settings={**settings, "breaks": ordered})
        names = intervals.names(ordered)
    else:
        operation = replace(operation, learn=intervals.learn_breaks, learns_from=(breaks,))

    if intervals.as_numbers:
        return replace(operation, result="number")
    return replace(
        operation, levels=ListedLevels.numbered(names) if names else LearnedLevels(call.text, intervals.total)
    )


CUT = Function(
    name="cut",
    usage="cut(x, 3) or cut(x, c(0, 10, 20))",
    parameters=(
        Parameter("x", as_number_rows),
        Parameter("breaks", as_number, is_option=True),
        option("labels"),
        option("include.lowest"),
        option("right"),
        option("dig.lab"),
    ),
    build=_cut,
)
