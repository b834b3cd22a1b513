"""Formulas made without typing one: the default, the variable picker's edits, and completion."""

from collections.abc import Sequence

from tui_regress.base.errors import InputError
from tui_regress.data.table import ROW_NUMBER, Column, Table
from tui_regress.formula.columns import candidates
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.scope import shown
from tui_regress.formula.syntax import tokens
from tui_regress.formula.terms import Formula, formula_text, quoted


def default_formula(table: Table, y: str | None = None, xs: Sequence[str] = ()) -> Formula:
    """The model of `y` on `xs`, with a choice made for whichever is not given."""
    xs = [table.column(name).name for name in xs]
    y = None if y is None else table.column(y).name
    if y is None or not xs:
        free = [column for column in candidates(table) if column.name != y and column.name not in xs]
        y = _default_y(free, x_is_given=bool(xs)) if y is None else y
        xs = xs or [_default_x([column for column in free if column.name != y])]
    return _build(table, quoted(y), [quoted(name) for name in xs])


def _is_named(column: Column, name: str) -> bool:
    return column.name.strip().lower() == name


def _default_y(free: Sequence[Column], x_is_given: bool) -> str:
    numeric = [column for column in free if column.kind == "number"]
    if not numeric:
        raise InputError(
            f"no {'other ' * x_is_given}column holds numbers to use as the response (dates and row counters aside)"
        )
    # Of equals, max takes the first that it meets.
    return max(reversed(numeric), key=lambda column: (_is_named(column, "y"), not _is_named(column, "x"))).name


def _default_x(free: Sequence[Column]) -> str:
    for column in free:
        if _is_named(column, "x") and (column.kind != "text" or column.fault or column.level_count <= MAX_LEVELS):
            return column.name
    return next((column.name for column in free if column.kind != "text"), ROW_NUMBER)


def with_response(formula: Formula, table: Table, column: str) -> Formula:
    column = table.column(column).name
    old = formula.response
    if old.columns == (column,):
        return formula
    terms = _terms_without(formula, column)
    if formula.terms and not terms:
        is_arithmetic = old.expression.kind not in ("name", "call")
        others = [quoted(name) for name in old.columns if name != column]
        terms = others if is_arithmetic or column in old.columns else [old.label]
    return _build(table, quoted(column), terms, formula.intercept)


def toggle_predictor(formula: Formula, table: Table, column: str) -> Formula:
    column = table.column(column).name
    if column in formula.predictors:
        return _with_terms(formula, table, _terms_without(formula, column))
    _check_not_response(formula, column)
    return _with_terms(formula, table, [*_terms(formula), quoted(column)])


def toggle_log(formula: Formula, table: Table, column: str) -> Formula:
    column = table.column(column).name
    plain = quoted(column)
    logged = f"log({plain})"
    if formula.response.columns == (column,):
        return _build(table, plain if formula.response.label == logged else logged, _terms(formula), formula.intercept)
    labels = {variable.label for variable in formula.variables}
    old, new = (logged, plain) if logged in labels else (plain, logged)
    if old not in labels:
        return _with_terms(formula, table, [*_terms(formula), logged])
    terms = [":".join(new if v.label == old else v.label for v in term.variables) for term in formula.terms]
    return _with_terms(formula, table, terms)


def toggle_square(formula: Formula, table: Table, column: str) -> Formula:
    column = table.column(column).name
    _check_not_response(formula, column)
    plain = quoted(column)
    square = f"I({plain}^2)"
    kept = [term.label for term in formula.terms if all(variable.label != square for variable in term.variables)]
    return _with_terms(formula, table, kept if len(kept) < len(formula.terms) else [*kept, plain, square])


def _check_not_response(formula: Formula, column: str) -> None:
    if formula.response.columns == (column,):
        raise InputError(f"{shown(column)} is the response, so it cannot be a predictor too")


def _terms(formula: Formula) -> list[str]:
    return [term.label for term in formula.terms]


def _terms_without(formula: Formula, column: str) -> list[str]:
    return [term.label for term in formula.terms if column not in term.columns]


def _with_terms(formula: Formula, table: Table, terms: Sequence[str]) -> Formula:
    return _build(table, formula.response.label, terms, formula.intercept)


def _build(table: Table, response: str, terms: Sequence[str], intercept: bool = True) -> Formula:
    try:
        return parse(formula_text(response, list(dict.fromkeys(terms)), intercept), table)
    except FormulaError as error:  # nobody typed this text, so a place in it would mean nothing
        raise InputError(error.reason, error.remedies) from None


def completions(text: str, cursor: int, table: Table) -> tuple[int, list[str]]:
    """Where the name before the cursor starts, and what can replace it: names that start so come first."""
    before = text[:cursor]
    kind, typed, start, end = (tokens(before) or [("symbol", "", 0, 0)])[-1]
    if kind == "symbol" or end < len(before):
        typed, start = "", len(before)
    stem = typed.removeprefix("`").casefold()
    names = [quoted(column.name) for column in table.columns]
    functions = [] if typed.startswith("`") else [f"{function}(" for function in FUNCTIONS]
    starting = [choice for choice in names + functions if choice.removeprefix("`").casefold().startswith(stem)]
    holding = [] if kind == "number" else [name for name in names if stem in name.casefold()]
    return start, list(dict.fromkeys(starting + holding))
