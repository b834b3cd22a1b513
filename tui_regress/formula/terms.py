"""A parsed formula: its response, its terms and the variables that they multiply."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from tui_regress.base.records import KeyedRecord
from tui_regress.formula.columns import Values
from tui_regress.formula.spelling import quoted
from tui_regress.formula.tree import Lag, Tree, lags_in, source_columns_of

__all__ = ["Formula", "Term", "Values", "Variable", "formula_text", "quoted"]


class Variable(KeyedRecord, frozen=True, kw_only=True):
    """A column, or a function of columns."""

    label: str  # as in the names of coefficients
    columns: tuple[str, ...]
    tree: Tree
    is_bare: bool  # whether it is just a column's name, with that column's values
    is_category: bool
    needs_brackets: bool = False  # whether the label has an operator outside any function, as x > 0 or y/2

    @property
    def key(self) -> Hashable:
        return self.label, self.columns, self.is_bare, self.is_category, self.needs_brackets

    @classmethod
    def of(cls, tree: Tree, *, needs_brackets: bool = False) -> "Variable":
        return cls(
            label=tree.text,
            columns=tuple(tree.reads),
            tree=tree,
            is_bare=tree.operation.column is not None,
            is_category=tree.kind in ("category", "logical"),
            needs_brackets=needs_brackets,
        )

    @property
    def written(self) -> str:
        """Its text as a term of a formula."""
        return f"({self.label})" if self.needs_brackets else self.label

    @property
    def is_curve(self) -> bool:
        """Whether it gives several design columns that together make a curve."""
        return self.tree.kind == "curve"

    @property
    def log_base(self) -> float | None:
        """The base, if it is the logarithm of one bare column."""
        operation = self.tree.operation
        if operation.log_base is None or operation.inputs[0].operation.column is None:
            return None
        return operation.log_base

    @property
    def category_column(self) -> str | None:
        """If it is a category whose levels are one column's own values, that column."""
        return self.tree.own_column if self.is_category else None


class Term(Struct, frozen=True):
    variables: tuple[Variable, ...]
    operator: str = ":"  # what joins them; ^ in an absorbed effect

    @property
    def label(self) -> str:
        return self.operator.join(variable.label for variable in self.variables)

    @property
    def written(self) -> str:
        """Its text in a formula."""
        return self.operator.join(variable.written for variable in self.variables)

    @property
    def columns(self) -> tuple[str, ...]:
        return _columns_of(self.variables)


class Formula(KeyedRecord, frozen=True, kw_only=True, dict=True):
    """The text settles everything else but which columns hold text, so comparing and hashing are cheap."""

    text: str
    response: Variable
    terms: tuple[Term, ...]
    intercept: bool
    offsets: tuple[Variable, ...]
    absorbed: tuple[Term, ...]
    response_event: str | None  # what 1 means, if the response is coded 0 and 1
    notes: tuple[str, ...]  # on what may not mean what was meant
    # The terms as they were grouped when typed. None if that would mention a variable which the model lacks.
    grouping: Sequence[str | Variable] | None

    @cached_property
    def key(self) -> Hashable:
        return self.text, frozenset(self.categories_by_column)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Those in the terms, each once."""
        return tuple({variable.label: variable for variable in _variables_in(self.terms)}.values())

    @cached_property
    def evaluated(self) -> tuple[Variable, ...]:
        """Every variable that the model computes."""
        return (self.response, *self.variables, *self.offsets)

    @cached_property
    def evaluated_columns(self) -> tuple[str, ...]:
        return _columns_of(self.evaluated)

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns that a prediction needs."""
        return _columns_of((*self.variables, *self.offsets))

    @cached_property
    def absorbed_variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(_variables_in(self.absorbed)))

    @cached_property
    def absorbed_columns(self) -> tuple[str, ...]:
        return _columns_of(self.absorbed_variables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return _columns_of((*self.evaluated, *self.absorbed_variables))

    @cached_property
    def lags(self) -> tuple[Lag, ...]:
        """Those of `columns` that `with_lag_columns` must add to the table."""
        return lags_in(variable.tree for variable in self.evaluated)

    @cached_property
    def source_columns(self) -> tuple[str, ...]:
        """As `columns`, with each lag replaced by the columns that it is made from."""
        return source_columns_of(variable.tree for variable in (*self.evaluated, *self.absorbed_variables))

    @cached_property
    def categories_by_column(self) -> Mapping[str, Tree]:
        """For each column whose own values are levels, the tree that orders and names them."""
        categories: dict[str, Tree] = {}
        for variable in self.variables:
            column = variable.category_column
            if column is not None:
                categories.setdefault(column, variable.tree)
        for variable in self.evaluated:
            for column, reader in variable.tree.reads.items():
                if reader.kind in ("category", "logical"):
                    categories.setdefault(column, reader)
        return categories

    def is_category(self, column: str) -> bool:
        return column in self.categories_by_column

    def is_plain_in(self, column: str) -> bool:
        """Whether the column's only use is as one main effect: as it is, or as a category."""
        return column in self._plain_columns

    def is_straight_in(self, column: str) -> bool:
        return self.is_plain_in(column) and not self.is_category(column)

    @cached_property
    def _plain_columns(self) -> frozenset[str]:
        mentions = (self.response, *_variables_in(self.terms), *self.offsets)
        uses = Counter(column for variable in mentions for column in variable.columns)
        main_effects = (term.variables[0] for term in self.terms if len(term.variables) == 1)
        plain = (variable for variable in main_effects if variable.is_bare or variable.category_column is not None)
        return frozenset(column for column in _columns_of(plain) if uses[column] == 1)


def formula_text(response: str, terms: Sequence[str], intercept: bool, absorbed: Sequence[str] = ()) -> str:
    """The formula that lists these terms one by one."""
    right = " + ".join(terms) or "1"
    if terms and not intercept:
        right += " - 1"
    return f"{response} ~ {right}{absorbed_text(absorbed)}"


def absorbed_text(absorbed: Sequence[str]) -> str:
    """The bar and what follows it."""
    return f" | {' + '.join(absorbed)}" if absorbed else ""


def _variables_in(terms: Iterable[Term]) -> Iterator[Variable]:
    return (variable for term in terms for variable in term.variables)


def _columns_of(variables: Iterable[Variable]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for variable in variables for column in variable.columns))
