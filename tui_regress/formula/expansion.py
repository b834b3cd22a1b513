"""R's algebra of terms, which turns the right side of a formula into a list of them."""

from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_

from tui_regress.formula.expression import joined
from tui_regress.formula.limits import MAX_EXPANSION_STEPS, MAX_TERMS
from tui_regress.formula.scope import Scope
from tui_regress.formula.syntax import Node
from tui_regress.formula.terms import Term, Variable

# An ordered set of terms. A term has one bit for each of its variables.
_Terms = dict[int, None]


class Expansion:
    """The terms of a right side, and its canonical text."""

    def __init__(self, node: Node, response: Variable, scope: Scope) -> None:
        self._scope = scope
        self._response = response
        self._variables = [response]  # in order of first mention, which is their order within a term
        self._bits = {response.label: 1}
        self._steps = 0
        self.intercept = True
        self.notes: tuple[str, ...] = ()
        terms, self.text = self._expand(node, adding=True, bare=True)
        self.terms = tuple(map(self._term, sorted(terms, key=int.bit_count)))
        self.drops_variables = reduce(or_, terms, 1).bit_count() < len(self._variables)

    def _term(self, bits: int) -> Term:
        variables = []
        while bits:
            variables.append(self._variables[(bits & -bits).bit_length() - 1])
            bits &= bits - 1
        return Term(tuple(variables))

    def _expand(self, node: Node, adding: bool, bare: bool = False) -> tuple[_Terms, str]:
        """`adding` is false under a minus. `bare` says that a sum needs no brackets here."""
        self._spend(node, 20)  # a node costs about as much as twenty products
        if node.kind in ("name", "call"):
            variable = self._scope.variable(node)
            if variable.label not in self._bits:
                self._bits[variable.label] = 1 << len(self._variables)
                self._variables.append(variable)
            return {self._bits[variable.label]: None}, variable.label
        if node.kind == "number":
            if node.text not in ("0", "1"):
                raise self._scope.refuse(node, "the only numbers that are terms are 0 and 1; arithmetic goes in I()")
            self.intercept = (node.text == "1") == adding
            return {}, node.text
        if node.kind == "dot":
            terms, text = self._expand(self._scope.dot(node, self._response), adding)
            return terms, text if bare or len(terms) == 1 else f"({text})"
        if node.kind == "group":
            terms, text = self._expand(node.parts[0], adding, bare=True)
            return terms, f"({text})"
        if node.kind == "sign":
            terms, text = self._expand(node.parts[0], adding == (node.text == "+"))
            return terms if node.text == "+" else {}, node.text + text
        return self._chain(node, adding)

    def _chain(self, node: Node, adding: bool) -> tuple[_Terms, str]:
        terms, text = self._expand(node.parts[0], adding, bare=node.operators[:1] in (("+",), ("-",)))
        texts = [text]
        for operator, operand in node.steps():
            if operator == "^":
                terms, text = self._power(terms, operand), operand.text
            else:
                right, text = self._expand(operand, adding != (operator == "-"), bare=operator == "+")
                terms = self._combine(terms, operator, right, operand)
            self._check_count(terms, operand)
            texts.append(text)
        return terms, joined(texts, node.operators)

    def _combine(self, left: _Terms, operator: str, right: _Terms, node: Node) -> _Terms:
        self._spend(node, len(right))
        if operator == "+":
            left.update(right)
            return left
        if operator == "-":
            for term in right:
                left.pop(term, None)
            return left
        if not left or not right:
            raise self._scope.refuse(node, f"{operator} needs a term on each side; arithmetic goes in I()")
        self._spend(node, len(left))
        if operator == "/":
            return left | self._interact([reduce(or_, left)], right, node)
        if operator == "%in%":
            return self._interact(left, [reduce(or_, right)], node)
        products = self._interact(left, right, node)
        return products if operator == ":" else left | right | products

    def _power(self, terms: _Terms, power: Node) -> _Terms:
        if power.kind != "number" or not float(power.text).is_integer() or power.text == "0":
            raise self._scope.refuse(power, "^ crosses terms and takes a whole number; a power goes in I()")
        if len(terms) == 1:
            self.notes = ("^ on a single term changes nothing, as in R; a power is written as I(x^2)",)
        result = terms
        for _ in range(int(float(power.text)) - 1):
            previous, result = result, self._interact(terms, result, power)
            if list(result) == list(previous):
                break
        return result

    def _interact(self, left: Iterable[int], right: Collection[int], node: Node) -> _Terms:
        products: _Terms = {}
        for term in left:
            self._spend(node, len(right))
            products.update({term | other: None for other in right})
            self._check_count(products, node)
        return products

    def _check_count(self, terms: _Terms, node: Node) -> None:
        if len(terms) > MAX_TERMS:
            raise self._scope.refuse(node, f"a model can have at most {MAX_TERMS:,} terms")

    def _spend(self, node: Node, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_EXPANSION_STEPS:
            raise self._scope.refuse(node, "the formula takes too many steps to expand")
