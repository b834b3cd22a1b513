"""The one value that says which regression is being fitted."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.data.edits import Edits
from tui_regress.data.table import Table
from tui_regress.files.source import Dataset
from tui_regress.formula.terms import Formula


@dataclass(frozen=True)
class Errors:
    """How standard errors are estimated."""

    kind: str = "classical"  # a name in `errors.table.ERROR_KINDS`


CLASSICAL_ERRORS = Errors()


class EditedRows(NamedTuple):
    """Numbered from 1, as users see them."""

    excluded: list[int]
    moved: list[int]
    added: list[int]


@dataclass(frozen=True)
class ModelRequest:
    """Equal requests give equal results. It is the key in the cache, what is saved, and what reports describe."""

    data: Dataset
    formula: Formula
    edits: Edits = field(default_factory=Edits)
    errors: Errors = CLASSICAL_ERRORS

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
