"""From text to a `Formula`. Every refusal happens here, so that later steps cannot fail."""

from tui_regress.base.records import replace
from tui_regress.data.table import Table
from tui_regress.formula.absorbed import check_absorbed, split_at_bar
from tui_regress.formula.errors import FormulaError, Refusal, reporting_places, shown
from tui_regress.formula.expansion import Expansion, expand
from tui_regress.formula.limits import MAX_LENGTH
from tui_regress.formula.response import check_response
from tui_regress.formula.scope import Scope
from tui_regress.formula.size_checks import check_size
from tui_regress.formula.syntax import Node, read_formula
from tui_regress.formula.terms import Formula, Variable, absorbed_text, formula_text

__all__ = ["FormulaError", "parse"]


def parse(text: str, table: Table) -> Formula:
    with reporting_places(text, "formula"):
        left, right = read_formula(text)
        scope = Scope(table)
        formula = _formula(left, right, scope)
        if len(formula.text) > MAX_LENGTH:
            raise Refusal(right, f"written out, a formula can have at most {MAX_LENGTH:,} characters")
        for variable in formula.variables:
            scope.raise_fault(variable.tree)
        check_size(formula, table, right)
        return formula


def _formula(left: Node, right: Node, scope: Scope) -> Formula:
    response, event = check_response(left, scope)
    right, after_bar = split_at_bar(right)
    absorbed = check_absorbed(after_bar, response, scope) if after_bar else ()
    not_in_dot = {*response.columns, *(column for effect in absorbed for column in effect.columns)}
    expansion = expand(right, response, scope, not_in_dot)
    # The absorbed effects hold a constant, whatever the terms say.
    restores_intercept = bool(absorbed) and not expansion.intercept
    if restores_intercept:
        expansion = replace(expansion, intercept=True)
    if not expansion.terms and not expansion.intercept:
        raise Refusal(right, "with no terms and no intercept there is nothing to fit")
    _check_not_predictor(response, expansion, left, is_coded=event is not None)

    # R would leave out rows where a removed variable is missing, so the text does better not to mention it.
    lists_terms = expansion.drops_variables or restores_intercept
    return Formula(
        text=_canonical_text(response, expansion, lists_terms) + absorbed_text([each.written for each in absorbed]),
        response=response,
        terms=expansion.terms,
        intercept=expansion.intercept,
        offsets=expansion.offsets,
        absorbed=absorbed,
        response_event=event,
        notes=expansion.notes,
        grouping=None if lists_terms else expansion.pieces,
    )


def _check_not_predictor(response: Variable, expansion: Expansion, left: Node, is_coded: bool) -> None:
    """As in R, the response can be part of an interaction, unless it is coded there otherwise than on the left."""
    for term in expansion.terms:
        # The response is mentioned first, so it is first in any term that holds it.
        if term.variables[0] is response and (is_coded or len(term.variables) == 1):
            raise Refusal(left, f"{shown(response.label)} is the response, so it cannot be a predictor too")


def _canonical_text(response: Variable, expansion: Expansion, lists_terms: bool) -> str:
    if lists_terms and _listing_keeps_names(response, expansion):
        terms = [term.written for term in expansion.terms] + [offset.written for offset in expansion.offsets]
        listing = formula_text(response.label, terms, expansion.intercept)
        if len(listing) <= MAX_LENGTH:
            return listing
    right = "".join(piece if isinstance(piece, str) else piece.written for piece in expansion.pieces)
    return f"{response.label} ~ {right}"


def _listing_keeps_names(response: Variable, expansion: Expansion) -> bool:
    """In a term's name the variables go in order of first mention, which listing the terms can change."""
    first_mentions = {response.label: 0}
    for term in expansion.terms:
        order = [first_mentions.setdefault(variable.label, len(first_mentions)) for variable in term.variables]
        if order != sorted(order):
            return False
    return True
