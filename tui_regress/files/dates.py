"""Dates and times, as days since 1970."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.files.ahead import map_ahead

DAY_OR_MONTH = "<"  # in a format, `<` and `>` stand for the day and the month, in either order
SHORT_YEAR = "%y"
SECONDS_A_DAY = 86_400

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?i:[a-z]*(?:ary|ch|il|e|y|ust|ber))?"
_YEAR = r"[12]\d\d\d"
# Each shape's format takes the separators that the cell uses.
_DAY_FORMATS = {
    rf"{_YEAR}([-/.])\d\d?\1\d\d?": "%Y{0}%m{0}%d",
    rf"\d\d?([-/.])\d\d?\1{_YEAR}": "<{0}>{0}%Y",
    r"(?:\d\d?(?=[-/])|\d\d(?=\.\d\d))([-/.])\d\d?\1\d\d": "<{0}>{0}%y",
    rf"\d\d?(\.? |[-/]|){_MONTH}([.,]? |[-/]|){_YEAR}": "%d{0}%B{1}%Y",
    rf"\d\d?([-/ ]){_MONTH}\1\d\d": "%d{0}%B{0}%y",
    rf"{_MONTH}(\.? |-)\d\d?(,? |-){_YEAR}": "%B{0}%d{1}%Y",
    rf"{_MONTH}([- ]){_YEAR}": "%B{0}%Y",
    rf"{_YEAR}([-/])(?:0[1-9]|1[0-2])": "%Y{0}%m",
}
_CLOCK = (  # compiled only if a file needs it
    r"(?P<gap>^|T|,? +)\d\d?:\d\d(?P<seconds>:\d\d(?:\.\d+)?)?"
    r"(?P<half> ?[AaPp][Mm])?(?P<zone>Z| UTC| GMT| ?[-+]\d\d(?::?\d\d)?)?$"
)
_HUNDREDS_OF_HOURS = re.compile(r"\d{3,6}:[0-5]\d:[0-5]\d(?:\.\d+)?")
# Every date has one of these, so most words and numbers need not be tried against the patterns above.
_COULD_BE_DATE = re.compile(r"\d[-/:]\d|\d\.\d\d?\.\d|[A-Za-z]{3}[-/., ]{0,2}\d")
_DATE_LENGTHS = range(4, 51)
_MOST_FORMATS = 12
_CELLS_FOR_FORMAT = 100
_PIECE_ROWS = 1 << 18
_UNITS_A_DAY = {"ms": SECONDS_A_DAY * 1e3, "us": SECONDS_A_DAY * 1e6, "ns": SECONDS_A_DAY * 1e9}
_YEAR_1000 = -354_285  # `%Y` takes a short year too, and reads it as one in antiquity


class ParsedDates(NamedTuple):
    days: Floats  # NaN where a cell is no date
    formats: set[str]  # those that were met


def date_format(cell: str) -> str | None:
    """The format that a date or a time is written in, going by its shape alone."""
    if len(cell) not in _DATE_LENGTHS or not _COULD_BE_DATE.search(cell):
        return None
    time_format = ""
    clock = re.search(_CLOCK, cell)
    if clock:
        time_format = _time_format(clock)
        cell = cell[: clock.start()]
        if not cell:
            return time_format
    elif _HUNDREDS_OF_HOURS.fullmatch(cell):
        return "%H:%M:%S"
    for shape, day_format in _DAY_FORMATS.items():
        found = re.fullmatch(shape, cell)
        if found:
            return day_format.format(*found.groups()) + time_format
    return None


def _time_format(clock: re.Match[str]) -> str:
    form = clock["gap"] + ("%I:%M" if clock["half"] else "%H:%M")
    if clock["seconds"]:
        form += ":%S%.f" if "." in clock["seconds"] else ":%S"
    if clock["half"]:
        form += " %p" if clock["half"].startswith(" ") else "%p"
    zone = clock["zone"]
    if zone and zone[-1].isalpha():
        form += zone
    elif zone:
        form += " %#z" if zone.startswith(" ") else "%#z"
    return form


def is_time_alone(form: str) -> bool:
    return form.startswith(("%H", "%I"))


def has_any_order(form: str) -> bool:
    """Whether the date is three short numbers, as in 21/03/04, so that even the year may come first."""
    return DAY_OR_MONTH in form and SHORT_YEAR in form


def parse_dates(cells: pl.Series, order: str, times_alone: bool, century: int | None) -> ParsedDates:
    days = np.full(len(cells), np.nan)

    def parse_span(span: slice) -> set[str]:
        unread = cells[span].rechunk()
        unread_rows = np.arange(span.start, span.stop)
        tried: set[str] = set()
        while len(tried) < _MOST_FORMATS and (form := _untried_format(unread.drop_nulls(), tried, times_alone)):
            tried.add(form)
            parsed = _parse(unread, form, order, century)
            days[unread_rows] = parsed
            unread = unread.filter(np.isnan(parsed))
            unread_rows = unread_rows[np.isnan(parsed)]
        return tried

    formats = set[str]().union(*map_ahead(parse_span, spans(len(cells), _PIECE_ROWS)))
    return ParsedDates(days, formats)


def _untried_format(cells: pl.Series, tried: set[str], times_alone: bool) -> str | None:
    for cell in cells.gather_every(len(cells) // _CELLS_FOR_FORMAT + 1):
        form = date_format(cell)
        if form and form not in tried and is_time_alone(form) == times_alone:
            return form
    return None


def _parse(cells: pl.Series, form: str, order: str, century: int | None) -> Floats:
    if order == "ymd" and has_any_order(form):
        form = form.replace(SHORT_YEAR, "%d").replace("<", SHORT_YEAR).replace(">", "%m")
    form = form.replace("<", f"%{order[0]}").replace(">", f"%{order[1]}")
    if is_time_alone(form):
        cells = "1970-01-01 " + cells
        form = "%Y-%m-%d " + form
    elif "%d" not in form:
        cells = "01 " + cells
        form = "%d " + form
    try:
        moments = cells.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    except pl.exceptions.PolarsError:
        return np.full(len(cells), np.nan)
    if century is not None and SHORT_YEAR in form:
        centuries_off = (moments.dt.year() - century) // 100
        moments = moments.dt.offset_by((-100 * centuries_off).cast(pl.String) + "y")
    days = as_days(moments)
    return np.where(days < _YEAR_1000, np.nan, days)


def as_days(moments: pl.Series) -> Floats:
    """Dates, moments (in UTC where they have a zone), times of day and durations, all in days."""
    units = moments.to_physical().cast(pl.Float64).to_numpy()
    if moments.dtype == pl.Date:
        return np.array(units)
    return np.asarray(units / _UNITS_A_DAY[getattr(moments.dtype, "time_unit", "ns")])
