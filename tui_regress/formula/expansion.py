"""R's algebra of terms, which turns the right side of a formula into a list of them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from tui_regress.formula.candidates import dot_columns
from tui_regress.formula.errors import Refusal
from tui_regress.formula.limits import MAX_EXPANSION_STEPS, MAX_TERMS
from tui_regress.formula.response import require_rows
from tui_regress.formula.scope import Scope
from tui_regress.formula.spelling import spaced
from tui_regress.formula.syntax import Node
from tui_regress.formula.terms import Term, Variable

_STEPS_FOR_A_NODE = 20  # a node takes about as long as twenty products of terms
_TERM_OPERATORS = {"+", "-", "*", "/", "%in%", ":", "^"}

# A term is an integer with one bit set for each of its variables. The keys of this dict are an ordered set of them.
_TermSet = dict[int, None]


class Expansion(Struct, frozen=True):
    terms: tuple[Term, ...]
    offsets: tuple[Variable, ...]
    intercept: bool
    notes: tuple[str, ...]
    pieces: list[str | Variable]  # the canonical text
    drops_variables: bool  # whether the text mentions a variable that no term holds


class _Part(NamedTuple):
    """Part of the right side: its terms, and its canonical text."""

    terms: _TermSet
    pieces: list[str | Variable]


def expand(node: Node, response: Variable, scope: Scope, not_in_dot: Collection[str]) -> Expansion:
    return _Expander(response, scope, not_in_dot).expansion(node)


class _Expander:
    def __init__(self, response: Variable, scope: Scope, not_in_dot: Collection[str]) -> None:
        self._scope = scope
        self._not_in_dot = not_in_dot
        self._variables = [response]  # in order of first mention, which is their order within a term
        self._positions = {response.label: 0}
        self._by_typed_name: dict[str, Variable] = {}
        self._dot_columns: Sequence[str] = ()
        self._intercept = True
        self._notes: tuple[str, ...] = ()
        self._steps = 0

    def expansion(self, node: Node) -> Expansion:
        whole = self._expand(node, adding=True, in_sum=True)
        terms = [self._term(bits) for bits in sorted(whole.terms, key=int.bit_count)]
        offsets = []
        if any(variable.tree.kind == "offset" for variable in self._variables):
            offsets = [term.variables[0] for term in terms if _is_offset(term)]
            terms = [term for term in terms if not _is_offset(term)]
        response_bit = 1
        return Expansion(
            terms=tuple(terms),
            offsets=tuple(offsets),
            intercept=self._intercept,
            notes=self._notes,
            pieces=whole.pieces,
            drops_variables=_all_variables([response_bit, *whole.terms]).bit_count() < len(self._variables),
        )

    def _term(self, bits: int) -> Term:
        variables = []
        while bits:
            highest = bits.bit_length() - 1
            variables.append(self._variables[highest])
            bits ^= 1 << highest
        return Term(tuple(reversed(variables)))

    def _expand(self, node: Node, adding: bool, in_sum: bool = False) -> _Part:
        """`adding` is false under a minus. `in_sum` says that a sum needs no brackets here."""
        self._spend(node, _STEPS_FOR_A_NODE)
        if node.kind == "name":
            return self._single(self._bare_variable(node))
        if node.kind in ("call", "string"):
            return self._single(self._computed_variable(node))
        if node.kind == "number":
            if node.text not in ("0", "1"):
                raise Refusal(node, "the only numbers that are terms are 0 and 1; arithmetic goes in I()")
            self._intercept = (node.text == "1") == adding
            return _Part({}, [node.text])
        if node.kind == "dot":
            columns = self._expand(self._dot(node), adding)
            return columns if in_sum or len(columns.terms) == 1 else _bracketed(columns)
        if node.kind == "group":
            if _computes_values(node.parts[0]):
                return self._single(self._computed_variable(node.parts[0]))
            return _bracketed(self._expand(node.parts[0], adding, in_sum=True))
        if _computes_values(node):
            raise Refusal(node, "a comparison or a condition goes in I(), as in I(x > 0); so does %%")
        if node.kind == "prefix":
            is_plus = node.text == "+"
            operand = self._expand(node.parts[0], adding if is_plus else not adding)
            return _Part(operand.terms if is_plus else {}, [node.text, *operand.pieces])
        return self._chain(node, adding)

    def _bare_variable(self, name: Node) -> Variable:
        if name.text not in self._by_typed_name:
            self._by_typed_name[name.text] = Variable.of(self._scope.bare_column(name))
        return self._by_typed_name[name.text]

    def _computed_variable(self, node: Node) -> Variable:
        if node.operators[:1] == ("|",):
            raise Refusal(node, "effects are absorbed with no brackets, as in y ~ x | firm; 'or' goes in I()")
        tree = self._scope.check(node)
        require_rows(tree)
        return Variable.of(tree, needs_brackets=node.kind != "call")

    def _single(self, variable: Variable) -> _Part:
        position = self._positions.setdefault(variable.label, len(self._variables))
        if position == len(self._variables):
            self._variables.append(variable)
        return _Part({1 << position: None}, [variable])

    def _dot(self, dot: Node) -> Node:
        """The sum of columns that `.` stands for."""
        if not self._dot_columns:
            self._dot_columns = [name for name in dot_columns(self._scope.table) if name not in self._not_in_dot]
        if not self._dot_columns:
            raise Refusal(dot, "the table has no other column to use as a predictor")
        names = tuple(Node("name", name, dot.start, dot.end) for name in self._dot_columns)
        return Node("chain", "", dot.start, dot.end, parts=names, operators=("+",) * (len(names) - 1))

    def _chain(self, node: Node, adding: bool) -> _Part:
        is_sum = node.operators[:1] in (("+",), ("-",))
        terms, pieces = self._expand(node.parts[0], adding, in_sum=is_sum)
        for operator, operand in node.steps():
            pieces.append(spaced(operator))
            if operator == "^":
                terms = self._power(terms, operand)
                pieces.append(operand.text)
            else:
                right = self._expand(operand, not adding if operator == "-" else adding, in_sum=operator == "+")
                terms = self._combine(terms, operator, right.terms, operand)
                pieces += right.pieces
            _check_count(terms, operand)
        return _Part(terms, pieces)

    def _combine(self, left: _TermSet, operator: str, right: _TermSet, node: Node) -> _TermSet:
        self._spend(node, len(right))
        if operator == "+":
            left.update(right)
            return left
        if operator == "-":
            for term in right:
                left.pop(term, None)
            return left
        if not left or not right:
            raise Refusal(node, f"{operator} needs a term on each side; arithmetic goes in I()")
        self._spend(node, len(left))
        if operator == "/":
            return left | self._interact([_all_variables(left)], right, node)
        if operator == "%in%":
            return self._interact(left, [_all_variables(right)], node)
        products = self._interact(left, right, node)
        return products if operator == ":" else left | right | products

    def _power(self, terms: _TermSet, power: Node) -> _TermSet:
        if power.kind != "number" or not float(power.text).is_integer() or power.text == "0":
            raise Refusal(power, "^ crosses terms and takes a whole number; a power goes in I()")
        if len(terms) == 1:
            self._notes = ("^ on a single term changes nothing, as in R; a power is written as I(x^2)",)
        result = terms
        for _ in range(int(float(power.text)) - 1):
            previous = result
            result = self._interact(terms, previous, power)
            if list(result) == list(previous):
                break
        return result

    def _interact(self, left: Iterable[int], right: Collection[int], node: Node) -> _TermSet:
        products: _TermSet = {}
        for term in left:
            self._spend(node, len(right))
            products.update({term | other: None for other in right})
            _check_count(products, node)
        return products

    def _spend(self, node: Node, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_EXPANSION_STEPS:
            raise Refusal(node, "the formula takes too many steps to expand")


def _computes_values(node: Node) -> bool:
    """Whether its operator, such as >, has no meaning between terms."""
    return (node.kind == "prefix" and node.text == "!") or not _TERM_OPERATORS.issuperset(node.operators)


def _is_offset(term: Term) -> bool:
    for variable in term.variables:
        if variable.tree.kind == "offset":
            if len(term.variables) > 1:
                raise Refusal(variable.tree, "an offset can only be added; it cannot be part of an interaction")
            return True
    return False


def _bracketed(part: _Part) -> _Part:
    return _Part(part.terms, ["(", *part.pieces, ")"])


def _all_variables(terms: Iterable[int]) -> int:
    """The term that holds every variable of these."""
    union = 0
    for term in terms:
        union |= term
    return union


def _check_count(terms: _TermSet, node: Node) -> None:
    if len(terms) > MAX_TERMS:
        raise Refusal(node, f"a model can have at most {MAX_TERMS:,} terms")
