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


def is_roomy(cells: int, names: Sequence[str], figures: Figures) -> bool:
    """Whether decimal points can line up, with two spaces between columns."""
    return cells - max(map(width, names)) >= figures_width(_lined_up(figures)) + len(figures)


def table_lines(cells: int, names: Sequence[str], figures: Figures) -> list[str]:
    """The headings first. If there is room, decimal points line up and the columns spread out."""
    room = cells - max(map(width, names))
    lined_up = _lined_up(figures)
    if room >= figures_width(lined_up):
        figures = lined_up
    gap = min(1 + max(room - figures_width(figures), 0) // max(len(figures), 1), _WIDEST_GAP)
    return aligned([["", *figures], *zip(names, *figures.values(), strict=True)], gap)


def write_table(inside: Frame, lines: Sequence[str], cursor: int, focused: bool) -> None:
    """From the top row."""
    inside.write(1, 0, lines[0], ink.QUIET)
    for index, line in enumerate(lines[1:]):
        inside.write(1, 1 + index, line, ink.ACCENT if focused and index == cursor else ink.PLAIN)
    inside.write(0, 1 + cursor, "▸", ink.ACCENT if focused else ink.QUIET)


def _lined_up(figures: Figures) -> Figures:
    return {heading: _on_decimal_points(cells) for heading, cells in figures.items()}


def _on_decimal_points(cells: list[str]) -> list[str]:
    """A column with anything but plain numbers stays as it is."""
    if not all(_PLAIN_NUMBER.fullmatch(cell) for cell in cells):
        return cells
    fractions = [len(cell) - cell.index(".") if "." in cell else 0 for cell in cells]
    return [cell + " " * (max(fractions) - fraction) for cell, fraction in zip(cells, fractions, strict=True)]
