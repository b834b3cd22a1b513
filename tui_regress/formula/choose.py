"""Formulas made without typing one: the default, the Data page's edits, and completion."""

from collections.abc import Callable, Mapping, Sequence

from tui_regress.base.errors import InputError
from tui_regress.data.table import Table
from tui_regress.formula.candidates import candidates
from tui_regress.formula.completion import complete
from tui_regress.formula.defaults import default_predictor, default_response
from tui_regress.formula.errors import FormulaError, shown
from tui_regress.formula.parse import parse
from tui_regress.formula.seasons import Season, season_of
from tui_regress.formula.terms import Formula, Term, formula_text, quoted

FormulaChange = Callable[[Formula, Table, str], Formula]  # its last argument names a column

_LOG = "log({})"
_SQUARE = "I({}^2)"
_SPLINE = "ns({}, df = 4)"
_CATEGORY = "factor({})"


def default_formula(table: Table, y: str | None = None, xs: Sequence[str] = ()) -> Formula:
    """The model of `y` on `xs`, with a choice made for whichever is not given."""
    predictors = [table.column(name).name for name in xs]
    response = None if y is None else table.column(y).name
    if response is None or not predictors:
        free = [column for column in candidates(table) if column.name != response and column.name not in predictors]
        if response is None:
            response = default_response(free, has_predictors=bool(predictors))
        if not predictors:
            predictors = [default_predictor([column for column in free if column.name != response])]
    terms = [quoted(name) for name in dict.fromkeys(predictors)]
    return _parse_untyped(formula_text(quoted(response), terms, intercept=True), table)


def without_predictors(formula: Formula, table: Table) -> Formula:
    return _edited(formula, table, terms=[])


def with_response(formula: Formula, table: Table, column: str) -> Formula:
    """If the column was the only predictor, it changes places with the response."""
    column, written = _look_up(formula, table, column)
    old = formula.response
    if old.columns == (column,):
        return formula
    terms = _written(_without(formula.terms, column))
    if formula.terms and not terms:
        if column in old.columns or old.needs_brackets:
            terms = [_look_up(formula, table, name)[1] for name in old.columns if name != column]
        else:
            terms = [old.label]
    absorbed = _written(_without(formula.absorbed, column))
    return _edited(formula, table, response=written, terms=terms, absorbed=absorbed)


def toggle_predictor(formula: Formula, table: Table, column: str) -> Formula:
    column, written = _look_up(formula, table, column)
    others = _without(formula.terms, column)
    if len(others) < len(formula.terms):
        return _edited(formula, table, terms=_written(others))
    _check_not_response(formula, column)
    # Its own absorbed effect would swallow it.
    absorbed = [effect.written for effect in formula.absorbed if effect.columns != (column,)]
    return _edited(formula, table, terms=[*_written(others), written], absorbed=absorbed)


def toggle_absorbed(formula: Formula, table: Table, column: str) -> Formula:
    """Absorbing a column removes the terms that it would swallow."""
    column, written = _look_up(formula, table, column)
    if column in formula.absorbed_columns:
        return _edited(formula, table, absorbed=_written(_without(formula.absorbed, column)))
    terms = [term.written for term in formula.terms if term.columns != (column,)]
    return _edited(formula, table, terms=terms, absorbed=[*_written(formula.absorbed), written])


def toggle_log(formula: Formula, table: Table, column: str) -> Formula:
    column, plain = _look_up(formula, table, column)
    logged = _LOG.format(plain)
    if formula.response.columns == (column,):
        return _edited(formula, table, response=plain if formula.response.label == logged else logged)
    labels = {variable.label for variable in formula.variables}
    if logged in labels:
        replacements = {logged: plain}
    elif plain in labels:
        replacements = {plain: logged}
    else:
        return _toggle_form(formula, table, column, _LOG)
    return with_replacements(formula, table, replacements, added=())


def toggle_square(formula: Formula, table: Table, column: str) -> Formula:
    column, plain = _look_up(formula, table, column)
    _check_not_response(formula, column)
    square = _SQUARE.format(plain)
    others = [term.written for term in formula.terms if all(variable.label != square for variable in term.variables)]
    has_square = len(others) < len(formula.terms)
    return _edited(formula, table, terms=others if has_square else [*others, plain, square])


def toggle_spline(formula: Formula, table: Table, column: str) -> Formula:
    return _toggle_form(formula, table, column, _SPLINE)


def toggle_category(formula: Formula, table: Table, column: str) -> Formula:
    return _toggle_form(formula, table, column, _CATEGORY)


def toggle_season(formula: Formula, table: Table, column: str, season: Season) -> Formula:
    """It stands beside any trend in the date."""
    form = season.written(_look_up(formula, table, column)[0])
    others = [term.written for term in formula.terms if all(variable.label != form for variable in term.variables)]
    has_season = len(others) < len(formula.terms)
    return _edited(formula, table, terms=others if has_season else [*others, form])


def with_effects_as_terms(formula: Formula, table: Table) -> Formula:
    """The same fit, with a coefficient for each group that was absorbed."""
    effects = [":".join(_CATEGORY.format(quoted(name)) for name in effect.columns) for effect in formula.absorbed]
    return _edited(formula, table, terms=[*_written(formula.terms), *effects], absorbed=[])


def toggle_interaction(formula: Formula, table: Table, column: str, partner: str) -> Formula:
    """It is of the forms in which the model has the two columns. One that it lacks comes in as a main effect too."""
    columns = [_look_up(formula, table, name)[0] for name in (column, partner)]
    for name in columns:
        _check_not_response(formula, name)
    others = [term for term in formula.terms if len(term.variables) == 1 or set(term.columns) != set(columns)]
    if len(others) < len(formula.terms):
        return _edited(formula, table, terms=_written(others))
    forms = [next(iter(_forms_of(formula, name).values()), _look_up(formula, table, name)[1]) for name in columns]
    main_effects = [form for name, form in zip(columns, forms, strict=True) if name not in formula.absorbed_columns]
    return _edited(formula, table, terms=[*_written(formula.terms), *main_effects, ":".join(forms)])


def is_applied(change: FormulaChange, formula: Formula, table: Table, column: str) -> bool:
    """Whether one of the toggles of this module would take its change away, and not make it."""
    column, plain = _look_up(formula, table, column)
    if change is toggle_absorbed:
        return column in formula.absorbed_columns
    forms: dict[FormulaChange, str] = {
        toggle_log: _LOG,
        toggle_square: _SQUARE,
        toggle_spline: _SPLINE,
        toggle_category: _CATEGORY,
    }
    return any(variable.label == forms[change].format(plain) for variable in formula.evaluated)


def _toggle_form(formula: Formula, table: Table, column: str, pattern: str) -> Formula:
    """The form takes the place of every other of the column; if the model has it, the plain column takes its place."""
    column, plain = _look_up(formula, table, column)
    _check_not_response(formula, column)
    form = pattern.format(plain)
    present = _forms_of(formula, column)
    if form in present:
        return with_replacements(formula, table, {form: plain}, added=())
    return with_replacements(formula, table, dict.fromkeys(present, form), added=() if present else [form])


def _forms_of(formula: Formula, column: str) -> dict[str, str]:
    """The variables that are of this column alone, seasons aside: for each label, how a formula writes it."""
    own = [variable for variable in formula.variables if variable.columns == (column,)]
    return {variable.label: variable.written for variable in own if not season_of(variable)}


def with_replacements(formula: Formula, table: Table, replacements: Mapping[str, str], added: Sequence[str]) -> Formula:
    """With other text for some variables, which are given by their labels, and with more terms."""
    terms = [
        ":".join(replacements.get(variable.label, variable.written) for variable in term.variables)
        for term in formula.terms
    ]
    return _edited(formula, table, response=replacements.get(formula.response.label), terms=[*terms, *added])


def completions(text: str, cursor: int, table: Table) -> tuple[int, list[str]]:
    """Where the name before the cursor starts, and what can replace it: names that start so come first."""
    return complete(text, cursor, table, offers_terms=True)


def _look_up(formula: Formula, table: Table, column: str) -> tuple[str, str]:
    """The column's real name, and how a formula writes it."""
    if any(lag.name == column for lag in formula.lags):
        readers = (variable.tree.reads[column] for variable in formula.evaluated if column in variable.columns)
        return column, next(readers).text
    name = table.column(column).name
    return name, quoted(name)


def _check_not_response(formula: Formula, column: str) -> None:
    if formula.response.columns == (column,):
        raise InputError(f"{shown(column)} is the response, so it cannot be a predictor too")


def _without(terms: Sequence[Term], column: str) -> list[Term]:
    return [term for term in terms if column not in term.columns]


def _written(terms: Sequence[Term]) -> list[str]:
    return [term.written for term in terms]


def _edited(
    formula: Formula,
    table: Table,
    *,
    response: str | None = None,
    terms: Sequence[str] | None = None,
    absorbed: Sequence[str] | None = None,
) -> Formula:
    """The formula with the parts that are given replaced."""
    if terms is None:
        terms = _written(formula.terms)
    text = formula_text(
        formula.response.label if response is None else response,
        [*dict.fromkeys(terms), *(offset.written for offset in formula.offsets)],
        intercept=formula.intercept or not terms,
        absorbed=_written(formula.absorbed) if absorbed is None else absorbed,
    )
    return _parse_untyped(text, table)


def _parse_untyped(text: str, table: Table) -> Formula:
    try:
        return parse(text, table)
    except FormulaError as error:  # nobody typed this text, so a place in it would mean nothing
        raise error.without_place() from None
