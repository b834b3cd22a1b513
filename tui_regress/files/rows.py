"""Which rows are data: the rules for titles, comments, footers and ragged rows, for text and workbooks alike."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.base.errors import InputError
from tui_regress.base.text import counted
from tui_regress.data.table import Table
from tui_regress.files.account import EMPTY, Account
from tui_regress.files.columns import read_columns
from tui_regress.files.grid import Block, Row
from tui_regress.files.header import has_values, is_data
from tui_regress.files.layout import Layout, find_layout, is_rule
from tui_regress.files.spelling import is_word

_FOOTER_ROWS = 50
_REMARK = re.compile(
    r"(?i)\W*(?:sources?|notes?|quelle|generated|exported|created|printed|copyright)(?::| |$)"
    r"|(?:rows|records|count)(?::|$)|[*©†]"
)


def read_rows(pieces: Iterator[Block | list[Row]], account: Account, quoted_starts: bool = False) -> Table:
    """The first piece is a list, and shows the layout."""
    head: list[Row] = []
    for piece in pieces:
        head = piece.rows() if isinstance(piece, Block) else piece
        if any(any(row.cells) for row in head):
            break
    layout = find_layout(head, account, quoted_starts)
    if len(layout.names) == 1 and any("," in cell for row in head for cell in row.cells):
        account.note("the file is read as one column, with commas inside its cells (see --separator)")
    return read_columns(layout.names, _Sieve(layout, account).sift(chain([head], pieces)), account)


class _Sieve:
    def __init__(self, layout: Layout, account: Account) -> None:
        self.layout, self.account = layout, account
        self.width = len(layout.names)
        self.header = [cell.casefold() for cell in layout.header.filled] if layout.header else []
        self.held: list[Row] = []  # a footer, unless more data follows
        self.after_gap = False

    def sift(self, pieces: Iterable[Block | list[Row]]) -> Iterator[Block]:
        for piece in pieces:
            if isinstance(piece, list):
                yield Block.of(self._data(piece), self.width)
            elif piece.cells.dtypes[0] == pl.String:
                yield from self._sift_block(piece)
            else:
                yield from (Block.of(self._release(), self.width), piece)
                self.after_gap = False
        for row in self.held:
            self.account.skip("footer", row.line, row.cells)

    def _sift_block(self, block: Block) -> Iterator[Block]:
        """Only rows that a rule could apply to are looked at one by one."""
        count = len(block.lines)
        fits = block.cells.width == self.layout.cell_count and not self._overflows(block)
        suspect = self._suspects(block) if fits else np.ones(count, bool)
        sound = np.flatnonzero(~suspect)
        if len(sound) <= _FOOTER_ROWS:
            yield Block.of(self._data(block.rows()), self.width)
            return
        yield Block.of(self._release(), self.width)
        end = int(sound[-_FOOTER_ROWS])
        lines, cells = block.lines[:end], block.cells[:end, : self.width]
        if suspect[:end].any():
            skipped = [row.line for row in block.rows(np.flatnonzero(suspect[:end])) if self._skips(row)]
            kept = ~np.isin(lines, skipped)
            lines, cells = lines[kept], cells.filter(kept)
        self.after_gap = False
        tail = Block.of(self._data(block.rows(slice(end, count))), self.width)
        yield Block(np.concatenate([lines, tail.lines]), pl.concat([cells, tail.cells], rechunk=False))

    def _overflows(self, block: Block) -> bool:
        extra = block.cells.get_columns()[self.width :]
        return self.width > block.cells.width or any((column.str.strip_chars() != "").any() for column in extra)

    def _suspects(self, block: Block) -> Mask:
        """Rows that may be empty, a comment or the header again. The tests are cheap; `_skips` has the last word."""
        first, last = block.cells.to_series(0), block.cells.to_series(self.width - 1)
        found = (first < "!").fill_null(True)
        if found.any():
            found &= (last < "!").fill_null(True)
        if not self.layout.hash_labels:
            found |= first.str.starts_with("#")
        for column, name in zip(block.cells, self.layout.names, strict=False):
            if name:
                found |= (column == name) | (column == "\ufeff" + name)
                break
        suspect = found.fill_null(False).to_numpy() | (block.lines < self.layout.start)
        return np.asarray(suspect | np.isin(block.lines, self.account.options.skip))

    def _data(self, rows: list[Row]) -> list[Row]:
        data = []
        for row in rows:
            if self._skips(row):
                self.after_gap = self.after_gap or not any(row.cells)
            elif self._could_be_footer(row):
                self.held.append(row)
            else:
                if self.held:
                    data += self._release()
                data.append(row if len(row.cells) == self.layout.cell_count == self.width else self._fitted(row))
                self.after_gap = False
        return data

    def _release(self) -> list[Row]:
        rows, self.held = self.held, []
        return [self._fitted(row) for row in rows]

    def _skips(self, row: Row) -> bool:
        if self.layout.header and row.line == self.layout.header.line:
            return True
        if reason := self._reason_to_skip(row):
            self.account.skip(reason, row.line, row.cells)
        return bool(reason)

    def _reason_to_skip(self, row: Row) -> str | None:
        layout = self.layout
        if row.line in self.account.to_skip:
            return "--skip"
        if row.line in self.account.to_keep:
            return None
        if not any(row.cells):
            return EMPTY
        if row.is_comment and not (layout.hash_labels and len(row.cells) == layout.cell_count):
            return "comment"
        if row.cells[0][:1] in "-=_+:|`" and is_rule(row):
            return "drawn line"
        if row.line < layout.start:
            return "title"
        if row.line == layout.units:
            return "units"
        filled = row.filled
        if len(filled) == len(self.header) and filled[-1].casefold() == self.header[-1]:
            return "repeated header" if [cell.lstrip("\ufeff").casefold() for cell in filled] == self.header else None
        return None

    def _could_be_footer(self, row: Row) -> bool:
        filled, fits = row.filled, len(row.cells) == self.layout.cell_count
        is_apart = self.after_gap or bool(self.held)
        if row.line in self.account.to_keep or (self.width == 1 and not is_apart):
            return False
        remark = _REMARK.match(filled[0]) and not (fits and len(filled) > 2 and is_data(row, self.layout.valued))
        if remark and (is_apart or not fits or ":" in filled[0]):
            return True
        if (fits and len(filled) > 1) or not is_word(filled[0]):
            return False
        return not has_values(row, self.layout.valued) or (is_apart and len(filled) <= 2)

    def _fitted(self, row: Row) -> Row:
        """A row of another width may have its cells under the wrong names."""
        count, layout, account = len(row.cells), self.layout, self.account
        harmless = count == layout.cell_count or layout.last_is_full
        if count >= self.width and harmless and not any(row.cells[self.width :]):
            return row
        if row.line in account.to_keep:
            account.note("rows named by --keep are cut or filled at their end to fit the table")
            return Row(row.line, row.cells + [""] * (self.width - count))
        advice = "quote any cell that holds the separator" if count > self.width else "fill in what it lacks"
        raise InputError(
            f"line {row.line} has {counted(count, 'cell')}, but the table has {counted(self.width, 'column')}; "
            f"{advice}, leave it out with --skip {row.line}, or take its first cells with --keep {row.line}",
            [account.skipping(row.line), account.keeping(row.line)],
        )
