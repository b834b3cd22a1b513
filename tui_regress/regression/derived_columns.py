"""Predictors that the file holds ready-made from others, such as a square, and that should move with them."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief
from tui_regress.base.progress import tick
from tui_regress.regression.model import Model
from tui_regress.regression.reduced_table import ReducedTable

_SAMPLE_ROWS = 1000
_FEWEST_ROWS = 8
_FEWEST_UNUSUAL_ROWS = 5  # a column that is nearly constant could follow another by chance
_FEWEST_ROWS_IN_STEP = 30  # two short series that both only rise need not be related
_MOST_COLUMNS = 60
_MOST_MULTIPLIED_COLUMNS = 20
_HIGHEST_DEGREE = 4
_ROUNDING_SHARE = 1e-3  # of a column's range: what writing it with few digits may have changed
_NOTICED_SHARE = 0.01  # of its range


class _Relation(Struct, frozen=True, eq=False, kw_only=True):
    column: str
    bases: tuple[str, ...]  # it is a function of their product
    base_values: Floats  # ascending
    values: Floats
    polynomial: "np.polynomial.Polynomial | None"  # in quotes, since numpy loads it on first use

    def expected(self, held: Mapping[str, float]) -> float:
        base = float(np.prod([held[name] for name in self.bases]))
        if self.polynomial is not None:
            return float(self.polynomial(base))
        return float(np.interp(base, self.base_values, self.values))

    def is_broken_by(self, held: Mapping[str, float]) -> bool:
        return bool(abs(held[self.column] - self.expected(held)) > _NOTICED_SHARE * np.ptp(self.values))


def derived_column_warning(model: Model, held: Mapping[str, float]) -> str:
    """Empty unless the held values break a relation that holds in every row."""
    for relation in _relations(model.untouched.table):
        if relation.is_broken_by(held):
            bases = " × ".join(relation.bases)
            expected = brief(relation.expected(held))
            actual = brief(held[relation.column])
            return f"{relation.column} follows from {bases}: it should be {expected} here, not {actual}."
    return ""


@cached(keep=2, cells=lambda reduced: reduced.cell_count)
def _relations(reduced: ReducedTable) -> list[_Relation]:
    """Found in an even sample of the rows. Exact ones come first."""
    formula = reduced.rows.spec.formula
    names = [name for name in formula.predictors if not formula.is_category(name)][:_MOST_COLUMNS]
    rows = np.arange(reduced.row_count) if reduced.included is None else np.flatnonzero(reduced.included)
    if len(names) < 2 or len(rows) < _FEWEST_ROWS:
        return []
    sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE_ROWS)).astype(np.intp)]
    columns = {name: values for name, values in reduced.rows.data.values(names, sample).items() if _varies(values)}
    relations: list[_Relation] = []
    for done, name in enumerate(columns):
        tick(done / len(columns))
        relations += _functions_of(name, columns)
    for pair in itertools.combinations(list(columns)[:_MOST_MULTIPLIED_COLUMNS], 2):
        relations += _products_of(pair, columns)
    return sorted(relations, key=lambda relation: relation.polynomial is None)


def _varies(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and np.count_nonzero(values != np.median(values)) >= _FEWEST_UNUSUAL_ROWS)


def _functions_of(base: str, columns: Mapping[str, Floats]) -> Iterator[_Relation]:
    """Polynomials in the base, and whatever only rises or only falls with it."""
    order = np.argsort(columns[base])
    x = columns[base][order]
    is_tie = np.diff(x) == 0
    degree = min(_HIGHEST_DEGREE, int(np.count_nonzero(~is_tie)))
    domain = (x[0], x[-1])
    powers = np.vander(np.interp(x, domain, (-1, 1)), degree + 1, increasing=True)
    solver = np.linalg.pinv(powers)
    for name, unordered in columns.items():
        values = unordered[order]
        steps = np.diff(values)
        if name == base or steps[is_tie].any():
            continue
        coefficients = solver @ values
        polynomial = None
        if _is_rounding(values - powers @ coefficients, values):
            polynomial = np.polynomial.Polynomial(coefficients, domain=domain)
        elif len(x) < _FEWEST_ROWS_IN_STEP or steps.min() < 0 < steps.max():
            continue
        yield _Relation(column=name, bases=(base,), base_values=x, values=values, polynomial=polynomial)


def _products_of(pair: tuple[str, ...], columns: Mapping[str, Floats]) -> Iterator[_Relation]:
    product = columns[pair[0]] * columns[pair[1]]
    for name, values in columns.items():
        if name not in pair and _is_rounding(values - product, values):
            identity = np.polynomial.Polynomial([0, 1])
            yield _Relation(column=name, bases=pair, base_values=product, values=values, polynomial=identity)


def _is_rounding(errors: Floats, values: Floats) -> bool:
    return bool(np.abs(errors).max() <= _ROUNDING_SHARE * np.ptp(values))
