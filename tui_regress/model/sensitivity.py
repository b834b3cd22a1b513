"""How few rows a coefficient's sign and significance rest on."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.numbers import brief, p_clause
from tui_regress.base.text import counted, listed
from tui_regress.data.table import Table
from tui_regress.model.dialogs import Sheet
from tui_regress.model.fitted import Model
from tui_regress.model.notes import row_name
from tui_regress.model.results import coefficients_of
from tui_regress.stats.fragility import ALPHA, Reversal, find_reversal, search_limit

CAUTION = "This is a sensitivity check, not a reason to delete rows."


class Sensitivity(NamedTuple):
    model: Model
    column: int
    robust: bool
    p_value: float
    significance: Reversal | None
    sign: Reversal | None
    shown: int = -1  # which of `rows` the user has stepped to

    @property
    def term(self) -> str:
        return self.model.spec.names[self.column]

    @property
    def rows(self) -> list[int]:
        """Of the smaller set that was found."""
        found = [reversal.rows.tolist() for reversal in (self.significance, self.sign) if reversal]
        return min(found, key=len, default=[])

    @property
    def sentences(self) -> list[str]:
        n, limit = self.model.fit.n, counted(search_limit(self.model.fit), "row")
        if np.isnan(self.p_value):
            return [f"{self.term} has no p-value, so there is nothing to test."]
        crossing, flip = self.significance, self.sign
        return [
            f"It takes at most {len(crossing.rows):,} of {n:,} rows to move {self.term} across p = {ALPHA}: "
            f"without them, {p_clause(crossing.p_value)}."
            if crossing
            else f"No set of up to {limit} was found that takes {self.term} across p = {ALPHA}.",
            f"It takes at most {len(flip.rows):,} of {n:,} rows to change its sign: "
            f"without them, {brief(flip.estimate, 3)}."
            if flip
            else f"No set of up to {limit} was found that changes its sign.",
        ]

    @property
    def headline(self) -> str:
        if self.significance and self.significance.rows.tolist() == self.rows:
            return f"Without them all, {p_clause(self.significance.p_value)}."
        return "Without them all, the sign changes."

    def sheet(self, table: Table) -> Sheet:
        entries = [("·", sentence) for sentence in (*self.sentences, CAUTION)]
        if rows := self.rows:
            names = listed((row_name(table, row) for row in rows[:12]), len(rows))
            entries += [("The rows", ""), ("", f"{names}. Close this, and K steps through them.")]
        return Sheet(f"Fragility of {self.term}", entries)

    @property
    def sentences_with_rows(self) -> list[str]:
        return [
            sentence + (f" Rows: {listed((found.rows[:20] + 1).tolist(), len(found.rows), 20)}." if found else "")
            for sentence, found in zip(self.sentences, (self.significance, self.sign), strict=False)
        ]


def sensitivity(model: Model, column: int, robust: bool) -> Sensitivity:
    p_value = float(coefficients_of(model, robust).p_value[column])
    crossing = find_reversal(model.fit, model, column, "significance", robust)
    # A significant coefficient passes p = 0.05 on its way to the other sign.
    flip = None if p_value < ALPHA and not crossing else find_reversal(model.fit, model, column, "sign", robust)
    return Sensitivity(model, column, robust, p_value, crossing, flip)
