"""What a column holds (numbers, dates or text), and what is missing from it."""

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.base.text import counted, listed
from tui_regress.files.advice import quoted
from tui_regress.files.builder import ColumnBuilder, Kind, distinct_cells
from tui_regress.files.date_columns import read_dates
from tui_regress.files.log import ReadLog
from tui_regress.files.number_columns import dashes_may_be_zeros, read_numbers, read_zeros
from tui_regress.files.numbers import numbers_among
from tui_regress.files.spelling import DASHES, LONGEST_MISSING, MISSING, MISSING_TEXT, is_missing, is_number, is_word

_SAMPLE_SIZE = 200
_LOGICALS = ["TRUE", "true", "True", "FALSE", "false", "False"]
_COMPARISONS = ("<", ">", "≤", "≥")


def sample_cells(cells: pl.Series) -> list[str]:
    """Filled cells from all along a column."""
    if len(cells) > _SAMPLE_SIZE:
        cells = cells.filter(cells != "")
        odd_step = len(cells) // _SAMPLE_SIZE | 1  # an even one would see only half of a cycle of two
        cells = cells.gather_every(odd_step)
    return [cell for cell in cells.to_list() if cell]


def interpret(builder: ColumnBuilder, as_text: bool, mark: str | None, log: ReadLog) -> None:
    """Settle the column's kind, and read all the cells that can be read."""
    blanked_count = _blank_named_cells(builder, log)
    if builder.kind == "text" and not as_text:
        builder.kind = kind_of(builder.cells)
        if builder.kind != "text":
            builder.rows = np.arange(len(builder.cells))
            builder.values = np.full(len(builder.cells), np.nan)

    if builder.kind == "text":
        _tidy_text(builder, log)
    elif builder.kind == "date":
        _drop_missing_cells(builder, _is_present(builder.cells), log)
        read_dates(builder, sample_cells(builder.cells), log)
    else:
        _read_number_column(builder, mark, log)
        blanked_count += _blank_named_values(builder, mark, log)
    _note_blanked(builder, blanked_count, log)


def keep_as_stored(builder: ColumnBuilder, log: ReadLog) -> None:
    """For text that a format stores as text: only an empty string, or one that --missing names, is missing."""
    _note_blanked(builder, _blank_named_cells(builder, log), log)
    builder.cells = builder.cells.set((builder.cells == "").fill_null(False), None)


def kind_of(cells: pl.Series) -> Kind:
    seen = [cell for cell in sample_cells(cells) if not is_missing(cell)]
    if not seen:
        seen = sample_cells(cells.filter(_is_present(cells)))
    words = [cell for cell in seen if is_word(cell)]
    values = [cell for cell in seen if not is_word(cell)]
    if values:
        words = [word for word in words if not word.startswith(_COMPARISONS)]  # readings past a limit
    # Many numbers beside one word, such as "pending", are still numbers.
    if len(words) > len(values) and len(set(values)) <= 2 * len(set(words)):
        return "text"
    dates = [cell for cell in values if not is_number(cell)]
    return "date" if 2 * len(dates) > len(values) else "number"


def _read_number_column(builder: ColumnBuilder, mark: str | None, log: ReadLog) -> None:
    # The usual case is settled in few steps, since a table may have thousands of columns.
    if len(builder.cells) and not log.options.zero and builder.cells.is_in(MISSING_TEXT).all():
        _drop_missing_cells(builder, np.zeros(len(builder.cells), bool), log)
    if not len(builder.cells):
        read_numbers(builder, mark, log)
        return
    read_zeros(builder, log)
    cells = builder.cells
    is_dash = cells.is_in(DASHES).fill_null(False).to_numpy()
    dash_rows = builder.rows[is_dash]
    _drop_missing_cells(builder, _is_present(cells), log)
    read_numbers(builder, mark, log)
    if len(dash_rows) and not len(builder.cells) and dashes_may_be_zeros(cells, builder.values, mark):
        builder.rows = dash_rows
        builder.cells = cells.filter(is_dash)
        builder.doubt = "dash"


def _is_present(cells: pl.Series) -> Mask:
    short = cells.filter(cells.str.len_bytes() <= LONGEST_MISSING).unique()
    absent = short.filter(short.str.to_lowercase().is_in(MISSING))
    return (~cells.is_in(absent.implode()).fill_null(True)).to_numpy()


def _drop_missing_cells(builder: ColumnBuilder, is_present: Mask, log: ReadLog) -> None:
    if is_present.all():
        return
    if (builder.cells == "NA").any():
        log.file.na_means_missing = True
        log.file.has_na_among_values = True
    builder.retain(is_present)


def _tidy_text(builder: ColumnBuilder, log: ReadLog) -> None:
    cells = builder.cells
    distinct = distinct_cells(cells)
    missing_words = [word for word in MISSING_TEXT if word not in log.options.literal]
    is_missing_word = distinct.is_in(missing_words).fill_null(False)
    if is_missing_word.any():
        is_absent = cells.is_in(missing_words).fill_null(False)
        builder.na_rows = (is_absent & (cells == "NA")).arg_true().to_numpy().astype(np.intp)
        cells = cells.set(is_absent, None)
        distinct = distinct.filter(~is_missing_word)

    if distinct.drop_nulls().first() in _LOGICALS and distinct.is_in(_LOGICALS).all():
        cells = cells.str.to_uppercase()
        builder.na_rows = builder.na_rows[:0]
    else:
        beyond_ascii = distinct.filter(distinct.str.len_bytes() != distinct.str.len_chars())
        if (_normalised(beyond_ascii) != beyond_ascii).any():
            cells = _normalised(cells)
    builder.cells = cells


def _normalised(cells: pl.Series) -> pl.Series:
    return cells.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)


def _blank_named_cells(builder: ColumnBuilder, log: ReadLog) -> int:
    if not log.options.missing:
        return 0
    is_named = builder.cells.is_in([word.strip() for word in log.options.missing]).fill_null(False)
    builder.cells = builder.cells.set(is_named, None)
    return int(is_named.sum())


def _blank_named_values(builder: ColumnBuilder, mark: str | None, log: ReadLog) -> int:
    if not log.options.missing:
        return 0
    named = numbers_among(log.options.missing, mark)
    if builder.relative_precision:
        named = np.concatenate([named, named.astype(np.float32)])
    is_named = np.isin(builder.values, named)
    builder.values[is_named] = np.nan
    return int(is_named.sum())


def _note_blanked(builder: ColumnBuilder, count: int, log: ReadLog) -> None:
    if count:
        words = listed(map(quoted, log.options.missing), most=4)
        log.note(f"{counted(count, 'cell')} read as missing by --missing {words}", builder.name)
