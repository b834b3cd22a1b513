"""How large a table may be. Each limit is checked before the memory that it guards is taken."""

from tui_regress.base.errors import InputError

MIB = 1 << 20
GIB = 1 << 30

MAX_BYTES = 4 * GIB  # for a file as it is stored, and again once it is expanded
MAX_ROWS = 100_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000  # a sheet is held whole, with its empty cells
MAX_SPARSE_CELLS = 10_000_000  # in a table with less than one filled cell in SPARSE_RATIO
SPARSE_RATIO = 50
MAX_LINE_BYTES = 16 * MIB

PIECE_BYTES = 4 * MIB  # how much text is cut into cells at once
PIECE_CELLS = 100_000  # how many are handled at once, where each is a Python object


def part_bytes() -> int:
    """A piece is read and decoded in parts that stay in the processor's cache."""
    return PIECE_BYTES // 8


def check_stored_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"the file holds more than the limit of {MAX_BYTES // GIB} GiB")


def check_expanded_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"the file expands to more than the limit of {MAX_BYTES // GIB} GiB")


def check_line_bytes(count: int) -> None:
    if count > MAX_LINE_BYTES:
        raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES // MIB} MiB")


def check_shape(rows: int, columns: int) -> None:
    _check(columns, MAX_COLUMNS, "columns")
    _check(rows, MAX_ROWS, "rows")
    _check(rows * columns, MAX_CELLS, "cells")


def check_sheet(cells: int) -> None:
    _check(cells, MAX_SHEET_CELLS, "cells in a sheet, counting the empty ones")


def check_sparseness(cells: int, filled: int, likely_cause: str) -> None:
    """An empty cell takes no room in a workbook or in JSON, but takes as much as any other in memory."""
    if cells > MAX_SPARSE_CELLS and cells > SPARSE_RATIO * filled:
        raise InputError(
            f"the table is nearly empty, and has more than the limit of {MAX_SPARSE_CELLS:,} cells for such a table; "
            + likely_cause
        )


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"the table has more than the limit of {limit:,} {what}")
