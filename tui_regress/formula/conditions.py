"""Filters and weights: single expressions in the same language as a formula's variables."""

from collections.abc import Callable, Hashable, Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.base.records import KeyedRecord
from tui_regress.data.table import Table
from tui_regress.formula.columns import Values, row_count, rows_of
from tui_regress.formula.completion import complete
from tui_regress.formula.conversions import as_operand, truth_text_as_logical
from tui_regress.formula.errors import Refusal, reporting_places, shown
from tui_regress.formula.evaluation import compute
from tui_regress.formula.lags import on_whole_table
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.limits import MAX_LENGTH
from tui_regress.formula.response import require_rows
from tui_regress.formula.scope import Scope
from tui_regress.formula.syntax import Node, read_expression
from tui_regress.formula.tree import Lag, Tree, lags_in, source_columns_of
from tui_regress.formula.writing import PythonWriter, RWriter

_NOT_NUMBERS = {"date": "holds dates", "category": "is a category", "logical": "is TRUE or FALSE, as a filter is"}


class PythonSource(Struct, frozen=True, kw_only=True):
    imports: list[str]
    definitions: list[str]
    expression: str  # gives floats; a condition gives 1, 0 or NaN


class RSource(Struct, frozen=True, kw_only=True):
    setup: list[str]
    expression: str  # to be evaluated within the data frame; a condition gives TRUE, FALSE or NA


class Expression(KeyedRecord, frozen=True):
    text: str  # canonical
    tree: Tree

    @property
    def key(self) -> Hashable:
        return self.text

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.tree.reads)

    @property
    def lags(self) -> tuple[Lag, ...]:
        """Those of `columns` that `with_lag_columns` must add to the table."""
        return lags_in([self.tree])

    @property
    def source_columns(self) -> tuple[str, ...]:
        """As `columns`, with each lag replaced by the columns that it is made from."""
        return source_columns_of([self.tree])

    @property
    def learns_from_rows(self) -> bool:
        """Whether one row's value can depend on the others, as in `x > mean(x)`. Lags aside."""
        return bool(self.tree.learners)

    def learn(self, table: Table) -> "LearnedExpression":
        knowledge = on_whole_table(self.tree, table)[1] if self.learns_from_rows else {}
        return LearnedExpression(self, knowledge)


class LearnedExpression(Struct, frozen=True, eq=False):
    """An expression that can be evaluated on any rows. Its source holds what it learned as literals."""

    expression: Expression
    knowledge: Knowledge

    def evaluate(self, values: Values) -> Floats:
        """A condition gives 1, 0 or NaN. A weight can be negative or infinite, and can be an array in `values`."""
        tree = self.expression.tree
        if tree.operation.column is not None:
            return values[tree.operation.column]
        result = np.empty(row_count(values))
        for span in spans(len(result)):
            result[span] = compute(tree, rows_of(values, span), self.knowledge)
        return result

    def python_source(self, column: Callable[[str], str]) -> PythonSource:
        """`column(name)` is the source of a column's values."""
        writer = PythonWriter(self.knowledge, column)
        expression = writer.write(self.expression.tree)
        return PythonSource(imports=writer.imports, definitions=writer.definitions, expression=expression)

    def r_source(self, rename: Mapping[str, str]) -> RSource:
        """For a data frame as `r_design` takes."""
        writer = RWriter(self.knowledge, rename, lets_r_learn=False)
        expression = writer.write(self.expression.tree)
        return RSource(setup=writer.setup, expression=expression)


def parse_condition(text: str, table: Table) -> Expression:
    with reporting_places(text, "condition"):
        tree = _check(text, table)
        if tree.kind != "logical":
            raise Refusal(tree, f"{shown(tree.text)} is not TRUE or FALSE; compare it with a value, as in x > 0")
        return Expression(tree.text, tree)


def parse_weights(text: str, table: Table) -> Expression:
    with reporting_places(text, "weights"):
        tree = _check(text, table)
        if tree.kind != "number":
            raise Refusal(tree, f"weights must be numbers, and {shown(tree.text)} {_NOT_NUMBERS[tree.kind]}")
        return Expression(tree.text, tree)


def condition_completions(text: str, cursor: int, table: Table) -> tuple[int, list[str]]:
    """Where the word before the cursor starts, and the names, functions or levels that can replace it."""
    return complete(text, cursor, table, offers_terms=False)


def _check(text: str, table: Table) -> Tree:
    tree = truth_text_as_logical(as_operand(Scope(table).check(_read(text, table))))
    require_rows(tree)
    if len(tree.text) > MAX_LENGTH:
        raise Refusal(tree, f"written out, this can have at most {MAX_LENGTH:,} characters")
    return tree


def _read(text: str, table: Table) -> Node:
    """A column's name needs no backticks when it stands alone, unless it could be read another way."""
    try:
        return read_expression(text).without_brackets()
    except Refusal:
        if any(column.name == text for column in table.columns):
            return Node("name", text, start=0, end=len(text))
        raise
