"""A frame as text: whole, or only the cells in which it differs from the one on screen."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tui_regress.base.glyphs import Glyphs, stand_in
from tui_regress.base.look import Depth, Look
from tui_regress.draw import ink
from tui_regress.draw.frame import CONTINUED, SPACE, Codes, Frame, clusters

_RESET = "\x1b[m"


class _Spelling(dict[int, str]):
    def __init__(self, glyphs: Glyphs) -> None:
        super().__init__({CONTINUED: ""})
        self._glyphs = glyphs

    def __missing__(self, code: int) -> str:
        text = self[code] = stand_in(clusters.get(code) or chr(code), self._glyphs)
        return text


_spelling = cache(_Spelling)


@cache
def _styles(depth: Depth) -> list[Style]:
    return [Style.parse(styles[depth]) for styles in ink.STYLES]


@cache
def _escapes(depth: Depth) -> list[str]:
    """Each starts from a reset, so it can follow any other."""
    codes = (style.render("|", color_system=ColorSystem.EIGHT_BIT).partition("|")[0] for style in _styles(depth))
    return [code.replace("[", "[0;") if code else _RESET for code in codes]


def _text(codes: Codes) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le")


def _runs(frame: Frame, row: int, glyphs: Glyphs) -> Iterator[tuple[str, int]]:
    inks, text = frame.inks[row], _text(frame.chars[row])
    starts = [0, *(np.flatnonzero(inks[1:] != inks[:-1]) + 1).tolist()] if frame.width else []
    for start, stop in zip(starts, [*starts[1:], frame.width], strict=False):
        yield text[start:stop].translate(_spelling(glyphs)), int(inks[start])


def segments(frame: Frame, row: int, look: Look) -> list[Segment]:
    return [Segment(text, _styles(look.depth)[style]) for text, style in _runs(frame, row, look.glyphs)]


def plain_lines(frame: Frame, glyphs: Glyphs = "unicode") -> list[str]:
    return [_text(row).translate(_spelling(glyphs)).rstrip() for row in frame.chars]


def printed(frame: Frame, look: Look) -> str:
    """For a file or a scrolling terminal. Without colour it holds no escape at all."""
    if not look.depth:
        return "\n".join(plain_lines(frame, look.glyphs)) + "\n"
    rows = (_runs(frame, row, look.glyphs) for row in range(frame.height))
    return "".join("".join(_escapes(look.depth)[style] + text for text, style in row) + _RESET + "\n" for row in rows)


def difference(shown: Frame, frame: Frame, look: Look) -> str:
    """Changed cells go out colour by colour, since a move of the cursor is shorter than a change of colour."""
    ink_shows = (frame.chars != SPACE) | (np.maximum(frame.inks, shown.inks) >= ink.FIRST_FILLED)
    changed = (frame.chars != shown.chars) | ((frame.inks != shown.inks) & ink_shows)
    if clusters:
        changed[:, 1:] |= changed[:, :-1] & (frame.chars[:, 1:] == CONTINUED)
    cells = np.flatnonzero(changed)
    if not len(cells):
        return ""
    cells = cells[np.argsort(frame.inks.ravel()[cells], kind="stable")]
    inks = frame.inks.ravel()[cells]
    text = _text(frame.chars.ravel()[cells])
    (rows, columns) = divmod(cells, frame.width)
    starts = np.flatnonzero(np.r_[True, (np.diff(cells) != 1) | (np.diff(inks) != 0) | (columns[1:] == 0)])
    escapes, spelling = _escapes(look.depth), _spelling(look.glyphs)
    pieces, at_row, at_column, escape = [], -1, 0, _RESET
    runs = starts.tolist(), [*starts[1:].tolist(), len(cells)], *(v[starts].tolist() for v in (rows, columns, inks))
    for start, stop, row, column, style in zip(*runs, strict=True):
        if row != at_row or column < at_column:
            pieces.append(f"\x1b[{row + 1};{column + 1}H")
        elif column > at_column:
            pieces.append(f"\x1b[{column - at_column}C")
        if escapes[style] != escape:
            pieces.append(escape := escapes[style])
        pieces.append(text[start:stop].translate(spelling))
        at_row, at_column = row, column + stop - start
    return "".join(pieces) + _RESET * (escape != _RESET)
