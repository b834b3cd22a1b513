"""Numbers as people write them, and which decimal mark a column uses."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.files.spelling import LOOKALIKES, MARKS, SIGN, marks_of, number_pattern

EITHER = "".join(MARKS)
Votes = Counter[str]


def vote(cells: Iterable[str]) -> Votes:
    """How many cells can only have a decimal point, how many only a comma, and how many (1,234) either."""
    return Counter(marks_of(cell) for cell in cells if "." in cell or "," in cell)


def choose_mark(own: Votes, whole_file: Votes) -> str | None:
    """A column's mark: its own if most of its cells show it, else the file's."""
    for mark, other in (MARKS, MARKS[::-1]):
        if own[mark] > own[other] + own[EITHER]:
            return mark
    lead = whole_file["."] - whole_file[","]
    # One cell may be a typo, and must not decide a whole column.
    if abs(lead) < (2 if own[EITHER] > 2 else 1):
        return None
    return "." if lead > 0 else ","


def plain_numbers(cells: pl.Expr, mark: str | None) -> pl.Expr:
    """The quick reading: bare numbers, and null for the rest. While the mark is unknown, whole numbers only."""
    if mark is None:
        return cells.cast(pl.Int64, strict=False).cast(pl.Float64)
    if mark == ",":
        cells = cells.str.replace(".", "x", literal=True).str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)


def parse_numbers(cells: pl.Series, mark: str) -> tuple[Floats, list[str]]:
    """Values, or NaN where a cell is no number, and the currency or percent signs that were dropped."""
    values = np.empty(len(cells))
    signs: list[str] = []
    for span in spans(len(cells), 1 << 17):
        part = cells[span]
        values[span] = pl.select(plain_numbers(pl.lit(part), mark)).to_series().to_numpy()
        rows = np.flatnonzero(np.isnan(values[span]))
        if len(rows):
            values[span][rows] = _dressed_numbers(part.gather(rows), mark, signs)
    return values, signs


def _dressed_numbers(cells: pl.Series, mark: str, signs: list[str]) -> Floats:
    """Puts the usual sign in `signs`, if empty. A cell with another sign is in other units, so is not read."""
    cells = cells.str.replace_many(LOOKALIKES)
    valid = cells.str.contains(number_pattern(mark))
    if not signs:
        met = cells.filter(valid & cells.str.contains(SIGN)).head(100).str.extract(SIGN, 0)
        signs.extend(sign for sign, _ in Counter(met).most_common(1))
    dressing = [*signs, *"() '", EITHER.replace(mark, "")]
    digits = pl.col("cell").str.replace_many(dressing, [""]).str.replace(mark, ".", literal=True).str.strip_chars("-")
    size = digits.cast(pl.Float64, strict=False)
    value = pl.when(pl.col("cell").str.contains(r"^[^0-9]*[-(]|-$")).then(-size).otherwise(size)
    return cells.to_frame("cell").select(pl.when(valid).then(value)).to_series().to_numpy()
