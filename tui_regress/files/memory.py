"""Tables from data that already has types: arrays, lists and data frames."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.files import limits
from tui_regress.files.account import quoted
from tui_regress.files.dates import as_days
from tui_regress.files.header import ROW_NAMES, distinct_names

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_DAY = datetime.timedelta(days=1)


def table_from(data: Any) -> Table:
    """A copy of a mapping from names to arrays or lists, or of a pandas or polars data frame."""
    if isinstance(data, pl.DataFrame):
        data = data.to_dict()
    if not isinstance(data, Mapping) and not (hasattr(data, "items") and hasattr(data, "columns")):
        raise InputError(f"data must be a data frame or a mapping of names to arrays, not {type(data).__name__}")
    items = list(data.items())
    if getattr(getattr(data, "index", None), "inferred_type", None) == "string":
        items.insert(0, (data.index.name or ROW_NAMES, data.index))  # pandas' row labels
    if not items:
        raise InputError("the data has no columns")
    names = distinct_names([str(name) for name, _ in items])
    columns = [_column(name, values) for name, (_, values) in zip(names, items, strict=True)]
    first = columns[0]
    if (odd := next((column for column in columns if len(column) != len(first)), None)) is not None:
        raise InputError(
            f"columns differ in length: {quoted(first.name)} has {len(first):,} values "
            f"and {quoted(odd.name)} has {len(odd):,}"
        )
    if not len(first):
        raise InputError("the data has no rows")
    limits.check_shape(len(first), len(columns))
    return Table(tuple(columns))


def typed_column(name: str, series: pl.Series) -> Column:
    """The result may share memory with `series`."""
    series, kind = series.alias(""), series.dtype  # polars takes a name such as "^a$" for a pattern
    if kind.is_numeric() or kind == pl.Null:
        return NumberColumn(name, series.cast(pl.Float64).to_numpy())
    if kind.is_temporal():
        return NumberColumn(name, as_days(series), "number" if kind == pl.Duration else "date")
    if kind == pl.Boolean:
        return TextColumn(name, series.cast(pl.String).str.to_uppercase())
    if kind in (pl.String, pl.Categorical, pl.Enum):
        return TextColumn(
            name, series.cast(pl.String), order=tuple(kind.categories) if isinstance(kind, pl.Enum) else ()
        )
    return _unusable(name, len(series), f"{kind.base_type()} values")


def _unusable(name: str, count: int, what: str) -> Column:
    fault = InputError(f"column {quoted(name)} holds {what}, which a model cannot use")
    return TextColumn(name, pl.repeat(None, count, dtype=pl.String, eager=True), fault=fault)


def _column(name: str, values: Any) -> Column:
    if isinstance(values, pl.Series):
        column = typed_column(name, values)
        # Polars may itself be showing the caller's numpy array.
        return replace(column, values=column.values.copy()) if isinstance(column, NumberColumn) else column
    array = np.asarray(values) if hasattr(values, "dtype") else np.array(values, dtype=object)
    if array.ndim != 1:
        raise InputError(f"column {quoted(name)} must be a list or a one-dimensional array")
    missing = (
        np.asarray(values.isna())
        if hasattr(values, "isna")
        else np.broadcast_to(getattr(values, "mask", False), len(array))
    )
    if str(getattr(values, "dtype", "")) == "category":
        cells = [None if absent else str(cell) for cell, absent in zip(values, missing, strict=True)]
        order = tuple(dict.fromkeys(map(str, values.dtype.categories)))
        return TextColumn(name, pl.Series(cells, dtype=pl.String), order=order)
    if array.dtype.kind in "iuf":
        return NumberColumn(name, np.where(missing, np.nan, array.astype(np.float64, copy=False)))
    if array.dtype.kind == "M":
        return NumberColumn(name, (array - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"), "date")
    if array.dtype.kind == "m":
        return NumberColumn(name, array / np.timedelta64(1, "D"))
    cells = [
        None if absent or _is_missing(cell) else cell for cell, absent in zip(array.tolist(), missing, strict=True)
    ]
    return _from_objects(name, cells)


def _is_missing(cell: object) -> bool:
    if isinstance(cell, Real | Decimal | np.datetime64):
        return bool(cell != cell)
    return type(cell).__name__ in ("NAType", "NaTType")


def _from_objects(name: str, cells: list[Any]) -> Column:
    types = set(map(type, cells)) - {type(None)}

    def all_are(*kinds: type) -> bool:
        return all(issubclass(found, kinds) for found in types)

    if types and all_are(bool, np.bool_):
        return typed_column(name, pl.Series([None if cell is None else bool(cell) for cell in cells]))
    if all_are(Real, Decimal):
        return NumberColumn(name, np.array(cells, np.float64))
    if all_are(str):
        return TextColumn(name, pl.Series(cells, dtype=pl.String))
    if all_are(np.datetime64):
        return _column(name, np.array(cells, "datetime64[us]"))
    if all_are(datetime.date):
        return NumberColumn(name, np.array([cell and _days(cell) for cell in cells], np.float64), "date")
    return _unusable(name, len(cells), " and ".join(sorted(found.__name__ for found in types)) + " values")


def _days(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        return (moment - _EPOCH.date()) / _DAY
    return ((moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)) - _EPOCH) / _DAY
