"""From text to a `Formula`. Every refusal happens here, so that later steps cannot fail."""

from tui_regress.data.table import Table
from tui_regress.formula.expansion import Expansion
from tui_regress.formula.limits import MAX_COLUMNS, MAX_LENGTH
from tui_regress.formula.scope import Scope, shown
from tui_regress.formula.syntax import FormulaError, Node, read
from tui_regress.formula.terms import Formula, Term, formula_text

__all__ = ["FormulaError", "parse"]


def parse(text: str, table: Table) -> Formula:
    left, right = read(text)
    scope = Scope(text, table)
    response = scope.response(left)
    expansion = Expansion(right, response, scope)
    terms, intercept = expansion.terms, expansion.intercept
    if not terms and not intercept:
        raise scope.refuse(right, "with no terms and no intercept there is nothing to fit")
    if any(len(term.variables) == 1 and term.variables[0] is response for term in terms):
        raise scope.refuse(left, f"{shown(response.label)} is the response, so it cannot be a predictor too")

    canonical = f"{response.label} ~ {expansion.text}"
    # R would leave out rows where a removed variable is missing, so the text does better not to mention it.
    if expansion.drops_variables and _can_be_listed(terms, response.label):
        listing = formula_text(response.label, [term.label for term in terms], intercept)
        canonical = listing if len(listing) <= MAX_LENGTH else canonical
    if len(canonical) > MAX_LENGTH:
        raise scope.refuse(right, f"written out, a formula can have at most {MAX_LENGTH:,} characters")

    formula = Formula(canonical, response, terms, intercept, expansion.notes)
    _check_predictors(formula, right, scope)
    return formula


def _can_be_listed(terms: tuple[Term, ...], response: str) -> bool:
    """Whether listing the terms keeps their names, in which variables go in order of first mention."""
    places = {response: 0}
    orders = ([places.setdefault(variable.label, len(places)) for variable in term.variables] for term in terms)
    return all(order == sorted(order) for order in orders)


def _check_predictors(formula: Formula, right: Node, scope: Scope) -> None:
    levels = {}
    for variable in formula.variables:
        scope.check_faults(variable)
        if variable.is_category:
            levels[variable.label] = scope.level_count(variable)
    if formula.width(levels) > MAX_COLUMNS:
        raise scope.refuse(right, f"a model can have at most {MAX_COLUMNS:,} coefficients")
