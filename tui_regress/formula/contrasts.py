"""Which categories get a column for their baseline too, and so how wide the design is."""

from collections.abc import Mapping

from tui_regress.formula.limits import MAX_COLUMNS
from tui_regress.formula.terms import Formula, Term, Variable


def full_coding(formula: Formula) -> list[list[bool]]:
    """For each variable of each term, whether it is a category that gets a column for every level.

    R's rule: it does when no earlier term holds the rest of this one. Without an intercept the first does too.
    """
    terms_holding: dict[str, set[int]] = {}  # by a variable's label, the positions of the earlier terms that hold it
    needs_constant = not formula.intercept
    coding = []
    for position, term in enumerate(formula.terms):
        flags = []
        for variable in term.variables:
            if variable.is_category:
                flags.append(needs_constant or not _rest_is_held(term, variable, terms_holding))
                needs_constant = False
            else:
                flags.append(False)
        coding.append(flags)
        for variable in term.variables:
            terms_holding.setdefault(variable.label, set()).add(position)
    return coding


def _rest_is_held(term: Term, without: Variable, terms_holding: Mapping[str, set[int]]) -> bool:
    holders = [terms_holding.get(variable.label, set()) for variable in term.variables if variable is not without]
    return not holders or bool(set.intersection(*holders))


def is_too_wide(formula: Formula, level_counts: Mapping[str, int]) -> bool:
    """Whether the design has over MAX_COLUMNS columns. Most fit even with a column for every level, a quicker sum."""
    at_most = 1
    for term in formula.terms:
        width = 1
        for variable in term.variables:
            width *= level_counts.get(variable.label) or variable.tree.operation.width
        at_most += width
    return at_most > MAX_COLUMNS and design_width(formula, level_counts) > MAX_COLUMNS


def design_width(formula: Formula, level_counts: Mapping[str, int]) -> int:
    """The number of design columns, given the number of levels under each category's label."""
    total = 1 if formula.intercept else 0
    for term, flags in zip(formula.terms, full_coding(formula), strict=True):
        width = 1
        for variable, is_full in zip(term.variables, flags, strict=True):
            if variable.is_category:
                levels = level_counts[variable.label]
                width *= max(1, levels if is_full else levels - 1)
            else:
                width *= variable.tree.operation.width
        total += width
    return total
