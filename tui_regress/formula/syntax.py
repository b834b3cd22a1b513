"""From typed text to a syntax tree, with R's precedence. Names mean nothing yet."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tui_regress.formula.errors import Refusal
from tui_regress.formula.limits import MAX_LENGTH, MAX_NESTING
from tui_regress.formula.spelling import exact_number, unquoted, unquoted_string
from tui_regress.formula.tokens import Token, tokens

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# From the loosest to the tightest.
_OPERATOR_GROUPS = (("|",), ("&",), COMPARISONS, ("+", "-"), ("*", "/"), ("%in%", "%%", "%/%"), (":",), ("^",))
_PRECEDENCE = {operator: level for level, group in enumerate(_OPERATOR_GROUPS, 1) for operator in group}
# For each prefix, the loosest operator that its operand can hold.
_PREFIXES = {"+": _PRECEDENCE["^"], "-": _PRECEDENCE["^"], "!": _PRECEDENCE["=="]}
_SYNONYMS = {"**": "^", "&&": "&", "||": "|"}
# What other languages write where R expects an operator.
_FOREIGN_OPERATORS = {
    "=": "write == to compare",
    "<>": "write != for 'is not'",
    "=<": "write <=",
    "=>": "write >=",
    "and": "write & for 'and'",
    "or": "write | for 'or'",
    "in": "write %in%, as in x %in% c(1, 2)",
    "is": "write == to compare, or is.na(x) for a missing value",
    "not": "write ! for 'not', as in !(x %in% c(1, 2))",
    "::": "write the function without its package",
    "%": "write %% for a remainder; a name with signs goes in `backticks`",
}


class Node(Struct, frozen=True):
    """A piece of syntax. A run of operators of one precedence is one "chain", so a long sum makes no deep tree."""

    kind: Literal["name", "number", "string", "dot", "call", "keyword", "group", "prefix", "chain"]
    text: str  # the name of a column, function or keyword; the value; or the prefix
    start: int
    end: int
    parts: tuple[Node, ...] = ()
    operators: tuple[str, ...] = ()  # of a chain, one between each two parts

    def steps(self) -> Iterator[tuple[str, Node]]:
        """Each operator of a chain, with the operand on its right."""
        return zip(self.operators, self.parts[1:], strict=True)

    def without_brackets(self) -> Node:
        node = self
        while node.kind == "group":
            node = node.parts[0]
        return node


def read_formula(text: str) -> tuple[Node, Node]:
    """The two sides of a formula."""
    reader = _Reader(text)
    if reader.next.text in ("~", ""):
        raise Refusal(reader.next, "a formula starts with the response, as in y ~ x")
    left = reader.expression()
    if reader.next.text == "=":
        raise Refusal(reader.next, "expected ~ between the response and the predictors, as in y ~ x")
    reader.expect("~", "expected ~ between the response and the predictors, as in y ~ x")
    right = reader.expression()
    reader.expect("", "expected an operator such as +")
    return left, right


def read_expression(text: str) -> Node:
    reader = _Reader(text)
    node = reader.expression()
    reader.expect("", "expected an operator")
    return node


class _Reader:
    """Reads tokens from left to right, by precedence climbing."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            excess = Token("end", "", start=MAX_LENGTH, end=len(text))
            raise Refusal(excess, f"at most {MAX_LENGTH:,} characters can be read")
        self._end = Token("end", "", start=len(text), end=len(text))
        self._tokens = iter(tokens(text))
        self.next = next(self._tokens, self._end)

    def take(self) -> Token:
        token = self.next
        self.next = next(self._tokens, self._end)
        return token

    def expect(self, symbol: str, reason: str) -> Token:
        """Take the symbol, which is "" for the end of the text."""
        if self.next.text != symbol:
            hint = _FOREIGN_OPERATORS.get(self.next.text.lower())
            raise Refusal(self.next, hint) if hint else self._unexpected(reason)
        return self.take()

    def expression(self, depth: int = 0, loosest: int = 1) -> Node:
        """Read on until an operator whose precedence is below `loosest`."""
        node = self._operand(depth)
        while self._next_precedence() >= loosest:
            node = self._chain(node, depth)
        return node

    def _chain(self, first: Node, depth: int) -> Node:
        precedence = self._next_precedence()
        parts = [first]
        operators = []
        while self._next_precedence() == precedence:
            written = self.take().text
            operator = _SYNONYMS.get(written, written)
            operators.append(operator)
            if operator == "^":  # the only one that groups from the right
                parts.append(self.expression(depth + 1, precedence))
            else:
                parts.append(self.expression(depth, precedence + 1))
        return Node("chain", "", first.start, parts[-1].end, parts=tuple(parts), operators=tuple(operators))

    def _next_precedence(self) -> int:
        """Zero if no operator is next."""
        written = self.next.text
        return _PRECEDENCE.get(_SYNONYMS.get(written, written), 0)

    def _operand(self, depth: int) -> Node:
        token = self.next
        # A dot will be written out in brackets, so it counts as one level more.
        if depth > MAX_NESTING or (depth == MAX_NESTING and token.text == "."):
            raise Refusal(token, f"brackets, functions, signs and powers can nest at most {MAX_NESTING} levels deep")
        if token.kind == "name":
            return self._name_or_call(depth)
        if token.kind == "number":
            return self._number()
        if token.kind == "backticked":
            return Node("name", unquoted(self.take().text), token.start, token.end)
        if token.kind == "string":
            return Node("string", unquoted_string(self.take().text), token.start, token.end)
        if token.text == "(":
            self.take()
            inner = self.expression(depth + 1)
            closing = self.expect(")", "expected )")
            return Node("group", "", token.start, closing.end, parts=(inner,))
        if token.text in _PREFIXES:
            self.take()
            inner = self.expression(depth + 1, _PREFIXES[token.text])
            return Node("prefix", token.text, token.start, inner.end, parts=(inner,))
        raise self._unexpected("expected a column's name")

    def _number(self) -> Node:
        token = self.take()
        value = float(token.text.removesuffix("L"))
        if math.isinf(value):
            raise Refusal(token, "this number is too large")
        return Node("number", exact_number(value), token.start, token.end)

    def _name_or_call(self, depth: int) -> Node:
        name = self.take()
        if name.text == "splines" and self.next.text == "::":  # R needs this unless the package is attached
            self.take()
            if self.next.kind != "name":
                raise self._unexpected("expected ns or bs")
            name = self.take()
        if name.text == "not" and self.next.kind in ("name", "backticked"):
            raise Refusal(name, _FOREIGN_OPERATORS["not"])
        if self.next.text != "(":
            return Node("dot" if name.text == "." else "name", name.text, name.start, name.end)
        self.take()
        arguments = [self._argument(depth + 1)]
        while self.next.text == ",":
            self.take()
            arguments.append(self._argument(depth + 1))
        closing = self.expect(")", "expected )")
        return Node("call", name.text, name.start, closing.end, parts=tuple(arguments))

    def _argument(self, depth: int) -> Node:
        argument = self.expression(depth)
        if argument.kind != "name" or self.next.text != "=":
            return argument
        self.take()
        value = self.expression(depth)
        return Node("keyword", argument.text, argument.start, value.end, parts=(value,))

    def _unexpected(self, reason: str) -> Refusal:
        token = self.next
        if token.kind == "unclosed_backtick":
            return Refusal(token, "this backtick is never closed")
        if token.kind == "unclosed_string":
            return Refusal(token, "this quote is never closed; a name that holds a quote goes in `backticks`")
        if token.text in ("", "~", ")", ",", "=", *_PRECEDENCE):
            return Refusal(token, reason)
        return Refusal(token, f"{reason}; a name with spaces or signs goes in `backticks`")
