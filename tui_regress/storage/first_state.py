"""From loaded data to the state that it opens in. The command line, the app and Python all come through here."""

import re
from collections.abc import Sequence

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.table import Column, NumberColumn
from tui_regress.files.source import Dataset, Source
from tui_regress.formula.candidates import candidates, is_named_as_identifier
from tui_regress.formula.choose import default_formula, with_response, without_predictors
from tui_regress.formula.defaults import default_response
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula, quoted
from tui_regress.regression.refusals import check_request
from tui_regress.regression.request import ModelRequest
from tui_regress.state.document import Document, starting_line
from tui_regress.state.state import State
from tui_regress.state.view import ResidualMarks, View, first_slope_cursor
from tui_regress.storage.loading import naming_source

_MOST_COLUMNS_FOR_A_GUESS = 4  # with more, a predictor chosen by its place in the file is seldom the one wanted
_CALENDAR_NAMES = ("year", "quarter", "month", "week", "day", "date")


class FormulaChoice(Struct, frozen=True):
    """A formula, or a response and predictors. The program chooses whatever is not given."""

    formula: str | None = None
    y: str | None = None
    xs: Sequence[str] = ()

    def __bool__(self) -> bool:
        return self.formula is not None or self.y is not None or bool(self.xs)

    @property
    def is_complete(self) -> bool:
        return self.formula is not None or (self.y is not None and bool(self.xs))


def begin(data: Dataset, choice: FormulaChoice | None = None) -> State:
    choice = choice or FormulaChoice()
    request = ModelRequest(data, _formula(data, choice))
    text = request.formula.text
    doc = Document(request=request, first_formula=text, formula_was_given=bool(choice), line=starting_line(request))
    view = View(
        tried=(text,),
        coefficient_cursor=first_slope_cursor(request.formula),
        residuals=_first_residual_marks(data.source),
    )
    return State(doc, view, message=_greeting(data.source, choice, text))


def for_the_app(state: State) -> State:
    """A newly opened table of many columns, with no formula given, starts on the Data page with no predictor."""
    request = state.request
    is_saved_work = state.saved_file is not None or request.data.has_changed
    if is_saved_work or state.doc.formula_was_given or request.data.source.is_built_in:
        return state
    if request.data.source.typed:
        return state
    usable = [column for column in candidates(request.table) if not column.fault]
    if len(usable) <= _MOST_COLUMNS_FOR_A_GUESS:
        return state
    formula = without_predictors(request.formula, request.table)
    measures = [column for column in usable if _may_be_outcome(column)]
    if measures:
        formula = with_response(formula, request.table, default_response(measures, has_predictors=False))
    request = replace(request, formula=formula)
    check_request(request)
    doc = replace(state.doc, request=request, first_formula=formula.text)
    return state.with_doc(doc).with_view(page="Data", tried=(formula.text,)).saying("")


def _may_be_outcome(column: Column) -> bool:
    if not isinstance(column, NumberColumn) or column.kind == "date":
        return False
    return column.name.casefold() not in _CALENDAR_NAMES and not is_named_as_identifier(column)


def _first_residual_marks(source: Source) -> ResidualMarks:
    """Squares are for learning what least squares does; on real data they would hide the points."""
    return "squares" if source.is_classroom else "lines"


def _formula(data: Dataset, choice: FormulaChoice) -> Formula:
    text = choice.formula if choice else _built_in_formula(data.source)
    try:
        if text is None:
            return default_formula(data.table, choice.y, choice.xs)
        return parse(text, data.table)
    except InputError as error:
        is_fault_in_formula = text is not None and not error.remedies
        if is_fault_in_formula:
            raise
        raise naming_source(data.source.title, error) from None


def _built_in_formula(source: Source) -> str | None:
    if source.kind == "sample":
        return SAMPLES[source.name].formula
    if source.typed:
        *predictors, response = map(quoted, source.typed.columns)
        return f"{response} ~ {' + '.join(predictors)}"
    return "y ~ ." if source.simulation else None


def _greeting(source: Source, choice: FormulaChoice, formula_text: str) -> str:
    if source.typed:
        return ""
    if not source.is_built_in and not choice.is_complete:
        return f"Chose {formula_text}; v picks others."
    if source.credit:
        first_author = re.split("[,;]", source.credit)[0]
        return f"Data: {first_author}; d says more."
    return ""
