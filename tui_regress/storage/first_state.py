"""From loaded data to the state that it opens in. The command line, the app and Python all come through here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tui_regress.base.errors import InputError
from tui_regress.data.catalogue import SAMPLES
from tui_regress.files.source import Dataset, Source
from tui_regress.formula.choose import default_formula
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula
from tui_regress.regression.request import ModelRequest
from tui_regress.state.document import Document, starting_line
from tui_regress.state.state import State
from tui_regress.state.view import ResidualMarks, View, first_slope_cursor
from tui_regress.storage.loading import naming_source


@dataclass(frozen=True)
class FormulaChoice:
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
    return "y ~ ." if source.simulation else None


def _greeting(source: Source, choice: FormulaChoice, formula_text: str) -> str:
    if not source.is_built_in and not choice.is_complete:
        return f"Chose {formula_text}; v picks others."
    if source.credit:
        first_author = re.split("[,;]", source.credit)[0]
        return f"Data: {first_author}; d says more."
    return ""
