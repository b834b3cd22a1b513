"""Excel and OpenDocument workbooks. A sheet's rows go through the same rules as lines of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.progress import tick
from tui_regress.base.text import listed
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.account import Account, quoted
from tui_regress.files.damage import refusing
from tui_regress.files.grid import HEAD_ROWS, Row, spelled
from tui_regress.files.rows import read_rows
from tui_regress.files.spelling import is_value

_DAMAGED = "the file is not a readable workbook: it is damaged, has a password, or is an archive to unpack first"
# A filled cell beyond column Z, or beyond the last row that Excel has.
_FAR_CELL = re.compile(rb' r="([A-Z]{2,7}|[A-Z](?=\d{8}))(\d{1,12})"[^>/]*>')
_ROW = re.compile(rb'row r="(\d{1,12})"[^>/]*>')


def read_workbook(data: bytes, account: Account) -> Table:
    with refusing(_DAMAGED):
        if data.startswith(b"PK"):
            _check_size(data)
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), account)
    return read_rows(_pieces(sheet, account), account)


def _check_size(data: bytes) -> None:
    """Calamine sets aside the whole rectangle up to the furthest cell, and aborts the process if it cannot."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()), expanded=True)
        for member in (member for member in archive.infolist() if member.filename.endswith(".xml")):
            height, width, piece = 0, 1, b""
            with archive.open(member) as file:
                while more := file.read(limits.PIECE_BYTES):
                    tick(0)
                    piece = piece[-200:] + more  # a tag may straddle two reads
                    far = _FAR_CELL.findall(piece)
                    height = max([height, *(int(row) for _, row in far), *map(int, _ROW.findall(piece))])
                    width = max([width, *map(_column_number, {letters for letters, _ in far})])
                    limits.check_sheet(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(book: CalamineWorkbook, account: Account) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    choices = listed(map(quoted, names), most=6)
    account.tell("format", "workbook")
    if (given := account.options.sheet) is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = (by_number | {name.strip().casefold(): name for name in names}).get(given.strip().casefold())
        if name is None:
            remedies = [Remedy(f"Read sheet {quoted(name)}", {"sheet": name}) for name in names[:20]]
            raise InputError(f"no sheet is named {quoted(given)}; --sheet takes {choices}", remedies)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    else:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
        sheet = _first_with_data(book, visible)
        if len(names) > 1:
            account.note(f"sheet {quoted(sheet.name)} is read, of {choices} (see --sheet)")
    account.tell("sheet", quoted(sheet.name))
    return sheet


def _first_with_data(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """A cover sheet may hold a date or two, but not rows of numbers."""
    best, most = None, -1
    for name in names:
        tick(0)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        counts = [sum(map(is_value, row.cells[:50])) for row in islice(_rows(sheet, None), 100)]
        if sum(count > 1 for count in counts) > 2:
            return sheet
        if sum(counts) > most:
            best, most = sheet, sum(counts)
    if best is None:
        raise InputError("the workbook has no sheet of cells")
    return best


def _rows(sheet: CalamineSheet, mark: str | None) -> Iterator[Row]:
    if sheet.start is not None:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield Row(line, [spelled(cell, mark) for cell in cells])


def _pieces(sheet: CalamineSheet, account: Account) -> Iterator[list[Row]]:
    limits.check_shape(sheet.height, sheet.width)
    rows = _rows(sheet, account.options.decimal)
    size = HEAD_ROWS + min(account.options.header or 0, sheet.total_height)
    while piece := list(islice(rows, size)):
        tick(min(piece[0].line / (sheet.total_height + 1), 1))
        yield piece
        size = limits.PIECE_CELLS // 5 // sheet.width
