"""Delimited and aligned text. Polars cuts the regular pieces, and the csv module those that need a closer look."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.data.table import Table
from tui_regress.files.account import Account
from tui_regress.files.decoding import count_of
from tui_regress.files.grid import HEAD_ROWS, Block, Row, usual_width
from tui_regress.files.rows import read_rows
from tui_regress.files.separators import Separator, choose_separator, split_lines
from tui_regress.files.spelling import is_value

_HEAD_BYTES = 1 << 17
_EXCEL_HINT = re.compile(rb'"?sep=([\t;,|])"?[;,]*(?=\n)')


def read_delimited(first: bytes, rest: Iterator[bytes], account: Account) -> Table:
    given = account.options.separator
    if hint := _EXCEL_HINT.match(first):
        first, given = first[hint.end() :], given or hint[1].decode()
    above = max((account.options.header or 0) - 1, 0)
    comments = sum(1 for _ in takewhile(lambda line: line.startswith((b"#", b"\n")), io.BytesIO(first)))
    # The head has twenty lines of the table at the least, however wide they are.
    count = max(above, comments) + min(max(first.count(b"\n", 0, _HEAD_BYTES), 20), HEAD_ROWS)
    *head, after = first.split(b"\n", min(count, len(first)))
    separator = choose_separator(head[above:], given)
    account.separator = separator.char
    account.tell("format", "aligned text" if separator.gap else "delimited text")
    account.tell("separator", separator.name)
    pieces = chain([first[: len(first) - len(after)], after], rest)
    return read_rows(_cut(pieces, separator, account), account, quoted_starts=bool(head) and head[-1].startswith(b'"'))


def _cut(pieces: Iterator[bytes], separator: Separator, account: Account) -> Iterator[Block | list[Row]]:
    line, width = 1, 0
    open_quote: list[str] = []
    for piece in map(separator.tidy, filter(None, pieces)):
        if width and not open_quote and (cells := _quickly_cut(piece, separator.char, width, account)) is not None:
            yield Block(np.arange(line, line + len(cells)), cells)
            line += len(cells)
            continue
        lines = open_quote + split_lines(piece)
        for number in account.to_skip.intersection(range(line, line + len(lines))):
            # So that a stray quote or an overlong cell can be skipped too.
            lines[number - line] = lines[number - line][:1000].replace('"', "")
        rows, open_quote = separator.cut(lines, line)
        width = width or usual_width([row for row in rows if row.cells])
        end = line + len(lines) - len(open_quote)
        if len(rows) < end - line:
            for row, stop in zip(rows, [*(row.line for row in rows[1:]), end], strict=True):
                spread = lines[row.line - line : stop - line]
                if (
                    len(spread) > 1
                    and row.line not in account.to_keep
                    and _swallows_rows(spread, separator.char, width)
                ):
                    raise _unclosed(row.line, account)
        line = end
        if sum(map(len, open_quote)) > csv.field_size_limit():
            break
        yield rows
    if open_quote:
        raise _unclosed(line, account)


def _unclosed(line: int, account: Account) -> InputError:
    return InputError(
        f"line {line} has an unclosed quote, or a cell of over {csv.field_size_limit():,} characters; "
        f"mend it, or leave it out with --skip {line}",
        [account.skipping(line)],
    )


def _swallows_rows(lines: list[str], char: str, width: int) -> bool:
    """Whether a cell that runs over these lines comes of two stray quotes, and not of a line break in its text."""
    try:
        list(csv.reader(lines, delimiter=char, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    are_full = all(line.count(char) >= width - 1 for line in lines if line)
    return are_full and any(is_value(cell.strip()) for cell in lines[0].rpartition('"')[2].split(char)[1:])


def _parsed(piece: bytes, char: str, types: Sequence[type[pl.DataType]]) -> pl.DataFrame | None:
    """None unless each line gives one row."""
    # With a header of ours in front, polars cannot take the first bytes for a compressed stream.
    schema = {str(j): kind for j, kind in enumerate(types)}
    try:
        cells = pl.read_csv(char.join(schema).encode() + b"\n" + piece, separator=char, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    return cells if len(cells) == count_of(piece, "\n") else None


def _quickly_cut(piece: bytes, char: str, width: int, account: Account) -> pl.DataFrame | None:
    """No rule applies to a full row of bare numbers, so a piece of nothing else is parsed straight to numbers."""
    if len(account.bare_marks) == width and "," not in account.bare_marks and not account.to_skip:
        numbers = _parsed(piece, char, [pl.Float64 if mark else pl.Int64 for mark in account.bare_marks])
        if numbers is not None and not any(column.has_nulls() for column in numbers):
            return numbers
        account.bare_marks = []
    return _regular(piece, char, width)


def _regular(piece: bytes, char: str, width: int) -> pl.DataFrame | None:
    """The cells, if each line is empty or a row of `width` cells."""
    start = piece[:2000]
    is_padded = f"{char} ".encode() in start or f" {char}".encode() in start
    if is_padded and f'{char} "'.encode() in piece:
        return None  # polars does not see a quote that follows a space
    cells = _parsed(piece, char, [pl.String] * width)
    if cells is None:
        return None
    last = cells.to_series(width - 1)
    if last.has_nulls():
        # Polars pads a short row silently, but refuses a long one: so the separators add up only if none is short.
        lacking = len(cells) * (width - 1) - count_of(piece, char)
        if b'"' in piece:
            lacking += sum(cells.select(pl.all().str.count_matches(char, literal=True).sum()).row(0))
        if lacking and not cells.filter(last.is_null()).select(pl.all().is_null().all()).to_numpy().all():
            return None
    return cells.select(pl.all().str.strip_chars()) if is_padded else cells
