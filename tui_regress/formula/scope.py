"""Gives syntax its meaning in a table: real names for columns, and checked operators and calls."""

import math

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import shorten
from tui_regress.data.table import Column, Table, TextColumn, loosely
from tui_regress.formula import comparisons, operators
from tui_regress.formula.conversions import as_operand, truth_text_as_logical
from tui_regress.formula.errors import FormulaError, Refusal
from tui_regress.formula.evaluation import constant
from tui_regress.formula.levels import TextLevels
from tui_regress.formula.limits import MAX_TREE_DEPTH
from tui_regress.formula.spelling import quoted, quoted_string, r_string
from tui_regress.formula.syntax import COMPARISONS, Node
from tui_regress.formula.tree import Operation, Tree

_LONGEST_NAME_SEARCHED = 200  # looking for names close to a very long one would take seconds
_TRUE = constant("logical", 1.0)
_FALSE = constant("logical", 0.0)
_CONSTANTS = {
    "TRUE": _TRUE,
    "T": _TRUE,
    "FALSE": _FALSE,
    "F": _FALSE,
    "NA": constant("logical", math.nan),
    "Inf": constant("number", math.inf),
    "pi": constant("number", math.pi),
}
_SHORT_TRUTHS = {"T": "TRUE", "F": "FALSE"}


class Scope:
    """Checks expressions against one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._columns: dict[str, Column] = {}  # by the name as typed
        self._depth = 0

    def column(self, name: Node) -> Column:
        if name.text not in self._columns:
            if len(name.text) > _LONGEST_NAME_SEARCHED and not self._has_exactly(name.text):
                raise Refusal(name, "no column has this name")
            try:
                self._columns[name.text] = self.table.column(name.text)
            except InputError as error:
                raise Refusal(name, shorten(str(error), 160)) from None
        return self._columns[name.text]

    def bare_column(self, name: Node) -> Tree:
        """A fault of the column is not raised here, since `y ~ . - a` names a column without using it."""
        column = self.column(name)
        if isinstance(column, TextColumn):
            operation = Operation("category", column=column.name, levels=TextLevels(column))
        else:
            operation = Operation(column.kind, column=column.name)
        return Tree(operation, [quoted(column.name)], name)

    def raise_fault(self, tree: Tree) -> None:
        """If the tree is a bare column that was misread, raise that error."""
        name = tree.operation.column
        if name is None or tree.operation.lag:
            return
        fault = self.table.column(name).fault
        if fault:
            raise FormulaError(str(fault), reason=str(fault), start=tree.start, end=tree.end, fault=fault)

    def check(self, node: Node) -> Tree:
        """An expression in which operators are arithmetic, as inside a function's brackets."""
        if self._depth >= MAX_TREE_DEPTH:
            raise Refusal(node, f"operators and brackets together can nest at most {MAX_TREE_DEPTH} levels deep")
        self._depth += 1
        try:
            return self._check(node)
        finally:
            self._depth -= 1

    def _check(self, node: Node) -> Tree:
        if node.kind == "name":
            return self._name(node)
        if node.kind == "number":
            return Tree(constant("number", float(node.text)), [node.text], node)
        if node.kind == "string":
            operation = Operation("string", strings=(node.text,), size=1, r=lambda: r_string(node.text))
            return Tree(operation, [quoted_string(node.text)], node)
        if node.kind == "call":
            # Imported late, since most formulas call no function.
            from tui_regress.formula.functions.calling import check_call

            return check_call(node, self.table, check=self.check, check_option=self._option)
        if node.kind == "group":
            inner = as_operand(self.check(node.parts[0]))
            inner = truth_text_as_logical(inner)
            return Tree(operators.unchanged(inner), ["(", inner, ")"], node)
        if node.kind == "prefix":
            return operators.prefixed(node.text, self.check(node.parts[0]), node)
        if node.kind == "chain":
            return self._chain(node)
        raise Refusal(node, "a dot stands for terms, so it cannot be used here")

    def _name(self, name: Node) -> Tree:
        if name.text in _CONSTANTS and not self._hides_constant(name.text):
            return Tree(_CONSTANTS[name.text], [name.text], name)
        tree = self.bare_column(name)
        self.raise_fault(tree)
        return tree

    def _has_exactly(self, name: str) -> bool:
        return any(column.name == name for column in self.table.columns)

    def _hides_constant(self, name: str) -> bool:
        """Whether a column has the constant's name. T and F are as likely a column's name in the wrong case."""
        if name in _SHORT_TRUTHS:
            return any(loosely(column.name) == name.lower() for column in self.table.columns)
        return self._has_exactly(name)

    def _option(self, node: Node) -> Tree:
        """As `check`, but for an argument such as `raw = T`, where T cannot mean a column."""
        if node.kind == "name" and node.text in _SHORT_TRUTHS and self._hides_constant(node.text):
            operation = replace(_CONSTANTS[node.text], r=lambda: _SHORT_TRUTHS[node.text])
            return Tree(operation, [node.text], node)
        return self.check(node)

    def _chain(self, node: Node) -> Tree:
        if all(operator in operators.ARITHMETIC for operator in node.operators):
            return operators.arithmetic([self.check(part) for part in node.parts], node.operators, node)
        operator = node.operators[0]
        if operator in ("&", "|"):
            return operators.logic([self.check(part) for part in node.parts], node.operators, node)
        if operator in COMPARISONS and len(node.operators) > 1:
            raise Refusal(node, "comparisons cannot be chained; join them with &, as in 1 < x & x < 5")
        if "%in%" in node.operators[1:]:  # as in x %% 7 %in% c(0, 6)
            last_start = node.parts[-2].end
            earlier = replace(node, parts=node.parts[:-1], operators=node.operators[:-1], end=last_start)
            node = replace(node, parts=(earlier, node.parts[-1]), operators=node.operators[-1:])
            operator = node.operators[0]
        if len(node.operators) > 1 or operator in operators.ARITHMETIC:
            raise Refusal(node, "brackets are needed to say which operator comes first")

        left = self.check(node.parts[0])
        self._refuse_unquoted_level(left, node.parts[1])
        right = self.check(node.parts[1])
        if operator == ":":
            return operators.number_range(left, right, node)
        if operator == "%in%":
            return comparisons.membership(left, right, node)
        return comparisons.comparison(left, operator, right, node)

    def _refuse_unquoted_level(self, subject: Tree, other: Node) -> None:
        """`arm == drug` would otherwise be told only that no column is named drug."""
        if subject.kind != "category":
            return
        for name in other.parts if other.kind == "call" else [other]:
            is_word = name.kind == "name" and name.text not in _CONSTANTS
            if is_word and name.text in (subject.levels.by_name() or ()) and not self._has_exactly(name.text):
                raise Refusal(name, f"a level goes in quotes, as {shorten(quoted_string(name.text), 40)}")
