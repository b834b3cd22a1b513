"""Cutting text into rows. Regular pieces become blocks, and the csv module cuts those that need a closer look."""

import csv
from collections.abc import Iterable, Iterator

from tui_regress.files.ahead import map_ahead
from tui_regress.files.block_cutting import BlockCutter, Part
from tui_regress.files.decoding import Piece
from tui_regress.files.grid import Row, Rows, usual_width
from tui_regress.files.log import ReadLog
from tui_regress.files.quotes import ending_outside_quotes, is_one_row, is_well_quoted
from tui_regress.files.separators import Separator

_SMALL_PIECE_BYTES = 1 << 17
_SKIPPED_LINE_CHARACTERS = 1000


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
        rows = self._cut_slowly(Piece(self._separator.normalise(head.text), head.numbers))
        table_rows = [row for row in rows if row.cells and not row.is_comment(self._log.file.comment_mark)]
        self._width = usual_width(table_rows) or self._width
        yield rows
        cutter = BlockCutter(self._separator, self._width, self._log, self._as_written)
        whole_rows = ending_outside_quotes(pieces, self._char)
        tasks = ((piece, self._log.file.bare_marks) for piece in whole_rows if piece.text)
        for parts in map_ahead(lambda task: cutter.parts(*task), tasks):
            for part in parts:
                yield from self._rows_of_part(part, cutter)
        yield self._rows_of(self._open_lines, is_end_of_file=True)

    def _rows_of_part(self, part: Part, cutter: BlockCutter) -> Iterator[Rows]:
        """A block was cut in the belief that no quote was open above it."""
        if part.block is not None and not self._open_lines:
            yield part.block
            return
        # A stray quote slows down only the small piece that it is in.
        for small in part.piece.parts(_SMALL_PIECE_BYTES):
            is_worth_trying = len(small.text) < len(part.piece.text) and not self._open_lines
            block = cutter.block(small, self._log.file.bare_marks) if is_worth_trying else None
            yield self._cut_slowly(small) if block is None else block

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
            could_be_one_cell = record is not None and is_well_quoted(lines[position : record[1]], self._char)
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
        return is_one_row(lines, self._char, self._width, self._log.options)

    def _skips_spaces(self, lines: list[str]) -> bool:
        """The csv module sees a quote that follows a space only if it drops the space."""
        return not self._as_written or any(' "' in line for line in lines)
