"""Parquet. Its types are taken as they are, except that text goes through the rules for cells."""

import io

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans, tick
from tui_regress.data.table import Column, NumberColumn, Table
from tui_regress.files import limits
from tui_regress.files.account import Account
from tui_regress.files.damage import refusing
from tui_regress.files.draft import Draft
from tui_regress.files.faults import finish
from tui_regress.files.header import ROW_NAMES, distinct_names
from tui_regress.files.kinds import interpret, sample, wanted_as_text
from tui_regress.files.memory import typed_column
from tui_regress.files.numbers import choose_mark, vote

_PIECE_ROWS = 1 << 20


def read_parquet(data: bytes, account: Account) -> Table:
    account.unit = "row"
    account.tell("format", "Parquet")
    with refusing("the Parquet file is damaged or cut short"):
        frame = _frame(data)
    lines = np.arange(1, len(frame) + 1)
    if account.to_skip:
        unwanted = np.isin(lines, account.options.skip)
        for line in lines[unwanted].tolist():
            account.skip("--skip", line)
        frame, lines = frame.filter(~unwanted), lines[~unwanted]
    if frame.is_empty():
        raise InputError("the file has no rows of data")
    # pandas stores its index as a last column, where it would be taken for the response.
    names = distinct_names([ROW_NAMES if name == "__index_level_0__" else name for name in frame.columns])
    columns = []
    for stored, name, as_text in zip(frame.columns, names, wanted_as_text(names, account), strict=True):
        tick(1)
        columns.append(_column(name, frame.drop_in_place(stored).alias(""), as_text, lines, account))
    return account.table(columns)


def _frame(data: bytes) -> pl.DataFrame:
    source = pl.scan_parquet(io.BytesIO(data))
    count = source.select(pl.len()).collect().item()
    limits.check_shape(count, len(source.collect_schema()))
    pieces, size = [source.head(0).collect()], 0.0
    for span in spans(count, _PIECE_ROWS):
        pieces.append(source.slice(span.start, span.stop - span.start).collect())
        size += pieces[-1].estimated_size()
        limits.check_bytes(int(size), expanded=True)
    return pl.concat(pieces, rechunk=False)


def _column(name: str, series: pl.Series, as_text: bool, lines: Ints, account: Account) -> Column:
    column = typed_column(name, series)
    if column.fault:
        return column
    if isinstance(column, NumberColumn) and not as_text:
        draft = Draft(name, column.kind, pl.Series(dtype=pl.String), values=np.require(column.values, requirements="W"))
    else:
        draft = Draft(name, "text", series.cast(pl.String).str.strip_chars())
    votes = vote(sample(draft.cells))
    interpret(
        draft, as_text or series.dtype != pl.String, account.options.decimal or choose_mark(votes, votes), account
    )
    return finish(draft, lines, account)
