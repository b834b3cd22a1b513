"""Parquet and Feather. Polars reads the cells, and arro3 what polars does not tell: the stored order of levels."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import arro3.io
import numpy as np
import polars as pl
from arro3.core import DataType, RecordBatchReader, dictionary_dictionary
from numpy.typing import NDArray

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.content import Content, opened
from tui_regress.files.damage import hiding_panics, refusing_damage
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ignoring
from tui_regress.files.signatures import Format
from tui_regress.files.typed import TypedFrame, cells_of_rows, read_typed

_PIECE_CELLS = 1 << 24
_MOST_PIECE_ROWS = 1 << 20
_PLAIN_NUMBER_TYPES = (pl.Float64, pl.Float32, pl.Int64, pl.Int32)
_ANY_ZONE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"  # without it, polars panics on a zone such as +05:30


def read_arrow(data: Content, file_format: Format, log: ReadLog) -> Table:
    log.record_choice("format", file_format)
    log.origin.cells_of_lines = lambda lines: cells_of_rows(_read_frame(data, file_format), lines)
    frame = _read_frame(data, file_format)
    if any("\0" in name for name in frame.columns):  # arro3 would abort the process
        raise InputError(f"the {file_format} file is damaged: a column's name holds a NUL byte")
    with opened(data) as file, _calling_library(file_format):
        reader = _open_with_arro3(file, file_format)
        index_names = _pandas_index_names(reader)
        if not log.options.ignores("types"):
            frame = _with_stored_levels(frame, reader, file_format, log)
    return read_typed(TypedFrame(frame, index_names), log)


@contextmanager
def _calling_library(file_format: Format) -> Iterator[None]:
    os.environ.setdefault(_ANY_ZONE, "1")
    message = f"the {file_format} file is damaged or cut short, or holds a type that cannot be read"
    with refusing_damage(message), hiding_panics():
        yield


def _read_frame(data: Content, file_format: Format) -> pl.DataFrame:
    with opened(data) as file:
        return _frame_in(file, file_format)


def _frame_in(file: BinaryIO, file_format: Format) -> pl.DataFrame:
    with _calling_library(file_format):
        if file_format == "Parquet":
            source = pl.scan_parquet(file)
        elif file_format == "Feather":
            source = pl.scan_ipc(file)
        else:
            source = pl.read_ipc_stream(file).lazy()
        row_count = source.select(pl.len()).collect().item()
        pieces = [source.head(0).collect()]
    limits.check_shape(row_count, pieces[0].width)

    stores = {
        position: np.empty(row_count, series.to_numpy().dtype)
        for position, series in enumerate(pieces[0])
        if series.dtype in _PLAIN_NUMBER_TYPES
    }
    size = 0
    for span in spans(row_count, min(_PIECE_CELLS // max(pieces[0].width, 1), _MOST_PIECE_ROWS)):
        with _calling_library(file_format):
            piece = source.slice(span.start, span.stop - span.start).collect()
            pieces.append(_with_numbers_moved(piece, span, stores))
        size += int(pieces[-1].estimated_size())
        limits.check_expanded_bytes(size)
    return pl.concat(pieces, rechunk=False)


def _with_numbers_moved(piece: pl.DataFrame, span: slice, stores: dict[int, NDArray[np.number]]) -> pl.DataFrame:
    """The same cells, in numpy's memory. Polars is slow to give its own back, so the table would be held twice."""
    columns = piece.get_columns()
    for position, store in stores.items():
        series = columns[position]
        if not series.has_nulls():
            store[span] = series.to_numpy()
            columns[position] = pl.Series(series.name, store[span])
    return pl.DataFrame(dict(zip(piece.columns, columns, strict=True)))  # from a list, an empty name is replaced


def _open_with_arro3(file: BinaryIO, file_format: Format) -> RecordBatchReader:
    if file_format == "Parquet":
        # A batch that crossed into a second row group would lose the stored dictionary.
        return arro3.io.read_parquet(file, batch_size=1)
    if file_format == "Feather":
        return arro3.io.read_ipc(file)
    return arro3.io.read_ipc_stream(file)


def _pandas_index_names(reader: RecordBatchReader) -> set[str]:
    try:
        index_columns = json.loads(reader.schema.metadata[b"pandas"])["index_columns"]
        return {name for name in index_columns if isinstance(name, str)}
    except (KeyError, TypeError, ValueError):
        return set()


def _with_stored_levels(
    frame: pl.DataFrame, reader: RecordBatchReader, file_format: Format, log: ReadLog
) -> pl.DataFrame:
    """Factors of R and categoricals of pandas become enums. Polars' own categoricals have no order."""
    schema = reader.schema
    positions = [
        position
        for position in range(frame.width)
        if DataType.is_dictionary(schema.field(position).type)
        and not any(key.startswith(b"_PL_") for key in schema.field(position).metadata)
    ]
    if not positions or frame.is_empty():
        return frame
    log.alternatives.append(ignoring("types"))
    first_batch = next(batch for batch in reader if batch.num_rows)
    columns = frame.get_columns()
    for position in positions:
        series = columns[position].alias("")
        if series.dtype.is_temporal() or series.dtype.is_nested() or series.dtype in (pl.Boolean, pl.Binary):
            continue
        if file_format == "Parquet" and series.dtype.is_numeric():
            stored = series.drop_nulls().unique().sort()  # Parquet keeps the order only for text
        else:
            stored = pl.Series(dictionary_dictionary(first_batch.column(position)))
        cells = series.cast(pl.String)
        in_later_batches = cells.unique().sort()
        levels = pl.concat([stored.cast(pl.String), in_later_batches]).drop_nulls().unique(maintain_order=True)
        columns[position] = cells.cast(pl.Enum(levels)).alias(frame.columns[position])
    return pl.DataFrame(columns)
