"""The menu of ways to use the highlighted column, each with what it would give."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from tui_regress.base.cache import Cache, cached
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import counted
from tui_regress.commands.data_page import change_formula
from tui_regress.commands.filtering import with_weights
from tui_regress.commands.menu_shortcuts import shortcuts
from tui_regress.data.table import Column, Table
from tui_regress.formula import choose
from tui_regress.formula.choose import FormulaChange
from tui_regress.formula.seasons import HOUR, MONTH, WEEKDAY
from tui_regress.formula.terms import Formula, quoted
from tui_regress.regression.columns.sample import column_named
from tui_regress.regression.fitting import model_of
from tui_regress.regression.options import clustered_by
from tui_regress.regression.request import CLASSICAL_ERRORS, ModelRequest
from tui_regress.regression.results import model_result
from tui_regress.state.dialogs import Hint, ItemPreview, Menu, MenuItem
from tui_regress.state.state import State
from tui_regress.views.column_list import column_list, highlighted_column, score_in_words

T = TypeVar("T")

_PREVIEWS_REMEMBERED = 64
_SCORE_WIDTH = 15
_SEASON_KEYS = {"m": MONTH, "d": WEEKDAY, "h": HOUR}
_DATES_LOOKED_AT = 10_000
_MOST_LEVELS_PER_GAP = 6  # dates further apart than this many of a season's levels do not show the season
_HINTS = (Hint("↑↓", "choose"), Hint("enter", "do it"), Hint("letter", "do that one"), Hint("esc", "cancel"))


class _Use(NamedTuple):
    key: str
    item: MenuItem[State]


class _ChangeWith(Struct, Generic[T], frozen=True):
    """A `FormulaChange` with one more argument. Unlike a partial, it equals its like, so its preview is remembered."""

    change: Callable[[Formula, Table, str, T], Formula]
    argument: T

    def __call__(self, formula: Formula, table: Table, column: str) -> Formula:
        return self.change(formula, table, column, self.argument)


def choose_use(state: State) -> State:
    name = highlighted_column(state)
    request = state.request
    formula = request.formula
    is_lag = any(lag.name == name for lag in formula.lags)
    column = column_named(request, name)
    if column.fault:
        raise column.fault
    kind = column.kind
    is_response = formula.response.columns == (name,)

    uses = []
    if kind == "number":
        uses.append(_formula_use(state, name, "l", "Log", choose.toggle_log))
    if not is_lag and kind == "date" and not is_response:
        uses += _season_uses(state, column)
    if kind != "text" and not is_response:
        uses.append(_formula_use(state, name, "q", "Square", choose.toggle_square))
        uses.append(_formula_use(state, name, "s", "Spline", choose.toggle_spline))
        uses.append(_formula_use(state, name, "c", "Category", choose.toggle_category))
    if not is_response:
        choose_partner = partial(_choose_partner, name)
        uses.append(
            _Use("i", MenuItem("Interaction with…", "an effect that depends on another column", choose_partner))
        )
    if not is_lag and not is_response:
        uses.append(_formula_use(state, name, "a", "Absorb", choose.toggle_absorbed))
        uses.append(_cluster_use(request, name))
        if kind == "number":
            uses.append(_weight_use(request, name))
    if not uses:
        raise InputError(f"{name} is the response, and only a response of numbers can be transformed.")

    keys = shortcuts({use.key: use.item.choose for use in uses})
    items = [replace(use.item, label=f"{use.key}  {use.item.label}", keys=keys) for use in uses]
    title = f"How to use {name}"
    return state.with_dialog(Menu(title, items, hints=_HINTS, searchable=False, docked=True))


def _formula_use(state: State, name: str, key: str, label: str, change: FormulaChange) -> _Use:
    request = state.request
    is_current = choose.is_applied(change, request.formula, request.table, name)
    return _Use(key, replace(_formula_item(state, name, label, change), is_current=is_current))


def _formula_item(state: State, name: str, label: str, change: FormulaChange) -> MenuItem[State]:
    preview = partial(_preview, state.request, change, name)
    return MenuItem(label, "", partial(change_formula, change, name), preview=preview)


def _season_uses(state: State, column: Column) -> list[_Use]:
    """Monthly dates are offered no day of the week, and daily ones no hour."""
    first_dates = np.unique(column.values[:_DATES_LOOKED_AT])
    shortest_gap = np.fmin.reduce(np.diff(first_dates), initial=np.inf)
    variables = state.request.formula.variables
    uses = []
    for key, season in _SEASON_KEYS.items():
        is_current = any(variable.label == season.written(column.name) for variable in variables)
        if is_current or shortest_gap < _MOST_LEVELS_PER_GAP * season.days:
            item = _formula_item(state, column.name, season.title, _ChangeWith(choose.toggle_season, season))
            uses.append(_Use(key, replace(item, is_current=is_current)))
    return uses


def _cluster_use(request: ModelRequest, name: str) -> _Use:
    is_current = name in request.errors.clusters

    def toggle(state: State) -> State:
        clusters = [other for other in request.errors.clusters if other != name]
        if not is_current:
            clusters.append(name)
        errors = clustered_by(request.table, clusters) if clusters else CLASSICAL_ERRORS
        message = f"Errors clustered by {' and '.join(clusters)}." if clusters else "Classical standard errors."
        return state.with_request(replace(state.request, errors=errors)).saying(message)

    detail = "stop clustering by it" if is_current else "errors that allow for rows alike within its levels"
    return _Use("g", MenuItem("Cluster", detail, toggle, is_current=is_current))


def _weight_use(request: ModelRequest, name: str) -> _Use:
    is_current = request.weights is not None and request.weights.text == quoted(name)
    text = "" if is_current else quoted(name)
    detail = "stop weighting by it" if is_current else "rows with more of it count for more"
    return _Use("w", MenuItem("Weight", detail, partial(with_weights, text=text), is_current=is_current))


def _choose_partner(name: str, state: State) -> State:
    """In the list's order, so the model's own predictors come first."""
    formula = state.request.formula
    left_out = {name, *formula.response.columns}
    partners = [partner for partner in column_list(state).names if partner not in left_out]
    items = [_formula_item(state, name, other, _ChangeWith(choose.toggle_interaction, other)) for other in partners]
    return state.with_dialog(Menu(f"Interaction of {name} with", items, docked=True))


@cached(keep=_PREVIEWS_REMEMBERED, cells=lambda request: request.cell_count)
def _preview(request: ModelRequest, change: FormulaChange, name: str) -> ItemPreview:
    row_count = model_result(model_of(request)).n
    # A fit that is made only for a preview must not push the one on screen out of the cache.
    with Cache().in_use():
        try:
            formula = change(request.formula, request.table, name)
            result = model_result(model_of(replace(request, formula=formula)))
        except InputError as error:
            return ItemPreview("not possible here", str(error))
    if not result.n:
        return ItemPreview("not possible here", "It leaves no rows to fit.")
    score = score_in_words(result.adj_r_squared)
    warning = ""
    if result.n < row_count:
        warning = f"This leaves out {counted(row_count - result.n, 'more row')}, so its R² is of other rows."
    elif result.n > row_count:
        warning = "This R² is of more rows, so it does not compare with the present one."
    elif formula.response != request.formula.response:
        warning = "This R² is on another scale, so it does not compare with the present one."
    return ItemPreview(f"{score:{_SCORE_WIDTH}} {_difference(request.formula, formula)}", warning)


def _difference(old: Formula, new: Formula) -> str:
    """What comes into the formula, or failing that what leaves it."""
    before = _pieces(old)
    after = _pieces(new)
    added = [piece for piece in after if piece not in before]
    return " + ".join(added) or f"without {', '.join(piece for piece in before if piece not in after)}"


def _pieces(formula: Formula) -> dict[str, None]:
    absorbed = [f"| {effect.label}" for effect in formula.absorbed]
    return dict.fromkeys([formula.response.label, *(term.label for term in formula.terms), *absorbed])
