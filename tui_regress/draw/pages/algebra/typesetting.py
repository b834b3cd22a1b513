"""Matrices and fractions as lines of text."""

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import brief
from tui_regress.base.text import aligned, pad, width

Lines = list[str]


def matrix(
    name: str, values: Floats, *, gap_row: int | None = None, gap_column: int | None = None, digits: int = 4
) -> Lines:
    """In brackets, under its name. Dots stand for what is left out before the given row and column."""
    rows = [[brief(value, digits) for value in row] for row in values.reshape(len(values), -1).tolist()]
    if gap_column is not None:
        for row in rows:
            row.insert(gap_column, "…")
    if gap_row is not None:
        rows.insert(gap_row, ["⋮"] * len(rows[0]))
    lines = _bracketed(aligned(rows, gap=2, left=()))
    return [name.center(width(lines[0])), *lines]


def _bracketed(lines: Lines) -> Lines:
    if len(lines) == 1:
        return [f"[ {lines[0]} ]"]
    first, *middle, last = lines
    return [f"⎡ {first} ⎤", *(f"⎢ {line} ⎥" for line in middle), f"⎣ {last} ⎦"]


def sign(text: str) -> Lines:
    """To stand between matrices, level with their middles and not with their names."""
    return ["", text]


def fraction(numerator: str, denominator: str) -> Lines:
    cells = max(len(numerator), len(denominator))
    return [numerator.center(cells), "─" * cells, denominator.center(cells)]


def side_by_side(*parts: Lines) -> Lines:
    """Each is centred in the height of the tallest."""
    height = max(map(len, parts))
    columns = []
    for part in parts:
        rows_above = (height - len(part)) // 2
        rows_below = height - len(part) - rows_above
        lines = [""] * rows_above + part + [""] * rows_below
        cells = max(map(width, part))
        columns.append([pad(line, cells) for line in lines])
    return [" ".join(row) for row in zip(*columns, strict=True)]
