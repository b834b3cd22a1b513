"""ns() and bs(), with the same columns as R's splines package."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_number
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.functions.function import Call, Function, Parameter, as_number_rows, option
from tui_regress.formula.functions.summaries import quantiles
from tui_regress.formula.learned import Learned
from tui_regress.formula.limits import MAX_DEGREE, MAX_SPLINE_COLUMNS
from tui_regress.formula.spelling import r_flag, r_numbers
from tui_regress.formula.tree import Operation

_CUBIC = 3


def b_splines(x: Floats, knots: Floats, boundary: Floats, degree: int, derivative: int = 0) -> Floats:
    """Every B-spline, one to a row, by de Boor's recurrence. Beyond the boundary the end pieces carry on."""
    knots = np.sort(np.concatenate([knots, np.repeat(boundary, degree + 1)]))
    first_piece = np.searchsorted(knots, boundary[0], side="right") - 1
    last_piece = np.searchsorted(knots, boundary[1], side="left") - 1
    piece = np.clip(np.searchsorted(knots, x, side="right") - 1, first_piece, last_piece)
    nonzero = [np.ones(len(x))]
    for order in range(1, degree + 1):
        raised = [np.zeros(len(x))]
        for position, value in enumerate(nonzero, 1):
            low = knots[piece + position - order]
            high = knots[piece + position]
            share = value / (high - low)
            if order > degree - derivative:
                raised[-1] -= order * share
                raised.append(order * share)
            else:
                raised[-1] += (high - x) * share
                raised.append((x - low) * share)
        nonzero = raised
    rows = np.zeros((len(knots) - degree - 1, len(x)))
    for position, value in enumerate(nonzero):
        rows[piece - degree + position, np.arange(len(x))] = value
    rows[:, np.isnan(x)] = np.nan
    return rows


def b_spline_basis(x: Floats, knots: Floats, boundary: Floats, degree: int, intercept: bool) -> Floats:
    """R's bs(), one column to a row."""
    rows = b_splines(x, knots, boundary, degree)
    return rows if intercept else rows[1:]


def natural_spline_basis(x: Floats, knots: Floats, boundary: Floats, degree: int, intercept: bool) -> Floats:
    """R's ns(), one column to a row: the splines with no curvature at the boundary, and straight beyond it."""
    inside = np.clip(x, boundary[0], boundary[1])
    rows = b_splines(inside, knots, boundary, degree)
    beyond = np.flatnonzero(np.abs(x - inside) > 0)
    if len(beyond):
        rows[:, beyond] += b_splines(inside[beyond], knots, boundary, degree, derivative=1) * (x - inside)[beyond]
    # Curvature is measured on a boundary of 0 to 1, where it cannot overflow.
    unit_knots = (knots - boundary[0]) / (boundary[1] - boundary[0])
    unit_boundary = np.array([0.0, 1.0])
    curvature = b_splines(unit_boundary, unit_knots, unit_boundary, degree, derivative=2)
    first = 0 if intercept else 1
    rotation = np.linalg.qr(curvature[first:] + 0.0, mode="complete")[0]
    return np.asarray(rotation[:, 2:].T @ rows[first:])


class _Spline(Struct, frozen=True):
    """A call's options."""

    name: str
    degree: int
    intercept: bool
    knot_count: int
    given: tuple[str, ...]  # which of "knots" and "Boundary.knots" the call gives

    def learn(self, x: Floats, *given_values: Floats) -> Learned:
        given = dict(zip(self.given, given_values, strict=True))
        data_range = np.array([x.min(), x.max()]) if len(x) else np.zeros(2)
        boundary = np.sort(given.get("Boundary.knots", data_range))
        problem = ""
        if not 0 < boundary[1] - boundary[0] < np.inf:
            problem = "needs values that differ, and the rows used have none"
            boundary = np.sort([data_range[0], data_range[0] / 2 or 1.0])  # any interval will do
        if "knots" in given:
            knots = np.sort(given["knots"])
        else:
            inside = x[(x >= boundary[0]) & (x <= boundary[1])]
            knots = quantiles(inside, np.linspace(0, 1, self.knot_count + 2)[1:-1])
        knots = np.where(np.isfinite(knots), knots, boundary[0])
        if not problem and not ((knots > boundary[0]) & (knots < boundary[1])).all():
            problem = "has a knot at or beyond the end of the values, so it bends less than was asked"

        options = f"knots = {r_numbers(knots)}, Boundary.knots = {r_numbers(boundary)}"
        options += f", intercept = {r_flag(self.intercept)}"
        if self.degree != _CUBIC:
            options += f", degree = {self.degree}"

        def in_r(x: str) -> str:
            return f"{self.name}(ifelse(is.finite({x}), {x}, NA), {options})"  # R's splines stop at an infinite value

        return Learned({"knots": knots, "boundary": boundary}, problem=problem, r=in_r)


def _spline(
    call: Call, name: str, compute: Callable[..., Floats], degree: int, columns_without_knots: int
) -> Operation:
    x = call.arguments["x"]
    intercept = call.flag("intercept", default=False)
    fewest = columns_without_knots + 1 if intercept else columns_without_knots
    knots = call.arguments.get("knots")
    if knots is None:
        width = call.whole_number("df", default=fewest, least=fewest, most=MAX_SPLINE_COLUMNS)
    else:
        call.whole_number("df", default=0, least=0, most=MAX_SPLINE_COLUMNS)  # checked, then ignored as in R
        width = fewest + (knots.size or 0)
        if width > MAX_SPLINE_COLUMNS:
            raise Refusal(knots, f"a spline can have at most {MAX_SPLINE_COLUMNS} columns")
        if knots.is_constant and not np.isfinite(constant_values(knots)).all():
            raise Refusal(knots, "knots must be finite numbers")
    boundary = call.arguments.get("Boundary.knots")
    if boundary and (boundary.size != 2 or (boundary.is_constant and not _is_interval(constant_values(boundary)))):
        raise Refusal(boundary, "Boundary.knots must be two different numbers, as in c(0, 100)")

    given = tuple(each for each in ("knots", "Boundary.knots") if each in call.arguments)
    spline = _Spline(name=name, degree=degree, intercept=intercept, knot_count=width - fewest, given=given)
    return Operation(
        "curve",
        inputs=(x,),
        compute=compute,
        settings={"degree": degree, "intercept": intercept},
        learn=spline.learn,
        learns_from=(x, *(call.arguments[each] for each in given)),
        r_setup="library(splines)",
        r_skips_missing=True,
        width=width,
        highest_power=0,
    )


def _is_interval(ends: list[float]) -> bool:
    return 0 < abs(ends[1] - ends[0]) < np.inf


def _natural_spline(call: Call) -> Operation:
    return _spline(call, "ns", natural_spline_basis, degree=_CUBIC, columns_without_knots=1)


def _b_spline(call: Call) -> Operation:
    degree = call.whole_number("degree", default=_CUBIC, least=1, most=MAX_DEGREE)
    return _spline(call, "bs", b_spline_basis, degree=degree, columns_without_knots=degree)


_FIRST = (Parameter("x", as_number_rows), option("df"), option("knots", as_number))
_LAST = (option("intercept"), option("Boundary.knots", as_number))

NATURAL_SPLINE = Function(
    name="ns",
    usage="ns(x, 4) or ns(x, knots = c(10, 20))",
    parameters=(*_FIRST, *_LAST),
    build=_natural_spline,
    is_whole_term=True,
)
B_SPLINE = Function(
    name="bs",
    usage="bs(x, 5) or bs(x, knots = c(10, 20), degree = 1)",
    parameters=(*_FIRST, option("degree"), *_LAST),
    build=_b_spline,
    is_whole_term=True,
)
