"""Reading the cells of a column of numbers that are not bare numbers."""

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Mask
from tui_regress.files.advice import Advice, quoted
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.numbers import parse_numbers
from tui_regress.files.options import MARK_NAMES, ReadOptions
from tui_regress.files.spelling import ACCOUNTING_ZERO, CURRENCY

_OTHER_MISSING_MARKS = ("NA", "N/A", "n/a", "#N/A", "n.a.", "..", "...", "…", ":")
_HIGHEST_RATING = 10  # a scale from 1 has no zero, though counts do
_NEAR_ZERO_SHARE = 0.1  # of the largest count
_LONGEST_ZERO = 12  # bytes


def read_zeros(builder: ColumnBuilder, log: ReadLog) -> None:
    """A spreadsheet's accounting format writes zero as `$ -`, and --zero names other such cells."""
    cells = builder.cells
    with_dash = cells.filter((cells.str.len_bytes() <= _LONGEST_ZERO) & cells.str.contains("[-–—]")).unique()
    zeros = sorted(with_dash.filter(with_dash.str.contains(ACCOUNTING_ZERO)))
    if zeros:
        as_missing = Advice("Treat it as missing", ReadOptions(missing=tuple(zeros)))
        log.assume(f"{quoted(zeros[0])} is read as zero", as_missing, builder.name)
    zeros += [text.strip() for text in log.options.zero]
    if zeros:
        is_zero = cells.is_in(zeros).fill_null(False).to_numpy()
        builder.values[builder.rows[is_zero]] = 0
        builder.retain(~is_zero)


def dashes_may_be_zeros(cells: pl.Series, values: Floats, mark: str | None) -> bool:
    """Accounts and tables of counts write zero as a dash, as do tables that have another mark for a missing value."""
    present = values[np.isfinite(values)]
    if not len(present) or (present == 0).any():
        return False
    are_whole = not (present % 1).any()
    come_near_zero = 0 < present.min() <= max(2, _NEAR_ZERO_SHARE * present.max())
    if are_whole and come_near_zero and present.max() > _HIGHEST_RATING:
        return True
    group_mark = r"\." if mark == "," else ","
    as_in_accounts = rf"{CURRENCY}|^\(\d|\d[{group_mark}' ]\d{{3}}"
    return bool(cells.str.contains(as_in_accounts).any() or cells.is_in(_OTHER_MISSING_MARKS).any())


def read_numbers(builder: ColumnBuilder, mark: str | None, log: ReadLog) -> None:
    if len(builder.cells):
        values, sign = parse_numbers(builder.cells, mark or ".")
        if mark is None:
            depends_on_mark = (values != parse_numbers(builder.cells, ",").values) & ~np.isnan(values)
            if depends_on_mark.any():
                if not _point_is_customary(builder, depends_on_mark, sign, log):
                    builder.leave_in_doubt("decimal mark", values, depends_on_mark)
                    return
                mark = "."
        if sign == "%":
            has_sign = builder.cells.str.contains("%", literal=True).to_numpy()
            if _others_are_fractions(builder, values, has_sign):
                builder.leave_in_doubt("percent", values, has_sign)
                return
        if sign:
            log.note(f"the {sign} sign is dropped, and the numbers are read as written", builder.name)
        builder.accept(values)
    if mark:
        log.record_choice("decimal mark", MARK_NAMES[mark])


def _others_are_fractions(builder: ColumnBuilder, values: Floats, has_sign: Mask) -> bool:
    others = np.abs(np.concatenate([np.delete(builder.values, builder.rows), values[~has_sign]]))
    return bool((others > 0).any() and not (others > 1).any())


def _point_is_customary(builder: ColumnBuilder, depends_on_mark: Mask, sign: str | None, log: ReadLog) -> bool:
    """Where every cell could be read both ways (1,234 or 1.234), the point is the mark only if custom is firm."""
    separator = log.file.separator
    has_whole_numbers = not np.isnan(builder.values).all() or not builder.cells.str.contains("[.,]").all()
    if not builder.cells.filter(depends_on_mark).str.contains(",", literal=True).any():
        return separator != ";" and sign != "€" and (separator == "," or not has_whole_numbers)
    if sign in ("$", "£") or (separator == "," and has_whole_numbers):
        log.note("commas are read as thousands separators (see --decimal)", builder.name)
        return True
    return False
