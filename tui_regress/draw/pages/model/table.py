"""A table of figures, with a name for each row and a cursor."""

import re
from collections.abc import Sequence

from tui_regress.base.text import aligned, width
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame

Figures = dict[str, list[str]]  # each column's cells, by its heading

_WIDEST_GAP = 4
_PLAIN_NUMBER = re.compile(r"-?[\d.]*")


def figures_width(figures: Figures) -> int:
    """With a space before each column."""
    return sum(1 + max(map(len, [heading, *cells])) for heading, cells in figures.items())


def write_table(inside: Frame, names: Sequence[str], figures: Figures, cursor: int, focused: bool) -> None:
    """From the top row. If there is room, decimal points line up and the columns spread out."""
    lined_up = {heading: _on_decimal_points(cells) for heading, cells in figures.items()}
    if inside.width - 2 - max(map(width, names)) >= figures_width(lined_up):
        figures = lined_up
    rows = [["", *figures], *zip(names, *figures.values(), strict=True)]
    spare = inside.width - 2 - max(map(width, names)) - figures_width(figures)
    gap = min(1 + max(spare, 0) // (len(figures) + 1), _WIDEST_GAP)
    headings, *lines = aligned(rows, gap)
    inside.write(1, 0, headings, ink.QUIET)
    for index, line in enumerate(lines):
        inside.write(1, 1 + index, line, ink.ACCENT if focused and index == cursor else ink.PLAIN)
    inside.write(0, 1 + cursor, "▸", ink.ACCENT if focused else ink.QUIET)


def _on_decimal_points(cells: list[str]) -> list[str]:
    """A column with anything but plain numbers stays as it is."""
    if not all(_PLAIN_NUMBER.fullmatch(cell) for cell in cells):
        return cells
    fractions = [len(cell) - cell.index(".") if "." in cell else 0 for cell in cells]
    return [cell + " " * (max(fractions) - fraction) for cell, fraction in zip(cells, fractions, strict=True)]
