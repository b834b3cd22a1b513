"""Checks a call: finds the function, and matches arguments to parameters as R does."""

from collections.abc import Callable

from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.data.table import Table
from tui_regress.formula.errors import Refusal, shown
from tui_regress.formula.functions.function import Call, Function, Parameter
from tui_regress.formula.functions.table import FUNCTIONS, OTHER_NAMES, SUBSTITUTES
from tui_regress.formula.syntax import Node
from tui_regress.formula.tree import Tree

Check = Callable[[Node], Tree]


def check_call(node: Node, table: Table, *, check: Check, check_option: Check) -> Tree:
    """`check` and `check_option` give an argument its meaning."""
    function = FUNCTIONS.get(node.text)
    if function is None:
        name = replace(node, end=node.start + len(node.text))
        raise Refusal(name, f"no function is named {shown(node.text)}; {_advice_on(node.text)}")

    arguments: dict[str, Tree] = {}
    repeated: list[Tree] = []
    pieces: list[str | Tree] = [f"{function.name}("]
    for position, (part, parameter) in enumerate(zip(node.parts, _matched(node, function), strict=True)):
        if position:
            pieces.append(", ")
        if part.kind == "keyword":
            pieces.append(f"{part.text} = ")
            part = part.parts[0]
        argument = check_option(part) if parameter.is_option else check(part)
        if parameter.is_option and argument.varies_by_row:
            raise Refusal(argument, f"{parameter.name} cannot differ from row to row; {_usage(function)}")
        argument = parameter.convert(argument)
        pieces.append(argument)
        arguments[parameter.name] = argument
        if parameter.repeats:
            repeated.append(argument)
    pieces.append(")")

    text = "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)
    call = Call(text=text, start=node.start, end=node.end, arguments=arguments, repeated=repeated, table=table)
    return Tree(function.build(call), pieces, node)


def _matched(call: Node, function: Function) -> list[Parameter]:
    """The parameter that each argument goes to. Named ones are matched first, and the rest fill the gaps in order."""
    matched: dict[int, Parameter] = {}
    for position, part in enumerate(call.parts):
        if part.kind == "keyword":
            parameter = _named_parameter(part, function)
            if parameter in matched.values():
                raise Refusal(part, f"{parameter.name} is given twice")
            matched[position] = parameter

    free = [each for each in function.parameters if not each.named_only and each not in matched.values()]
    for position, part in enumerate(call.parts):
        if position not in matched:
            if not free:
                raise Refusal(part, f"this argument is one too many; {_usage(function)}")
            matched[position] = free[0] if free[0].repeats else free.pop(0)

    for parameter in function.parameters:
        if parameter.required and parameter not in matched.values():
            raise Refusal(call, f"an argument is missing; {_usage(function)}")
    return [matched[position] for position in range(len(call.parts))]


def _named_parameter(keyword: Node, function: Function) -> Parameter:
    """The parameter of that name, or the only one whose name starts so."""
    nameable = [parameter for parameter in function.parameters if not parameter.repeats]
    for parameter in nameable:
        if parameter.name == keyword.text:
            return parameter
    starting = [each for each in nameable if not each.named_only and each.name.startswith(keyword.text)]
    if len(starting) == 1 and keyword.text:
        return starting[0]
    if keyword.parts[0].kind == "string" and not any(parameter.is_option for parameter in nameable):
        raise Refusal(keyword, "write == to compare")
    raise Refusal(keyword, f"{function.name}() has no argument named {shown(keyword.text)}; {_usage(function)}")


def _usage(function: Function) -> str:
    return f"{function.name}() is written as {function.usage}"


def _advice_on(unknown: str) -> str:
    """Only the same function is suggested. One letter is all that parts many functions of different meaning."""
    if unknown in SUBSTITUTES:
        return SUBSTITUTES[unknown]
    typed = unknown.lower().removeprefix("np.")
    meant = OTHER_NAMES.get(typed)
    if meant is None:
        meant = next((name for name in FUNCTIONS if sorted(name.lower()) == sorted(typed)), None)
    if meant is None:
        return f"the functions are {listed(FUNCTIONS)}"
    return f"did you mean {meant}()?"
