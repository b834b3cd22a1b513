import numpy as np
import polars as pl
import pytest

from tui_regress.data.table import NumberColumn, Table, TextColumn
from tui_regress.formula.columns import values_of
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.parse import parse
from tui_regress.formula.spec import learn_spec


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


@pytest.fixture(scope="session")
def survey():
    """Seeded columns of every kind. `gappy`, `holey` and `maybe` have missing values, and `zeros` has ties at 0."""
    random = np.random.default_rng(11)
    count = 90

    def text(name, choices):
        return TextColumn(name, pl.Series([choices[index] for index in random.integers(len(choices), size=count)]))

    def with_gaps(values):
        return np.where(random.random(count) < 0.1, np.nan, values)

    return Table(
        (
            NumberColumn("y", random.normal(20, 3, count)),
            NumberColumn("x", random.normal(0, 2, count).round(3)),
            NumberColumn("size", random.integers(1, 100, count).astype(float)),
            NumberColumn("cyl", random.choice([4.0, 6.0, 8.0], count)),
            NumberColumn("gappy", with_gaps(random.normal(5, 2, count))),
            NumberColumn("zeros", np.maximum(0, random.integers(-4, 9, count)).astype(float)),
            NumberColumn("day", random.integers(-2_000, 20_000, count).astype(float), "date"),
            NumberColumn("time", random.integers(473_000, 475_000, count) / 24, "date"),
            text("arm", ["drug", "placebo", "sham"]),
            text("was", ["placebo", "sham", "waiting"]),
            text("holey", ["p", "q", "r", "p", "q", "r", None]),
            text("passed", ["no", "yes"]),
            text("flag", ["TRUE", "FALSE"]),
            text("maybe", ["true", "false", "true", "false", None]),
        )
    )


@pytest.fixture
def learned():
    """Gives a formula's spec, and the values of its columns."""

    def learn(text, table, included=None):
        formula = parse(text, table)
        table = with_lag_columns(table, formula.lags)
        return learn_spec(formula, table, included), values_of(table, formula.columns)

    return learn
