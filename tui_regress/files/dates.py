"""Dates and times, as days since 1970."""

import re

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?i:[a-z]*(?:ary|ch|il|e|y|ust|ber))?"
_YEAR = r"[12]\d\d\d"
# Each shape's format takes the separators that the cell uses. `<` and `>` stand for day and month, in either order.
_DAYS = {
    rf"{_YEAR}([-/.])\d\d?\1\d\d?": "%Y{0}%m{0}%d",
    rf"\d\d?([-/.])\d\d?\1{_YEAR}": "<{0}>{0}%Y",
    r"(?:\d\d?(?=[-/])|\d\d(?=\.\d\d))([-/.])\d\d?\1\d\d": "<{0}>{0}%y",
    rf"\d\d?(\.? |[-/]|){_MONTH}([.,]? |[-/]|){_YEAR}": "%d{0}%B{1}%Y",
    rf"\d\d?([-/ ]){_MONTH}\1\d\d": "%d{0}%B{0}%y",
    rf"{_MONTH}(\.? |-)\d\d?(,? |-){_YEAR}": "%B{0}%d{1}%Y",
    rf"{_MONTH}([- ]){_YEAR}": "%B{0}%Y",
    rf"{_YEAR}([-/])(?:0[1-9]|1[0-2])": "%Y{0}%m",
}
_CLOCK = re.compile(r"(^|T|,? +)\d\d?:\d\d(:\d\d(?:\.\d+)?)?( ?[AaPp][Mm])?(Z| UTC| GMT| ?[-+]\d\d(?::?\d\d)?)?$")
_MOST_FORMATS = 12
_MICROSECONDS_A_DAY = 86_400e6
_YEAR_1000 = -354_285  # `%Y` takes a short year too, and reads it as one in antiquity


def date_format(cell: str) -> str | None:
    """The format that a date or a time is written in, going by its shape alone."""
    if not 4 <= len(cell) <= 50:
        return None
    time = ""
    if clock := _CLOCK.search(cell):
        gap, seconds, half, zone = (part or "" for part in clock.groups())
        time = gap + ("%I:%M" if half else "%H:%M") + (":%S%.f" if "." in seconds else ":%S" if seconds else "")
        time += half and half[:-2] + "%p"
        time += zone if zone[-1:].isalpha() else zone and " " * zone.startswith(" ") + "%#z"
        cell = cell[: clock.start()]
        if not cell:
            return time
    for shape, day in _DAYS.items():
        if found := re.fullmatch(shape, cell):
            return day.format(*found.groups()) + time
    return None


def is_time_alone(form: str) -> bool:
    return form.startswith(("%H", "%I"))


def parse_dates(cells: pl.Series, order: str, times_alone: bool) -> tuple[Floats, set[str]]:
    """Days, or NaN where a cell is no date, and the formats that were met."""
    days = np.full(len(cells), np.nan)
    met = set()
    for span in spans(len(cells), 1 << 18):
        rows = np.flatnonzero(cells[span].is_not_null().to_numpy()) + span.start
        tried: set[str | None] = {None}
        while len(rows) and len(tried) <= _MOST_FORMATS:
            unread = cells.gather(rows)
            forms = (date_format(cell) for cell in unread.gather_every(len(rows) // 100 + 1))
            form = next((f for f in forms if f and f not in tried and is_time_alone(f) == times_alone), None)
            if form is None:
                break
            tried.add(form)
            met.add(form)
            days[rows] = _parse(unread, form, order)
            rows = rows[np.isnan(days[rows])]
    return days, met


def _parse(cells: pl.Series, form: str, order: str) -> Floats:
    form = form.replace("<", f"%{order[0]}").replace(">", f"%{order[1]}")
    if is_time_alone(form):
        cells, form = "1970-01-01 " + cells, "%Y-%m-%d " + form
    elif "%d" not in form:
        cells, form = "01 " + cells, "%d " + form
    try:
        days = as_days(cells.str.to_datetime(form, time_unit="us", strict=False, cache=False))
    except pl.exceptions.PolarsError:
        return np.full(len(cells), np.nan)
    return np.where(days < _YEAR_1000, np.nan, days)


def as_days(moments: pl.Series) -> Floats:
    """Dates, moments (in UTC where they have a zone), times of day and durations, all in days."""
    if moments.dtype == pl.Date:
        per_day = 1.0
    else:
        per_day = _MICROSECONDS_A_DAY * {"ms": 1e-3, "us": 1, "ns": 1e3}[getattr(moments.dtype, "time_unit", "ns")]
    return np.asarray(moments.to_physical().cast(pl.Float64).to_numpy() / per_day)
