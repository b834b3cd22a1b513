"""What a formula learns from the rows (levels, polynomials, omissions), and the design matrix that follows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.text import shorten
from tui_regress.data.table import Table, TextColumn
from tui_regress.formula.coding import Coding, Indicators, Orthogonal, Powers, Zero
from tui_regress.formula.columns import row_count, tally, values_of
from tui_regress.formula.limits import MAX_COLUMNS, MAX_LEVELS
from tui_regress.formula.omissions import omissions, products, usable_rows
from tui_regress.formula.spelling import exact_number, rounded_number
from tui_regress.formula.terms import Formula, Values, Variable

INTERCEPT_TERM = -1

_CodedTerm = tuple[tuple[Variable, Coding], ...]


@dataclass(frozen=True, eq=False, repr=False)
class DesignSpec:
    formula: Formula
    names: tuple[str, ...]
    term_of: tuple[int, ...]  # positions in formula.terms, or INTERCEPT_TERM
    notes: tuple[str, ...]
    levels: Mapping[str, tuple[float, ...]]  # by a category's label, baseline first
    level_names: Mapping[str, tuple[str, ...]]
    usable: Mask | None  # None when all rows are
    omissions: tuple[str, ...]
    coded_terms: tuple[_CodedTerm, ...]
    _level_rows: Mapping[Variable, Counter[float]]
    _row_count: int
    depends_on_every_row: bool

    @cached_property
    def plain_columns(self) -> Mapping[int, str]:
        """The design columns that are a numeric table column as it stands."""
        plain = {}
        for position, index in enumerate(self.term_of):
            if index != INTERCEPT_TERM:
                first, *others = self.formula.terms[index].variables
                if not others and first.is_bare and not first.is_category:
                    plain[position] = first.columns[0]
        return plain

    def design(self, values: Values) -> Floats:
        """The design columns, in a new array. A row that cannot be used has NaN here or in `response`."""
        matrix = np.empty((row_count(values), len(self.names)), order="F")
        columns = matrix.T
        start = int(self.formula.intercept)
        columns[:start] = 1.0
        with np.errstate(all="ignore"):
            for term in self.coded_terms:
                start += _fill(columns[start:], term, values)
        if self.usable is not None:  # otherwise nothing in the table is infinite or overflows
            _blank_infinities(columns)
            for _, highest in products(self.formula, values):  # a category's zeros can hide an overflow
                matrix[~np.isfinite(highest)] = np.nan
        return matrix

    def response(self, values: Values) -> Floats:
        """The response as written. It may be a view of `values`."""
        response = self.evaluate(self.formula.response, values)
        if self.usable is None:
            return response
        return np.where(np.isinf(response), np.nan, response)

    def offset(self, values: Values) -> Floats | None:
        """The sum of the formula's offsets, if it has any."""
        return None

    def evaluate(self, variable: Variable, values: Values) -> Floats:
        """One value for each row. Of a category, its level's value; of a curve, its argument."""
        return variable.evaluate(values)

    def survives(self, removed: Values, added: Values) -> bool:
        """Whether learning again, without some rows that were learnt from and with others, would give the same."""
        taken, given = row_count(removed), row_count(added)
        if not taken and not given:
            return True
        if self.depends_on_every_row or self._row_count - taken + given <= 0:
            return False
        if given and usable_rows(self.formula, added) is not None:
            return False
        for category, rows in self._level_rows.items():
            after = rows + tally(category, added, None, MAX_LEVELS) - tally(category, removed, None, MAX_LEVELS)
            if after.keys() != rows.keys():
                return False
        return True


def _fill(columns: Floats, term: _CodedTerm, values: Values) -> int:
    """Write a term into the first of `columns`, and say how many it took."""
    variable, coding = term[0]
    block = coding.expand(variable.evaluate(values))
    for variable, coding in term[1:]:
        factor = coding.expand(variable.evaluate(values))
        # As in R, the earlier variable changes fastest.
        block = (factor[:, np.newaxis] * block).reshape(len(factor) * len(block), block.shape[1])
    columns[: len(block)] = block
    if len(term) > 1 or variable.is_curve:
        _blank_infinities(columns[: len(block)])
    return len(block)


def _blank_infinities(columns: Floats) -> None:
    columns[np.isinf(columns)] = np.nan


def learn_spec(formula: Formula, table: Table, included: Mask | None) -> DesignSpec:
    """Never raises: a variable that the rows cannot support gets redundant columns and a note."""
    values = values_of(table, formula.columns)
    usable = usable_rows(formula, values)
    rows = included if usable is None else usable if included is None else usable & included
    count = len(table) if rows is None else int(np.count_nonzero(rows))

    notes = list(formula.notes)
    level_rows = _count_levels(formula, values, rows, notes)
    levels = {category.label: tuple(sorted(counts)) for category, counts in level_rows.items()}
    level_names = {category.label: _level_names(category, levels[category.label], table) for category in level_rows}
    # As in R, the basis is built before rows that lack other values are dropped.
    basis_rows = rows if usable is None else polynomial_rows(formula, values) & (True if included is None else included)
    polynomials = {v.label: _polynomial(v, values, basis_rows, notes) for v in formula.variables if v.is_curve}

    def coding(variable: Variable, full: bool) -> Coding:
        label = variable.label
        if variable.is_category:
            return Indicators(levels[label], level_names[label], full) if levels[label] else Zero()
        return polynomials.get(label) or Coding()

    terms = tuple(
        tuple((variable, coding(variable, full)) for variable, full in zip(term.variables, flags, strict=True))
        for term, flags in zip(formula.terms, formula.full_coding, strict=True)
    )
    named = [("(Intercept)", INTERCEPT_TERM)] if formula.intercept else []
    named += [(name, index) for index, term in enumerate(terms) for name in _column_names(term)]
    has_basis = any(isinstance(polynomial, Orthogonal) for polynomial in polynomials.values())
    return DesignSpec(
        formula,
        names=_distinct([name for name, _ in named], terms),
        term_of=tuple(index for _, index in named),
        notes=tuple(notes) if count else ("no rows are left to fit",),
        levels=levels,
        level_names=level_names,
        usable=usable,
        omissions=() if usable is None else omissions(formula, values, usable),
        coded_terms=terms,
        _level_rows=level_rows,
        _row_count=count,
        depends_on_every_row=has_basis or not count or not all(levels.values()),
    )


def polynomial_rows(formula: Formula, values: Values) -> Mask:
    """The rows in which the argument of every orthogonal poly() is defined; none if the formula has no such term."""
    known = [np.isfinite(v.evaluate(values)) for v in formula.variables if v.is_curve and not v.raw]
    return np.asarray(np.all(known, axis=0)) if known else np.zeros(row_count(values), bool)


def _distinct(names: list[str], terms: Sequence[_CodedTerm]) -> tuple[str, ...]:
    """Where names clash, a level goes in square brackets. A clash that remains is numbered."""
    counts = Counter(names)
    if len(counts) == len(names):
        return tuple(names)
    bracketed = [name for term in terms for name in _column_names(term, "[{}]")]
    bracketed = names[: len(names) - len(bracketed)] + bracketed
    distinct: dict[str, None] = {}
    for name, other in zip(names, bracketed, strict=True):
        chosen = other if counts[name] > 1 else name
        candidate = chosen
        number = 1
        while candidate in distinct:
            number += 1
            candidate = f"{chosen} ({number})"
        distinct[candidate] = None
    return tuple(distinct)


def _column_names(term: _CodedTerm, form: str = "{}") -> list[str]:
    choices = [
        [variable.label + (suffix and form.format(suffix)) for suffix in coding.suffixes]
        for variable, coding in reversed(term)
    ]
    return [":".join(reversed(parts)) for parts in product(*choices)]


def _count_levels(
    formula: Formula, values: Values, rows: Mask | None, notes: list[str]
) -> dict[Variable, Counter[float]]:
    """The rows at each level of each category. Edits can give factor() more levels than parsing allowed."""
    level_rows = {v: tally(v, values, rows, MAX_LEVELS) for v in formula.variables if v.is_category}
    sizes = {category.label: len(counts) for category, counts in level_rows.items()}
    too_wide = formula.width(sizes) > MAX_COLUMNS
    for category in sorted(level_rows, key=lambda category: -sizes[category.label]):
        label = category.label
        if sizes[label] == 1:
            notes.append(f"{shorten(label, 40)} has only one level in the rows used, so there is nothing to compare")
        elif sizes[label] > MAX_LEVELS or too_wide:
            notes.append(f"{shorten(label, 40)} now has too many levels, so it is left out of the fit")
            level_rows[category], sizes[label] = Counter(), 0
            too_wide = formula.width(sizes) > MAX_COLUMNS
    return level_rows


def _level_names(category: Variable, levels: Sequence[float], table: Table) -> tuple[str, ...]:
    column = table.column(category.columns[0])
    if isinstance(column, TextColumn):
        return tuple(column.levels[int(code)] for code in levels)
    if column.kind == "date" and category.expression.kind == "name" and all(abs(days) < 1e7 for days in levels):
        moments = (np.datetime64(round(days * 86_400), "s") for days in levels)
        names = tuple(str(moment).removesuffix("T00:00:00").replace("T", " ") for moment in moments)
    else:
        names = tuple(map(rounded_number, levels))
    return names if len(set(names)) == len(names) else tuple(map(exact_number, levels))


def _polynomial(variable: Variable, values: Values, rows: Mask | None, notes: list[str]) -> Coding:
    if variable.raw:
        return Powers(variable.degree)
    x = variable.evaluate(values)
    distinct = len(tally(variable, values, rows, variable.degree))
    basis = Orthogonal(variable.degree, x if rows is None else x[rows], distinct)
    if basis.supported_degree < variable.degree:
        notes.append(
            f"{shorten(variable.label, 40)} needs {variable.degree + 1} distinct values"
            f" and the rows used have {basis.supported_degree + 1}"
        )
    return basis
