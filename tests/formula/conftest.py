import numpy as np
import polars as pl
import pytest

from tui_regress.data.table import NumberColumn, Table, TextColumn


def _column(name, cells):
    if isinstance(cells, NumberColumn | TextColumn):
        return cells
    if any(isinstance(cell, str) for cell in cells):
        return TextColumn(name, pl.Series(list(cells)))
    return NumberColumn(name, np.array(cells, dtype=float))


@pytest.fixture
def table_of():
    """Makes a table from lists of cells, or from ready columns."""
    return lambda **columns: Table(tuple(_column(name, cells) for name, cells in columns.items()))


@pytest.fixture
def table(table_of):
    return table_of(
        y=[2, 4, 3, 7, 9, 8],
        a=[1, 2, 4, 7, 11, 16],
        b=[3, 1, 4, 1, 5, 9],
        c=[2, 7, 1, 8, 2, 8],
        g="uvwuvw",
        h="ppqqpq",
        k=[6, 4, 6, 1e5, 0.5, 4],
    )
