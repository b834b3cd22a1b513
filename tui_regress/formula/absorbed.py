"""The effects after the bar in `y ~ x | firm + year`."""

from tui_regress.formula.errors import Refusal, shown
from tui_regress.formula.scope import Scope
from tui_regress.formula.syntax import Node
from tui_regress.formula.terms import Term, Variable


def split_at_bar(right: Node) -> tuple[Node, Node | None]:
    """The terms, and the absorbed effects if there are any."""
    if right.operators[:1] != ("|",):
        return right, None
    if len(right.parts) > 2:
        raise Refusal(right.parts[2], "a formula can have one bar; absorbed effects are joined with +")
    return right.parts[0], right.parts[1]


def check_absorbed(node: Node, response: Variable, scope: Scope) -> tuple[Term, ...]:
    is_sum = node.kind == "chain" and set(node.operators) == {"+"}
    effects: dict[frozenset[str], Term] = {}  # firm^year and year^firm are one effect
    for part in node.parts if is_sum else [node]:
        variables = dict.fromkeys(_variable(name, response, scope) for name in _combined_names(part))
        effect = Term(tuple(variables), operator="^")
        effects.setdefault(frozenset(effect.columns), effect)
    return tuple(effects.values())


def _combined_names(node: Node) -> list[Node]:
    if node.kind == "name":
        return [node]
    if node.kind == "chain" and node.operators[0] in ("^", ":"):
        return [name for part in node.parts for name in _combined_names(part)]
    raise Refusal(node, "after the bar go columns' names, as in y ~ x | firm + year or y ~ x | firm^year")


def _variable(name: Node, response: Variable, scope: Scope) -> Variable:
    tree = scope.bare_column(name)
    scope.raise_fault(tree)
    variable = Variable.of(tree)
    if variable.columns == response.columns:
        raise Refusal(name, f"{shown(tree.text)} is the response, so it cannot be absorbed")
    return variable
