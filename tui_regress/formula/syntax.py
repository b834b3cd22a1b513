"""From the text of a formula to its syntax tree, with R's precedence."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.text import shorten
from tui_regress.formula.limits import MAX_LENGTH, MAX_NESTING
from tui_regress.formula.spelling import exact_number, unquoted

# A bare name may hold anything but spaces and ASCII punctuation, so that every script can be typed as it is.
_NAME_CHARACTER = r"[^\s!-\-/:-@\[-^`{-~]"
_TOKEN = (
    rf"(?s)(?P<number>(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+(?!{_NAME_CHARACTER}))"
    rf"|(?P<name>{_NAME_CHARACTER}+)"
    r"|(?P<quoted>`(?:[^`\\]|\\.)*+`)"
    r"|(?P<unclosed>`.*)"
    r"|(?P<symbol>\*\*|%in%|\S)"
)
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "%in%": 3, ":": 4, "^": 5}

Token = tuple[str, str, int, int]  # kind, text, start, end


class FormulaError(InputError):
    """A refusal, with the offsets of the token to blame. `reason` is the message without the place."""

    def __init__(self, message: str, reason: str, start: int, end: int, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(message, remedies)
        self.reason, self.start, self.end = reason, start, end


def refusal(formula: str, start: int, end: int, reason: str) -> FormulaError:
    place = f"'{shorten(formula[start:end], 30)}', character {start + 1}" if end > start else "the end of the formula"
    return FormulaError(f"at {place}: {reason}", reason, start, end)


class Node(NamedTuple):
    """A run of operators of one precedence is one `chain`, so that a long sum makes no deep tree."""

    kind: Literal["name", "number", "dot", "call", "keyword", "group", "sign", "chain"]
    text: str
    start: int
    end: int
    parts: tuple[Node, ...] = ()
    operators: tuple[str, ...] = ()

    def steps(self) -> Iterator[tuple[str, Node]]:
        """Each operator of a chain, with the operand on its right."""
        return zip(self.operators, self.parts[1:], strict=True)


def tokens(text: str) -> list[Token]:
    return [(match.lastgroup or "", match[0], *match.span()) for match in re.finditer(_TOKEN, text)]


def read(text: str) -> tuple[Node, Node]:
    """The two sides of a formula."""
    if len(text) > MAX_LENGTH:
        raise refusal(text, MAX_LENGTH, len(text), f"a formula can have at most {MAX_LENGTH:,} characters")
    reader = _Reader(text)
    if reader.next_is("~") or not text.strip():
        raise reader.refuse("a formula starts with the response, as in y ~ x")
    left = reader.expression()
    reader.expect("~", "expected ~ between the response and the predictors, as in y ~ x")
    right = reader.expression()
    reader.expect("", "expected an operator such as +")
    return left, right


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead = [("end", "", len(text), len(text)), *reversed(tokens(text))]

    def next_is(self, symbol: str) -> bool:
        return self.ahead[-1][1] == symbol

    def refuse(self, reason: str) -> FormulaError:
        _, _, start, end = self.ahead[-1]
        return refusal(self.text, start, end, reason)

    def expect(self, symbol: str, reason: str) -> int:
        """Pass over the symbol, and give the offset of its end."""
        if not self.next_is(symbol):
            raise self.unexpected(reason)
        return self.ahead.pop()[3]

    def unexpected(self, reason: str) -> FormulaError:
        kind, text, _, _ = self.ahead[-1]
        if kind == "unclosed":
            reason = "this backtick is never closed"
        elif text in ("<", ">", "!", "&", "|"):
            reason = "comparisons and conditions are not supported"
        elif kind != "end" and text not in ("~", ")", ",", "=", *_PRECEDENCE):
            reason += "; a name with spaces or signs goes in `backticks`"
        return self.refuse(reason)

    def operator(self) -> str:
        text = self.ahead[-1][1]
        return "^" if text == "**" else text

    def expression(self, depth: int = 0, loosest: int = 1) -> Node:
        node = self.operand(depth)
        while (level := _PRECEDENCE.get(self.operator(), 0)) >= loosest:
            parts, operators = [node], []
            while _PRECEDENCE.get(operator := self.operator()) == level:
                self.ahead.pop()
                operators.append(operator)
                # Only ^ groups from the right.
                parts.append(
                    self.expression(depth + 1, level) if operator == "^" else self.expression(depth, level + 1)
                )
            node = Node("chain", "", node.start, parts[-1].end, tuple(parts), tuple(operators))
        return node

    def operand(self, depth: int) -> Node:
        kind, text, start, end = self.ahead[-1]
        if depth + (text == ".") > MAX_NESTING:  # the dot will be written out in brackets
            raise self.refuse(f"a formula can nest at most {MAX_NESTING} levels deep")
        if kind not in ("name", "quoted", "number") and text not in ("(", "+", "-"):
            raise self.unexpected("expected a column's name")
        if kind == "number" and math.isinf(float(text)):
            raise self.refuse("this number is too large")
        self.ahead.pop()
        if kind == "number":
            return Node("number", exact_number(float(text)), start, end)
        if kind == "quoted":
            return Node("name", unquoted(text), start, end)
        if kind == "name":
            if self.next_is("("):
                return self.call(text, start, depth + 1)
            return Node("dot" if text == "." else "name", text, start, end)
        if text == "(":
            inner = self.expression(depth + 1)
            return Node("group", "", start, self.expect(")", "expected )"), (inner,))
        inner = self.expression(depth + 1, _PRECEDENCE["^"])
        return Node("sign", text, start, inner.end, (inner,))

    def call(self, function: str, start: int, depth: int) -> Node:
        arguments: list[Node] = []
        while not arguments or self.next_is(","):
            self.ahead.pop()
            argument = self.expression(depth)
            if argument.kind == "name" and self.next_is("="):
                self.ahead.pop()
                value = self.expression(depth)
                argument = Node("keyword", argument.text, argument.start, value.end, (value,))
            arguments.append(argument)
        return Node("call", function, start, self.expect(")", "expected )"), tuple(arguments))
