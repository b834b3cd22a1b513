"""Gives a syntax tree its meaning in a table: real names for columns, and checked variables."""

from tui_regress.base.errors import InputError
from tui_regress.base.text import shorten
from tui_regress.data.table import Column, Table, TextColumn
from tui_regress.formula.columns import candidates, tally, values_of
from tui_regress.formula.expression import ARITHMETIC, source
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.limits import MAX_DEGREE, MAX_LEVELS
from tui_regress.formula.syntax import FormulaError, Node, refusal
from tui_regress.formula.terms import Variable

_TRUTH = {"TRUE": True, "T": True, "FALSE": False, "F": False}


def shown(name: str) -> str:
    return f"'{shorten(name, 40)}'"


class Scope:
    """One formula's text and the table that it speaks of."""

    def __init__(self, text: str, table: Table) -> None:
        self._text = text
        self._table = table
        self._found: dict[str, Column] = {}

    def refuse(self, node: Node, reason: str) -> FormulaError:
        return refusal(self._text, node.start, node.end, reason)

    def column(self, name: Node) -> Column:
        if name.text not in self._found:
            # Looking for names close to a very long one would take seconds.
            if len(name.text) > 200 and all(column.name != name.text for column in self._table.columns):
                raise self.refuse(name, "no column has this name")
            try:
                self._found[name.text] = self._table.column(name.text)
            except InputError as error:
                raise self.refuse(name, shorten(str(error), 160)) from None
        return self._found[name.text]

    def dot(self, node: Node, response: Variable) -> Node:
        """The sum of columns that `.` stands for."""
        names = [column.name for column in candidates(self._table) if column.name not in response.columns]
        if not names:
            raise self.refuse(node, "the table has no other column to use as a predictor")
        parts = tuple(Node("name", name, node.start, node.end) for name in names)
        return Node("chain", "", node.start, node.end, parts, ("+",) * (len(parts) - 1))

    def response(self, node: Node) -> Variable:
        while node.kind == "group":
            node = node.parts[0]
        variable = self.variable(node)
        self.check_faults(variable)
        if variable.is_category or variable.is_curve:
            kind = "a category" if variable.is_category else "a polynomial"
            raise self.refuse(node, f"the response must be a number, and {shown(variable.label)} is {kind}")
        return variable

    def variable(self, node: Node) -> Variable:
        if node.kind == "name":
            column = self.column(node)
            node = Node("name", column.name, node.start, node.end)
            return Variable(
                source(node), (column.name,), node, is_bare=True, is_category=isinstance(column, TextColumn)
            )
        function = FUNCTIONS.get(node.text) if node.kind == "call" else None
        result = function.result if function else "number"
        columns: dict[str, None] = {}
        degree, raw = self._poly_options(node) if result == "curve" else (1, False)
        if result == "category":
            self._check_one_argument(node)
        if result != "number":
            text_allowed = result == "category" and node.parts[0].kind == "name"
            expression = self._arithmetic(node.parts[0], columns, text_allowed)
            node = node._replace(parts=(expression, *node.parts[1:]))
        else:
            node = expression = self._arithmetic(node, columns)
        if not columns:
            raise self.refuse(node, "this uses no column")
        of_one_column = function is not None and node.parts[0].kind == "name"
        return Variable(
            source(node),
            tuple(columns),
            expression,
            is_category=result == "category",
            is_curve=result == "curve",
            log_base=function.log_base if function and of_one_column else None,
            degree=degree,
            raw=raw,
        )

    def check_faults(self, variable: Variable) -> None:
        for name in variable.columns:
            self._check_fault(self._table.column(name), variable.expression)

    def level_count(self, category: Variable) -> int:
        """The number of levels, unless there are too many to fit."""
        column, node = self._table.column(category.columns[0]), category.expression
        if isinstance(column, TextColumn):
            if column.is_label:
                example = shown(column.cells.drop_nulls()[0])
                reason = (
                    f"holds text such as {example}, different in every row: it is a label, not a number or a category"
                )
                raise self.refuse(node, f"{shown(column.name)} {reason}")
            count = column.level_count
            found = f"{shown(column.name)} has {count:,} levels"
        else:
            count = len(tally(category, values_of(self._table, category.columns), None, MAX_LEVELS))
            found = f"{shown(category.label)} has too many levels"
        if count > MAX_LEVELS:
            raise self.refuse(node, f"{found}; a category can have at most {MAX_LEVELS}")
        return count

    def _check_fault(self, column: Column, node: Node) -> None:
        if fault := column.fault:
            raise FormulaError(str(fault), str(fault), node.start, node.end, fault.remedies)

    def _check_one_argument(self, call: Node) -> None:
        if len(call.parts) > 1:
            hint = "; log2() and log10() give other bases" if FUNCTIONS[call.text].log_base else ""
            raise self.refuse(call.parts[1], f"{call.text}() takes one argument{hint}")

    def _arithmetic(self, node: Node, columns: dict[str, None], text_allowed: bool = False) -> Node:
        """The checked expression with real names, which are added to `columns`."""
        if node.kind == "name":
            column = self.column(node)
            if isinstance(column, TextColumn) and not text_allowed:
                self._check_fault(column, node)
                raise self.refuse(node, f"{shown(column.name)} holds text, and arithmetic needs numbers")
            columns[column.name] = None
            return node._replace(text=column.name)
        if node.kind in ("dot", "keyword") or not ARITHMETIC.keys() >= set(node.operators):
            raise self.refuse(node, "only columns, numbers, functions and + - * / ^ can be used here")
        if node.kind == "call":
            if node.text not in FUNCTIONS:
                raise self._unknown_function(node)
            if FUNCTIONS[node.text].result != "number":
                raise self.refuse(node, f"{node.text}() cannot be used inside a function or arithmetic")
            self._check_one_argument(node)
        return node._replace(parts=tuple(self._arithmetic(part, columns) for part in node.parts))

    def _unknown_function(self, call: Node) -> FormulaError:
        from difflib import get_close_matches

        typed = {"ln": "log", "i": "I", "c": "factor"}.get(call.text.lower(), call.text.lower())
        close = get_close_matches(typed, FUNCTIONS, 1)
        hint = f"did you mean {close[0]}()?" if close else f"the functions are {', '.join(FUNCTIONS)}"
        name = call._replace(end=call.start + len(call.text))
        return self.refuse(name, f"no function is named {shown(call.text)}; {hint}")

    def _poly_options(self, call: Node) -> tuple[int, bool]:
        options: dict[str, Node] = {}
        for part in call.parts[1:]:
            name, value = (part.text, part.parts[0]) if part.kind == "keyword" else ("degree", part)
            if name in options or name not in FUNCTIONS[call.text].options:
                raise self.refuse(part, "poly() is written as poly(x, 2) or poly(x, 2, raw = TRUE)")
            options[name] = value
        degree, raw = options.get("degree"), options.get("raw")
        if degree and (degree.kind != "number" or float(degree.text) not in range(1, MAX_DEGREE + 1)):
            raise self.refuse(degree, f"the degree must be a whole number from 1 to {MAX_DEGREE}")
        if raw and (raw.kind != "name" or raw.text not in _TRUTH):
            raise self.refuse(raw, "raw must be TRUE or FALSE")
        return int(degree.text) if degree else 1, _TRUTH[raw.text] if raw else False
