"""Dates, and their parts as numbers."""

from collections.abc import Callable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.conversions import as_date
from tui_regress.formula.functions.function import Call, Function, Parameter, as_rows
from tui_regress.formula.tree import Operation, Tree

_R_MOMENT = 'as.POSIXlt(round(x * 86400, 3), origin = "1970-01-01", tz = "UTC")'


def periods_since_1970(days: Floats, unit: str) -> Floats:
    """The number of whole years ("Y"), months ("M"), days ("D") or hours ("h"). Times count to the millisecond."""
    known = np.abs(days) < 1e9
    milliseconds = np.rint(np.where(known, days, 0.0) * 86_400_000).astype(np.int64)
    periods = milliseconds.astype("datetime64[ms]").astype(f"datetime64[{unit}]")
    return np.where(known, periods.astype(np.int64), np.nan)


def year_of(days: Floats) -> Floats:
    return periods_since_1970(days, "Y") + 1970


def quarter_of(days: Floats) -> Floats:
    return periods_since_1970(days, "M") % 12 // 3 + 1


def month_of(days: Floats) -> Floats:
    return periods_since_1970(days, "M") % 12 + 1


def day_of(days: Floats) -> Floats:
    months = np.nan_to_num(periods_since_1970(days, "M")).astype(np.int64)
    first_of_month = months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return periods_since_1970(days, "D") - first_of_month + 1


def weekday_of(days: Floats) -> Floats:
    """From 1 for Monday to 7 for Sunday. The first of January 1970 was a Thursday."""
    return (periods_since_1970(days, "D") + 3) % 7 + 1


def hour_of(days: Floats) -> Floats:
    return periods_since_1970(days, "h") % 24


def _as_date_rows(tree: Tree) -> Tree:
    return as_rows(as_date(tree))


def _part(name: str, compute: Callable[[Floats], Floats], in_r: str) -> Function:
    """`in_r` has {} where R's broken-down time goes."""
    setup = f"{name} <- function(x) {in_r.format(_R_MOMENT)}"
    return Function(
        name=name,
        usage=f"{name}(date)",
        parameters=(Parameter("x", _as_date_rows),),
        build=lambda call: Operation("number", inputs=(call.arguments["x"],), compute=compute, r_setup=setup),
    )


def _as_date(call: Call) -> Operation:
    """The day without its time. A script's data holds dates as numbers."""
    return Operation("date", inputs=(call.arguments["x"],), compute=np.floor, r="floor({})".format)


PARTS = (
    _part("year", year_of, "{}$year + 1900"),
    _part("quarter", quarter_of, "{}$mon %/% 3 + 1"),
    _part("month", month_of, "{}$mon + 1"),
    _part("day", day_of, "{}$mday"),
    _part("weekday", weekday_of, "({}$wday + 6) %% 7 + 1"),
    _part("hour", hour_of, "{}$hour"),
)
AS_DATE = Function(name="as.Date", usage='as.Date("2024-01-31")', parameters=(Parameter("x", as_date),), build=_as_date)
