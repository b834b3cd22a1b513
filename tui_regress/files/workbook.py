"""Excel and OpenDocument workbooks. A sheet's rows go through the same rules as lines of text."""

import datetime
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.base.text import listed
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.damage import refusing_damage
from tui_regress.files.grid import HEAD_ROWS, Block, Row, spell_for_reading
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.rows import read_rows
from tui_regress.files.sheet_xml import SheetSurvey, WorkbookArchive
from tui_regress.files.spelling import is_value

_DAMAGED = "the file is not a readable workbook: it is damaged, or has a password"
_MOST_SHEETS_OFFERED = 20
_SAMPLE_ROWS = 100
_SAMPLE_COLUMNS = 50
_FEWEST_ROWS_OF_DATA = 3


def read_workbook(data: bytes, log: ReadLog) -> Table:
    log.record_choice("format", "workbook")
    with refusing_damage(_DAMAGED):
        sheet = _Workbook(data, log).choose_sheet()
    limits.check_shape(sheet.cells.height, sheet.cells.width)
    log.record_choice("sheet", quoted(sheet.cells.name))
    log.file.has_typed_cells = True
    log.file.uncomputed = sheet.uncomputed_lines()
    log.origin.texts_of_lines = sheet.texts_of_lines
    log.origin.cells_of_lines = sheet.cells_as_written
    return read_rows(sheet.pieces(), log)


class _Sheet:
    def __init__(self, cells: CalamineSheet, survey: SheetSurvey, has_merges: bool, log: ReadLog) -> None:
        """`has_merges` says whether calamine has loaded the merged ranges."""
        self.cells = cells
        self._survey = survey
        self._log = log
        self._first_column = cells.start[1] if cells.start else 0
        self._merges_by_line: dict[int, dict[int, int]] = defaultdict(dict)  # the last line of each, by column
        for (top, left), (bottom, _) in cells.merged_cell_ranges if has_merges else survey.merges:
            column = left - self._first_column
            if bottom > top and 0 <= column < cells.width and not log.options.ignores("merges"):
                self._merges_by_line[top + 1][column] = bottom + 1

    def uncomputed_lines(self) -> dict[int, list[int]]:
        lines = defaultdict(list)
        for row, column in self._survey.uncomputed:
            lines[column - self._first_column].append(row + 1)
        return lines

    def _typed_rows(self, with_errors: bool = False) -> Iterator[tuple[int, Sequence[object]]]:
        """Each row with its line. A cell that is merged down several rows is in each of them."""
        if self.cells.start is None:
            return
        merged: dict[int, tuple[object, int]] = {}  # the value and the last line, by column
        stored_rows: Iterable[Sequence[object]] = self.cells.iter_rows(preserve_errors=with_errors)
        if not self._merges_by_line:
            yield from enumerate(stored_rows, 1)
            return
        for line, stored in enumerate(stored_rows, 1):
            row: list[object] = list(stored)
            if merged:
                merged = {column: (value, last) for column, (value, last) in merged.items() if line <= last}
                for column, (value, _) in merged.items():
                    row[column] = value
            for column, last in self._merges_by_line.get(line, {}).items():
                merged[column] = (row[column], last)
            yield line, row

    def rows(self) -> Iterator[Row]:
        mark = self._log.options.decimal
        for line, row in self._typed_rows():
            cells = [spell_for_reading(cell, mark) for cell in row]
            yield Row(line, cells, is_quoted=True)

    def pieces(self) -> Iterator[list[Row]]:
        if self._merges_by_line:
            leaving_empty = Advice("Leave the lower rows empty", ignoring("merges"))
            self._log.assume("a cell that is merged down several rows is read in each of them", leaving_empty)
        rows = self.rows()
        size = HEAD_ROWS + min(self._log.options.header or 0, self.cells.total_height)
        while piece := list(islice(rows, size)):
            tick(min(piece[0].line / (self.cells.total_height + 1), 1))
            yield piece
            size = max(limits.PIECE_CELLS // self.cells.width, 1)

    def texts_of_lines(self, wanted: set[int]) -> dict[int, str]:
        rows = islice(self._typed_rows(with_errors=True), max(wanted))
        return {line: " | ".join(map(_spell_as_written, row)) for line, row in rows if line in wanted}

    def cells_as_written(self, lines: Ints) -> list[pl.Series]:
        wanted = set(lines.tolist())
        rows: list[Row] = []
        for line, row in self._typed_rows(with_errors=True):
            if line in wanted:
                tick(len(rows) / len(wanted))
                rows.append(Row(line, [_spell_as_written(cell) for cell in row]))
        return Block.of(rows, self.cells.width).cells.get_columns()


def _spell_as_written(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        sign = "-" if cell < datetime.timedelta() else ""
        return sign + str(hours) + str(rest).removeprefix("0")
    return str(cell)


class _Workbook:
    def __init__(self, data: bytes, log: ReadLog) -> None:
        self._log = log
        self._archive = WorkbookArchive(data) if data.startswith(b"PK") else None
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def choose_sheet(self) -> _Sheet:
        names = [sheet.name for sheet in self._sheets]
        given = self._log.options.sheet
        if given is not None:
            return self._load(self._name_meant_by(given, names))
        visible = [sheet.name for sheet in self._sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = self._first_with_data(visible or names)
        if len(names) > 1:
            choices = listed(map(quoted, names), most=6)
            self._log.note(f"sheet {quoted(sheet.cells.name)} is read, of {choices} (see --sheet)")
        return sheet

    def _name_meant_by(self, given: str, names: list[str]) -> str:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        by_name = {name.strip().casefold(): name for name in names}
        name = (by_number | by_name).get(given.strip().casefold())
        if name is None:
            offered = names[:_MOST_SHEETS_OFFERED]
            advice = [Advice(f"Read sheet {quoted(each)}", ReadOptions(sheet=each)) for each in offered]
            raise refusal(f"no sheet is named {quoted(given)}", self._log.options, advice)
        return name

    def _load(self, name: str) -> _Sheet:
        tick(0)
        survey = self._archive.survey(name) if self._archive else SheetSurvey()
        has_merges = not (self._archive and self._archive.is_ods) and survey.may_have_merges
        cells = self._book.get_sheet_by_name(name, load_merged_cells=has_merges)
        return _Sheet(cells, survey, has_merges, self._log)

    def _first_with_data(self, names: list[str]) -> _Sheet:
        """A cover sheet may hold a date or two, but not rows of numbers."""
        best = None
        most_values = -1
        for name in names:
            sheet = self._load(name)
            rows = islice(sheet.rows(), _SAMPLE_ROWS)
            value_counts = [sum(map(is_value, row.cells[:_SAMPLE_COLUMNS])) for row in rows]
            if sum(count > 1 for count in value_counts) >= _FEWEST_ROWS_OF_DATA:
                return sheet
            if sum(value_counts) > most_values:
                best = sheet
                most_values = sum(value_counts)
        if best is None:
            raise InputError("the workbook has no sheet of cells")
        return best
