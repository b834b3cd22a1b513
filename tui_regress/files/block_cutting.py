"""Cutting regular text into blocks, with polars. Nothing here changes the log, so pieces can be cut on any thread."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from tui_regress.base.arrays import Ints, Mask
from tui_regress.files.decoding import Piece, count_of
from tui_regress.files.grid import Block, no_lines
from tui_regress.files.log import ReadLog
from tui_regress.files.quotes import is_one_row
from tui_regress.files.separators import Separator

_PADDING_SAMPLE_BYTES = 2000
_FEWEST_BLOCK_CELLS = 2000  # the csv module is quicker for fewer
_SAFE_START = re.compile(rb'[-"0-9A-Za-w]')
_NEWLINE, _QUOTE = b'\n"'


class Part(Struct, frozen=True):
    piece: Piece
    block: Block | None  # None if the lines need a closer look


class BlockCutter(Struct, frozen=True):
    separator: Separator
    width: int
    log: ReadLog
    as_written: bool  # whether cells keep their spaces, and are never parsed

    @property
    def _char(self) -> str:
        return self.separator.char

    def parts(self, piece: Piece, bare_marks: Sequence[str | None]) -> list[Part]:
        """One block if the piece is regular, and otherwise those between its odd lines."""
        piece = Piece(self.separator.normalise(piece.text), piece.numbers)
        block = self.block(piece, bare_marks)
        if block is not None:
            return [Part(piece, block)]
        parts = []
        for run, is_regular in self._runs(piece):
            is_worth_trying = is_regular and len(run.text) < len(piece.text)
            parts.append(Part(run, self.block(run, bare_marks) if is_worth_trying else None))
        return parts

    def _runs(self, piece: Piece) -> Iterator[tuple[Piece, bool]]:
        """Long runs of lines that may be rows of the usual width, and the lines between those runs."""
        codes = np.frombuffer(piece.text, np.uint8)
        starts = np.concatenate([[0], np.flatnonzero(codes == _NEWLINE) + 1])
        counts = np.diff(np.searchsorted(np.flatnonzero(codes == ord(self._char)), starts))
        is_odd = counts < self.width - 1 if b'"' in piece.text else counts != self.width - 1
        is_odd &= np.diff(starts) > 1  # a block can have empty lines

        def run_of(first: int, stop: int) -> Piece:
            return Piece(piece.text[starts[first] : starts[stop]], piece.numbers[first:stop])

        bounds = np.concatenate([[-1], np.flatnonzero(is_odd), [len(is_odd)]])
        done = 0
        for index in np.flatnonzero((np.diff(bounds) - 1) * self.width >= _FEWEST_BLOCK_CELLS):
            first = bounds[index] + 1
            if first > done:
                yield run_of(done, first), False
            done = bounds[index + 1]
            yield run_of(first, done), True
        if done < len(is_odd):
            yield run_of(done, len(is_odd)), False

    def block(self, piece: Piece, bare_marks: Sequence[str | None]) -> Block | None:
        """None unless each line is empty or belongs to a row of the usual width."""
        if not self.width:
            return None
        lines = np.arange(piece.numbers.start, piece.numbers.stop)
        text = piece.text
        empty_lines = no_lines()
        if len(text) < len(lines) * self.width:
            # Polars would give each short line a full row of cells, which can take far more memory than the text.
            is_empty = _lines_starting_with(text, _NEWLINE)
            empty_lines = lines[is_empty]
            lines = lines[~is_empty]
            text = b"".join(line + b"\n" for line in text.split(b"\n") if line)
            if len(text) < len(lines) * self.width:
                return None

        numbers = None if self.log.skips_any_of(piece.numbers) else self._bare_numbers(text, bare_marks)
        if numbers is not None and len(numbers) == len(lines):
            return Block(lines, numbers, empty_lines)
        cells = self._parse(text, [pl.String] * self.width)
        if cells is None or self._has_short_row(text, cells):
            return None
        row_lines = lines if len(cells) == len(lines) else self._first_lines_of_rows(piece, cells)
        if row_lines is None:
            return None
        if self._is_padded(text) and not self.as_written:
            cells = cells.select(pl.all().str.strip_chars())
        return Block(row_lines, cells, empty_lines, self._quoted_lines(text, lines))

    def _bare_numbers(self, text: bytes, marks: Sequence[str | None]) -> pl.DataFrame | None:
        """No rule applies to a row of bare numbers and gaps, so a piece of nothing else is parsed straight away."""
        if len(marks) != self.width or self.as_written:
            return None
        has_decimal_comma = "," in marks
        if has_decimal_comma and ("." in marks or b"." in text or self._char == ","):
            return None  # polars would take either mark
        numbers = self._parse(text, [pl.Float64 if mark else pl.Int64 for mark in marks], has_decimal_comma)
        if numbers is None:
            return None
        null_counts = numbers.null_count().row(0)
        if null_counts[-1] and count_of(text, self._char) != len(numbers) * (self.width - 1):
            return None
        has_empty_row = all(null_counts) and numbers.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        return None if has_empty_row else numbers

    def _is_padded(self, text: bytes) -> bool:
        start = text[:_PADDING_SAMPLE_BYTES]
        return f"{self._char} ".encode() in start or f" {self._char}".encode() in start

    def _parse(
        self, text: bytes, types: Sequence[type[pl.DataType]], has_decimal_comma: bool = False
    ) -> pl.DataFrame | None:
        has_quoted_cells = self._has_quoted_cells(text)
        if has_quoted_cells and self._is_padded(text) and f'{self._char} "'.encode() in text:
            return None  # polars does not see a quote that follows a space
        schema = {str(index): column_type for index, column_type in enumerate(types)}
        # Polars would take some starts for a compressed stream, or drop them. A header prevents that, but costs a copy.
        needs_header = not _SAFE_START.match(text)
        if needs_header:
            text = self._char.join(schema).encode() + b"\n" + text
        try:
            return pl.read_csv(
                text,
                has_header=needs_header,
                separator=self._char,
                schema=schema,
                quote_char='"' if has_quoted_cells else None,
                decimal_comma=has_decimal_comma,
            )
        except pl.exceptions.PolarsError:
            return None

    def _has_quoted_cells(self, text: bytes) -> bool:
        """A quote after a word or a number, as in 12" pipe, is only a character."""
        if b'"' not in text:
            return False
        return text.startswith(b'"') or any(f'{before}"'.encode() in text for before in (self._char, "\n", " "))

    def _has_short_row(self, text: bytes, cells: pl.DataFrame) -> bool:
        """Polars pads a short row silently, but refuses a long one: so the separators add up only if none is short."""
        last = cells.to_series(self.width - 1)
        if not last.has_nulls():
            return False
        surplus = count_of(text, self._char) - len(cells) * (self.width - 1)
        if b'"' in text:
            surplus -= _counts_in_rows(cells, self._char).sum()
        if not surplus:
            return False
        are_all_empty = cells.filter(last.is_null()).select(pl.all().is_null().all()).to_numpy().all()
        return not are_all_empty

    def _first_lines_of_rows(self, piece: Piece, cells: pl.DataFrame) -> Ints | None:
        """Where cells hold line breaks. None unless each row of several lines is sound."""
        spans = 1 + _counts_in_rows(cells, "\n")
        if spans.sum() != len(piece.numbers) or self.log.skips_any_of(piece.numbers):
            return None
        starts = np.cumsum(spans) - spans
        lines = piece.lines()
        for start, span in zip(starts[spans > 1].tolist(), spans[spans > 1].tolist(), strict=True):
            if not is_one_row(lines[start : start + span], self._char, self.width, self.log.options):
                return None
        return starts + piece.numbers.start

    def _quoted_lines(self, text: bytes, lines: Ints) -> Ints:
        """Quotes matter only where they keep a row from being a comment."""
        if self.log.file.comment_mark.encode() in text and b'"' in text:
            return lines[_lines_starting_with(text, _QUOTE)]
        return no_lines()


def _counts_in_rows(cells: pl.DataFrame, char: str) -> Ints:
    counts = cells.select(pl.sum_horizontal(pl.all().str.count_matches(char, literal=True)))
    return counts.to_series().to_numpy().astype(np.intp)


def _lines_starting_with(text: bytes, code: int) -> Mask:
    codes = np.frombuffer(b"\n" + text, np.uint8)
    first_bytes = codes[1:][codes[:-1] == _NEWLINE]
    return np.asarray(first_bytes == code)
