"""Numbers as people write them, and which decimal mark a column uses."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.files.ahead import map_ahead
from tui_regress.files.spelling import EITHER_MARK, LOOKALIKES, MARKS, SIGN, marks_of, number_pattern

MarkVotes = Counter[str]

_PIECE_ROWS = 1 << 17
_FEWEST_ROWS_IN_CHUNKS = 20_000
_CELLS_FOR_SIGN = 100
_NEGATIVE = r"^[^0-9]*[-(]|-$"


class ParsedNumbers(NamedTuple):
    values: Floats  # NaN where a cell is no number
    sign: str | None  # the currency or percent sign that was dropped


class _Formatted(Struct, frozen=True):
    """Numbers that are written with more than digits and a decimal mark."""

    cells: pl.Series
    rows: Ints
    sign: str | None


def count_votes(cells: Iterable[str]) -> MarkVotes:
    """How many cells can only have a decimal point, how many only a comma, and how many (1,234) either."""
    return Counter(marks_of(cell) for cell in cells if "." in cell or "," in cell)


def choose_mark(column: MarkVotes, whole_file: MarkVotes) -> str | None:
    """A column's mark: its own if most of its cells show it, else the file's."""
    for mark, other in (MARKS, MARKS[::-1]):
        if column[mark] > column[other] + column[EITHER_MARK]:
            return mark
    lead = whole_file["."] - whole_file[","]
    # One cell may be a typo, and must not decide a whole column.
    lead_needed = 2 if column[EITHER_MARK] > 2 else 1
    if abs(lead) < lead_needed:
        return None
    return "." if lead > 0 else ","


def plain_numbers(cells: pl.Series, mark: str | None) -> pl.Series:
    """The quick reading: bare numbers, and null for the rest. While the mark is unknown, whole numbers only."""
    if mark is None:
        return cells.cast(pl.Int64, strict=False).cast(pl.Float64)
    if mark == ",":
        without_points = cells.str.replace(".", "x", literal=True)  # so that 1.234 is left for the slow reading
        cells = without_points.str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)


def copy_numbers(numbers: pl.Series, room: Floats) -> None:
    """Null becomes NaN. Long chunks are copied singly, since joining them first would copy them twice."""
    chunks = numbers.get_chunks() if len(numbers) > _FEWEST_ROWS_IN_CHUNKS else [numbers.rechunk()]
    np.concatenate([chunk.to_numpy() for chunk in chunks], out=room)


def numbers_among(texts: Iterable[str], mark: str | None) -> Floats:
    """The values of flags such as --missing, so that -999 also stands for -999.00."""
    cells = pl.Series(list(texts), dtype=pl.String)
    values = plain_numbers(cells, mark or ".").fill_null(plain_numbers(cells, "."))
    return values.drop_nulls().to_numpy()


def parse_numbers(cells: pl.Series, mark: str) -> ParsedNumbers:
    """A cell with another sign than the column's usual one is in other units, so it is not read."""
    values = np.empty(len(cells))
    signs: list[str] = []  # the first is the column's

    def read_plain(span: slice) -> _Formatted:
        copy_numbers(plain_numbers(cells[span], mark), values[span])
        unread = np.flatnonzero(np.isnan(values[span]))
        texts = cells[span].gather(unread).str.replace_many(LOOKALIKES)
        is_valid = texts.str.contains(number_pattern(mark))
        valid = texts.filter(is_valid)
        return _Formatted(valid, unread[is_valid.fill_null(False).to_numpy()] + span.start, _usual_sign(valid))

    def with_sign_of_column(formatted: _Formatted) -> _Formatted:
        if formatted.sign:
            signs.append(formatted.sign)
        return replace(formatted, sign=signs[0] if signs else None)

    parts = map(with_sign_of_column, map_ahead(read_plain, spans(len(cells), _PIECE_ROWS)))
    for rows, numbers in map_ahead(lambda part: (part.rows, _formatted_numbers(part.cells, mark, part.sign)), parts):
        values[rows] = numbers
    return ParsedNumbers(values, signs[0] if signs else None)


def _usual_sign(cells: pl.Series) -> str | None:
    signed = cells.head(_CELLS_FOR_SIGN)
    if not signed.str.contains(SIGN).all():
        signed = cells.filter(cells.str.contains(SIGN)).head(_CELLS_FOR_SIGN)
    signs = signed.str.extract(SIGN, 0)
    return Counter[str](signs).most_common(1)[0][0] if len(signs) else None


def _formatted_numbers(cells: pl.Series, mark: str, sign: str | None) -> Floats:
    group_mark = EITHER_MARK.replace(mark, "")
    to_drop = [group_mark, "(", ")", " ", "'"]
    if sign:
        to_drop.insert(0, sign)
    digits = pl.col("cell").str.replace_many(to_drop, [""]).str.replace(mark, ".", literal=True).str.strip_chars("-")
    size = digits.cast(pl.Float64, strict=False)
    value = pl.when(pl.col("cell").str.contains(_NEGATIVE)).then(-size).otherwise(size)
    return cells.to_frame("cell").select(value).to_series().to_numpy()
