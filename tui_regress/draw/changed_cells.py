"""What to send to turn the frame on screen into the next one."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise
from operator import attrgetter

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw import ground, ink
from tui_regress.draw.cell_codes import (
    CONTINUED,
    FIRST_CLUSTER_CODE,
    FIRST_WIDE_CODE,
    SPACE,
    Codes,
    any_cluster_codes,
    as_string,
    text_of,
)
from tui_regress.draw.encode import change_of_pen, spelling
from tui_regress.draw.frame import Frame
from tui_regress.draw.pens import PenNumbers, pens_for

_ROW_DOWN = "\x1bD"
_ROW_UP = "\x1bM"
_FEWEST_BLANKS_ERASED = 12  # which take more bytes than erasing them and stepping over them
_MANY_BLANKS = re.compile(f" {{{_FEWEST_BLANKS_ERASED},}}")
_WIDEST_GAP_FILLED = 3  # blank cells; stepping over more is no longer than sending them
_LAST_ASCII = ord("~")
_PLAIN_PEN = 0
_ANY_PEN = 0xFFFF  # for a blank cell, which every pen without a background draws alike
_UNKNOWN_ROW = -1


@cache
def _move_to(column: int, row: int) -> str:
    return f"\x1b[{row + 1};{column + 1}H"


@cache
def _move_by(columns: int, rows: int) -> str:
    return _move_down(rows) + _move_across(columns)


def _move_down(rows: int) -> str:
    if rows > 0:
        return _ROW_DOWN if rows == 1 else f"\x1b[{rows}B"
    if rows < 0:
        return _ROW_UP if rows == -1 else f"\x1b[{-rows}A"
    return ""


def _move_across(columns: int) -> str:
    if columns > 0:
        return "\x1b[C" if columns == 1 else f"\x1b[{columns}C"
    return min("\b" * -columns, f"\x1b[{-columns}D", key=len)


def _erased(blanks: re.Match[str]) -> str:
    """The last is written, so that the cursor ends where it would have, even at the right edge."""
    count = len(blanks[0]) - 1
    return f"\x1b[{count}X{_move_across(count)} "


def _has_no_background(pen: int) -> bool:
    return pen < ink.FIRST_FILLED


class _Run(Struct):
    """Cells side by side that are sent with one pen."""

    row: int
    column: int
    cells: str
    pen: int


class _Output:
    """Collects what is sent, and tracks the cursor and the colour so as to send no more than is needed."""

    def __init__(self, style: TerminalStyle, width: int) -> None:
        self.pens = pens_for(style)
        self._width = width
        self._spelling = spelling(style.glyphs)
        self._pieces: list[str] = []
        self._row = _UNKNOWN_ROW
        self._column = 0
        self._pen = _PLAIN_PEN

    def write(self, column: int, row: int, cells: str, pen: int) -> None:
        self._pieces.append(self._move(column, row))
        if pen != self._pen:
            self._take_pen(pen)
        text = cells.translate(self._spelling)
        # Terminals disagree on the background that erasing leaves.
        if len(text) >= _FEWEST_BLANKS_ERASED and _has_no_background(pen):
            text = _MANY_BLANKS.sub(_erased, text)
        self._pieces.append(text)
        self._row = row
        self._column = column + len(cells)

    def _move(self, column: int, row: int) -> str:
        """The shortest. An edge that runs down the screen is mostly steps of one row."""
        to_place = _move_to(column, row)
        # After the last column, terminals disagree on where the cursor is.
        if self._row == _UNKNOWN_ROW or self._column >= self._width:
            return to_place
        from_cursor = _move_by(column - self._column, row - self._row)
        return from_cursor if len(from_cursor) < len(to_place) else to_place

    def _take_pen(self, pen: int) -> None:
        self._pieces.append(change_of_pen(self.pens.escape(self._pen), self.pens.escape(pen)))
        self._pen = pen

    def forget_cursor(self) -> None:
        self._row = _UNKNOWN_ROW

    def finished(self) -> str:
        self._take_pen(_PLAIN_PEN)
        return "".join(self._pieces)


def difference(shown: Frame, frame: Frame, style: TerminalStyle) -> str:
    """What turns the frame on screen into the new one."""
    changed = _changed_cells(shown, frame)
    _bridge_gaps(changed, frame)
    output = _Output(style, frame.width)
    if any_cluster_codes():
        changed[:, 1:] |= changed[:, :-1] & (frame.chars[:, 1:] == CONTINUED)
        if style.glyphs == "unicode":
            _send_joined_clusters(output, frame, changed)
    cells = np.flatnonzero(changed)
    chars, pens = output.pens.shown(frame.chars.take(cells), frame.inks.take(cells), frame.grounds.take(cells))
    _send_by_pen(output, _with_blanks_joined(_changed_runs(frame.width, cells, chars, pens), frame))
    return output.finished()


def _changed_cells(shown: Frame, frame: Frame) -> Mask:
    ink_shows = (frame.chars != SPACE) | (np.maximum(frame.inks, shown.inks) >= ink.FIRST_FILLED)
    changed: Mask = (frame.chars != shown.chars) | ((frame.inks != shown.inks) & ink_shows)
    changed |= frame.grounds != shown.grounds
    return changed


def _bridge_gaps(changed: Mask, frame: Frame) -> None:
    """One ASCII character between two changes is shorter to send again than to step over."""
    has_same_pen = (frame.inks[:, 1:] == frame.inks[:, :-1]) & (frame.grounds[:, 1:] == frame.grounds[:, :-1])
    is_between = changed[:, :-2] & changed[:, 2:] & has_same_pen[:, :-1] & has_same_pen[:, 1:]
    middles = frame.chars[:, 1:-1]
    changed[:, 1:-1] |= is_between & (middles >= SPACE) & (middles <= _LAST_ASCII)


def _send_joined_clusters(output: _Output, frame: Frame, changed: Mask) -> None:
    """Sends the changed clusters that have several code points, and updates `changed` to what is still to be sent.

    Terminals disagree on the width of these. One may draw a cluster narrower, so its cells are blanked first;
    or draw each part on its own, so the cells that the parts could cover are sent again afterwards.
    """
    for row, column in np.argwhere(frame.chars >= FIRST_CLUSTER_CODE).tolist():
        code = int(frame.chars[row, column])
        part_count = len(text_of(code))
        if part_count == 1 or not changed[row, column]:
            continue
        cells = 2 if code >= FIRST_WIDE_CODE else 1
        _, pens = output.pens.shown(frame.chars[row], frame.inks[row], frame.grounds[row])
        output.write(column, row, " " * cells, int(pens[column]))
        output.write(column, row, chr(code), int(pens[column]))
        output.forget_cursor()

        end = column + 2 * part_count
        if end < frame.width and frame.chars[row, end] == CONTINUED:
            end += 1
        changed[row, column:end] = True
        changed[row, column : column + cells] = False


def _changed_runs(width: int, cells: Ints, chars: Codes, pens: PenNumbers) -> list[_Run]:
    """In reading order."""
    if not len(cells):
        return []
    pens = np.where((chars == SPACE) & (pens < ink.FIRST_FILLED), np.uint16(_ANY_PEN), pens)
    text = as_string(chars)
    rows, columns = divmod(cells, width)
    starts_run = columns == 0
    starts_run[0] = True
    starts_run[1:] |= (cells[1:] != cells[:-1] + 1) | (pens[1:] != pens[:-1])
    starts = starts_run.nonzero()[0]
    texts = [text[start:stop] for start, stop in pairwise([*starts.tolist(), len(text)])]
    return list(map(_Run, rows[starts].tolist(), columns[starts].tolist(), texts, pens[starts].tolist()))


def _with_blanks_joined(runs: list[_Run], frame: Frame) -> list[_Run]:
    """Blanks go out with the run beside them, which saves a move of the cursor. So do a few that have not changed."""
    is_blank = (frame.chars == SPACE) & (frame.grounds == ground.NONE) & (frame.inks < ink.FIRST_FILLED)
    joined = runs[:1]
    for run in runs[1:]:
        last = joined[-1]
        end = last.column + len(last.cells)
        gap = run.column - end
        pen = _pen_for_both(last.pen, run.pen) if run.row == last.row and gap <= _WIDEST_GAP_FILLED else None
        if pen is not None and (gap == 0 or all(is_blank[run.row, end : run.column].tolist())):
            last.cells += " " * gap + run.cells
            last.pen = pen
        else:
            joined.append(run)
    return joined


def _pen_for_both(one: int, other: int) -> int | None:
    """None unless one pen draws both runs, and any blanks between them."""
    pen = other if one == _ANY_PEN else one
    if other in (pen, _ANY_PEN) and (pen == _ANY_PEN or _has_no_background(pen)):
        return pen
    return None


def _send_by_pen(output: _Output, runs: list[_Run]) -> None:
    """All the cells of one pen go out together, since a move of the cursor is shorter than a change of colour."""
    runs_by_pen = defaultdict(list)
    for run in runs:
        runs_by_pen[_PLAIN_PEN if run.pen == _ANY_PEN else run.pen].append(run)
    for pen, its_runs in sorted(runs_by_pen.items()):
        rises_to_the_right = its_runs[-1].column < its_runs[0].column
        if rises_to_the_right:  # from the bottom up, each run ends near where the next starts
            its_runs.sort(key=attrgetter("row"), reverse=True)
        for run in its_runs:
            output.write(run.column, run.row, run.cells, pen)
