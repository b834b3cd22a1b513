"""A formula with another level as a category's baseline."""

from tui_regress.data.table import Table
from tui_regress.formula.errors import FormulaError
from tui_regress.formula.levels import Rebased
from tui_regress.formula.parse import parse
from tui_regress.formula.spelling import quoted_string
from tui_regress.formula.terms import Formula, Variable, absorbed_text, formula_text


def with_baseline(formula: Formula, table: Table, category: Variable, level: str) -> Formula:
    """The terms keep their order. An earlier `relevel` is replaced, not wrapped."""
    tree = category.tree
    if category.label.startswith("relevel(") and isinstance(tree.levels, Rebased):
        tree = tree.operation.inputs[0]
    inner = f"factor({tree.text})" if tree.kind == "logical" else tree.text
    relevelled = f"relevel({inner}, ref = {quoted_string(level)})"

    def written(variable: Variable) -> str:
        return relevelled if variable == category else variable.written

    absorbed = [term.written for term in formula.absorbed]
    if formula.grouping is None:
        terms = [":".join(map(written, term.variables)) for term in formula.terms]
        terms += map(written, formula.offsets)
        text = formula_text(formula.response.label, terms, formula.intercept, absorbed)
    else:
        right = "".join(piece if isinstance(piece, str) else written(piece) for piece in formula.grouping)
        text = f"{formula.response.label} ~ {right}{absorbed_text(absorbed)}"
    try:
        return parse(text, table)
    except FormulaError as error:  # nobody typed this text, so a place in it would mean nothing
        raise error.without_place() from None
