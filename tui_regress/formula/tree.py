"""An expression whose names have been looked up and whose arguments have been checked.

Every value is a float, and NaN is missing. A date is days since 1970, a logical is 0 or 1, and a category is
the value of a level.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.formula.errors import Place, Refusal
from tui_regress.formula.learned import Learned, Setting
from tui_regress.formula.levels import LOGICAL_LEVELS, Levels

Kind = Literal["number", "date", "logical", "category", "string", "curve", "offset"]


class Operation(Struct, frozen=True):
    """What a function or an operator does with the arguments that it was given."""

    result: Kind
    inputs: tuple[Tree, ...] = ()

    # Called with the values of the inputs, and with the settings as keywords. None passes the one input on.
    # A script holds a copy of its source, so it may use only `np` and other functions of its module.
    compute: Callable[..., Floats] | None = None
    settings: Mapping[str, Setting] = {}
    size: int | None = None  # how many values it gives for all rows alike, if its inputs do not settle that

    # Called with the finite values that `learns_from` have in the rows. What it returns adds to the settings.
    learn: Callable[..., Learned] | None = None
    learns_from: tuple[Tree, ...] = ()

    # Source for scripts, given the source of each input. By default, a call of `compute`, and the text as typed.
    python: Callable[..., str] | None = None
    r: Callable[..., str] | None = None
    r_setup: str = ""  # a line that the R source needs
    r_skips_missing: bool = False  # whether R's function learns from the values that are there, as this does

    column: str | None = None  # the column that it reads, in place of inputs
    lag: Lag | None = None  # how that column is made, if the table does not hold it
    strings: tuple[str, ...] = ()  # the values of a result of the kind "string"
    levels: Levels | None = None  # of a category
    keeps_values: bool = False  # whether a category's values are those of its input
    width: int = 1  # how many design columns a curve gives; `compute` returns a row for each
    highest_power: int = 1  # of its values in the design, for foreseeing overflow; 0 if the columns are bounded
    log_base: float | None = None  # if it is the logarithm of its first input


class Lag(Struct, frozen=True):
    """A column made by moving an expression's values down by some rows."""

    name: str
    tree: Tree
    steps: int


class Tree:
    """An operation at a place in the typed text. `pieces` spell it, with a tree for each operand or argument."""

    __slots__ = ("end", "kind", "learners", "operation", "pieces", "reads", "size", "start", "text")

    def __init__(self, operation: Operation, pieces: Sequence[str | Tree], place: Place) -> None:
        self.operation = operation
        self.kind: Kind = operation.result
        self.pieces = pieces
        self.text: str = "".join([piece if isinstance(piece, str) else piece.text for piece in pieces])
        self.start: int = place.start
        self.end: int = place.end
        self.size: int | None = operation.size or _common_size(operation.inputs)
        self.reads: dict[str, Tree] = {}  # for each column that it depends on, the tree that reads it
        self.learners: dict[str, Tree] = {}  # by their text, the trees in it that learn, innermost first
        for operand in operation.inputs + operation.learns_from:
            self.reads.update(operand.reads)
            self.learners.update(operand.learners)
        if operation.column is not None:
            self.reads[operation.column] = self
        if operation.learn:
            self.learners[self.text] = self

    @property
    def varies_by_row(self) -> bool:
        return self.size is None

    @property
    def is_constant(self) -> bool:
        """Whether its value is known without any rows."""
        return not self.reads

    @property
    def levels(self) -> Levels:
        """Of a category."""
        if self.kind == "logical":
            return LOGICAL_LEVELS
        assert self.operation.levels is not None
        return self.operation.levels

    @property
    def own_column(self) -> str | None:
        """The column whose values it gives unchanged."""
        if self.operation.keeps_values:
            return self.operation.inputs[0].own_column
        return self.operation.column

    def converted(self, operation: Operation) -> Tree:
        """A conversion that was not typed, and so has this tree's text and place."""
        return Tree(operation, [self], self)


def _common_size(inputs: Sequence[Tree]) -> int | None:
    """The size of a result that is computed value by value. R would recycle a short list, which is always a slip."""
    if not inputs:
        return None
    longer = [tree for tree in inputs if tree.size != 1]
    if not longer:
        return 1
    for tree in longer:
        if tree.size != longer[0].size:
            culprit = longer[0] if tree.varies_by_row else tree
            raise Refusal(culprit, "one value is needed here, not a list; %in% tests for any of several values")
    return longer[0].size


def lags_in(trees: Iterable[Tree]) -> tuple[Lag, ...]:
    """The lags that the trees read, each once."""
    found = (reader.operation.lag for tree in trees for reader in tree.reads.values())
    return tuple({lag.name: lag for lag in found if lag}.values())


def source_columns_of(trees: Iterable[Tree]) -> tuple[str, ...]:
    """The columns that the trees read, with each lag replaced by the columns that it is made from."""
    names: list[str] = []
    for tree in trees:
        for name, reader in tree.reads.items():
            lag = reader.operation.lag
            names += source_columns_of([lag.tree]) if lag else [name]
    return tuple(dict.fromkeys(names))
