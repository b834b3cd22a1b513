"""Picking out the rows that are data, for text and workbooks alike."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints, Mask
from tui_regress.data.table import Table
from tui_regress.files.advice import Advice
from tui_regress.files.columns import read_columns
from tui_regress.files.grid import HEAD_ROWS, Block, Row, Rows, no_lines
from tui_regress.files.layout import Layout, find_layout
from tui_regress.files.log import EMPTY, ReadLog
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.row_rules import COMMENT, REPEATED_HEADER, REPEATED_TITLE, RowRules
from tui_regress.files.table_breaks import Interval, TableBreak, second_table_refusal

_FOOTER_ROWS = 50  # so many rows at the end of each block are looked at one by one, unless all are plainly data
_BATCH_ROWS = 10_000
_TITLE_ROWS = 3  # and so many above each suspect row that follows data


def read_rows(pieces: Iterator[Rows], log: ReadLog) -> Table:
    """The first piece that is not empty shows the layout."""
    head: list[Row] = []
    rest: list[Rows] = []
    for piece in pieces:
        if isinstance(piece, Block):
            head = piece.rows(slice(HEAD_ROWS))
            rest = [piece.where(np.arange(len(piece)) >= HEAD_ROWS)]
        else:
            head = piece
            rest = []
        if not all(row.is_empty for row in head):
            break
    layout = find_layout(head, log)
    log.check_size(len(layout.names), layout.start)
    if len(layout.names) == 1 and any("," in cell for row in head for cell in row.cells):
        log.note("the file is read as one column, with commas inside its cells (see --separator)")
    blocks = RowFilter(layout, log).data_blocks(chain([head], rest, pieces))
    return read_columns(layout.names, blocks, log)


class RowFilter:
    """Goes down the file, since what a row is can depend on the rows around it."""

    def __init__(self, layout: Layout, log: ReadLog) -> None:
        self._layout = layout
        self._log = log
        self._rules = RowRules(layout, log)
        self._width = len(layout.names)
        self._held: list[Row] = []  # a footer, unless more data follows
        self._interval = Interval()
        self._has_interval = False  # whether `_interval` has been written to
        self._last_data_line = 0
        self._breaks: list[TableBreak] = []
        # In a table of one column an empty line is an empty cell, and skipping it would renumber the rows.
        named_columns = {column for column, name in enumerate(layout.names) if name}
        has_one_column = self._width == 1 or (len(named_columns) == 1 and named_columns.issuperset(layout.valued))
        self._empty_lines_are_rows = (
            has_one_column and not layout.is_double_spaced and not log.options.ignores("blank-lines")
        )
        self._waiting_empty_lines: list[Ints] = []

    def data_blocks(self, pieces: Iterable[Rows]) -> Iterator[Block]:
        for piece in pieces:
            for block in self._filter(self._up_to_last(self._as_rules_need(piece))):
                if len(block) and not self._breaks:
                    yield self._with_empty_rows(block)
            if self._log.is_past_last(_last_line(piece)) or len(self._breaks) > 1:
                break
        if self._breaks:
            raise second_table_refusal(self._breaks, self._log)
        for lines in self._waiting_empty_lines:
            self._log.skip_array(EMPTY, lines)
        if self._interval.has_other_names:
            self._log.alternatives.append(ignoring("breaks"))
        for row in self._held:
            self._log.skip("footer", row.line, row.cells)

    def _as_rules_need(self, piece: Rows) -> Rows:
        """The rules judge text. None applies to a row of bare numbers, and few to one that has text beside them."""
        if isinstance(piece, list) or piece.as_text is None:
            return piece
        if self._log.is_past_last(_last_line(piece)):
            return piece.as_text()
        is_near_end = np.zeros(len(piece), bool)
        is_near_end[: 2 * _TITLE_ROWS] = True
        is_near_end[-_FOOTER_ROWS - _TITLE_ROWS :] = True
        return piece.as_text() if self._rules.may_apply_beside_numbers(piece, is_near_end) else piece

    def _up_to_last(self, piece: Rows) -> Rows:
        last = self._log.options.last
        if last is None:
            return piece
        if isinstance(piece, Block):
            return piece.where(piece.lines <= last)
        return [row for row in piece if row.line <= last]

    def _filter(self, piece: Rows) -> Iterator[Block]:
        if isinstance(piece, list):
            yield from self._filter_rows(piece)
        elif piece.is_parsed:
            self._skip_empty_lines(piece.empty_lines)
            if len(piece):
                yield from self._blocks_of(self._accept_data(int(piece.lines[0]), int(piece.lines[-1])))
                yield piece
        else:
            yield from self._filter_block(piece)

    def _filter_rows(self, rows: list[Row]) -> list[Block]:
        data = []
        for row in rows:
            data += self._examine(row)
        return self._blocks_of(data)

    def _blocks_of(self, rows: list[Row]) -> list[Block]:
        return [Block.of(rows, self._width)] if rows else []

    def _filter_block(self, block: Block) -> Iterator[Block]:
        """Only rows that a rule could apply to are looked at one by one."""
        is_empty = self._rules.empty_rows(block)
        empty_lines = np.sort(np.concatenate([block.empty_lines, block.lines[is_empty]]), kind="stable")
        self._skip_empty_lines(empty_lines)
        ends_with_gap = len(empty_lines) > 0 and empty_lines[-1] >= _last_line(block)
        block = block.where(~is_empty)
        follows_gap = np.isin(block.lines - 1, empty_lines)

        fits = self._rules.fits(block)
        to_examine = self._rows_to_examine(block, follows_gap) if fits else np.ones(len(block), bool)
        accepted = self._examine_some(block, to_examine, follows_gap)
        if ends_with_gap:
            self._mark_gap()

        if not fits or not len(block):
            yield from self._blocks_of(accepted)
            return
        yield from self._blocks_of([row for row in accepted if row.line < block.lines[0]])
        is_data = ~to_examine
        is_data[to_examine] = np.isin(block.lines[to_examine], [row.line for row in accepted])
        data = block.where(is_data)
        yield Block(data.lines, data.cells[:, : self._width] if data.cells.width > self._width else data.cells)

    def _rows_to_examine(self, block: Block, follows_gap: Mask) -> Mask:
        to_examine = self._rules.suspects(block, follows_gap)
        may_end_with_footer = follows_gap[-_FOOTER_ROWS:].any() or not self._rules.end_plainly(block, _FOOTER_ROWS)
        to_examine[-_FOOTER_ROWS if may_end_with_footer else -1 :] = True
        to_examine[:_TITLE_ROWS] = True
        suspects = np.flatnonzero(to_examine)
        for distance in range(1, _TITLE_ROWS + 1):
            # A title stands above a header, and other names below a title.
            to_examine[(suspects - distance).clip(min=0)] = True
            to_examine[(suspects + distance).clip(max=len(block) - 1)] = True
        return to_examine

    def _examine_some(self, block: Block, to_examine: Mask, follows_gap: Mask) -> list[Row]:
        """The examined rows that are data. All the others are data too."""
        accepted = []
        indexes = np.flatnonzero(to_examine)
        previous = -1
        batches = (indexes[start : start + _BATCH_ROWS] for start in range(0, len(indexes), _BATCH_ROWS))
        for index, row in zip(map(int, indexes), chain.from_iterable(map(block.rows, batches)), strict=True):
            if index > previous + 1:
                accepted += self._accept_data(int(block.lines[previous + 1]), int(block.lines[index - 1]))
            if follows_gap[index]:
                self._mark_gap()
            if self._rules.is_indented_comment(row, block, index):  # a saved exploration may have it as a row
                self._log.alternatives.append(ReadOptions(keep=(row.line,)))
            accepted += self._examine(row)
            previous = index
        return accepted

    def _examine(self, row: Row) -> list[Row]:
        """The rows that are now known to be data: any that were held, and this one."""
        if not self._has_interval and not self._breaks and self._rules.is_plainly_data(row):
            if not self._rules.repeats_header_exactly(row):
                self._last_data_line = row.line
                return [row]
            self._log.alternatives.append(ReadOptions(keep=(row.line,)))
        header = self._layout.header
        if header and row.line == header.line:
            return []
        reason = self._rules.reason_to_skip(row)
        if reason:
            self._skip(row, reason)
            return []
        is_apart = self._interval.has_gap or bool(self._held)
        if self._last_data_line and self._rules.could_be_other_header(row, is_apart) and not self._joins_tables:
            self._hold_header(row)
            return []
        if self._rules.could_be_footer(row, is_apart or (self._layout.is_double_spaced and self._width > 1)):
            self._hold_text(row)
            return []
        return self._accept_data(row.line, row.line) + self._fitted([row])

    @property
    def _joins_tables(self) -> bool:
        return self._log.options.ignores("breaks")

    def _skip(self, row: Row, reason: str) -> None:
        if reason == EMPTY:
            if self._empty_lines_are_rows:
                self._skip_empty_lines(np.array([row.line]))
            else:
                self._log.skip(EMPTY, row.line)
            self._mark_gap()
            return
        self._log.skip(reason, row.line, row.cells)
        self._has_interval = True
        if reason == REPEATED_HEADER:
            self._interval.header_line = row.line
        elif reason == REPEATED_TITLE or (reason == COMMENT and self._rules.is_in_heading(row)):
            self._interval.repeats_heading = True
        elif reason == COMMENT and self._interval.has_gap and self._rules.is_other_commented_header(row):
            self._interval.header_line = row.line
            self._interval.has_other_names = True
        elif reason == COMMENT and self._interval.header_line is None:
            self._interval.title_line = self._interval.title_line or row.line

    def _mark_gap(self) -> None:
        if not self._layout.is_double_spaced:
            self._interval.has_gap = True
            self._has_interval = True

    def _hold_header(self, row: Row) -> None:
        self._held.append(row)
        self._has_interval = True
        self._interval.header_line = row.line
        self._interval.has_other_names = True

    def _hold_text(self, row: Row) -> None:
        self._held.append(row)
        self._has_interval = True
        if self._interval.header_line is None:
            self._interval.title_line = self._interval.title_line or row.line
            stands_out = self._interval.has_gap or self._rules.is_like_title(row)
            if stands_out and self._width > 1 and self._layout.valued:
                self._interval.has_new_title = True

    def _accept_data(self, first_line: int, last_line: int) -> list[Row]:
        """Record that these lines are data. Returns the held rows, which were no footer after all."""
        released = []
        if self._has_interval:
            if self._last_data_line and self._interval.ends_table and not self._joins_tables:
                self._breaks.append(TableBreak(self._last_data_line, self._interval, first_line))
            released = self._fitted(self._held)
            self._held = []
            self._interval = Interval()
            self._has_interval = False
        self._last_data_line = last_line
        return released

    def _fitted(self, rows: list[Row]) -> list[Row]:
        if self._breaks:  # only the end of the second table is still wanted
            return []
        return [fitted for fitted in map(self._rules.fitted, rows) if fitted is not None]

    def _skip_empty_lines(self, lines: Ints) -> None:
        if self._empty_lines_are_rows:
            self._waiting_empty_lines.append(lines[lines >= self._layout.start])
            lines = lines[lines < self._layout.start]
        self._log.skip_array(EMPTY, lines)

    def _with_empty_rows(self, block: Block) -> Block:
        """Puts in the empty lines of a one-column table that stand above its last row so far."""
        if not self._waiting_empty_lines:
            return block
        waiting = np.concatenate([no_lines(), *self._waiting_empty_lines])
        self._waiting_empty_lines = [waiting[waiting > block.lines[-1]]]
        empty_lines = waiting[waiting < block.lines[-1]]
        if not len(empty_lines):
            return block
        skipping = Advice("Skip them", ignoring("blank-lines"))
        self._log.assume("the table has one column, so empty lines are read as missing values", skipping)
        lines = np.concatenate([block.lines, empty_lines])
        order = np.argsort(lines, kind="stable")
        cells = pl.concat([block.cells, block.cells.clear(len(empty_lines))])
        return Block(lines[order], cells[order])


def _last_line(piece: Rows) -> int:
    if isinstance(piece, Block):
        return int(piece.lines[-1]) if len(piece) else 0
    return piece[-1].line if piece else 0
