"""How large a table may be. Sizes hold for a file as it is stored, and again once it is expanded."""

from tui_regress.base.errors import InputError

MAX_BYTES = 4 << 30
MAX_ROWS = 100_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000
MAX_LINE_BYTES = 16 << 20
MAX_SHEET_CELLS = 100_000_000  # a sheet is held whole, with its empty cells

PIECE_BYTES = 4 << 20  # how much is read between two ticks
PIECE_CELLS = 500_000


def check_bytes(count: int, expanded: bool = False) -> None:
    if count > MAX_BYTES:
        raise InputError(
            f"the file {'expands to' if expanded else 'holds'} more than the limit of {MAX_BYTES >> 30} GiB"
        )


def check_shape(rows: int, columns: int) -> None:
    _check(columns, MAX_COLUMNS, "columns")
    _check(rows, MAX_ROWS, "rows")
    _check(rows * columns, MAX_CELLS, "cells")


def check_sheet(rows: int, columns: int) -> None:
    _check(rows * columns, MAX_SHEET_CELLS, "cells in a sheet, counting the empty ones")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"the table has more than the limit of {limit:,} {what}")
