"""Noticing that a second table has begun, so that two tables are never read as one."""

from dataclasses import dataclass

from tui_regress.base.errors import InputError
from tui_regress.files.advice import Advice, refusal
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring


@dataclass
class Interval:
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


@dataclass(frozen=True)
class TableBreak:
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
