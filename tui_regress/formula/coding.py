"""How one variable's values become design columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.formula.columns import Values
from tui_regress.formula.evaluation import evaluate, settings_of
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.terms import Variable
from tui_regress.formula.writing import PythonWriter


class Coding(ABC):
    suffixes: Sequence[str] = ("",)  # what each column adds to the variable's label

    def __init__(self, variable: Variable, knowledge: Knowledge) -> None:
        self.variable = variable
        self._knowledge = knowledge

    def columns(self, values: Values) -> Floats:
        """An array with a row for each design column."""
        return self._expand(evaluate(self.variable.tree, values, self._knowledge))

    def python_columns(self, writer: PythonWriter) -> list[str]:
        """A numpy expression for each design column."""
        return self._expand_source(writer.write(self.variable.tree))

    @abstractmethod
    def _expand(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _expand_source(self, source: str) -> list[str]: ...


class Number(Coding):
    def _expand(self, x: Floats) -> Floats:
        return x[np.newaxis]

    def _expand_source(self, source: str) -> list[str]:
        return [source]


class Zero(Coding):
    """Stands in for a category that cannot be coded, and still shows which rows are missing."""

    def _expand(self, x: Floats) -> Floats:
        return 0.0 * x[np.newaxis]

    def _expand_source(self, source: str) -> list[str]:
        return [f"0.0 * {source}"]


class Indicators(Coding):
    """Treatment contrasts, or if `is_full` a column for every level. A lone level keeps its column."""

    def __init__(
        self, variable: Variable, knowledge: Knowledge, *, levels: Sequence[float], names: Sequence[str], is_full: bool
    ) -> None:
        super().__init__(variable, knowledge)
        self._levels = np.array(levels)[:, np.newaxis]
        self._first_coded = 0 if is_full or len(levels) == 1 else 1
        self.suffixes = names[self._first_coded :]

    def _expand(self, x: Floats) -> Floats:
        matches = self._levels == x
        columns: Floats = matches[self._first_coded :].astype(np.float64)
        if np.count_nonzero(matches) < len(x):
            columns[:, ~matches.any(axis=0)] = np.nan
        return columns

    def _expand_source(self, source: str) -> list[str]:
        return [f"({source} == {level!r}).astype(float)" for level in self._levels[self._first_coded :, 0].tolist()]


class Curve(Coding):
    """The columns that a function such as poly() computes from its argument."""

    def __init__(self, variable: Variable, knowledge: Knowledge) -> None:
        super().__init__(variable, knowledge)
        operation = variable.tree.operation
        assert operation.compute is not None
        self._compute = operation.compute
        self._settings = settings_of(variable.tree, knowledge)
        if operation.width > 1:
            self.suffixes = [str(number) for number in range(1, operation.width + 1)]

    def _expand(self, x: Floats) -> Floats:
        return self._compute(x, **self._settings)

    def _expand_source(self, source: str) -> list[str]:
        return [f"{source}[{position}]" for position in range(len(self.suffixes))]


CodedTerm = tuple[Coding, ...]
