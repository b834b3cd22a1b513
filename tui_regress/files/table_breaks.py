"""Noticing that a second table has begun, so that two tables are never read as one."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.files.advice import Advice, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.row_lines import RowLines

_FEWEST_BLOCK_ROWS = 3
_MOST_BLOCKS = 200


class Interval(Struct):
    """What has been met since the last row of data."""

    has_gap: bool = False
    title_line: int | None = None  # a line of text, or a comment, that is not part of the first table's heading
    has_new_title: bool = False  # text after a gap, or text like the first table's title
    repeats_heading: bool = False  # as a new page does
    header_line: int | None = None
    has_other_names: bool = False

    @property
    def ends_table(self) -> bool:
        if self.has_other_names or self.has_new_title:
            return True
        if self.header_line is None:
            return False
        return self.title_line is not None or (self.has_gap and not self.repeats_heading)


class TableBreak(Struct, frozen=True):
    last_line: int  # of the table above
    interval: Interval
    first_line: int  # of data in the table below


def second_table_refusal(breaks: list[TableBreak], log: ReadLog) -> InputError:
    """`breaks` has the break before the second table, and the one after it if a third follows."""
    first = breaks[0]
    interval = first.interval
    marks = sorted(line for line in (interval.title_line, interval.header_line) if line is not None)
    cause = f"line {marks[0]} starts a second table"
    advice = [Advice("Read the first table", ReadOptions(last=first.last_line))]
    if interval.header_line is not None:
        end = breaks[1].last_line if len(breaks) > 1 else None
        advice.append(Advice("Read the second table", ReadOptions(header=interval.header_line, last=end)))
    if not interval.has_other_names:
        cause += " (the manual says how to join the parts of one table)"
    lines = [first.last_line, *marks, first.first_line]
    return refusal(cause, log.options, advice, lines, unchecked=ignoring("breaks"))


def check_blocks(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> None:
    """Refuse series that only empty lines keep apart, as gnuplot's are.

    The first column starts again after each gap, and no other column says which series a row is of.
    """
    if builders[0].kind == "text" or log.options.ignores("breaks"):
        return
    after_gaps = lines.first_rows[1:][:_MOST_BLOCKS]
    starts = [row for row in after_gaps.tolist() if log.is_empty_line(lines[row - 1] + 1)]
    if not starts or not _starts_again_at(starts, builders[0].values):
        return
    first_block = slice(0, starts[0])
    second_block = slice(starts[0], starts[1] if len(starts) > 1 else len(lines))
    if any(_labels_blocks(builder, first_block, second_block) for builder in builders[1:]):
        return
    first_line = lines[starts[0]]
    table_break = TableBreak(lines[starts[0] - 1], Interval(title_line=first_line), first_line)
    raise second_table_refusal([table_break], log)


def _starts_again_at(starts: list[int], values: Floats) -> bool:
    """Whether the first two blocks rise throughout, or fall throughout, and the second starts back within the first."""
    first, second = np.split(values, starts)[:2]
    if min(len(first), len(second)) < _FEWEST_BLOCK_ROWS:
        return False
    direction = np.sign(first[1] - first[0])
    are_in_order = all((direction * np.diff(block) > 0).all() for block in (first, second))
    return are_in_order and bool(direction * (second[0] - first[-1]) < 0)


def _labels_blocks(builder: ColumnBuilder, first: slice, second: slice) -> bool:
    """Whether the column has one value in the first block, and another in the second."""
    column = builder.cells if builder.kind == "text" else builder.values
    in_first = set(column[first])
    in_second = set(column[second])
    return len(in_first) == len(in_second) == 1 and in_first != in_second
