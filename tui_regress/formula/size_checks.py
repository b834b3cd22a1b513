"""Refuses a formula whose categories have too many levels, or whose design has too many columns."""

from collections.abc import Sequence

from tui_regress.base.text import shorten
from tui_regress.data.table import Table
from tui_regress.formula.contrasts import is_too_wide
from tui_regress.formula.errors import Place, Refusal, shown
from tui_regress.formula.levels import TextLevels
from tui_regress.formula.limits import MAX_COLUMNS, MAX_LEVELS
from tui_regress.formula.spelling import quoted
from tui_regress.formula.table_levels import values_in_table
from tui_regress.formula.terms import Formula, Variable, absorbed_text, formula_text

_LONGEST_SUGGESTION_SHOWN = 60


def check_size(formula: Formula, table: Table, right: Place) -> None:
    level_counts = {each.label: _level_count(each, table) for each in formula.variables if each.is_category}
    too_large = [each for each in formula.variables if level_counts.get(each.label, 0) > MAX_LEVELS]
    if too_large:
        raise _too_many_levels(formula, too_large)
    if is_too_wide(formula, level_counts):
        raise Refusal(right, f"a model can have at most {MAX_COLUMNS:,} coefficients")


def _level_count(category: Variable, table: Table) -> int:
    """Exact up to MAX_LEVELS."""
    tree = category.tree
    if isinstance(tree.levels, TextLevels) and tree.levels.column.is_label:
        column = tree.levels.column
        examples = column.cells.drop_nulls().head(1)
        holds = (
            f"holds text such as {shown(examples[0])}, different in every row" if len(examples) else "names the rows"
        )
        reason = f"{holds}: it is a label, not a number or a category"
        raise Refusal(tree, f"{shown(column.name)} {reason}")
    count = tree.levels.count()
    return len(values_in_table(tree, table)) if count is None else count


def _too_many_levels(formula: Formula, too_large: Sequence[Variable]) -> Refusal:
    tree = too_large[0].tree
    count = tree.levels.count()
    if count is None:
        reason = f"{shown(tree.text)} has too many levels"
    else:
        reason = f"{shown(tree.own_column or tree.text)} has {count:,} levels"
    reason += f"; a category can have at most {MAX_LEVELS}"
    suggestion = _with_absorbed(formula, too_large)
    if suggestion is None:
        return Refusal(tree, reason)
    if len(suggestion) <= _LONGEST_SUGGESTION_SHOWN and suggestion.isprintable():
        return Refusal(tree, f"{reason}, but it can be absorbed: {suggestion}", suggestion)
    bar = shorten(absorbed_text([quoted(too_large[0].columns[0])]), _LONGEST_SUGGESTION_SHOWN)
    return Refusal(tree, f"{reason}, but it can be absorbed: move it to the end, as{bar}", suggestion)


def _with_absorbed(formula: Formula, categories: Sequence[Variable]) -> str | None:
    """The same model with the categories' terms absorbed. None if one of those terms is not a set of groups."""
    lagged = {lag.name for lag in formula.lags}
    terms = []
    absorbed = [effect.written for effect in formula.absorbed]
    for term in formula.terms:
        if not any(variable in categories for variable in term.variables):
            terms.append(term.written)
        elif all(_is_grouping(variable, formula) for variable in term.variables) and lagged.isdisjoint(term.columns):
            absorbed.append("^".join(map(quoted, term.columns)))
        else:
            return None
    terms += [offset.written for offset in formula.offsets]
    return formula_text(formula.response.label, terms, intercept=True, absorbed=list(dict.fromkeys(absorbed)))


def _is_grouping(variable: Variable, formula: Formula) -> bool:
    return variable.category_column is not None and variable.columns != formula.response.columns
