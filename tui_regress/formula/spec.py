"""What a formula learns from the rows (levels, curves, omissions), and the design matrix that follows."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import prod

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.text import shorten
from tui_regress.data.table import Table
from tui_regress.formula.coding import CodedTerm, Coding, Curve, Indicators, Number, Zero
from tui_regress.formula.columns import Values, row_count, values_of
from tui_regress.formula.contrasts import full_coding, is_too_wide
from tui_regress.formula.evaluation import evaluate, learn, tally
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.limits import MAX_LEVELS
from tui_regress.formula.naming import column_names
from tui_regress.formula.omissions import highest_products, omissions, usable_rows
from tui_regress.formula.terms import Formula, Variable
from tui_regress.formula.tree import Tree

INTERCEPT_TERM = -1

_RowCounts = Counter[float]  # how many rows of the fit are at each level


class DesignSpec(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    formula: Formula
    names: tuple[str, ...]  # of the design's columns; they all differ
    term_of: tuple[int, ...]  # for each column, a position in formula.terms, or INTERCEPT_TERM
    notes: tuple[str, ...]
    levels: Mapping[str, tuple[float, ...]]  # by a category's label, baseline first
    level_names: Mapping[str, tuple[str, ...]]
    usable: Mask | None  # None when all rows are
    omissions: tuple[str, ...]  # sentences on the rows that are not
    lacks_levels: bool  # whether there were no rows, or a category is left out, which any change of a row may mend
    knowledge: Knowledge
    coded_terms: tuple[CodedTerm, ...]
    _level_rows: Mapping[Tree, _RowCounts]
    _row_count: int

    @property
    def response_event(self) -> str | None:
        """What 1 means, if the response is a logical or has two levels."""
        return self.formula.response_event

    @cached_property
    def plain_columns(self) -> Mapping[int, str]:
        """By their position, the design columns that are a numeric column of the table as it stands."""
        plain = {}
        for position, term in enumerate(self.term_of):
            if term != INTERCEPT_TERM:
                first, *others = self.formula.terms[term].variables
                if first.is_bare and not first.is_category and not others:
                    plain[position] = first.columns[0]
        return plain

    def column_levels(self, column: str) -> tuple[tuple[float, str], ...]:
        """The values that a category column has in the fit, in order and with their names. Empty for other columns."""
        return self._levels_by_column.get(column, ())

    @cached_property
    def _levels_by_column(self) -> Mapping[str, tuple[tuple[float, str], ...]]:
        by_column = {}
        for column, category in self.formula.categories_by_column.items():
            if category in self._level_rows:
                values = category.levels.ordered(self._level_rows[category])
            else:  # a text column with too many levels to count
                values = tuple((category.levels.by_name() or {}).values())
            by_column[column] = tuple(zip(values, category.levels.names(values, self.knowledge), strict=True))
        return by_column

    def design(self, values: Values) -> Floats:
        """The design's columns, in a new array. A row that cannot be used has NaN here or in `response`."""
        matrix = np.empty((row_count(values), len(self.names)), order="F")
        columns = matrix.T
        start = 0
        if self.formula.intercept:
            columns[0] = 1.0
            start = 1
        with np.errstate(all="ignore"):
            for term in self.coded_terms:
                start += _write_term(columns[start:], term, values)
        if self.usable is not None:  # otherwise nothing in the table is infinite or overflows
            _blank_infinities(columns)
            # A category's zeros can hide an overflow.
            for _, product in highest_products(self.formula, values, self.knowledge):
                matrix[~np.isfinite(product)] = np.nan
        for offset in self.formula.offsets:
            matrix[~np.isfinite(self.evaluate(offset, values))] = np.nan
        return matrix

    def response(self, values: Values) -> Floats:
        """The response as written, with no offset taken off. It may be one of the arrays in `values`.

        It is NaN in a row whose absorbed group is missing, if `values` has that column.
        """
        response = self.evaluate(self.formula.response, values)
        if self.usable is not None:
            response = _blanked(response, np.isinf(response))
        for name in self.formula.absorbed_columns:
            if name in values:
                response = _blanked(response, ~np.isfinite(values[name]))
        return response

    def offset(self, values: Values) -> Floats | None:
        """The sum of the formula's offsets, if it has any."""
        if not self.formula.offsets:
            return None
        total = np.zeros(row_count(values))
        with np.errstate(all="ignore"):
            for offset in self.formula.offsets:
                total += self.evaluate(offset, values)
        return _blanked(total, np.isinf(total))

    def evaluate(self, variable: Variable, values: Values) -> Floats:
        """One value for each row, or NaN. Of a category, its level's value; of a curve, its argument."""
        return evaluate(variable.tree, values, self.knowledge)

    def survives(self, removed: Values, added: Values) -> bool:
        """Whether learning again, without some rows that were learnt from and with others, would give the same.

        What functions learn is for the caller to keep up to date.
        """
        removed_count = row_count(removed)
        added_count = row_count(added)
        if not removed_count and not added_count:
            return True
        if self.lacks_levels or self._row_count - removed_count + added_count <= 0:
            return False
        if added_count and usable_rows(self.formula, added, self.knowledge) is not None:
            return False
        for category, before in self._level_rows.items():
            gained = tally(category, added, self.knowledge, rows=None, most=MAX_LEVELS)
            lost = tally(category, removed, self.knowledge, rows=None, most=MAX_LEVELS)
            if (before + gained - lost).keys() != before.keys():
                return False
        return True


def _write_term(columns: Floats, term: CodedTerm, values: Values) -> int:
    """Write a term into the first of `columns`, and say how many it took."""
    block = term[0].columns(values)
    for coding in term[1:]:
        factor = coding.columns(values)
        # As in R, the earlier variable changes fastest.
        block = (factor[:, np.newaxis] * block).reshape(len(factor) * len(block), block.shape[1])
    columns[: len(block)] = block
    if len(term) > 1 or term[0].variable.is_curve:
        _blank_infinities(columns[: len(block)])
    return len(block)


def _blank_infinities(columns: Floats) -> None:
    columns[np.isinf(columns)] = np.nan


def _blanked(values: Floats, rows: Mask) -> Floats:
    """The values with NaN in some rows. The array that is given is not changed."""
    return np.where(rows, np.nan, values) if rows.any() else values


def learn_spec(formula: Formula, table: Table, included: Mask | None) -> DesignSpec:
    """Never raises: a variable that the rows cannot support gets redundant columns and a note."""
    values = values_of(table, formula.columns)
    # As in R, functions learn before the rows that lack other values are dropped.
    knowledge = learn((variable.tree for variable in formula.evaluated), values, included)
    usable = usable_rows(formula, values, knowledge)
    rows = _in_both(included, usable)
    count = len(table) if rows is None else int(np.count_nonzero(rows))

    categories = [variable for variable in formula.variables if variable.is_category]
    level_rows = {each.tree: tally(each.tree, values, knowledge, rows, MAX_LEVELS) for each in categories}
    notes = [*formula.notes, *_drop_oversized_categories(formula, level_rows)]
    notes += [f"{shorten(text, 40)} {learned.problem}" for text, learned in knowledge.items() if learned.problem]
    levels = {each.label: each.tree.levels.ordered(level_rows[each.tree]) for each in categories}
    level_names = {each.label: each.tree.levels.names(levels[each.label], knowledge) for each in categories}
    for category in formula.categories_by_column.values():
        if category not in level_rows:  # a text column that is only read inside a function
            counts = tally(category, values, knowledge, rows, MAX_LEVELS)
            if len(counts) <= MAX_LEVELS:
                level_rows[category] = counts

    terms = _coded_terms(formula, knowledge, levels, level_names)
    return DesignSpec(
        formula=formula,
        names=column_names(terms, formula.intercept),
        term_of=_term_of_each_column(terms, formula.intercept),
        notes=tuple(notes) if count else ("no rows are left to fit",),
        levels=levels,
        level_names=level_names,
        usable=usable,
        omissions=() if usable is None else omissions(formula, values, knowledge, usable),
        lacks_levels=not count or not all(levels.values()),
        knowledge=knowledge,
        coded_terms=terms,
        _level_rows=level_rows,
        _row_count=count,
    )


def _in_both(some: Mask | None, others: Mask | None) -> Mask | None:
    """None stands for all rows."""
    if some is None:
        return others
    return some if others is None else some & others


def _drop_oversized_categories(formula: Formula, level_rows: dict[Tree, _RowCounts]) -> list[str]:
    """Edits can give factor() more levels than parsing allowed. Empty those, largest first, and return notes."""
    notes = []
    sizes = {category.text: len(counts) for category, counts in level_rows.items()}
    must_narrow = bool(sizes) and is_too_wide(formula, sizes)
    for category in sorted(level_rows, key=lambda category: -sizes[category.text]):
        label = shorten(category.text, 40)
        if sizes[category.text] == 1:
            notes.append(f"{label} has only one level in the rows used, so there is nothing to compare")
        elif sizes[category.text] > MAX_LEVELS or must_narrow:
            notes.append(f"{label} now has too many levels, so it is left out of the fit")
            level_rows[category] = Counter()
            sizes[category.text] = 0
            must_narrow = is_too_wide(formula, sizes)
    return notes


def _coded_terms(
    formula: Formula,
    knowledge: Knowledge,
    levels: Mapping[str, tuple[float, ...]],
    level_names: Mapping[str, tuple[str, ...]],
) -> tuple[CodedTerm, ...]:
    def coding(variable: Variable, is_full: bool) -> Coding:
        label = variable.label
        if not variable.is_category:
            return Curve(variable, knowledge) if variable.is_curve else Number(variable, knowledge)
        if not levels[label]:
            return Zero(variable, knowledge)
        return Indicators(variable, knowledge, levels=levels[label], names=level_names[label], is_full=is_full)

    terms_with_flags = zip(formula.terms, full_coding(formula), strict=True)
    return tuple(tuple(map(coding, term.variables, flags)) for term, flags in terms_with_flags)


def _term_of_each_column(terms: tuple[CodedTerm, ...], intercept: bool) -> tuple[int, ...]:
    term_of = [INTERCEPT_TERM] if intercept else []
    for position, term in enumerate(terms):
        width = prod(len(coding.suffixes) for coding in term)
        term_of += [position] * width
    return tuple(term_of)
