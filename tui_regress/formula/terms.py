"""A parsed formula: its response, its terms and the variables that they multiply."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.expression import Language, Values, compute, source
from tui_regress.formula.spelling import quoted
from tui_regress.formula.syntax import Node

__all__ = ["Formula", "Term", "Values", "Variable", "formula_text", "quoted"]


@dataclass(frozen=True)
class Variable:
    """A column, or a function of columns."""

    label: str
    columns: tuple[str, ...]
    expression: Node = field(compare=False, repr=False)  # of factor() and poly(), the argument
    is_bare: bool = False  # just a column's name
    is_curve: bool = False  # several design columns that together make a curve
    log_base: float | None = None  # for the logarithm of one bare column
    is_category: bool = False
    degree: int = 1
    raw: bool = False

    def evaluate(self, values: Values) -> Floats:
        """NaN where undefined. Of factor() and poly(), the values of the argument."""
        if self.expression.kind == "name":
            return values[self.expression.text]
        with np.errstate(all="ignore"):
            result = np.asarray(compute(self.expression, values))
        infinite = np.isinf(result)
        return np.where(infinite, np.nan, result) if infinite.any() else result

    def code(self, column: Callable[[str], str], language: Language) -> str:
        """Source code for what `evaluate` gives, with `column(name)` for each column."""
        return source(self.expression, column, language)


class Term(NamedTuple):
    variables: tuple[Variable, ...]

    @property
    def label(self) -> str:
        return ":".join(variable.label for variable in self.variables)

    @property
    def columns(self) -> tuple[str, ...]:
        return _columns_of(self.variables)


@dataclass(frozen=True)
class Formula:
    """The text settles everything else but which columns hold text, so comparing and hashing are cheap."""

    text: str
    response: Variable = field(compare=False, repr=False)
    terms: tuple[Term, ...] = field(compare=False, repr=False)
    intercept: bool = field(compare=False, repr=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # on what may not mean what was meant
    _categories: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_categories", frozenset(_columns_of(v for v in self._uses() if v.is_category)))

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Those on the right, each once."""
        return tuple({variable.label: variable for variable in self._uses()}.values())

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        return _columns_of(self.variables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return _columns_of((self.response, *self.variables))

    def is_category(self, column: str) -> bool:
        return column in self._categories

    def is_plain_in(self, column: str) -> bool:
        """Whether the column's only use is as one main effect: as it is, or as a category."""
        return column in self._plain_columns

    def is_straight_in(self, column: str) -> bool:
        return self.is_plain_in(column) and not self.is_category(column)

    @cached_property
    def full_coding(self) -> tuple[tuple[bool, ...], ...]:
        """For each variable of each term, whether it is a category that gets a column for its baseline too.

        R's rule: it does when no earlier term holds the rest of this one. Without an intercept the first does too.
        """
        holders: dict[str, int] = {}  # for each variable, a bit for each earlier term that holds it
        needs_constant = not self.intercept
        coding = []
        for index, term in enumerate(self.terms):
            flags = []
            for variable in term.variables:
                full = False
                if variable.is_category:
                    holding_rest = -1
                    for other in term.variables:
                        if other is not variable:
                            holding_rest &= holders.get(other.label, 0)
                    full, needs_constant = needs_constant or not holding_rest, False
                flags.append(full)
            for variable in term.variables:
                holders[variable.label] = holders.get(variable.label, 0) | 1 << index
            coding.append(tuple(flags))
        return tuple(coding)

    def width(self, level_counts: Mapping[str, int]) -> int:
        """The number of design columns, given the number of levels under each category's label."""
        total = int(self.intercept)
        for term, coding in zip(self.terms, self.full_coding, strict=True):
            count = 1
            for variable, full in zip(term.variables, coding, strict=True):
                count *= max(1, level_counts[variable.label] - (not full)) if variable.is_category else variable.degree
            total += count
        return total

    @cached_property
    def _plain_columns(self) -> frozenset[str]:
        uses = Counter(column for variable in (self.response, *self._uses()) for column in variable.columns)
        alone = (term.variables[0] for term in self.terms if len(term.variables) == 1)
        plain = (v for v in alone if v.expression.kind == "name" and not v.is_curve)
        return frozenset(column for column in _columns_of(plain) if uses[column] == 1)

    def _uses(self) -> Iterator[Variable]:
        return (variable for term in self.terms for variable in term.variables)


def formula_text(response: str, terms: Sequence[str], intercept: bool) -> str:
    """The formula that lists these terms one by one."""
    return f"{response} ~ {' + '.join(terms)}{'' if intercept else ' - 1'}" if terms else f"{response} ~ 1"


def _columns_of(variables: Iterable[Variable]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for variable in variables for column in variable.columns))
