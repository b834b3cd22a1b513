"""The lines of the Model page's table: one for each term, and under the term that is open, what it holds."""

import itertools
from enum import Enum, auto
from typing import NamedTuple

from tui_regress.base.cache import cached
from tui_regress.formula.seasons import season_of
from tui_regress.formula.spec import INTERCEPT_TERM
from tui_regress.formula.terms import Term, Variable
from tui_regress.regression.effects import category_name, group_effects
from tui_regress.regression.means import MOST_COMPARED_LEVELS
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import ChosenValues
from tui_regress.regression.results import estimates
from tui_regress.regression.term_tests import containing_terms, term_columns
from tui_regress.state.state import State


class LineKind(Enum):
    TERM = auto()  # its F test alone
    WHOLE_TERM = auto()  # its one coefficient, whose test is the term's
    COEFFICIENT = auto()
    MEAN = auto()
    DIFFERENCE = auto()
    GROUP_EFFECT = auto()


class TermLine(NamedTuple):
    kind: LineKind
    term: int  # a position in the formula's terms, or INTERCEPT_TERM
    column: int  # of the design: its own, or the term's first
    place: int = 0  # among the term's means, differences or effects

    @property
    def is_inner(self) -> bool:
        return self.kind not in (LineKind.TERM, LineKind.WHOLE_TERM)


def term_lines(state: State) -> tuple[TermLine, ...]:
    return _term_lines(state.model, state.view.open_term, state.view.held)


def selected_line(state: State) -> TermLine:
    lines = term_lines(state)
    return lines[state.view.coefficient_cursor % len(lines)]


def category_of(model: Model, term: int) -> Variable | None:
    """If the term is one category."""
    if term == INTERCEPT_TERM:
        return None
    first, *others = model.formula.terms[term].variables
    return first if first.is_category and not others else None


def can_open(model: Model, term: int) -> bool:
    if term == INTERCEPT_TERM:
        return False
    variables = model.formula.terms[term].variables
    return len(variables) > 1 or variables[0].is_category or len(model.spec.coded_terms[term][0].suffixes) > 1


def short_name(name: str, term: Term) -> str:
    """Of a term or one of its coefficients, without the call that chose a baseline or made a season."""
    for variable in term.variables:
        if variable.label.startswith("relevel(") or season_of(variable):
            name = name.replace(variable.label, category_name(variable))
    return name


@cached(keep=4)
def _term_lines(model: Model, open_term: str, chosen: ChosenValues) -> tuple[TermLine, ...]:
    lines = []
    if model.term_at(estimates(model)[0].column) is None:
        lines.append(TermLine(LineKind.WHOLE_TERM, INTERCEPT_TERM, column=0))
    containing = containing_terms(model.formula)
    for term, columns in enumerate(term_columns(model)):
        is_open = model.formula.terms[term].label == open_term
        # Under an interaction, a coefficient's own test is at zero, and differs from the term's.
        is_whole = len(columns) == 1 and not containing[term]
        lines.append(TermLine(LineKind.WHOLE_TERM if is_whole else LineKind.TERM, term, columns[0]))
        if is_open:
            lines += _answer_lines(model, term, columns[0], chosen)
        if not is_whole and (is_open or not can_open(model, term)):
            lines += [TermLine(LineKind.COEFFICIENT, term, column) for column in columns]
    return tuple(lines)


def _answer_lines(model: Model, term: int, column: int, chosen: ChosenValues) -> list[TermLine]:
    category = category_of(model, term)
    if category is None:
        count = len(group_effects(model, term, chosen))
        return [TermLine(LineKind.GROUP_EFFECT, term, column, place) for place in range(count)]
    levels = range(len(model.spec.levels[category.label]))
    lines = [TermLine(LineKind.MEAN, term, column, place) for place in levels]
    if len(levels) <= MOST_COMPARED_LEVELS:
        pairs = enumerate(itertools.combinations(levels, 2))
        lines += [TermLine(LineKind.DIFFERENCE, term, column, place) for place, _ in pairs]
    return lines
