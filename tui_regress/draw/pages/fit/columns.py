"""Columns of figures that line up on the decimal point."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tui_regress.base.text import width

DIGITS = 4

_WHOLE_PART = re.compile(r"-?\d+|.?")
_USUAL_FRACTION = len(".0000")  # so that columns hold still as figures change
_GAP = 1
_ROOMY_PITCH = 11
_ROOMY_PANE = 36
_LEAST_PITCH = 8


class DecimalColumns(NamedTuple):
    points: list[int]  # the column of each one's decimal point
    fits: bool  # beside the labels

    def start(self, number: int, text: str) -> int:
        return self.points[number] - _whole_cells(text)

    def has_room_for(self, label: str, first_figure: str) -> bool:
        return 1 + width(label) + _GAP <= self.start(0, first_figure)

    def end(self, number: int) -> int:
        """Of a figure of the usual length."""
        return self.points[number] + _USUAL_FRACTION


def decimal_columns(labels: Sequence[str], rows: Sequence[Sequence[str]], cells: int) -> DecimalColumns:
    """Set against the right margin. A long whole part may lie under the fractions of the column before it."""
    count = len(rows[0])
    last_point = cells - 1 - max(_USUAL_FRACTION, *(_fraction_cells(row[-1]) for row in rows))
    first_point = max(1 + width(label) + _GAP + _whole_cells(row[0]) for label, row in zip(labels, rows, strict=True))
    needs = [_fraction_cells(left) + _GAP + _whole_cells(right) for row in rows for left, right in pairwise(row)]
    pitch = max([_ROOMY_PITCH if cells >= _ROOMY_PANE else _LEAST_PITCH, *needs])
    if last_point - pitch * (count - 1) < first_point:
        last_point += 1  # into the margin
    points = [last_point - pitch * before for before in reversed(range(count))]
    return DecimalColumns(points, fits=points[0] >= first_point)


def _whole_cells(text: str) -> int:
    match = _WHOLE_PART.match(text)
    return match.end() if match else 0


def _fraction_cells(text: str) -> int:
    return len(text) - _whole_cells(text)
