"""Cutting lines into cells, and finding the separator to cut at."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tui_regress.files.grid import Row, usual_width
from tui_regress.files.spelling import is_value

_UNCUT = re.compile(r"[\t;|,]|^[-\d.]+ +[-\d.]+$")
_SPACE, _TAB, _NEWLINE = b" \t\n"


@dataclass(frozen=True)
class Separator:
    char: str
    name: str
    gap: int = 0  # in an aligned table, the fewest spaces between two cells

    def tidy(self, text: bytes) -> bytes:
        """Turn each gap of an aligned table into one separator."""
        if not self.gap:
            return text
        codes = np.frombuffer(b"\n" + text, np.uint8)
        gaps = (codes == _SPACE) | (codes == _TAB)
        if self.gap > 1:
            gaps &= (codes == _TAB) | np.roll(gaps, 1) | np.roll(gaps, -1)
        further = gaps & np.roll(gaps | (codes == _NEWLINE), 1)
        codes = np.where(gaps, np.uint8(ord(self.char)), codes).compress(~further)
        return codes[1:].tobytes().replace(self.char.encode() + b"\n", b"\n")

    def cut(self, lines: list[str], first: int) -> tuple[list[Row], list[str]]:
        """Rows, numbered from `first`, and the last lines if they end inside quotes."""
        reader = csv.reader([*(line + "\n" for line in lines), "\n"], delimiter=self.char, skipinitialspace=True)
        rows, start = [], 0
        with suppress(csv.Error):  # a cell grew past the module's limit: its lines are left over too
            for cells in reader:
                if reader.line_num > len(lines):
                    break
                rows.append(Row(first + start, [cell.strip() for cell in cells]))
                start = reader.line_num
        return rows, lines[start:]


_MARKS = [Separator("\t", "tab"), Separator(";", "semicolon"), Separator(",", "comma"), Separator("|", "bar")]
_GAPS = [Separator(" ", "spaces", gap=1), Separator("\t", "two or more spaces", gap=2)]


def split_lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


def choose_separator(head: list[bytes], given: str | None) -> Separator:
    lines = [line for line in head if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    # Titles come first and can be many, so the later lines say more.
    sample = b"".join(line + b"\n" for line in lines[:10] + lines[10:][-30:])
    if given in ("space", " "):
        candidates = _GAPS
    elif given:
        char = "\t" if given in ("tab", "\\t") else given
        return next((mark for mark in _MARKS if mark.char == char), Separator(char, repr(char)))
    else:
        # A tab is always tried: it also stands for a table of one column.
        candidates = [mark for mark in _MARKS if mark.char == "\t" or mark.char.encode() in sample]
        candidates += _GAPS if b" " in sample or b"\t" in sample else []
    return max(candidates, key=lambda separator: _merit(separator, sample))


def _merit(separator: Separator, sample: bytes) -> float:
    """Rows of one width count, and count more if they hold a value and no cell is left uncut."""
    rows = [row for line in split_lines(separator.tidy(sample)) for row in separator.cut([line], 1)[0]]
    width = usual_width(rows)
    merit = 0.0
    for cells in (row.cells[:20] for row in rows if len(row.cells) == width):
        merit += 1 + any(map(is_value, cells)) + all(is_value(cell) for cell in cells if _UNCUT.search(cell))
    if width == 1 and any(_UNCUT.search(row.cells[0]) and not is_value(row.cells[0]) for row in rows if row.cells):
        return merit / 4
    # Spaces also occur within cells, so they need a clear lead.
    return merit * (0.9 if separator.gap else 1) - (width == 1)
