"""The one value that says which regression is being fitted."""

from collections.abc import Iterable
from numbers import Integral
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits
from tui_regress.data.table import Table
from tui_regress.files.source import Dataset
from tui_regress.formula.conditions import Expression
from tui_regress.formula.terms import Formula
from tui_regress.formula.tree import Lag


class Errors(Struct, frozen=True):
    """How standard errors are estimated."""

    kind: str = "classical"  # a name in `errors.table.ERROR_KINDS`
    clusters: tuple[str, ...] = ()  # columns, for clustered errors
    lags: int | None = None  # for Newey-West errors; None leaves it to the number of rows


CLASSICAL_ERRORS = Errors()


class Recipe(NamedTuple):
    """The parts of a request that turn a table into the rows of a fit."""

    formula: Formula
    where: Expression | None
    weights: Expression | None
    clusters: tuple[str, ...]

    @property
    def expressions(self) -> list[Expression]:
        return [expression for expression in (self.where, self.weights) if expression]

    @property
    def columns(self) -> tuple[str, ...]:
        """That the fit reads. A lag counts as a column of its own."""
        in_expressions = [name for expression in self.expressions for name in expression.columns]
        return tuple(dict.fromkeys([*self.formula.columns, *in_expressions, *self.clusters]))

    @property
    def source_columns(self) -> tuple[str, ...]:
        """As `columns`, with each lag replaced by the table's columns that it is made from."""
        in_expressions = [name for expression in self.expressions for name in expression.source_columns]
        return tuple(dict.fromkeys([*self.formula.source_columns, *in_expressions, *self.clusters]))

    @property
    def lags(self) -> tuple[Lag, ...]:
        in_expressions = [lag for expression in self.expressions for lag in expression.lags]
        return tuple(dict.fromkeys([*self.formula.lags, *in_expressions]))


class EditedRows(NamedTuple):
    """Numbered from 1, as users see them."""

    excluded: list[int]
    moved: list[int]
    added: list[int]


class ModelRequest(Struct, frozen=True, cache_hash=True):
    """Equal requests give equal results. It is the key in the cache, what is saved, and what reports describe."""

    data: Dataset
    formula: Formula
    edits: Edits = field(default_factory=Edits)
    errors: Errors = CLASSICAL_ERRORS
    where: Expression | None = None  # the filter: only rows for which it is true are fitted
    weights: Expression | None = None

    @property
    def table(self) -> Table:
        return self.data.table

    @property
    def row_count(self) -> int:
        """Of the table and the added rows, whether or not they are in the fit."""
        return len(self.table) + self.edits.added

    @property
    def cell_count(self) -> int:
        """Roughly how many cells a fit passes over."""
        return self.row_count * (len(self.formula.terms) + 2)

    @property
    def recipe(self) -> "Recipe":
        return Recipe(self.formula, self.where, self.weights, self.errors.clusters)

    @property
    def edited_rows(self) -> EditedRows:
        stored_count = len(self.table)
        return EditedRows(
            excluded=[row + 1 for row in self.edits.excluded],
            moved=[row + 1 for row in self.edits.changed if row < stored_count],
            added=list(range(stored_count + 1, self.row_count + 1)),
        )

    def gives_same_line_as(self, other: "ModelRequest") -> bool:
        """The kind of errors changes what is said about the coefficients, not the coefficients themselves."""
        return replace(self, errors=other.errors) == other

    def excluding(self, row_numbers: Iterable[int]) -> "ModelRequest":
        """With these rows excluded too. They are numbered from 1, and checked, as they come from a user."""
        rows: list[int] = []
        for number in row_numbers:
            if not isinstance(number, Integral) or isinstance(number, bool):
                raise InputError(f"exclude takes row numbers, from 1, not {number!r}")
            if not 1 <= number <= self.row_count:
                raise InputError(f"there is no row {number} to exclude: the rows run from 1 to {self.row_count}")
            rows.append(int(number) - 1)
        excluded = self.edits.excluded.with_rows(np.array(rows, np.intp))
        return replace(self, edits=replace(self.edits, excluded=excluded))
