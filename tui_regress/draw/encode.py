"""A whole frame as text, for a file, a scrolling terminal or a full repaint."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from rich.segment import Segment

from tui_regress.base.glyphs import Glyphs, stand_in
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.cell_codes import as_string, text_of
from tui_regress.draw.frame import Frame
from tui_regress.draw.pens import Escape, pens_for

_RESET = "\x1b[m"
_OWN_FOREGROUND = "39"
_OWN_BACKGROUND = "49"


class Spelling(dict[int, str]):
    """A table for `str.translate`, from a cell's code to what is sent for it. It fills as it is used."""

    def __init__(self, glyphs: Glyphs) -> None:
        super().__init__()
        self._glyphs = glyphs

    def __missing__(self, code: int) -> str:
        self[code] = stand_in(text_of(code), self._glyphs)
        return self[code]


@cache
def spelling(glyphs: Glyphs) -> Spelling:
    return Spelling(glyphs)


def _runs(frame: Frame, row: int, style: TerminalStyle) -> Iterator[tuple[str, int]]:
    """The stretches of a row that have one pen."""
    if not frame.width:
        return
    chars, pens = pens_for(style).shown(frame.chars[row], frame.inks[row], frame.grounds[row])
    text = as_string(chars)
    changes = (np.flatnonzero(pens[1:] != pens[:-1]) + 1).tolist()
    for start, stop in zip([0, *changes], [*changes, frame.width], strict=True):
        yield text[start:stop].translate(spelling(style.glyphs)), int(pens[start])


def segments(frame: Frame, row: int, style: TerminalStyle) -> list[Segment]:
    pens = pens_for(style)
    return [Segment(text, pens.rich_style(pen)) for text, pen in _runs(frame, row, style)]


def shown_lines(frame: Frame, style: TerminalStyle) -> list[str]:
    """The characters that such a terminal shows."""
    chars, _ = pens_for(style).shown(frame.chars, frame.inks, frame.grounds)
    return [as_string(row).translate(spelling(style.glyphs)).rstrip() for row in chars]


def plain_lines(frame: Frame, glyphs: Glyphs = "unicode") -> list[str]:
    """As it shows without colour."""
    return shown_lines(frame, TerminalStyle(depth=0, glyphs=glyphs))


def printed(frame: Frame, style: TerminalStyle) -> str:
    """For a file or a scrolling terminal. Without colour it holds no escape at all."""
    if not style.depth:
        return "\n".join(plain_lines(frame, style.glyphs)) + "\n"
    pens = pens_for(style)
    pieces = []
    for row in range(frame.height):
        escape = Escape()
        for text, pen in _runs(frame, row, style):
            pieces.append(change_of_pen(escape, pens.escape(pen)) + text)
            escape = pens.escape(pen)
        pieces.append(f"{_RESET}\n")
    return "".join(pieces)


@cache
def change_of_pen(old: Escape, new: Escape) -> str:
    """Only what differs is sent, since a true colour takes up to 17 bytes."""
    if new == old:
        return ""
    if new == Escape():
        return _RESET
    parameters = []
    if new.attributes != old.attributes:
        parameters.append(f"0;{new.attributes}" if new.attributes else "0")
        old = Escape()
    if new.foreground != old.foreground:
        parameters.append(new.foreground or _OWN_FOREGROUND)
    if new.background != old.background:
        parameters.append(new.background or _OWN_BACKGROUND)
    return f"\x1b[{';'.join(parameters)}m"
