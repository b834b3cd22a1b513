"""What an entry in the table of functions declares."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from tui_regress.data.table import Table
from tui_regress.formula.conversions import as_number, as_operand, truth_text_as_logical
from tui_regress.formula.errors import Refusal
from tui_regress.formula.evaluation import constant_values
from tui_regress.formula.tree import Operation, Tree


class Parameter(Struct, frozen=True):
    name: str  # as in R
    convert: Callable[[Tree], Tree] = as_operand  # refuses an argument of the wrong kind
    required: bool = True
    is_option: bool = False  # whether it must be the same in every row
    named_only: bool = False  # whether it must be given by its whole name
    repeats: bool = False  # whether it takes all the unnamed arguments, as R's ... does


class Call(Struct, frozen=True):
    """A call whose arguments have been matched to parameters and converted."""

    text: str
    start: int
    end: int
    arguments: Mapping[str, Tree]  # by the parameter's name, if given
    repeated: Sequence[Tree]  # the arguments of the parameter that repeats
    table: Table

    def flag(self, name: str, default: bool) -> bool:
        given = self.arguments.get(name)
        if given is None:
            return default
        if given.kind != "logical" or not given.is_constant or constant_values(given) not in ([0], [1]):
            raise Refusal(given, f"{name} must be TRUE or FALSE")
        return constant_values(given) == [1]

    def whole_number(self, name: str, *, default: int, least: int, most: int) -> int:
        given = self.arguments.get(name)
        if given is None:
            return default
        if given.kind == "number" and given.is_constant and given.size == 1:
            (value,) = constant_values(given)
            if value.is_integer() and least <= value <= most:
                return int(value)
        raise Refusal(given, f"{name} must be a whole number from {least:,} to {most:,}")


class Function(Struct, frozen=True):
    """`build` gives a call's `Operation`: its kind of result, what it learns, and how it is computed and written."""

    name: str
    usage: str  # an example, for messages
    parameters: tuple[Parameter, ...]
    build: Callable[[Call], Operation]
    is_whole_term: bool = False  # if so, it is of no use in a condition


def option(name: str, convert: Callable[[Tree], Tree] = as_operand, *, named_only: bool = False) -> Parameter:
    """A parameter that can be left out, and is the same in every row."""
    return Parameter(name, convert, required=False, is_option=True, named_only=named_only)


def as_value(tree: Tree) -> Tree:
    """Anything but a whole term, with a text column of TRUE and FALSE as a logical."""
    return truth_text_as_logical(as_operand(tree))


def as_rows(tree: Tree) -> Tree:
    """Anything that has a value in each row."""
    if not as_operand(tree).varies_by_row:
        raise Refusal(tree, "a column is needed here")
    return tree


def as_number_rows(tree: Tree) -> Tree:
    return as_rows(as_number(tree))
