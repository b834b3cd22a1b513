"""Lagged columns. Each is added to the table, so that any subset of the rows can be evaluated on its own."""

from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.data.table import Column, NumberColumn, Table, TextColumn
from tui_regress.formula.columns import values_of
from tui_regress.formula.evaluation import compute, learn
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.levels import TextLevels
from tui_regress.formula.tree import Lag, Tree, lags_in


class _LaggedNumbers(NumberColumn, frozen=True):
    """Its class tells it from the user's own columns."""


class _LaggedText(TextColumn, frozen=True):
    """Its class tells it from the user's own columns."""


def is_lagged(column: Column) -> bool:
    return isinstance(column, _LaggedNumbers | _LaggedText)


def lag_name(label: str, table: Table) -> str:
    """The name of a lag's column: its label, with primes added if one of the user's columns is named so."""
    taken = {column.name for column in table.columns if not is_lagged(column)}
    while label in taken:
        label += "'"
    return label


def with_lag_columns(table: Table, lags: Iterable[Lag]) -> Table:
    """The table with a column for each of the lags that it does not hold yet."""
    for lag in lags:
        if all(column.name != lag.name for column in table.columns):
            table = replace(table, columns=(*table.columns, _lagged_column(table, lag)))
    return table


def on_whole_table(tree: Tree, table: Table) -> tuple[dict[str, Floats], Knowledge]:
    """The columns that the tree reads, and what it learns from all their rows."""
    values = values_of(with_lag_columns(table, lags_in([tree])), tree.reads)
    return values, learn([tree], values, rows=None)


def _lagged_column(table: Table, lag: Lag) -> Column:
    steps = min(lag.steps, len(table))
    values, knowledge = on_whole_table(lag.tree, table)
    shifted = np.full(len(table), np.nan)
    shifted[steps:] = compute(lag.tree, values, knowledge)[: len(table) - steps]
    return column_of_lag(lag, shifted)


def column_of_lag(lag: Lag, shifted: Floats) -> Column:
    """Of the same kind as what is lagged."""
    levels = lag.tree.operation.levels
    if not isinstance(levels, TextLevels):
        return _LaggedNumbers(lag.name, shifted, kind="date" if lag.tree.kind == "date" else "number")

    import polars as pl

    positions = pl.Series(shifted, nan_to_null=True).cast(pl.UInt32)
    cells = pl.Series(levels.column.levels, dtype=pl.String).gather(positions)
    return _LaggedText(lag.name, cells, order=levels.column.levels)
