"""Cutting regular text into blocks, with polars. Nothing here changes the log, so pieces can be cut on any thread."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
from msgspec import Struct

from tui_regress.base.arrays import Ints, Mask
from tui_regress.files.decoding import Piece, count_of, has_quote_after
from tui_regress.files.grid import Block, no_lines
from tui_regress.files.log import BareMarks, ReadLog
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

    def parts(self, piece: Piece, bare_marks: BareMarks) -> list[Part]:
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

    def block(self, piece: Piece, bare_marks: BareMarks) -> Block | None:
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

        parsed = None if self.log.skips_any_of(piece.numbers) else self._with_numbers_parsed(text, bare_marks)
        if parsed is not None and len(parsed) == len(lines):
            if len(bare_marks) == self.width:
                return Block(lines, parsed, empty_lines)
            if not len(empty_lines):
                return Block(lines, self._unpadded(text, parsed), as_text=partial(self._cut_again, text, lines))
        cells = self._parse(text, [pl.String] * self.width)
        if cells is None or self._has_short_row(text, cells):
            return None
        row_lines = lines if len(cells) == len(lines) else self._first_lines_of_rows(piece, cells)
        if row_lines is None:
            return None
        return Block(row_lines, self._unpadded(text, cells), empty_lines, self._quoted_lines(text, lines))

    def _with_numbers_parsed(self, text: bytes, marks: BareMarks) -> pl.DataFrame | None:
        """None unless each row has a number, and no more than bare numbers and gaps are where they were before."""
        if not marks or self.log.file.column_count != self.width or self.as_written:
            return None
        has_decimal_comma = "," in marks.values()
        if has_decimal_comma and ("." in marks.values() or b"." in text or self._char == ","):
            return None  # polars would take either mark
        types: list[type[pl.DataType]] = [pl.String] * self.width
        for position, mark in marks.items():
            types[position] = pl.Float64 if mark else pl.Int64
        cells = self._parse(text, types, has_decimal_comma)
        if cells is None:
            return None
        null_counts = cells.null_count().row(0)
        if all(null_counts[position] for position in marks):
            lacks_number = pl.all_horizontal(pl.exclude(pl.String).is_null())
            if cells.select(lacks_number.any()).item():
                return None
        return None if null_counts[-1] and self._surplus_separators(text, cells) else cells

    def _cut_again(self, text: bytes, lines: Ints) -> Block:
        """With no numbers parsed. Each line is known to be a row."""
        cells = self._parse(text, [pl.String] * self.width)
        assert cells is not None
        return Block(lines, self._unpadded(text, cells), quoted_lines=self._quoted_lines(text, lines))

    def _unpadded(self, text: bytes, cells: pl.DataFrame) -> pl.DataFrame:
        if self.as_written or not self._is_padded(text):
            return cells
        return cells.with_columns(pl.col(pl.String).str.strip_chars())

    def _is_padded(self, text: bytes) -> bool:
        start = text[:_PADDING_SAMPLE_BYTES]
        return f"{self._char} ".encode() in start or f" {self._char}".encode() in start

    def _parse(
        self, text: bytes, types: Sequence[type[pl.DataType]], has_decimal_comma: bool = False
    ) -> pl.DataFrame | None:
        has_quoted_cells = self._has_quoted_cells(text)
        may_have_padded_quotes = has_quoted_cells and self._is_padded(text) and has_quote_after(text, " ")
        if may_have_padded_quotes and f'{self._char} "'.encode() in text:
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
        return text.startswith(b'"') or has_quote_after(text, f"{self._char}\n ")

    def _surplus_separators(self, text: bytes, cells: pl.DataFrame) -> int:
        """Polars pads a short row silently, but refuses a long one: so this is zero only if none is short."""
        surplus = count_of(text, self._char) - len(cells) * (self.width - 1)
        if b'"' in text and pl.String in cells.dtypes:
            surplus -= int(_counts_in_rows(cells, self._char).sum())
        return surplus

    def _has_short_row(self, text: bytes, cells: pl.DataFrame) -> bool:
        last = cells.to_series(self.width - 1)
        if not last.has_nulls() or not self._surplus_separators(text, cells):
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
    counts = cells.select(pl.sum_horizontal(pl.col(pl.String).str.count_matches(char, literal=True)))
    return counts.to_series().to_numpy().astype(np.intp)


def _lines_starting_with(text: bytes, code: int) -> Mask:
    codes = np.frombuffer(b"\n" + text, np.uint8)
    first_bytes = codes[1:][codes[:-1] == _NEWLINE]
    return np.asarray(first_bytes == code)
