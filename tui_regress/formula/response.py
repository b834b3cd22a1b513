"""The left side of a formula."""

from typing import NamedTuple

from tui_regress.base.records import replace
from tui_regress.data.table import Table
from tui_regress.formula.conversions import recode, recode_settings, truth_text_as_logical
from tui_regress.formula.errors import Refusal, shown
from tui_regress.formula.scope import Scope
from tui_regress.formula.spelling import quoted
from tui_regress.formula.syntax import Node
from tui_regress.formula.table_levels import r_level, require_fixed_names, values_in_table
from tui_regress.formula.terms import Variable
from tui_regress.formula.tree import Operation, Tree


class Response(NamedTuple):
    variable: Variable
    event: str | None = None  # what 1 means, if it is coded 0 and 1


def check_response(node: Node, scope: Scope) -> Response:
    node = node.without_brackets()
    tree = scope.bare_column(node) if node.kind == "name" else scope.check(node)
    scope.raise_fault(tree)
    require_rows(tree)
    has_operator = node.kind in ("chain", "prefix")
    if tree.kind in ("category", "logical"):
        return _coded_response(tree, scope.table, has_operator)
    if tree.kind in ("curve", "offset"):
        what = "a curve" if tree.kind == "curve" else "an offset"
        raise Refusal(tree, f"the response must be a number, and {shown(tree.text)} is {what}")
    if has_operator:
        # In R, arithmetic outside I() could be taken for terms.
        tree = tree.converted(Operation("number", inputs=(tree,), r="I({})".format))
    return Response(Variable.of(tree, needs_brackets=has_operator))


def require_rows(tree: Tree) -> None:
    if tree.is_constant:
        if tree.kind == "string":
            raise Refusal(tree, "a column's name goes bare or in `backticks`, not in quotes")
        raise Refusal(tree, "this uses no column")
    if not tree.varies_by_row:
        raise Refusal(tree, "this is the same in every row")


def _coded_response(typed: Tree, table: Table, has_operator: bool) -> Response:
    """A logical, or a category of two levels, as 0 and 1."""
    tree = truth_text_as_logical(typed)
    if tree.kind == "logical":
        coded = Operation("number", inputs=(tree,), r="as.numeric({})".format)
        keeps_values = tree.own_column is not None
        event = _logical_event(tree)
    else:
        require_fixed_names(tree)
        values = values_in_table(tree, table)
        if len(values) != 2:
            reason = f"the response must be a number or have two levels, and {shown(tree.text)} is a category"
            if len(values) > 2:
                reason += ' with more; I(x == "a") compares one level with the rest'
            raise Refusal(tree, reason)
        failure, success = values
        r_success = r_level(tree, success)
        settings = recode_settings({failure: 0.0, success: 1.0})
        coded = Operation(
            "number", inputs=(tree,), compute=recode, settings=settings, r=lambda x: f"as.numeric({x} == {r_success})"
        )
        keeps_values = values == (0, 1)
        event = f"{tree.own_column or tree.text} is {tree.levels.names([success], {})[0]}"
    is_bare = keeps_values and typed.operation.column is not None
    return Response(replace(Variable.of(tree.converted(coded)), is_bare=is_bare, needs_brackets=has_operator), event)


def _logical_event(tree: Tree) -> str:
    while tree.operation.keeps_values:  # I() and brackets
        tree = tree.operation.inputs[0]
    columns = tuple(tree.reads)
    if tree.operation.column is not None or tree.text == quoted(columns[0]):
        return f"{columns[0]} is TRUE"
    return tree.text
