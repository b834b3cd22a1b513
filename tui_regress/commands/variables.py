"""The menu in which columns are given their parts in the formula."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tui_regress.base.cache import cached
from tui_regress.commands import history
from tui_regress.commands.modelling import with_formula
from tui_regress.data.table import Table
from tui_regress.formula import choose
from tui_regress.formula.terms import Formula, quoted
from tui_regress.formula.tree import source_columns_of
from tui_regress.regression.request import Recipe
from tui_regress.state.dialogs import Hint, Menu, MenuItem
from tui_regress.state.state import State

_FormulaChange = Callable[[Formula, Table, str], Formula]  # its last argument names a column

_KEYS: dict[str, _FormulaChange] = {
    "space": choose.toggle_predictor,
    "tab": choose.with_response,
    "left": choose.toggle_log,
    "right": choose.toggle_square,
    "|": choose.toggle_absorbed,
}
_HINTS = (
    Hint("space", "predictor"),
    Hint("tab", "response"),
    Hint("←", "log"),
    Hint("→", "square"),
    Hint("|", "absorb"),
    Hint("enter", "ok"),
    Hint("esc", "cancel"),
)


def choose_variables(state: State) -> State:
    def cancel(now: State) -> State:
        was_read_again = now.request.data is not state.request.data
        if was_read_again:
            return now
        return history.unrecorded(replace(state, size=now.size))

    menu = Menu(
        "Variables",
        lambda now: _items(now.request.table, now.request.recipe),
        hints=_HINTS,
        about=lambda now: now.request.formula.text,
        cancel=cancel,
        docked=True,
    )
    return state.with_dialog(menu)


@cached(keep=1)
def _items(table: Table, recipe: Recipe) -> list[MenuItem[State]]:
    """The table's columns, and then the formula's lags."""
    roles = _roles(recipe)
    kinds: dict[str, str] = {column.name: "has a fault" if column.fault else column.kind for column in table.columns}
    kinds |= {lag.name: "lag" for lag in recipe.formula.lags}
    items = []
    for name, kind in kinds.items():
        keys = {key: partial(_change_formula, change, name) for key, change in _KEYS.items()}
        detail = "; ".join(roles[name]) or f"({kind})"
        items.append(MenuItem(name, detail, choose=keys["space"], keys=keys, is_current=bool(roles[name])))
    return items


def _change_formula(change: _FormulaChange, column: str, state: State) -> State:
    return with_formula(state, change(state.request.formula, state.request.table, column))


def _roles(recipe: Recipe) -> defaultdict[str, list[str]]:
    """What each column does in the model."""
    formula = recipe.formula
    parts: dict[str, list[tuple[str, tuple[str, ...]]]] = {
        "response": [(formula.response.label, formula.response.columns)],
        "predictor": [(term.label, term.columns) for term in formula.terms],
        "offset": [(offset.label, offset.columns) for offset in formula.offsets],
        "absorbed": [(effect.label, effect.columns) for effect in formula.absorbed],
        "lagged": [(lag.name, source_columns_of([lag.tree])) for lag in formula.lags],
        "weights": [(recipe.weights.text, recipe.weights.source_columns)] if recipe.weights else [],
        "clusters": [(name, (name,)) for name in recipe.clusters],
        "filter": [(recipe.where.text, recipe.where.source_columns)] if recipe.where else [],
    }
    roles = defaultdict(list)
    for role, uses in parts.items():
        labels_by_column = defaultdict(list)
        for label, columns in uses:
            for column in columns:
                labels_by_column[column].append(label)
        for column, labels in labels_by_column.items():
            is_plain = labels in ([column], [quoted(column)])
            roles[column].append(role if is_plain else f"{role}: {' + '.join(labels)}")
    return roles
