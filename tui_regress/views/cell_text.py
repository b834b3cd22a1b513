"""A value as its column shows it."""

import math

from tui_regress.base.numbers import UNDEFINED, brief, date_text, digits_to_resolve
from tui_regress.data.table import Column, TextColumn


def cell_text(column: Column, value: float, resolution: float = 0.0) -> str:
    """A number gets enough digits to show a change of `resolution`."""
    if not math.isfinite(value):
        return UNDEFINED
    if isinstance(column, TextColumn):
        return column.levels[int(value)]
    if column.kind == "date":
        return date_text(value)
    return brief(value, digits_to_resolve(value, resolution))
