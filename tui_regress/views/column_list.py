"""The Data page's list of columns: their order, their parts in the model, and which is highlighted."""

import math
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import UNDEFINED
from tui_regress.base.text import width
from tui_regress.data.table import Table
from tui_regress.formula.tree import source_columns_of
from tui_regress.regression.request import Recipe
from tui_regress.state.dialogs import Search
from tui_regress.state.state import State

if TYPE_CHECKING:
    from tui_regress.regression.columns.gains import Gains

RESPONSE = "response"
PREDICTOR = "predictor"
FILTER = "filter"

Parts = dict[str, list[str]]  # for each part that a column plays, the terms or expressions in which it does


class ColumnList(Struct, frozen=True, eq=False, dict=True):
    names: list[str]  # as they are listed
    parts: dict[str, Parts]  # of the columns that have any
    gains: "Gains | None"  # None while they are computed
    first_choice: str  # highlighted until the user chooses
    # Of all the columns, so that the page holds still during a search.
    widest_name: int
    column_count: int

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}


def column_list(state: State) -> ColumnList:
    """Every column, or during a search those that match. It never waits for the gains."""
    from tui_regress.regression.columns.gains import column_gains  # late, so that starting does not wait for it

    request = state.request
    gains = if_ready(lambda: column_gains(state.model))
    query = state.dialog.query if isinstance(state.dialog, Search) else ""
    return _listed(request.table, request.recipe, gains, query)


def highlighted_column(state: State) -> str:
    listed = column_list(state)
    name = state.view.highlighted_column
    return name if name in listed.places else listed.first_choice


def score_in_words(adjusted_r_squared: float) -> str:
    """To the same places as the gains."""
    return f"adj. R² {adjusted_r_squared:z.3f}" if math.isfinite(adjusted_r_squared) else f"adj. R² {UNDEFINED}"


@cached(keep=4)
def _listed(table: Table, recipe: Recipe, gains: "Gains | None", query: str) -> ColumnList:
    """The formula's columns come first, in its own order; then the others, the most gainful first."""
    formula = recipe.formula
    parts = _parts(recipe)
    in_formula = dict.fromkeys(formula.columns)
    others = [column.name for column in table.columns if column.name not in in_formula]
    candidates = others
    if gains:
        others = sorted(others, key=gains.rank_of)
        candidates = [name for name in others if not gains.by_column[name].obstacle]
    names = [*in_formula, *others]
    widest_name = max(map(width, names))
    column_count = len(names)
    choices = [*candidates[:1], *formula.predictors[:1], *formula.columns]
    if query:
        names = _matches([*(column.name for column in table.columns), *in_formula], query)
        choices = names or choices
    return ColumnList(
        names=names,
        parts=parts,
        gains=gains,
        first_choice=choices[0],
        widest_name=widest_name,
        column_count=column_count,
    )


def _matches(names: list[str], query: str) -> list[str]:
    """An exact match first, then those that begin so. Gains play no part, so the same keys find the same column."""
    folded = query.casefold()
    holding = [name for name in dict.fromkeys(names) if folded in name.casefold()]
    return sorted(holding, key=lambda name: (name.casefold() != folded, not name.casefold().startswith(folded)))


def _parts(recipe: Recipe) -> dict[str, Parts]:
    formula = recipe.formula
    uses_by_part: dict[str, list[tuple[str, tuple[str, ...]]]] = {
        RESPONSE: [(formula.response.label, formula.response.columns)],
        PREDICTOR: [(term.label, term.columns) for term in formula.terms],
        "offset": [(offset.label, offset.columns) for offset in formula.offsets],
        "absorbed": [(effect.label, effect.columns) for effect in formula.absorbed],
        "weights": [(recipe.weights.text, recipe.weights.source_columns)] if recipe.weights else [],
        "clusters": [(name, (name,)) for name in recipe.clusters],
        "lagged": [(lag.name, source_columns_of([lag.tree])) for lag in formula.lags],
        FILTER: [(recipe.where.text, recipe.where.source_columns)] if recipe.where else [],
    }
    parts: defaultdict[str, Parts] = defaultdict(dict)
    for part, uses in uses_by_part.items():
        for label, columns in uses:
            for column in columns:
                parts[column].setdefault(part, []).append(label)
    return dict(parts)
