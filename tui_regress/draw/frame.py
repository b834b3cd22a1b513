"""A rectangle of character cells. Text put into one is made printable, so nothing in it can command a terminal."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tui_regress.base.rect import Rect
from tui_regress.base.text import char_width, printable, shorten, width, wrap
from tui_regress.draw import ink

Codes = NDArray[np.uint32]
Inked = tuple[str, int]

SPACE, BRAILLE = ord(" "), 0x2800
# A wide or accented cluster is held as a private code; the right half of a wide one is CONTINUED.
CONTINUED, NARROW_CLUSTERS, WIDE_CLUSTERS = 0, 0xF0000, 0x100000
clusters: dict[int, str] = {}
_cluster_codes: dict[str, int] = {}


def _cluster_code(cluster: str) -> int:
    if cluster not in _cluster_codes:
        if len(clusters) >= 0xFFF0:
            return ord("?")
        code = (WIDE_CLUSTERS if char_width(cluster[0]) == 2 else NARROW_CLUSTERS) + len(clusters)
        _cluster_codes[cluster], clusters[code] = code, cluster
    return _cluster_codes[cluster]


@lru_cache(maxsize=4096)
def codes_of(text: str) -> Codes:
    text = printable(text)
    if text.isascii() or all(char_width(char) == 1 for char in set(text)):
        return np.frombuffer(text.encode("utf-32-le"), "<u4")
    parts: list[str] = []
    for char in text:
        if char_width(char):
            parts.append(char)
        elif parts:
            parts[-1] += char
    codes: list[int] = []
    for part in parts:
        wide = char_width(part[0]) == 2
        codes += [_cluster_code(part) if wide or len(part) > 1 else ord(part), *[CONTINUED] * wide]
    return np.array(codes, np.uint32)


class Frame:
    def __init__(self, chars: Codes, inks: NDArray[np.uint8]) -> None:
        self.chars, self.inks = chars, inks
        self.height, self.width = chars.shape

    @staticmethod
    def blank(width: int, height: int) -> "Frame":
        return Frame(np.full((height, width), SPACE, np.uint32), np.zeros((height, width), np.uint8))

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    def part(self, rect: Rect) -> "Frame":
        """A view: drawing on it draws here, and is clipped to it."""
        area = np.s_[rect.top : rect.top + max(rect.height, 0), rect.left : rect.left + max(rect.width, 0)]
        return Frame(self.chars[area], self.inks[area])

    def copy(self) -> "Frame":
        return Frame(self.chars.copy(), self.inks.copy())

    def clear(self) -> None:
        self.chars[:], self.inks[:] = SPACE, ink.PLAIN

    def paste(self, other: "Frame") -> None:
        area = np.s_[: min(self.height, other.height), : min(self.width, other.width)]
        self.chars[area], self.inks[area] = other.chars[area], other.inks[area]

    def write(self, column: int, row: int, text: str, style: int = ink.PLAIN) -> int:
        """Returns the column after the text."""
        codes = codes_of(text)
        start, stop = max(column, 0), min(column + len(codes), self.width)
        if 0 <= row < self.height and start < stop:
            self.chars[row, start:stop] = codes[start - column : stop - column]
            self.inks[row, start:stop] = style
        return column + len(codes)

    def write_all(self, column: int, row: int, parts: Iterable[Inked], margin: int = 0) -> int:
        """Ends with an ellipsis where the parts would come within `margin` of the right edge."""
        for text, style in parts:
            column = self.write(column, row, shorten(text, self.width - margin - column), style)
        return column

    def write_right(self, end: int, row: int, text: str, style: int = ink.PLAIN) -> int:
        """Returns the column at which the text starts."""
        self.write(end - width(text), row, text, style)
        return end - width(text)

    def paragraph(self, row: int, text: str, style: int = ink.PLAIN, margin: int = 1) -> int:
        """Returns the row after it."""
        cells = max(self.width - 2 * margin, 1)
        lines, room = wrap(text, cells), max(self.height - row, 0)
        for index, line in enumerate(lines[:room]):
            self.write(
                margin, row + index, shorten(f"{line}…", cells) if index + 1 == room < len(lines) else line, style
            )
        return row + len(lines)

    def centred(self, text: str, style: int = ink.QUIET) -> None:
        lines = wrap(text, max(min(self.width - 2, 60), 1))
        for row, line in enumerate(lines, max((self.height - len(lines)) // 2, 0)):
            self.write((self.width - width(line)) // 2, row, line, style)

    def lay(self, layer: Codes, style: int) -> None:
        """Draws the cells of `layer` that are not 0."""
        layer = layer[: self.height, : self.width]
        drawn = layer != 0
        self.chars[drawn], self.inks[drawn] = layer[drawn], style

    def border(self, title: str, focused: bool) -> "Frame":
        """Returns the inside."""
        if self.width >= 2 and self.height >= 2:
            style = ink.FOCUS if focused else ink.FAINT
            self.chars[:, 0] = self.chars[:, -1] = ord("│")
            self.inks[:, 0] = self.inks[:, -1] = style
            self.write(0, 0, f"╭{'─' * (self.width - 2)}╮", style)
            self.write(0, self.height - 1, f"╰{'─' * (self.width - 2)}╯", style)
            if title and self.width > 7:
                self.write(2, 0, f" {shorten(title, self.width - 6)} ", ink.STRONG if focused else ink.PLAIN)
        return self.part(self.rect.inside)

    def caption(self, parts: list[Inked], row: int = -1, right: bool = False) -> int:
        """Text set into the bottom border, or the top. Returns the cells that it takes."""
        cells = min(sum(width(text) for text, _ in parts), self.width - 6)
        if cells <= 0:
            return 0
        row, start = row % max(self.height, 1), self.width - cells - 4 if right else 2
        self.write(self.write_all(self.write(start, row, " "), row, parts, 3), row, " ")
        return cells + 2

    def mend(self) -> None:
        """Blanks a wide character that was cut in half."""
        if clusters and self.width:
            wide, continued = self.chars >= WIDE_CLUSTERS, self.chars == CONTINUED
            whole = wide[:, :-1] & continued[:, 1:]
            wide[:, :-1] &= ~whole
            continued[:, 1:] &= ~whole
            self.chars[wide | continued] = SPACE
