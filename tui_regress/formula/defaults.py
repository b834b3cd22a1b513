"""The response and the predictor of the model that opens when none is given."""

from collections.abc import Sequence

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.data.table import ROW_NUMBER, Column, NumberColumn, TextColumn
from tui_regress.formula.candidates import is_named_as_identifier
from tui_regress.formula.limits import MAX_LEVELS

# With numbers in fewer of its rows than this, a misread column holds other things, rather than a few typos.
_LEAST_SHARE_OF_NUMBERS = 0.75


def default_response(free: Sequence[Column], has_predictors: bool) -> str:
    """The column named y, or else the last numeric one that is not named x."""
    numeric = [column for column in reversed(free) if column.kind == "number"]
    if not numeric:
        which = "other column" if has_predictors else "column"
        raise InputError(f"no {which} holds numbers to use as the response (dates and row counters aside)")
    named_y = [column for column in numeric if _is_named(column, "y")]
    named_x = [column for column in numeric if _is_named(column, "x")]
    others = [column for column in numeric if column not in named_y and column not in named_x]
    # Being named x and y says that the two belong together, so x is not tried before a poor y.
    preferred = [*named_y, *others] or named_x
    return (_first_informative(preferred) or preferred[0]).name


def default_predictor(free: Sequence[Column]) -> str:
    """The column named x, or else the first numeric or date column, or else the row number."""
    named_x = [column for column in free if _is_named(column, "x") and not _has_too_many_levels(column)]
    numeric = [column for column in free if column.kind != "text"]
    informative = _first_informative([*named_x, *numeric])
    if informative is not None:
        return informative.name
    # A fault is raised sooner than fall back on the row number, since mending it may give a good column.
    last_resorts = [*named_x, *(column for column in numeric if column.fault)]
    return last_resorts[0].name if last_resorts else ROW_NUMBER


def _is_named(column: Column, name: str) -> bool:
    return column.name.strip().lower() == name


def _has_too_many_levels(column: Column) -> bool:
    return isinstance(column, TextColumn) and not column.fault and column.level_count > MAX_LEVELS


def _first_informative(columns: Sequence[Column]) -> Column | None:
    """One with a fault is taken only if it is named x or y, or if no sound one would do."""
    first_with_fault = None
    for column in columns:
        if _is_identifier(column) or not _is_informative(column):
            continue
        if not column.fault or _is_named(column, "x") or _is_named(column, "y"):
            return column
        if first_with_fault is None:
            first_with_fault = column
    return first_with_fault


def _is_identifier(column: Column) -> bool:
    return isinstance(column, NumberColumn) and is_named_as_identifier(column)


def _is_informative(column: Column) -> bool:
    """Whether it varies and is mostly filled. A column with a fault passes, so that the fault is raised."""
    if column.fault:
        return not _is_mixed(column)
    if isinstance(column, TextColumn):
        return column.level_count > 1 and 2 * column.cells.null_count() <= len(column)
    present = 0
    lowest = np.inf
    highest = -np.inf
    for span in spans(len(column)):
        piece = column.values[span]
        present += int(np.count_nonzero(~np.isnan(piece)))
        lowest = np.fmin.reduce(piece, initial=lowest)
        highest = np.fmax.reduce(piece, initial=highest)
        if lowest < highest and 2 * present >= len(column):
            return True
    return False


def _is_mixed(column: Column) -> bool:
    """Whether a misread column holds some numbers among much else, as a list of settings does."""
    if isinstance(column, TextColumn) or _is_named(column, "x") or _is_named(column, "y"):
        return False
    numbers = np.count_nonzero(~np.isnan(column.values))
    others = len(column) - numbers
    return bool(others > 1 and 0 < numbers < _LEAST_SHARE_OF_NUMBERS * len(column))
