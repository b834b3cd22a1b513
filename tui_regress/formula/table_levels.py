"""The levels that a category has in the whole table, for what must be settled when a formula is read."""

from tui_regress.data.table import Table
from tui_regress.formula.errors import Refusal, shown
from tui_regress.formula.evaluation import tally
from tui_regress.formula.lags import on_whole_table
from tui_regress.formula.levels import Levels, NumberLevels, number_levels
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.spelling import r_number, r_string
from tui_regress.formula.tree import Tree


def levels_of(tree: Tree) -> Levels:
    """The levels that it has, or would have under factor()."""
    return NumberLevels(are_dates=tree.kind == "date") if tree.kind in ("number", "date") else tree.levels


def values_in_table(tree: Tree, table: Table) -> tuple[float, ...]:
    """Its distinct values, in the order of the levels. The search stops once there are more than MAX_LEVELS."""
    values, knowledge = on_whole_table(tree, table)
    return levels_of(tree).ordered(tally(tree, values, knowledge, rows=None, most=MAX_LEVELS))


def require_fixed_names(tree: Tree) -> None:
    levels = levels_of(tree)
    if not number_levels(levels) and levels.by_name() is None:
        raise Refusal(tree, f"the levels of {shown(tree.text)} depend on the rows; give it labels = c(...)")


def r_level(tree: Tree, value: float) -> str:
    """R source for what R's copy of the category holds where this one holds the value."""
    levels = levels_of(tree)
    return r_number(value) if number_levels(levels) else r_string(levels.names([value], {})[0])
