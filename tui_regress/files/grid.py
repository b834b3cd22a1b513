"""Cells as text, with the lines that they came from: what every format hands to the rules."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints
from tui_regress.files.spelling import MISSING

HEAD_ROWS = 500  # the rows that a table's layout is judged by
_COULD_BE_THOUSANDS = re.compile(r"-?\d{1,3}\.\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#") and self.cells[0].lower() not in MISSING

    def under(self, columns: list[int]) -> list[str]:
        return [self.cells[j] for j in columns if j < len(self.cells)]


class Block(NamedTuple):
    """Rows of one width. An empty cell is null or "". A block of nothing but bare numbers may hold them parsed."""

    lines: Ints
    cells: pl.DataFrame

    @classmethod
    def of(cls, rows: Sequence[Row], width: int) -> "Block":
        """Cells past `width` are dropped."""
        columns = list(zip(*(row.cells for row in rows), strict=False)) or [()] * width
        cells = pl.DataFrame([pl.Series(str(j), columns[j], pl.String) for j in range(width)])
        return cls(np.array([row.line for row in rows], np.intp), cells)

    def rows(self, which: slice | Ints = slice(None)) -> list[Row]:
        pairs = zip(self.lines[which].tolist(), self.cells[which].rows(), strict=True)
        return [Row(line, [(cell or "").strip() for cell in cells]) for line, cells in pairs]


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells, and the earliest of equals. Lone cells are mostly titles and notes."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: counts[width] / (4 if width == 1 else 1), default=0)


def spelled(value: object, mark: str | None) -> str:
    """A typed cell of a workbook or of JSON, as text that can be read back in only one way."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        if text[-4:-3] == "." and _COULD_BE_THOUSANDS.fullmatch(text):
            text += "0"
        return text.replace(".", ",") if mark == "," else text
    if isinstance(value, datetime.timedelta):
        return spelled(value / datetime.timedelta(days=1), mark)
    return "" if value is None else str(value).strip()
