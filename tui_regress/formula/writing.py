"""Writes checked expressions as Python or R source."""

import math
from collections.abc import Callable, Mapping
from types import FunctionType

import numpy as np

from tui_regress.formula.evaluation import compute, settings_of
from tui_regress.formula.learned import Knowledge, Setting
from tui_regress.formula.spelling import quoted, r_number, r_numbers
from tui_regress.formula.tree import Tree


class PythonWriter:
    """Writes numpy expressions, and gathers the definitions that they need. What was learned becomes literals."""

    def __init__(self, knowledge: Knowledge, column: Callable[[str], str]) -> None:
        """`column(name)` is the source of a column's values."""
        self._knowledge = knowledge
        self._column = column
        self._definitions: dict[str, str] = {}

    @property
    def imports(self) -> list[str]:
        return ["import numpy as np"]

    @property
    def definitions(self) -> list[str]:
        return list(self._definitions.values())

    def write(self, tree: Tree) -> str:
        operation = tree.operation
        if operation.column is not None:
            return self._column(operation.column)
        if not tree.varies_by_row:
            literal = _python_literal(compute(tree, {}, self._knowledge).squeeze())
            return f"({literal})" if literal.startswith("-") else literal
        inputs = [self.write(operand) for operand in operation.inputs]
        if operation.python:
            return operation.python(*inputs)
        if operation.compute is None:
            is_column = operation.inputs[0].operation.column is not None
            return inputs[0] if is_column else f"({inputs[0]})"
        keywords = [f"{name}={_python_literal(value)}" for name, value in settings_of(tree, self._knowledge).items()]
        return f"{self._name_of(operation.compute)}({', '.join(inputs + keywords)})"

    def _name_of(self, function: Callable[..., object]) -> str:
        if not isinstance(function, FunctionType):
            return f"np.{function.__name__}"
        if function.__name__ not in self._definitions:
            self._definitions[function.__name__] = _source_without_annotations(function)
            for name in function.__code__.co_names:
                called = function.__globals__.get(name)
                if isinstance(called, FunctionType):
                    self._name_of(called)
        return function.__name__


def _source_without_annotations(function: FunctionType) -> str:
    """The annotations name types that a script does not import."""
    import ast
    import inspect

    definition = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.returns = None
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(definition)


def _python_literal(value: Setting) -> str:
    if isinstance(value, np.ufunc):
        return f"np.{value.__name__}"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"np.array([{', '.join(map(_python_literal, value))}])"
    if isinstance(value, int):
        return repr(value)
    number = float(value)
    return repr(number) if math.isfinite(number) else repr(number).replace("inf", "np.inf").replace("nan", "np.nan")


class RWriter:
    """Writes R expressions, and gathers the lines of setup that they need."""

    def __init__(self, knowledge: Knowledge, rename: Mapping[str, str], *, lets_r_learn: bool) -> None:
        """Unless `lets_r_learn`, what was learned becomes literals. It also does where R would learn otherwise."""
        self._knowledge = knowledge
        self._rename = rename
        self._lets_r_learn = lets_r_learn
        self._setup: dict[str, None] = {}

    @property
    def setup(self) -> list[str]:
        return [line for line in self._setup if line]

    def write(self, tree: Tree) -> str:
        operation = tree.operation
        if operation.column is not None:
            name = quoted(self._rename.get(operation.column, operation.column))
            return operation.r(name) if operation.r else name
        self._setup[operation.r_setup] = None
        rewrite = operation.r
        learned = self._knowledge[tree.text] if operation.learn else None
        if learned and not (self._lets_r_learn and learned.r_learns_alike):
            if not tree.varies_by_row:
                return self._literal(tree)
            self._setup[learned.r_setup] = None
            rewrite = learned.r
        if rewrite:
            return rewrite(*map(self.write, operation.inputs))
        source = ""
        for piece in tree.pieces:
            written = piece if isinstance(piece, str) else self.write(piece)
            is_named_power = source.endswith("^") and written[:1].isalpha()  # which fixest refuses without brackets
            source += f"({written})" if is_named_power else written
        return source

    def _literal(self, tree: Tree) -> str:
        values = np.ravel(compute(tree, {}, self._knowledge))
        return f"({r_number(values[0])})" if len(values) == 1 else r_numbers(values)
