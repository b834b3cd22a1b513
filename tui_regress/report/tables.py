"""Results with a line for each row, as CSV, written a piece at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.base.text import printable
from tui_regress.data.edits import Edited
from tui_regress.data.table import NumberColumn, TextColumn
from tui_regress.model.opening import reread
from tui_regress.model.results import every_row
from tui_regress.model.state import Document
from tui_regress.report.summary import Summary
from tui_regress.stats.influence import ROW_FIGURES

_PIECE_ROWS = 1 << 18
# What a spreadsheet would take as the start of a formula.
_FORMULA_START = r"^([\s]*[=+\-@])"


def csv_pieces(count: int, frame: Callable[[slice], pl.DataFrame]) -> Iterator[bytes]:
    for span in spans(count, _PIECE_ROWS) if count else [slice(0, 0)]:
        yield frame(span).write_csv(include_header=span.start == 0).encode()


def _inert(cells: pl.Series) -> pl.Series:
    return cells.str.replace(_FORMULA_START, "'$1")


def _frame(columns: Sequence[pl.Series]) -> pl.DataFrame:
    names = _inert(pl.Series([printable(column.name) for column in columns])).to_list()
    for index, name in enumerate(names):
        while names[index] in names[:index]:
            names[index] += "_" if name else "unnamed"
    return pl.DataFrame([column.alias(name) for column, name in zip(columns, names, strict=True)])


def _numbers(name: str, values: Floats) -> pl.Series:
    return pl.Series(name, values, nan_to_null=True)


def _cells(data: Edited, name: str, span: slice) -> pl.Series:
    column = data.table.column(name)
    if isinstance(column, TextColumn):
        return _inert(data.text_cells(column, span)).alias(name)
    values = _numbers(name, data.column(name, span))
    if column.kind == "date":
        times = (values * 86_400_000).round().cast(pl.Int64, strict=False).cast(pl.Datetime("ms"), strict=False)
        return times.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    return values.cast(pl.String).str.strip_suffix(".0")


def _status(summary: Summary, span: slice) -> pl.Series:
    rows, model, edits = np.arange(span.start, span.stop), summary.model, summary.doc.edits
    marks = {
        "excluded": np.isin(rows, model.untouched.excluded),
        "missing": ~model.uses(rows),
        "added": rows >= len(summary.doc.table),
        "moved": np.isin(rows, model.untouched.changed),
        "noise added": np.full(len(rows), bool(edits.noise)),
    }
    return pl.Series("status", [*marks, "used"]).gather(np.select(list(marks.values()), range(len(marks)), len(marks)))


def rows_csv(summary: Summary) -> Iterator[bytes]:
    stats, labels = every_row(summary.model), summary.doc.table.labels

    def frame(span: slice) -> pl.DataFrame:
        columns = [pl.Series("row", np.arange(span.start, span.stop) + 1)]
        if labels is not None:  # this report is printed to terminals
            cells = _cells(summary.model.data, labels.name, span)
            columns.append(cells.str.replace_all(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]", " ").alias("label"))
        columns += [_numbers(name, getattr(stats, name)[span]) for name in ROW_FIGURES]
        return pl.DataFrame([*columns, _status(summary, span)])

    return csv_pieces(summary.model.count, frame)


def _as_written(doc: Document) -> dict[str, TextColumn]:
    """The file's own text for unedited columns that parsing may have changed: postcodes, long ids, typos."""
    data, in_use = doc.data, {*doc.formula.columns, *doc.edits.by_column, *(noise.column for noise in doc.edits.noise)}
    idle = [c for c in doc.table.columns if isinstance(c, NumberColumn) and c.name not in in_use]
    names = [c.name for c in idle if c.fault or (c.kind == "number" and not (c.values % 1 > 0).any())]
    if not names or data.source.kind not in ("file", "pipe"):
        return {}
    options = replace(data.source.options, text=(*data.source.options.text, *names))
    again = reread(data, replace(data.source, options=options)).table if data.can_be_read_again else None
    if again is not None and len(again) == len(doc.table):
        return {c.name: c for c in again.columns if c.name in names and isinstance(c, TextColumn)}
    if lossy := [c.name for c in idle if c.fault or (np.abs(c.values) > 2**53).any()]:
        raise InputError(f"The file has changed, so the cells of {lossy[0]} cannot be copied as they were.")
    return {}


def data_csv(summary: Summary) -> Iterator[bytes]:
    """Every row and column, as edited, with a last column that says what became of the row."""
    data = summary.model.data
    written = _as_written(summary.doc)

    def cells(name: str, span: slice) -> pl.Series:
        if name not in written:
            return _cells(data, name, span)
        text = data.text_cells(written[name], span).alias(name)
        return text.zip_with(text.cast(pl.Float64, strict=False).is_not_null(), _inert(text))

    def frame(span: slice) -> pl.DataFrame:
        return _frame([*(cells(column.name, span) for column in data.table.columns), _status(summary, span)])

    return csv_pieces(data.count, frame)
