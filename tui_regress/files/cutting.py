"""Cutting text into rows. Polars cuts the regular pieces, and the csv module those that need a closer look."""

import csv
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints, Mask
from tui_regress.files.decoding import Piece, count_of
from tui_regress.files.grid import Block, Row, Rows, no_lines, usual_width
from tui_regress.files.log import ReadLog
from tui_regress.files.separators import Separator
from tui_regress.files.spelling import is_value

_SMALL_PIECE_BYTES = 1 << 17
_PADDING_SAMPLE_BYTES = 2000
_SKIPPED_LINE_CHARACTERS = 1000
_NEWLINE, _QUOTE = b'\n"'


class LineCutter:
    def __init__(self, separator: Separator, width: int, log: ReadLog, as_written: bool = False) -> None:
        """With `as_written`, cells keep their spaces and are never parsed."""
        self._separator = separator
        self._char = separator.char
        self._width = width
        self._log = log
        self._as_written = as_written
        self._open_lines: list[str] = []  # of a record whose quote is still open
        self._next_line = 1  # the first that is not yet in a row

    def cut(self, head: Piece, pieces: Iterable[Piece]) -> Iterator[Rows]:
        """The head comes first, and always as a list."""
        rows = self._cut_slowly(self._normalised(head))
        table_rows = [row for row in rows if row.cells and not row.is_comment(self._log.file.comment_mark)]
        self._width = usual_width(table_rows) or self._width
        yield rows
        for piece in pieces:
            if piece.text:
                yield from self._cut_piece(self._normalised(piece))
        yield self._rows_of(self._open_lines, is_end_of_file=True)

    def _normalised(self, piece: Piece) -> Piece:
        return Piece(self._separator.normalise(piece.text), piece.numbers)

    def _cut_piece(self, piece: Piece) -> Iterator[Rows]:
        block = self._cut_quickly(piece)
        if block is not None:
            yield block
            return
        # An odd line slows down only the small part that it is in.
        for part in piece.parts(_SMALL_PIECE_BYTES):
            block = self._cut_quickly(part) if len(part.text) < len(piece.text) else None
            yield self._cut_slowly(part) if block is None else block

    def _cut_quickly(self, piece: Piece) -> Block | None:
        """None unless each line is empty or a row of the usual width."""
        if self._open_lines or not self._width:
            return None
        lines = np.arange(piece.numbers.start, piece.numbers.stop)
        text = piece.text
        empty_lines = no_lines()
        if len(text) < len(lines) * self._width:
            # Polars would give each short line a full row of cells, which can take far more memory than the text.
            is_empty = _lines_starting_with(text, _NEWLINE)
            empty_lines = lines[is_empty]
            lines = lines[~is_empty]
            text = b"".join(line + b"\n" for line in text.split(b"\n") if line)
            if len(text) < len(lines) * self._width:
                return None

        cells = self._parse_bare_numbers(text, len(lines))
        if cells is not None:
            return Block(lines, cells, empty_lines)
        cells = self._parse_cells(text, len(lines))
        if cells is None:
            return None
        return Block(lines, cells, empty_lines, self._quoted_lines(text, lines))

    def _parse_bare_numbers(self, text: bytes, line_count: int) -> pl.DataFrame | None:
        """No rule applies to a full row of bare numbers, so a piece of nothing else is parsed straight to numbers."""
        marks = self._log.file.bare_marks
        if len(marks) != self._width or "," in marks or self._log.to_skip or self._as_written:
            return None
        numbers = self._parse(text, line_count, [pl.Float64 if mark else pl.Int64 for mark in marks])
        if numbers is not None and not any(column.has_nulls() for column in numbers):
            return numbers
        self._log.file.bare_marks = []
        return None

    def _parse_cells(self, text: bytes, line_count: int) -> pl.DataFrame | None:
        start = text[:_PADDING_SAMPLE_BYTES]
        is_padded = f"{self._char} ".encode() in start or f" {self._char}".encode() in start
        if is_padded and f'{self._char} "'.encode() in text:
            return None  # polars does not see a quote that follows a space
        cells = self._parse(text, line_count, [pl.String] * self._width)
        if cells is None or self._has_short_row(text, cells):
            return None
        if is_padded and not self._as_written:
            return cells.select(pl.all().str.strip_chars())
        return cells

    def _parse(self, text: bytes, line_count: int, types: Sequence[type[pl.DataType]]) -> pl.DataFrame | None:
        """None unless each line gives one row."""
        schema = {str(index): column_type for index, column_type in enumerate(types)}
        # With a header of ours in front, polars cannot take the first bytes for a compressed stream.
        header = self._char.join(schema).encode() + b"\n"
        try:
            cells = pl.read_csv(header + text, separator=self._char, schema=schema)
        except pl.exceptions.PolarsError:
            return None
        return cells if len(cells) == line_count else None

    def _has_short_row(self, text: bytes, cells: pl.DataFrame) -> bool:
        """Polars pads a short row silently, but refuses a long one: so the separators add up only if none is short."""
        last = cells.to_series(self._width - 1)
        if not last.has_nulls():
            return False
        separator_count = count_of(text, self._char)
        if b'"' in text:
            separator_count -= sum(cells.select(pl.all().str.count_matches(self._char, literal=True).sum()).row(0))
        if separator_count == len(cells) * (self._width - 1):
            return False
        are_all_empty = cells.filter(last.is_null()).select(pl.all().is_null().all()).to_numpy().all()
        return not are_all_empty

    def _quoted_lines(self, text: bytes, lines: Ints) -> Ints:
        """Quotes matter only where they keep a row from being a comment."""
        if self._log.file.comment_mark.encode() in text and b'"' in text:
            return lines[_lines_starting_with(text, _QUOTE)]
        return no_lines()

    def _cut_slowly(self, piece: Piece) -> list[Row]:
        lines = piece.lines()
        above_header = range(piece.numbers.start, min(self._log.options.header or 0, piece.numbers.stop))
        unwanted = self._log.to_skip.intersection(piece.numbers) | set(above_header).difference(self._log.to_keep)
        for number in unwanted:
            # So that a stray quote or an overlong cell can be skipped too.
            index = number - piece.numbers.start
            lines[index] = lines[index][:_SKIPPED_LINE_CHARACTERS].replace('"', "")
        self._next_line = piece.numbers.start - len(self._open_lines)
        return self._rows_of(self._open_lines + lines, is_end_of_file=False)

    def _rows_of(self, lines: list[str], is_end_of_file: bool) -> list[Row]:
        """Rejects each line with a stray quote. Lines whose quote may yet be closed wait for the next piece."""
        rows: list[Row] = []
        position = self._add_sound_rows(rows, lines, 0)
        while position < len(lines):
            record = next(self._separator.records(lines, position), None)
            is_open = record is None and sum(map(len, lines[position:])) <= csv.field_size_limit()
            if is_open and not is_end_of_file:
                break
            could_be_one_cell = record is not None and self._is_well_quoted(lines[position : record[1]])
            keeping = "Read the quoted lines as one cell" if could_be_one_cell else None
            cause = f"has an unclosed quote, or a cell of over {csv.field_size_limit():,} characters"
            self._log.reject(self._next_line + position, cause, keeping)
            position = self._add_sound_rows(rows, lines, position + 1)
        self._open_lines = lines[position:]
        self._next_line += position
        return rows

    def _add_sound_rows(self, rows: list[Row], lines: list[str], position: int) -> int:
        """Adds the rows from `position` up to the first doubtful quote, and returns the position of its line."""
        for cells, end in self._separator.records(lines, position, self._skips_spaces(lines)):
            line = self._next_line + position
            if end - position > 1 and line not in self._log.to_keep and not self._is_one_row(lines[position:end]):
                break
            if not self._as_written:
                cells = [cell.strip() for cell in cells]
            rows.append(Row(line, cells, is_quoted=lines[position].startswith('"')))
            position = end
        return position

    def _is_one_row(self, lines: list[str]) -> bool:
        if not self._is_well_quoted(lines):
            return False
        return self._log.options.ignores("row-lengths") or not self._are_separate_rows(lines)

    def _skips_spaces(self, lines: list[str]) -> bool:
        """The csv module sees a quote that follows a space only if it drops the space."""
        return not self._as_written or any(' "' in line for line in lines)

    def _is_well_quoted(self, lines: list[str]) -> bool:
        try:
            list(csv.reader(lines, delimiter=self._char, skipinitialspace=True, strict=True))
        except csv.Error:
            return False
        return True

    def _are_separate_rows(self, lines: list[str]) -> bool:
        """Whether a cell that runs over these lines comes of two stray quotes, and not of a line break in its text."""
        are_full_rows = all(line.count(self._char) == self._width - 1 for line in lines if line)
        after_opening_quote = lines[0].rpartition('"')[2].split(self._char)[1:]
        return are_full_rows and any(is_value(cell.strip()) for cell in after_opening_quote)


def _lines_starting_with(text: bytes, code: int) -> Mask:
    codes = np.frombuffer(b"\n" + text, np.uint8)
    first_bytes = codes[1:][codes[:-1] == _NEWLINE]
    return np.asarray(first_bytes == code)
