"""What calamine does not tell of a sheet, or tells too late: its size, its formulas without values, and ods merges.

Calamine sets aside the whole rectangle up to the furthest cell, and aborts the process if it cannot.
"""

import io
import posixpath
import re
import string
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from msgspec import Struct, field

from tui_regress.base.progress import tick
from tui_regress.files import limits

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7}\d{1,12})"[^>/]*>')
_FORMULA = rb"\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)\s*"
_FORMULA_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,12})"([^>/]*)>' + _FORMULA + rb"(?:<(?:\w+:)?v>([^<]*)<)?")
_LONGEST_CELL_BYTES = 1 << 15


class Position(NamedTuple):
    """Of a cell, from 0."""

    row: int
    column: int


class SheetSurvey(Struct):
    height: int = 0
    width: int = 0
    filled_count: int = 0
    may_have_merges: bool = True  # loading them takes calamine a second pass
    uncomputed: list[Position] = field(default_factory=list)
    merges: list[tuple[Position, Position]] = field(default_factory=list)  # the first cell of each, and the last

    def check_size(self) -> None:
        cause = f"its furthest cells are in row {self.height} and column {self.width}, and may be strays to delete"
        limits.check_sparseness(self.height * self.width, self.filled_count, cause)
        limits.check_sheet(self.height * self.width)


class WorkbookArchive:
    """An xlsx, xlsb or ods file, as a zip archive."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        limits.check_expanded_bytes(sum(member.file_size for member in self._archive.infolist()))
        self.is_ods = "content.xml" in self._archive.namelist()
        self._surveys: dict[str, SheetSurvey] = {}
        if self.is_ods:  # calamine loads all its sheets on opening it
            self._surveys = _OdsScanner().scan(self._pieces("content.xml"))

    def survey(self, sheet_name: str) -> SheetSurvey:
        """Refuses a sheet that is past the limits."""
        if sheet_name not in self._surveys:
            paths = [] if self.is_ods else self._paths_of_sheet(sheet_name)
            surveys = [self._survey_xlsx(path) for path in paths]
            self._surveys[sheet_name] = surveys[0] if len(surveys) == 1 else SheetSurvey()
        return self._surveys[sheet_name]

    def _pieces(self, path: str) -> Iterator[bytes]:
        with self._archive.open(path) as file:
            while piece := file.read(limits.PIECE_BYTES):
                tick(0)
                yield piece

    def _paths_of_sheet(self, sheet_name: str) -> list[str]:
        """All the XML files, if the workbook does not say in the usual way which one it is."""
        paths = [path for path in self._archive.namelist() if path.endswith(".xml")]
        try:
            book = ElementTree.fromstring(self._archive.read("xl/workbook.xml"))
            relations = ElementTree.fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        except (KeyError, ElementTree.ParseError):
            return paths
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        for sheet in book.iterfind(".//{*}sheet"):
            relation_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            path = posixpath.normpath(posixpath.join("/xl", targets.get(relation_id, ""))).lstrip("/")
            if sheet.get("name") == sheet_name and path in paths:
                return [path]
        return paths

    def _survey_xlsx(self, path: str) -> SheetSurvey:
        survey = SheetSurvey(may_have_merges=False)
        zeros: list[Position] = []
        has_computed_formula = False
        for xml in _whole_rows(self._pieces(path)):
            _measure(xml, survey)
            survey.may_have_merges |= b"mergeCell" in xml
            if b"<f" not in xml and b":f" not in xml:
                continue
            for letters, row, attributes, value in _FORMULA_CELL.findall(xml):
                position = Position(int(row) - 1, _column_number(letters) - 1)
                if not value and b't="str"' not in attributes:
                    survey.uncomputed.append(position)
                elif value == b"0" and not has_computed_formula:
                    zeros.append(position)
                else:
                    has_computed_formula = True
        survey.check_size()
        # Some libraries store 0 for every formula, and ask the spreadsheet to compute them all on opening.
        if zeros and not has_computed_formula and self._asks_for_computing():
            survey.uncomputed += zeros
        return survey

    def _asks_for_computing(self) -> bool:
        path = "xl/workbook.xml"
        return path in self._archive.namelist() and b'fullCalcOnLoad="1"' in self._archive.read(path)


def _measure(xml: bytes, survey: SheetSurvey) -> None:
    references = _FILLED_CELL.findall(xml)
    if not references:
        return
    joined = b" ".join(references)
    columns = set(joined.translate(None, string.digits.encode()).split())
    rows = set(joined.translate(None, string.ascii_uppercase.encode()).split())
    survey.filled_count += len(references)
    survey.width = max(survey.width, *map(_column_number, columns))
    survey.height = max(survey.height, *map(int, rows))


def _whole_rows(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Cuts the XML only between rows, unless a row is enormous."""
    unfinished = b""
    for piece in pieces:
        xml = unfinished + piece
        end = xml.rfind(b"row>")
        if end < len(xml) - limits.PIECE_BYTES // 2:
            end = max(len(xml) - _LONGEST_CELL_BYTES, 0)
        yield xml[:end]
        unfinished = xml[end:]
    yield unfinished


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


class _OdsScanner:
    """An ods file gives no positions: they come of counting rows and cells, each of which may be repeated."""

    def __init__(self) -> None:
        self._surveys: dict[str, SheetSurvey] = {}
        self._survey = SheetSurvey()
        self._row = 0
        self._row_repeats = 0
        self._column = 0

    def scan(self, pieces: Iterator[bytes]) -> dict[str, SheetSurvey]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        for piece in pieces:
            parser.Parse(piece)
        for survey in self._surveys.values():
            survey.check_size()
        return self._surveys

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._survey = self._surveys.setdefault(attributes.get("table:name", ""), SheetSurvey())
            self._row = 0
            self._row_repeats = 0
        elif tag == "table:table-row":
            self._row += self._row_repeats
            self._row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._add_cell(attributes)

    def _add_cell(self, attributes: dict[str, str]) -> None:
        survey = self._survey
        position = Position(self._row, self._column)
        self._column += int(attributes.get("table:number-columns-repeated", 1))
        if "office:value-type" in attributes:
            survey.filled_count += 1
            survey.height = max(survey.height, self._row + self._row_repeats)
            survey.width = max(survey.width, self._column)
        elif "table:formula" in attributes:
            survey.uncomputed.append(position)
        rows_spanned = int(attributes.get("table:number-rows-spanned", 1))
        if rows_spanned > 1:
            survey.merges.append((position, Position(position.row + rows_spanned - 1, position.column)))
