"""Numbers and dates written as cells, in a way that reads back among the other cells of their column."""

from collections import Counter

import numpy as np
import polars as pl
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.data.table import NumberColumn, Table

_CELLS_EXAMINED = 100
_MILLISECONDS_A_DAY = 86_400_000


class Spelling(Struct, frozen=True, kw_only=True):
    is_date: bool = False
    is_time_of_day: bool = False
    decimal_mark: str = "."
    suffix: str = ""  # a percent sign, or the zone of a moment

    def cells(self, values: Floats) -> pl.Series:
        """Null where a value is missing."""
        numbers = pl.Series(values, nan_to_null=True)
        if self.is_date:
            return self._date_cells(numbers)
        texts = numbers.cast(pl.String).str.strip_suffix(".0")
        return texts.str.replace(".", self.decimal_mark, literal=True) + self.suffix

    def _date_cells(self, days: pl.Series) -> pl.Series:
        milliseconds = (days * _MILLISECONDS_A_DAY).round().cast(pl.Int64, strict=False)
        moments = milliseconds.cast(pl.Datetime("ms"), strict=False)
        texts = moments.dt.to_string("%Y-%m-%d %H:%M:%S%.f") + self.suffix
        if self.is_time_of_day:
            return texts.str.strip_prefix("1970-01-01 ")
        return texts.str.strip_suffix(" 00:00:00")


def plain_spelling(column: NumberColumn) -> Spelling:
    return Spelling(is_date=column.kind == "date")


def usual_decimal_mark(table: Table, originals: dict[str, pl.Series]) -> str:
    """That of most columns, for a column whose own cells show none."""
    columns = [column for column in table.columns if isinstance(column, NumberColumn) and column.kind == "number"]
    marks = Counter(_decimal_mark(column, originals[column.name]) for column in columns)
    return "," if marks[","] > marks["."] else "."


def spelling_like(column: NumberColumn, cells: pl.Series, usual_mark: str) -> Spelling:
    """`cells` are the texts that the column was read from."""
    examples = cells.filter(np.isfinite(column.values)).drop_nulls().head(_CELLS_EXAMINED).str.strip_chars()
    if column.kind == "date":
        return _date_spelling(examples)
    is_percentage = examples.str.contains("%", literal=True).any()
    return Spelling(decimal_mark=_decimal_mark(column, cells) or usual_mark, suffix="%" if is_percentage else "")


def _date_spelling(examples: pl.Series) -> Spelling:
    from tui_regress.files.dates import date_format, is_time_alone

    formats = [form for form in map(date_format, examples) if form]
    has_zone = any(form.endswith(("z", "Z", "UTC", "GMT")) for form in formats)
    return Spelling(is_date=True, is_time_of_day=any(map(is_time_alone, formats)), suffix="Z" if has_zone else "")


def _decimal_mark(column: NumberColumn, cells: pl.Series) -> str | None:
    """The mark under which more of the cells give the values that were read from them. None if they do not show it."""
    from tui_regress.files.numbers import parse_numbers

    rows = cells.str.contains("[.,]").arg_true().head(_CELLS_EXAMINED).to_numpy()
    if not len(rows):
        return None
    examples = cells.gather(rows).str.strip_chars()
    with_point = np.count_nonzero(parse_numbers(examples, ".").values == column.values[rows])
    with_comma = np.count_nonzero(parse_numbers(examples, ",").values == column.values[rows])
    if with_point == with_comma:
        return None
    return "." if with_point > with_comma else ","
