"""Tables from data that already has types: arrays, lists and data frames."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.files import limits
from tui_regress.files.advice import quoted
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.kinds import interpret
from tui_regress.files.log import ReadLog
from tui_regress.files.missing_codes import settle_missing_codes
from tui_regress.files.names import ROW_NAMES, distinct_names, leading_index_count
from tui_regress.files.options import ReadOptions
from tui_regress.files.row_lines import RowLines
from tui_regress.files.typed import PRECISIONS, typed_column, unusable_column

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_DAY = datetime.timedelta(days=1)
_NUMPY_EPOCH = np.datetime64("1970-01-01")
_NUMPY_DAY = np.timedelta64(1, "D")


def table_from(data: Any, options: ReadOptions | None = None) -> Table:
    """A copy of a mapping from names to arrays or lists, or of a pandas or polars data frame.

    Of the options, `missing` and `literal` settle which numbers are codes for a missing value.
    """
    arrays = named_arrays(data)
    columns = [_column(name, values) for name, values in arrays.items()]
    first = columns[0]
    for column in columns:
        if len(column) != len(first):
            raise InputError(
                f"columns differ in length: {quoted(first.name)} has {len(first):,} values "
                f"and {quoted(column.name)} has {len(column):,}"
            )
    if not len(first):
        raise InputError("the data has no rows")
    limits.check_shape(len(first), len(columns))

    first_values = first.values if first.kind == "number" else None
    index_count = len(_index_arrays(data)) or leading_index_count(list(arrays), first_values)
    columns[:index_count] = [replace(column, is_index=True) for column in columns[:index_count]]
    return _with_codes_settled(columns, ReadLog(options or ReadOptions()))


def _with_codes_settled(columns: list[Column], log: ReadLog) -> Table:
    """A frame that was read from a file still has the file's codes, such as -999."""
    log.file.unit = "row"
    builders = {}
    for column in columns:
        if isinstance(column, NumberColumn) and column.kind == "number":
            builder = ColumnBuilder(column.name, "number", pl.Series(dtype=pl.String), is_index=column.is_index)
            builder.values = column.values
            builder.relative_precision = column.relative_precision
            interpret(builder, as_text=False, mark=None, log=log)
            builders[column.name] = builder
    settle_missing_codes(list(builders.values()), RowLines.counting_from_one(len(columns[0])), log)
    return log.table(
        replace(each, fault=builders[each.name].fault) if each.name in builders else each for each in columns
    )


def named_arrays(data: Any) -> dict[str, Any]:
    """The data's columns under distinct names, after the levels of a pandas index that are named or are text."""
    if isinstance(data, pl.DataFrame):
        data = data.to_dict()
    if not isinstance(data, Mapping) and not (hasattr(data, "items") and hasattr(data, "columns")):
        raise InputError(f"data must be a data frame or a mapping of names to arrays, not {type(data).__name__}")
    if isinstance(data, Mapping):
        _check_series_line_up(data)
    items = [*_index_arrays(data), *data.items()]
    if not items:
        raise InputError("the data has no columns")
    names = distinct_names([str(name) for name, _ in items])
    return {name: values for name, (_, values) in zip(names, items, strict=True)}


def _index_arrays(data: Any) -> list[tuple[str, Any]]:
    index = getattr(data, "index", None)
    if index is None or not hasattr(index, "get_level_values"):
        return []
    arrays = []
    for position, name in enumerate(index.names):
        values = index.get_level_values(position)
        if name is None and values.inferred_type == "string":
            arrays.append((ROW_NAMES, values))
        elif name is not None and name not in data.columns:
            arrays.append((name, values))
    return arrays


def _check_series_line_up(arrays: Mapping[Any, Any]) -> None:
    """Values are paired by position, where pandas would pair the same labels in another order by label."""
    indexes = {name: values.index for name, values in arrays.items() if hasattr(values, "reindex")}
    for (name, index), (other_name, other) in pairwise(indexes.items()):
        if len(index) == len(other) and not index.equals(other) and index.isin(other).all():
            raise InputError(
                f"{quoted(str(name))} and {quoted(str(other_name))} have their row labels in different orders; "
                "put them in one data frame to pair them by label, or give arrays to pair them by position"
            )


def masked_cells(values: Any) -> Mask:
    """Where pandas, or a masked array of numpy, says that a value is missing."""
    if hasattr(values, "isna"):
        return np.asarray(values.isna())
    return np.broadcast_to(getattr(values, "mask", False), len(values))


def is_missing_object(cell: object) -> bool:
    if isinstance(cell, Real | Decimal | np.datetime64):
        return bool(cell != cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _column(name: str, values: Any) -> Column:
    if isinstance(values, pl.Series):
        column = typed_column(name, values)
        # Polars may itself be showing the caller's numpy array.
        return replace(column, values=column.values.copy()) if isinstance(column, NumberColumn) else column

    array = np.asarray(values) if hasattr(values, "dtype") else np.array(values, dtype=object)
    if array.ndim != 1:
        raise InputError(f"column {quoted(name)} must be a list or a one-dimensional array")
    is_masked = masked_cells(values)
    type_name = str(getattr(values, "dtype", "")).lower()
    if type_name == "category":
        levels = [None if masked else str(cell) for cell, masked in zip(values, is_masked, strict=True)]
        order = tuple(dict.fromkeys(map(str, values.dtype.categories)))
        return TextColumn(name, pl.Series(levels, dtype=pl.String), order=order)
    if array.dtype.kind in "iuf":
        numbers = np.where(is_masked, np.nan, array.astype(np.float64, copy=False))
        precision = PRECISIONS.get(type_name) or PRECISIONS.get(array.dtype.name, 0.0)
        return NumberColumn(name, numbers, relative_precision=precision)
    if array.dtype.kind == "M":
        return NumberColumn(name, (array - _NUMPY_EPOCH) / _NUMPY_DAY, kind="date")
    if array.dtype.kind == "m":
        return NumberColumn(name, array / _NUMPY_DAY)
    pairs = zip(array.tolist(), is_masked, strict=True)
    return _from_objects(name, [None if masked or is_missing_object(cell) else cell for cell, masked in pairs])


def _from_objects(name: str, cells: list[Any]) -> Column:
    types = set(map(type, cells)) - {type(None)}

    def all_are(*wanted: type) -> bool:
        return all(issubclass(found, wanted) for found in types)

    if types and all_are(bool, np.bool_):
        return typed_column(name, pl.Series([None if cell is None else bool(cell) for cell in cells]))
    if all_are(Real, Decimal):
        return _from_numbers(name, cells)
    if all_are(str):
        return TextColumn(name, pl.Series(cells, dtype=pl.String))
    if all_are(np.datetime64):
        return _column(name, np.array(cells, "datetime64[us]"))
    if all_are(datetime.date):
        days = [np.nan if cell is None else _days_since_1970(cell) for cell in cells]
        return NumberColumn(name, np.array(days, np.float64), kind="date")
    if all_are(datetime.timedelta):
        return NumberColumn(name, np.array([np.nan if cell is None else cell / _DAY for cell in cells]))
    type_names = sorted(found.__name__ for found in types)
    return unusable_column(name, len(cells), " and ".join(type_names) + " values")


def _from_numbers(name: str, cells: list[Any]) -> Column:
    try:
        return NumberColumn(name, np.array(cells, np.float64))
    except OverflowError:
        return unusable_column(name, len(cells), "a number over 1e308")


def _days_since_1970(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        return (moment - _EPOCH.date()) / _DAY
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=datetime.UTC)
    return (moment - _EPOCH) / _DAY
