"""A frame as text: whole, or only the cells in which it differs from the one on screen."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tui_regress.base.arrays import Ints, Mask
from tui_regress.base.glyphs import Glyphs, stand_in
from tui_regress.base.terminal_style import Depth, TerminalStyle
from tui_regress.draw import ink
from tui_regress.draw.cell_codes import (
    CONTINUED,
    FIRST_CLUSTER_CODE,
    FIRST_WIDE_CODE,
    SPACE,
    any_cluster_codes,
    as_string,
    text_of,
)
from tui_regress.draw.frame import Frame, Inked

_RESET = "\x1b[m"
_UNKNOWN_ROW = -1


class _Spelling(dict[int, str]):
    """A table for `str.translate`, from a cell's code to what is sent for it. It fills as it is used."""

    def __init__(self, glyphs: Glyphs) -> None:
        super().__init__()
        self._glyphs = glyphs

    def __missing__(self, code: int) -> str:
        self[code] = stand_in(text_of(code), self._glyphs)
        return self[code]


@cache
def _spelling(glyphs: Glyphs) -> _Spelling:
    return _Spelling(glyphs)


@cache
def _rich_styles(depth: Depth) -> list[Style]:
    return [Style.parse(styles[depth]) for styles in ink.STYLES]


@cache
def _escapes(depth: Depth) -> list[str]:
    """For each ink. Each starts from a reset, so it can follow any other."""
    escapes = []
    for style in _rich_styles(depth):
        escape, _ = style.render("|", color_system=ColorSystem.EIGHT_BIT).split("|")
        escapes.append(escape.replace("[", "[0;") or _RESET)
    return escapes


def _runs(frame: Frame, row: int, glyphs: Glyphs) -> Iterator[Inked]:
    """The stretches of a row that have one ink."""
    if not frame.width:
        return
    inks = frame.inks[row]
    text = as_string(frame.chars[row])
    changes = (np.flatnonzero(inks[1:] != inks[:-1]) + 1).tolist()
    for start, stop in zip([0, *changes], [*changes, frame.width], strict=True):
        yield text[start:stop].translate(_spelling(glyphs)), int(inks[start])


def segments(frame: Frame, row: int, style: TerminalStyle) -> list[Segment]:
    rich_styles = _rich_styles(style.depth)
    return [Segment(text, rich_styles[run_ink]) for text, run_ink in _runs(frame, row, style.glyphs)]


def plain_lines(frame: Frame, glyphs: Glyphs = "unicode") -> list[str]:
    return [as_string(row).translate(_spelling(glyphs)).rstrip() for row in frame.chars]


def printed(frame: Frame, style: TerminalStyle) -> str:
    """For a file or a scrolling terminal. Without colour it holds no escape at all."""
    if not style.depth:
        return "\n".join(plain_lines(frame, style.glyphs)) + "\n"
    escapes = _escapes(style.depth)
    pieces = []
    for row in range(frame.height):
        pieces += [escapes[run_ink] + text for text, run_ink in _runs(frame, row, style.glyphs)]
        pieces.append(f"{_RESET}\n")
    return "".join(pieces)


class _Output:
    """Collects what is sent, and tracks the cursor and the colour so as to send no more than is needed."""

    def __init__(self, style: TerminalStyle) -> None:
        self._escapes = _escapes(style.depth)
        self._spelling = _spelling(style.glyphs)
        self._pieces: list[str] = []
        self._row = _UNKNOWN_ROW
        self._column = 0
        self._escape = _RESET

    def write(self, column: int, row: int, cells: str, cells_ink: ink.Ink) -> None:
        if row != self._row or column < self._column:
            self._pieces.append(f"\x1b[{row + 1};{column + 1}H")
        elif column > self._column:
            self._pieces.append(f"\x1b[{column - self._column}C")
        if self._escapes[cells_ink] != self._escape:
            self._escape = self._escapes[cells_ink]
            self._pieces.append(self._escape)
        self._pieces.append(cells.translate(self._spelling))
        self._row = row
        self._column = column + len(cells)

    def forget_cursor(self) -> None:
        self._row = _UNKNOWN_ROW

    def finished(self) -> str:
        if self._escape != _RESET:
            self._pieces.append(_RESET)
        return "".join(self._pieces)


def difference(shown: Frame, frame: Frame, style: TerminalStyle) -> str:
    """What turns the frame on screen into the new one."""
    changed = _changed_cells(shown, frame)
    output = _Output(style)
    if any_cluster_codes():
        changed[:, 1:] |= changed[:, :-1] & (frame.chars[:, 1:] == CONTINUED)
        if style.glyphs == "unicode":
            _send_joined_clusters(output, frame, changed)
    _send_by_ink(output, frame, np.flatnonzero(changed))
    return output.finished()


def _changed_cells(shown: Frame, frame: Frame) -> Mask:
    ink_shows = (frame.chars != SPACE) | (np.maximum(frame.inks, shown.inks) >= ink.FIRST_FILLED)
    changed: Mask = (frame.chars != shown.chars) | ((frame.inks != shown.inks) & ink_shows)
    return changed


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
        cluster_ink = int(frame.inks[row, column])
        output.write(column, row, " " * cells, cluster_ink)
        output.write(column, row, chr(code), cluster_ink)
        output.forget_cursor()

        end = column + 2 * part_count
        if end < frame.width and frame.chars[row, end] == CONTINUED:
            end += 1
        changed[row, column:end] = True
        changed[row, column : column + cells] = False


def _send_by_ink(output: _Output, frame: Frame, cells: Ints) -> None:
    """All the cells of one ink go out together, since a move of the cursor is shorter than a change of colour."""
    if not len(cells):
        return
    cells = cells[np.argsort(frame.inks.ravel()[cells], kind="stable")]
    inks = frame.inks.ravel()[cells]
    text = as_string(frame.chars.ravel()[cells])
    rows, columns = divmod(cells, frame.width)
    breaks_run = (np.diff(cells) != 1) | (np.diff(inks) != 0) | (columns[1:] == 0)
    breaks = (np.flatnonzero(breaks_run) + 1).tolist()
    starts = [0, *breaks]
    stops = [*breaks, len(cells)]
    runs = zip(starts, stops, columns[starts].tolist(), rows[starts].tolist(), inks[starts].tolist(), strict=True)
    for start, stop, column, row, run_ink in runs:
        output.write(column, row, text[start:stop], run_ink)
