"""Delimited and aligned text: finding the head of the table, and the marks that the file uses."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints
from tui_regress.data.table import Table
from tui_regress.files.cutting import LineCutter
from tui_regress.files.decoding import Piece, TextFile
from tui_regress.files.grid import HEAD_ROWS, Block, Row, usual_width
from tui_regress.files.log import EMPTY, ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.rows import read_rows
from tui_regress.files.separators import Separator, choose_separator

_HEAD_BYTES = 1 << 17
_FEWEST_HEAD_LINES = 20  # however wide they are
_MOST_LEADING_COMMENTS = 100_000
_EXCEL_HINT = re.compile(rb'"?sep=([\t;,|])"?[;,]*(?=\n)')
_OTHER_COMMENT = re.compile(rb"\s*(%|//|!|\*|;(?= [^;\n]+\n))\1*(?: |\n)")
_QUOTED_TEXT = re.compile(rb'\n[^\n]*"[A-Z]+"')


def read_delimited(text: TextFile, log: ReadLog) -> Table:
    pieces = _from_start_of_table(text.pieces(), log)
    first = next(pieces, Piece.of(b"", 1))
    given_separator = log.options.separator
    hint = _EXCEL_HINT.match(first.text)
    if hint:
        first = Piece(first.text[hint.end() :], first.numbers)
        given_separator = given_separator or hint[1].decode()

    log.file.comment_mark = _comment_mark(first.text)
    head, after_head = first.split(_head_length(first, log))
    table_lines = _table_lines(head, log)
    separator = choose_separator(table_lines, given_separator)
    _record_format(separator, head, log)
    # R quotes its text and leaves NA bare, so there a bare NA is no category.
    log.file.na_means_missing = bool(_QUOTED_TEXT.search(head.text)) and b'"NA"' not in first.text

    width = usual_width(separator.cut_singly(table_lines[-_FEWEST_HEAD_LINES:]))
    log.origin.cells_of_lines = partial(_cells_as_written, text, separator, width, log)
    cutter = LineCutter(separator, width, log)
    return read_rows(cutter.cut(head, chain([after_head], pieces)), log)


def _from_start_of_table(pieces: Iterator[Piece], log: ReadLog) -> Iterator[Piece]:
    """Passes over leading empty lines, and lines far above the given header, without cutting them into cells."""
    first_wanted = (log.options.header or 0) - HEAD_ROWS
    for piece in pieces:
        if first_wanted > piece.numbers.start:
            above, piece = piece.split(first_wanted - piece.numbers.start)
            log.skip_run("title", above.numbers)
        if log.options.header != 0 and not log.to_keep:
            empty_count = len(piece.text) - len(piece.text.lstrip(b"\n"))
            log.skip_run(EMPTY, piece.numbers[:empty_count])
            piece = Piece(piece.text[empty_count:], piece.numbers[empty_count:])
        if piece.text:
            yield _with_whole_head(piece, pieces, log)
            break
    yield from pieces


def _with_whole_head(first: Piece, pieces: Iterator[Piece], log: ReadLog) -> Piece:
    """Joins further pieces to the first, until it reaches some way into the table."""
    lines_wanted = max(first.numbers.start, log.options.header or 0) + _FEWEST_HEAD_LINES
    while first.numbers.stop < lines_wanted:
        following = next(pieces, None)
        if following is None:
            break
        first = Piece.of(first.text + following.text, first.numbers.start)
    return first


def _comment_mark(text: bytes) -> str:
    """Another mark than `#` counts only if the file starts with it, and that line cannot be the header."""
    found = _OTHER_COMMENT.match(text)
    if found is None:
        return "#"
    first_line, _, rest = text[:_HEAD_BYTES].lstrip().partition(b"\n")
    if rest.startswith((found[1], b"\n")) or not re.search(rb"[,;\t]", first_line[1:]):
        return found[1].decode()
    return "#"


def _head_length(first: Piece, log: ReadLog) -> int:
    """The number of lines that the layout is judged by."""
    comment_count = 0
    for line in io.BytesIO(first.text):
        if not line.startswith((log.file.comment_mark.encode(), b"\n")) or comment_count == _MOST_LEADING_COMMENTS:
            break
        comment_count += 1
    above_header = (log.options.header or 0) - first.numbers.start
    table_count = max(first.text.count(b"\n", 0, _HEAD_BYTES), _FEWEST_HEAD_LINES)
    return max(above_header, comment_count) + min(table_count, HEAD_ROWS)


def _table_lines(head: Piece, log: ReadLog) -> list[bytes]:
    """The lines of the head that can belong to the table."""
    lines = []
    for number, line in zip(head.numbers, head.text.split(b"\n"), strict=False):
        is_wanted = number >= (log.options.header or 0) and number not in log.to_skip and not log.is_past_last(number)
        if is_wanted and line.strip():
            lines.append(line)
    return [line for line in lines if not line.startswith(log.file.comment_mark.encode())] or lines


def _record_format(separator: Separator, head: Piece, log: ReadLog) -> None:
    log.file.separator = separator.char
    log.file.smallest_gap = separator.smallest_gap
    if separator.smallest_gap and not separator.most_cells:
        log.file.aligned_lines = dict(zip(head.numbers, head.lines(), strict=True))
    if separator.cuts:
        log.alternatives.append(ReadOptions(separator="space"))
    log.record_choice("format", "aligned text" if separator.is_aligned else "delimited text")
    log.record_choice("separator", separator.name)


def _cells_as_written(text: TextFile, separator: Separator, width: int, log: ReadLog, lines: Ints) -> list[pl.Series]:
    """Cuts the file again, and leaves the cells of these lines as they are."""
    column_count = max(log.origin.positions) + 1
    cutter = LineCutter(separator, width, log, as_written=True)
    frames = []
    for rows in cutter.cut(Piece.of(b"", 1), _from_start_of_table(text.pieces(), log)):
        if isinstance(rows, Block) and rows.cells.width < column_count:
            rows = rows.rows()
        block = rows if isinstance(rows, Block) else _padded_block(rows, column_count)
        if len(block):
            nearest = np.searchsorted(lines, block.lines).clip(max=len(lines) - 1)
            frames.append(block.where(lines[nearest] == block.lines).cells[:, :column_count])
    cells = pl.concat(frames)
    if separator.char == "|":  # these tables pad their cells to line up
        cells = cells.select(pl.all().str.strip_chars())
    return cells.get_columns()


def _padded_block(rows: list[Row], width: int) -> Block:
    return Block.of([Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows], width)
