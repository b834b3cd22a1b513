"""Cells as text, with the lines that they came from: what text files and workbooks hand to the shared rules."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from msgspec import Struct, field

from tui_regress.base.arrays import Ints, Mask
from tui_regress.files.spelling import is_missing, is_value, is_word

HEAD_ROWS = 500  # the rows that a table's layout is judged by
_COULD_BE_THOUSANDS = re.compile(r"-?\d{1,3}\.\d{3}")
_LONE_CELL_WEIGHT = 0.25  # rows of one cell are mostly titles and notes


class Row(Struct, frozen=True):
    line: int
    cells: list[str]  # stripped
    is_quoted: bool = False  # whether the file marks the first cell as text

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_empty(self) -> bool:
        return not any(self.cells)

    def is_comment(self, mark: str) -> bool:
        first = self.cells[0]
        if not first.startswith(mark) or is_missing(first):
            return False
        # A spreadsheet also puts quotes around a comment that holds a comma.
        return not self.is_quoted or len(self.filled) == 1

    def under(self, columns: list[int]) -> list[str]:
        return [self.cells[column] for column in columns if column < len(self.cells)]

    def has_values_under(self, columns: list[int]) -> bool:
        return any(map(is_value, self.under(columns)))

    def is_data_under(self, columns: list[int]) -> bool:
        return self.has_values_under(columns) and not any(map(is_word, self.under(columns)))


def no_lines() -> Ints:
    return np.empty(0, np.intp)


class Block(Struct, frozen=True):
    """Rows of one width. An empty cell is null or "". Columns of bare numbers may be parsed, if each row has one."""

    lines: Ints
    cells: pl.DataFrame
    empty_lines: Ints = field(default_factory=no_lines)  # those among these rows that have been taken out
    quoted_lines: Ints = field(default_factory=no_lines)  # those that start with a quote, if that could matter
    as_text: Callable[[], "Block"] | None = None  # where only some columns are parsed, the same rows with none

    @classmethod
    def of(cls, rows: Sequence[Row], width: int) -> "Block":
        """Each row has at least `width` cells, and the rest are dropped."""
        columns = list(zip(*(row.cells for row in rows), strict=False)) if rows else [()] * width
        cells = pl.DataFrame([pl.Series(str(index), columns[index], pl.String) for index in range(width)])
        return cls(np.array([row.line for row in rows], np.intp), cells)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_parsed(self) -> bool:
        return any(column_type != pl.String for column_type in self.cells.dtypes)

    def where(self, wanted: Mask) -> "Block":
        if wanted.all():
            return self
        return Block(self.lines[wanted], self.cells.filter(wanted), self.empty_lines, self.quoted_lines)

    def rows(self, which: slice | Ints = slice(None)) -> list[Row]:
        lines = self.lines[which]
        are_quoted = np.isin(lines, self.quoted_lines)
        rows = []
        for line, cells, is_quoted in zip(lines.tolist(), self.cells[which].rows(), are_quoted.tolist(), strict=True):
            rows.append(Row(line, [(cell or "").strip() for cell in cells], is_quoted))
        return rows


Rows = Block | list[Row]


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells, and the earliest of equals."""
    weights: dict[int, float] = dict(Counter(len(row.cells) for row in rows))
    if 1 in weights:
        weights[1] *= _LONE_CELL_WEIGHT
    return max(weights, key=lambda width: weights[width], default=0)


def spell_for_reading(value: object, decimal_mark: str | None) -> str:
    """A typed cell of a workbook or of JSON, as text that can be read back in only one way."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        if text[-4:-3] == "." and _COULD_BE_THOUSANDS.fullmatch(text):
            text += "0"
        return text.replace(".", ",") if decimal_mark == "," else text
    if isinstance(value, datetime.timedelta):
        return spell_for_reading(value / datetime.timedelta(days=1), decimal_mark)
    return "" if value is None else str(value).strip()
