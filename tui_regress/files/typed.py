"""Tables from formats that store types. Numbers stay numbers and text stays text, with its order of levels."""

import datetime
import json

import numpy as np
import polars as pl
from msgspec import Struct, field

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.files.advice import Advice, quoted
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.dates import as_days
from tui_regress.files.finish import finish_table
from tui_regress.files.group_values import fill_named_columns
from tui_regress.files.kinds import interpret, keep_as_stored, kind_of, sample_cells
from tui_regress.files.log import ReadLog
from tui_regress.files.names import ROW_NAMES, distinct_names, leading_index_count, wanted_as_text
from tui_regress.files.numbers import choose_mark, count_votes
from tui_regress.files.options import ignoring
from tui_regress.files.row_lines import RowLines

PRECISIONS = {"float32": 2.0**-24, "float16": 2.0**-11}  # the relative rounding of each type
_MOST_DAYS_FROM_1970 = 90_000_000  # polars' calendar ends some 260,000 years away
_UNNAMED_PANDAS_INDEX = "__index_level_0__"


class TypedFrame(Struct):
    frame: pl.DataFrame
    index_names: set[str] = field(default_factory=set)
    labelled_codes: dict[str, tuple[float, ...]] = field(default_factory=dict)  # see ColumnBuilder


def read_typed(typed: TypedFrame, log: ReadLog) -> Table:
    """Empties the frame as it goes, to save memory."""
    log.file.unit = "row"
    frame = typed.frame
    lines = RowLines.counting_from_one(len(frame))
    if log.to_skip or log.options.last:
        numbers = lines.to_array()
        is_skipped = np.isin(numbers, log.options.skip)
        log.skip_array("--skip", numbers[is_skipped])
        is_wanted = ~is_skipped & (numbers <= (log.options.last or len(numbers)))
        frame = frame.filter(is_wanted)
        lines = RowLines.of(numbers[is_wanted])
    if frame.is_empty():
        raise InputError("the file has no rows of data")

    stored_names = frame.columns
    names = distinct_names([ROW_NAMES if name == _UNNAMED_PANDAS_INDEX else name for name in stored_names])
    as_text = wanted_as_text(names, log.options)
    first = frame.to_series(0)
    index_count = leading_index_count(stored_names, first.to_numpy() if first.dtype.is_integer() else None)
    index_names = {_UNNAMED_PANDAS_INDEX, *typed.index_names, *stored_names[:index_count]}
    builders = []
    for stored_name, name in zip(stored_names, names, strict=True):
        tick(1)
        builder = _builder(name, frame.drop_in_place(stored_name), name in as_text, log)
        builder.is_index = stored_name in index_names
        builder.labelled_codes = typed.labelled_codes.get(stored_name, ())
        builders.append(builder)
    log.origin.positions = list(range(len(names)))
    fill_named_columns(builders, log)
    return finish_table(builders, lines, log)


def _builder(name: str, series: pl.Series, as_text: bool, log: ReadLog) -> ColumnBuilder:
    series = series.alias("")  # polars takes a name such as "^a$" for a pattern
    column = typed_column(name, series)
    if isinstance(column, TextColumn) and column.fault:
        return ColumnBuilder(name, "text", column.cells, fault=column.fault)
    if isinstance(column, NumberColumn) and not as_text:
        builder = ColumnBuilder(name, column.kind, pl.Series(dtype=pl.String))
        builder.values = np.require(column.values, requirements="W")
        builder.relative_precision = column.relative_precision
        builder.is_time_of_day = series.dtype == pl.Time
        interpret(builder, False, log.options.decimal, log)
        return builder

    if isinstance(column, NumberColumn) or log.options.ignores("types"):
        cells = _as_strings(series)
        builder = ColumnBuilder(name, "text", cells.str.strip_chars())
        votes = count_votes(sample_cells(builder.cells))
        mark = log.options.decimal or choose_mark(votes, votes)
        interpret(builder, as_text or series.dtype != pl.String, mark, log)
        return builder

    builder = ColumnBuilder(name, "text", column.cells, order=column.order)
    keep_as_stored(builder, log)
    log.alternatives.append(ignoring("types"))
    if series.dtype == pl.String and not as_text and builder.cells.null_count() < len(series):
        kind = kind_of(builder.cells)
        if kind != "text":
            converting = Advice("Convert such columns", ignoring("types"))
            log.assume(f"its {kind}s are stored as text, and are read as categories", converting, name)
    return builder


def typed_column(name: str, series: pl.Series) -> Column:
    """The result may share memory with `series`."""
    series = series.alias("")
    stored = series.dtype
    if stored.is_numeric() or stored == pl.Null:
        precision = PRECISIONS.get(str(stored).lower(), 0.0)
        return NumberColumn(name, series.cast(pl.Float64).to_numpy(), relative_precision=precision)
    if stored == pl.Duration:
        return NumberColumn(name, as_days(series))
    if stored.is_temporal():
        return NumberColumn(name, as_days(_within_calendar(series)), kind="date")
    if stored == pl.Boolean:
        return TextColumn(name, series.cast(pl.String).str.to_uppercase())
    if isinstance(stored, pl.Enum):
        return TextColumn(name, series.cast(pl.String), order=tuple(stored.categories))
    if stored in (pl.String, pl.Categorical):
        return TextColumn(name, series.cast(pl.String))
    return unusable_column(name, len(series), f"{stored.base_type()} values")


def _within_calendar(moments: pl.Series) -> pl.Series:
    """Databases store an open end as the largest date that fits. It is missing here, and polars could not spell it."""
    is_beyond = np.abs(as_days(moments)) > _MOST_DAYS_FROM_1970
    return moments.clone().scatter(np.flatnonzero(is_beyond), None) if is_beyond.any() else moments


def unusable_column(name: str, length: int, contents: str) -> TextColumn:
    fault = InputError(f"column {quoted(name)} holds {contents}, which a model cannot use")
    return TextColumn(name, pl.repeat(None, length, dtype=pl.String, eager=True), fault=fault)


def cells_of_rows(frame: pl.DataFrame, lines: Ints) -> list[pl.Series]:
    """As text, at full precision. `lines` count from 1."""
    columns: list[pl.Series] = []
    for series in frame:
        tick(len(columns) / frame.width)
        columns.append(_as_strings(series.alias("").gather(lines - 1)))
    return columns


def _as_strings(series: pl.Series) -> pl.Series:
    stored = series.dtype
    if stored in (pl.Date, pl.Datetime):
        series = _within_calendar(series)
    if isinstance(stored, pl.Datetime) and stored.time_zone and stored.time_zone.startswith(("+", "-")):
        # Polars knows zones by name only.
        offset = datetime.datetime.strptime(stored.time_zone, "%z").utcoffset()
        local = series.to_physical().cast(pl.Datetime(stored.time_unit)) + offset
        return local.cast(pl.String) + stored.time_zone
    if stored == pl.Duration:
        return series.dt.to_string("iso")
    if stored == pl.Time:
        return series.dt.to_string("%H:%M:%S%.f")
    if stored.is_nested() or stored in (pl.Binary, pl.Object):
        return pl.Series([spell_object(cell) for cell in series.to_list()], dtype=pl.String)
    return series.cast(pl.String)


def spell_object(cell: object) -> str | None:
    if cell is None:
        return None
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=spell_object, skipkeys=True)
    return cell.hex() if isinstance(cell, bytes) else str(cell)
