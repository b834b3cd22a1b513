"""Which rows a formula cannot use, and why."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.base.text import counted, listed, shorten
from tui_regress.formula.columns import row_count, rows_of
from tui_regress.formula.terms import Formula, Values

_MOST_NAMED = 4


def usable_rows(formula: Formula, values: Values) -> Mask | None:
    """None when all rows are."""
    count = row_count(values)
    usable = None
    for span in spans(count):
        piece = rows_of(values, span)
        for quantities in (_variables(formula, piece), products(formula, piece)):
            for _, quantity in quantities:
                finite = np.isfinite(quantity)
                if not finite.all():
                    usable = np.ones(count, dtype=np.bool_) if usable is None else usable
                    usable[span] &= finite
    return usable


def omissions(formula: Formula, values: Values, usable: Mask) -> tuple[str, ...]:
    """A sentence for each kind of cause. A row is counted under the first kind that applies."""
    values = rows_of(values, ~usable)
    numbers = np.flatnonzero(~usable) + 1
    unexplained = np.ones(len(numbers), dtype=np.bool_)
    bias = "; leaving out such rows can bias the fit"
    kinds = (
        ("missing", values.items(), np.isnan, ""),
        ("infinite", values.items(), np.isinf, ""),
        ("undefined", _variables(formula, values), np.isnan, bias),
        ("too large to compute", products(formula, values), lambda product: ~np.isfinite(product), bias),
    )
    sentences = []
    for state, quantities, test, warning in kinds:
        causes = [(name, rows) for name, quantity in quantities if (rows := test(quantity) & unexplained).any()]
        if causes:
            affected = np.logical_or.reduce([rows for _, rows in causes])
            unexplained &= ~affected
            places = _places(state, [(name, numbers[rows]) for name, rows in causes[:_MOST_NAMED]])
            others = f"; {counted(len(causes) - _MOST_NAMED, 'other')} too" if len(causes) > _MOST_NAMED else ""
            sentences.append(f"{counted(int(affected.sum()), 'row')} left out: {'; '.join(places)}{others}{warning}")
    return tuple(sentences)


def _places(state: str, causes: Iterable[tuple[str, Ints]]) -> Iterator[str]:
    for index, (name, rows) in enumerate(causes):
        verb = "" if index else f" is {state}"
        yield f"{shorten(name, 40)}{verb} in row{'s' * (len(rows) > 1)} {listed(rows[:12], len(rows))}"


def _variables(formula: Formula, values: Values) -> Iterator[tuple[str, Floats]]:
    return ((variable.label, variable.evaluate(values)) for variable in (formula.response, *formula.variables))


def products(formula: Formula, values: Values) -> Iterator[tuple[str, Floats]]:
    """The highest power in each term that multiplies numbers, since it can overflow where they do not."""
    for term in formula.terms:
        factors = [v for v in term.variables if not v.is_category and (not v.is_curve or v.raw)]
        if sum(variable.degree for variable in factors) > 1:
            with np.errstate(all="ignore"):
                product = reduce(np.multiply, (variable.evaluate(values) ** variable.degree for variable in factors))
            yield term.label, product
