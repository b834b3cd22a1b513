"""Which rows a formula cannot use, and why."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.base.text import counted, listed, shorten
from tui_regress.formula.columns import Values, row_count, rows_of
from tui_regress.formula.evaluation import evaluate
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.terms import Formula, Variable

_MOST_CAUSES_NAMED = 4
_MOST_ROWS_NAMED = 12
_BIAS_WARNING = "; leaving out such rows can bias the fit"


class _Cause(NamedTuple):
    name: str  # of a column, a variable or a term
    rows: Mask


def usable_rows(formula: Formula, values: Values, knowledge: Knowledge) -> Mask | None:
    """None when all rows are."""
    count = row_count(values)
    usable = None
    for span in spans(count):
        for quantity in _quantities(formula, rows_of(values, span), knowledge):
            finite = np.isfinite(quantity)
            if not finite.all():
                if usable is None:
                    usable = np.ones(count, dtype=np.bool_)
                usable[span] &= finite
    return usable


def _quantities(formula: Formula, values: Values, knowledge: Knowledge) -> Iterator[Floats]:
    """All that must be finite in a row."""
    for variable in _needed(formula):
        yield evaluate(variable.tree, values, knowledge)
    for _, product in highest_products(formula, values, knowledge):
        yield product


def _needed(formula: Formula) -> tuple[Variable, ...]:
    return formula.evaluated + formula.absorbed_variables


def highest_products(formula: Formula, values: Values, knowledge: Knowledge) -> Iterator[tuple[str, Floats]]:
    """The highest power in each term that multiplies numbers, since it can overflow where they do not."""
    for term in formula.terms:
        factors = [each.tree for each in term.variables if not each.is_category and each.tree.operation.highest_power]
        if sum(factor.operation.highest_power for factor in factors) > 1:
            with np.errstate(all="ignore"):
                product, *others = (
                    evaluate(each, values, knowledge) ** each.operation.highest_power for each in factors
                )
                for other in others:
                    product *= other
            yield term.label, product


def omissions(formula: Formula, values: Values, knowledge: Knowledge, usable: Mask) -> tuple[str, ...]:
    """A sentence for each kind of cause. A row is counted under the first kind that applies."""
    values = rows_of(values, ~usable)
    undefined = []
    blamed = {name: np.zeros(row_count(values), dtype=np.bool_) for name in values}
    for variable in _needed(formula):
        rows = ~np.isfinite(evaluate(variable.tree, values, knowledge))
        undefined.append(_Cause(variable.label, rows))
        # A gap in a column is to blame only where a variable that reads it fails.
        for name in variable.columns:
            blamed[name] |= rows

    missing = (_Cause(name, np.isnan(column) & blamed[name]) for name, column in values.items())
    infinite = (_Cause(name, np.isinf(column) & blamed[name]) for name, column in values.items())
    overflowing = (
        _Cause(name, ~np.isfinite(product)) for name, product in highest_products(formula, values, knowledge)
    )
    explainer = _Explainer(row_numbers=np.flatnonzero(~usable) + 1)
    explainer.explain("missing", missing)
    explainer.explain("infinite", infinite)
    explainer.explain("undefined", undefined, _BIAS_WARNING)
    explainer.explain("too large to compute", overflowing, _BIAS_WARNING)
    return tuple(explainer.sentences)


class _Explainer:
    """Writes sentences about the rows left out, and mentions each row in only one."""

    def __init__(self, row_numbers: Ints) -> None:
        self._row_numbers = row_numbers
        self._unexplained = np.ones(len(row_numbers), dtype=np.bool_)
        self.sentences: list[str] = []

    def explain(self, state: str, possible_causes: Iterable[_Cause], warning: str = "") -> None:
        causes = [_Cause(name, rows & self._unexplained) for name, rows in possible_causes]
        causes = [cause for cause in causes if cause.rows.any()]
        if not causes:
            return
        affected = np.logical_or.reduce([cause.rows for cause in causes])
        self._unexplained &= ~affected

        first, *others = causes[:_MOST_CAUSES_NAMED]
        clauses = [f"{shorten(first.name, 40)} is {state} in {self._rows_text(first.rows)}"]
        clauses += [f"{shorten(other.name, 40)} in {self._rows_text(other.rows)}" for other in others]
        if len(causes) > _MOST_CAUSES_NAMED:
            clauses.append(f"{counted(len(causes) - _MOST_CAUSES_NAMED, 'other')} too")
        self.sentences.append(f"{counted(int(affected.sum()), 'row')} left out: {'; '.join(clauses)}{warning}")

    def _rows_text(self, rows: Mask) -> str:
        numbers = self._row_numbers[rows]
        noun = "row" if len(numbers) == 1 else "rows"
        return f"{noun} {listed(numbers[:_MOST_ROWS_NAMED], total=len(numbers))}"
