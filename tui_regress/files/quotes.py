"""Telling a quoted cell that holds line breaks from lines with stray quotes."""

import csv
import re
from collections.abc import Iterable, Iterator

from tui_regress.files.decoding import Piece
from tui_regress.files.options import ReadOptions
from tui_regress.files.spelling import is_value

_END_BYTES = 1 << 12  # of a piece, that are searched for the end of a row


def is_well_quoted(lines: list[str], char: str) -> bool:
    """Whether the lines are one record, and each of its quotes is where a quote can be."""
    try:
        return len(list(csv.reader(lines, delimiter=char, skipinitialspace=True, strict=True))) == 1
    except csv.Error:
        return False


def is_one_row(lines: list[str], char: str, width: int, options: ReadOptions) -> bool:
    if not is_well_quoted(lines, char):
        return False
    return options.ignores("row-lengths") or not _are_separate_rows(lines, char, width)


def _are_separate_rows(lines: list[str], char: str, width: int) -> bool:
    """Whether a cell that runs over these lines comes of two stray quotes, and not of a line break in its text."""
    are_full_rows = all(line.count(char) == width - 1 for line in lines if line)
    after_opening_quote = lines[0].rpartition('"')[2].split(char)[1:]
    return are_full_rows and any(is_value(cell.strip()) for cell in after_opening_quote)


def ending_outside_quotes(pieces: Iterable[Piece], char: str) -> Iterator[Piece]:
    """Moves lines that may be inside a quoted cell on to the next piece. A wrong guess costs only time."""
    mark = re.escape(char)
    closing_line_end = re.compile(f'"(?<![{mark}\n]")(?:{mark}[^"\n]*)?\n'.encode())
    moved = None
    for piece in pieces:
        if moved:
            piece = Piece(moved.text + piece.text, range(moved.numbers.start, piece.numbers.stop))
            moved = None
        matches = closing_line_end.finditer(piece.text, max(len(piece.text) - _END_BYTES, 0))
        end = max((match.end() for match in matches), default=len(piece.text))
        if b'"' in piece.text[end:]:
            piece, moved = piece.split_at_byte(end)
        yield piece
    if moved:
        yield moved
