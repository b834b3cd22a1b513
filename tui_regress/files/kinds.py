"""What a column holds (numbers, dates or text), and what is missing from it."""

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.base.errors import InputError
from tui_regress.base.text import counted, listed
from tui_regress.data.table import NumberColumn, Table
from tui_regress.files.account import Account, quoted
from tui_regress.files.dates import date_format, is_time_alone, parse_dates
from tui_regress.files.draft import Draft, Kind
from tui_regress.files.numbers import parse_numbers, plain_numbers
from tui_regress.files.options import MARK_NAMES, ORDER_NAMES
from tui_regress.files.spelling import MISSING, MISSING_TEXT, is_word, marks_of

_SAMPLE = 200
_LOGICAL = {spelling: word for word in ("TRUE", "FALSE") for spelling in (word, word.lower(), word.title())}


def sample(cells: pl.Series) -> list[str]:
    """Filled cells from all along a column. The step is odd, to pass through cycles of two."""
    if len(cells) > _SAMPLE:
        cells = cells.filter(cells != "")
        cells = cells.gather_every(len(cells) // _SAMPLE | 1)
    return [cell for cell in cells.to_list() if cell]


def wanted_as_text(names: list[str], account: Account) -> list[bool]:
    """Which of these distinct names --text gives. They are matched as a formula's names are."""
    empty = Table(tuple(NumberColumn(name, np.empty(0)) for name in names))
    try:
        wanted = {empty.column(name).name for name in account.options.text}
    except InputError as error:
        raise InputError(f"--text: {error}") from None
    return [column.name in wanted for column in empty.columns]


def interpret(draft: Draft, as_text: bool, mark: str | None, account: Account) -> None:
    """Settle the draft's kind, and read all the cells that can be read."""
    named = _blank_named_cells(draft, account.options.missing)
    if draft.kind == "text" and not as_text:
        draft.kind = _kind_of(draft.cells)
        if draft.kind != "text":
            draft.rows, draft.values = np.arange(len(draft.cells)), np.full(len(draft.cells), np.nan)
    if draft.kind == "text":
        draft.cells = _tidy_text(draft.cells)
    elif len(draft.cells):
        draft.retain(_is_present(draft.cells).to_numpy())
    if draft.kind == "date":
        _read_dates(draft, account)
    elif draft.kind == "number":
        _read_numbers(draft, mark, account)
        named += _blank_named_values(draft, account.options.missing, mark)
    if named:
        words = listed(map(quoted, account.options.missing), most=4)
        account.note(f"{counted(named, 'cell')} read as missing by --missing {words}", draft.name)


def _is_present(cells: pl.Series) -> pl.Series:
    short = cells.filter(cells.str.len_bytes() < 10).unique()
    absent = short.filter(short.str.to_lowercase().is_in(MISSING))
    return ~cells.is_in(absent.implode()).fill_null(True)


def _kind_of(cells: pl.Series) -> Kind:
    seen = [cell for cell in sample(cells) if cell.lower() not in MISSING]
    if not seen:
        seen = sample(cells.filter(_is_present(cells)))
    words = [cell for cell in seen if is_word(cell)]
    values = [cell for cell in seen if not is_word(cell)]
    if values:
        words = [word for word in words if not word.startswith(("<", ">", "≤", "≥"))]  # readings past a limit
    # Many numbers beside one word, such as "pending", are still numbers.
    if len(words) > len(values) and len(set(values)) <= 2 * len(set(words)):
        return "text"
    return "date" if 2 * sum(not marks_of(cell) for cell in values) > len(values) else "number"


def _tidy_text(cells: pl.Series) -> pl.Series:
    absent = cells.is_in(MISSING_TEXT)
    if absent.any():
        cells = cells.set(absent.fill_null(False), None)
    if cells.drop_nulls().first() in _LOGICAL and cells.is_in(list(_LOGICAL)).all():
        return cells.str.to_uppercase()
    is_ascii = cells.str.len_bytes().sum() == cells.str.len_chars().sum()
    return cells if is_ascii else cells.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)


def _blank_named_cells(draft: Draft, missing: tuple[str, ...]) -> int:
    if not missing:
        return 0
    named = draft.cells.is_in([word.strip() for word in missing]).fill_null(False)
    draft.cells = draft.cells.set(named, None)
    return int(named.sum())


def _blank_named_values(draft: Draft, missing: tuple[str, ...], mark: str | None) -> int:
    """So that -999 also stands for -999.00."""
    if not missing:
        return 0
    named = np.isin(draft.values, pl.select(plain_numbers(pl.lit(pl.Series(missing)), mark or ".")).to_series())
    draft.values[named] = np.nan
    return int(named.sum())


def _read_numbers(draft: Draft, mark: str | None, account: Account) -> None:
    if len(draft.cells):
        values, signs = parse_numbers(draft.cells, mark or ".")
        differ = (values != parse_numbers(draft.cells, ",")[0]) & ~np.isnan(values) if mark is None else None
        if differ is not None and differ.any():
            mark = _customary_mark(draft, differ, signs, account)
            if mark is None:
                draft.values[draft.rows] = values
                draft.retain(differ)
                draft.doubt = "decimal"
                return
        if signs == ["%"]:
            draft.values[draft.rows] = values
            marked = draft.cells.str.contains("%", literal=True).to_numpy()
            bare = np.abs(np.delete(draft.values, draft.rows[marked]))
            if (bare > 0).any() and not (bare > 1).any():
                draft.retain(marked)
                draft.doubt = "percent"
                return
        if signs:
            account.note(f"the {signs[0]} sign is dropped, and the numbers are read as written", draft.name)
        draft.accept(values)
    if mark:
        account.tell("decimal mark", MARK_NAMES[mark])


def _customary_mark(draft: Draft, differ: Mask, signs: list[str], account: Account) -> str | None:
    """Where every cell could be read both ways (1,234 or 1.234), the point is the mark only if custom is firm."""
    cells = draft.cells.filter(differ)
    has_whole_numbers = not np.isnan(draft.values).all() or not draft.cells.str.contains("[.,]").all()
    if cells.str.contains(",", literal=True).any():
        if signs not in (["$"], ["£"]) and not (account.separator == "," and has_whole_numbers):
            return None
        account.note("commas are read as thousands separators (see --decimal)", draft.name)
    elif account.separator == ";" or signs == ["€"] or (account.separator != "," and has_whole_numbers):
        return None
    return "."


def _read_dates(draft: Draft, account: Account) -> None:
    forms = [form for form in map(date_format, sample(draft.cells)) if form]
    times_alone = 2 * sum(map(is_time_alone, forms)) > len(forms)
    if times_alone:
        account.note("times of day are read as fractions of a day", draft.name)
    order = account.options.dates or "dmy"
    days, met = parse_dates(draft.cells, order, times_alone)
    either_way = [form for form in met if "<" in form]
    if either_way and not account.options.dates:
        other, _ = parse_dates(draft.cells, "mdy", times_alone)
        lead = int(np.isnan(other).sum() - np.isnan(days).sum())
        differ = (days != other) & ~(np.isnan(days) & np.isnan(other))
        if lead < 0:
            order, days = "mdy", other
        elif lead == 0 and differ.any():
            draft.values[draft.rows] = np.where(differ, np.nan, days)
            draft.retain(differ)
            draft.doubt = "dates"
            return
    if either_way:
        account.tell("date order", ORDER_NAMES[order])
    if any("%y" in form for form in met):
        account.note("the last two digits of a date are read as its year, from 1970 to 2069", draft.name)
    draft.accept(days)
