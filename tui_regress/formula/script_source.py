"""A design written as Python or R source, for exported scripts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

from tui_regress.formula.coding import Coding, Indicators, Orthogonal, Powers, Zero
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.spelling import quoted, unquoted
from tui_regress.formula.syntax import tokens

_ORTHOGONAL_POWERS = '''def orthogonal_powers(x, centre, radius, constant, steps):
    """R's orthogonal polynomials, one to a row."""
    t = (x - centre) / radius
    previous, current, last_norm, rows = 0.0, constant, 0.0, []
    for shift, norm in steps:
        rows.append(((t - shift) * current - last_norm * previous) / norm)
        previous, current, last_norm = current, rows[-1], norm
    return rows'''


@dataclass(frozen=True, kw_only=True)
class PythonDesign:
    imports: list[str]
    definitions: list[str]
    response: str
    offset: str | None
    columns: list[str]  # one expression for each of the spec's names


@dataclass(frozen=True, kw_only=True)
class RDesign:
    setup: list[str]
    formula: str
    needs_all_rows: bool  # whether R learns from rows that the fit leaves out for missing values


def python_design(spec: DesignSpec, column: Callable[[str], str]) -> PythonDesign:
    """`column(name)` is the source of a column's values."""
    formula = spec.formula
    columns = [f"np.ones(len({column(formula.columns[0])}))"] if formula.intercept else []
    for term in spec.coded_terms:
        factors = [_python_columns(coding, variable.code(column, "python")) for variable, coding in term]
        columns += [" * ".join(reversed(parts)) for parts in product(*reversed(factors))]
    return PythonDesign(
        imports=["import numpy as np"],
        definitions=[_ORTHOGONAL_POWERS] if _learns(spec) else [],
        response=formula.response.code(column, "python"),
        offset=None,
        columns=columns,
    )


def _python_columns(coding: Coding, value: str) -> list[str]:
    count = len(coding.suffixes)
    if isinstance(coding, Indicators):
        return [f"1.0 * ({value} == {level!r})" for level in coding.coded_levels]
    if isinstance(coding, Orthogonal):
        basis = f"orthogonal_powers({value}, *{coding.recurrence!r})"
        return [f"{basis}[{k}]" if k < coding.supported_degree else f"0.0 * ({value})" for k in range(count)]
    if isinstance(coding, Powers):
        return [f"({value})**{power}" for power in range(1, count + 1)]
    return [f"0.0 * ({value})" if isinstance(coding, Zero) else value]


def _learns(spec: DesignSpec) -> bool:
    return any(isinstance(coding, Orthogonal) for term in spec.coded_terms for _, coding in term)


def r_design(spec: DesignSpec, rename: Mapping[str, str]) -> RDesign:
    """`rename` gives the names that some columns have in the data frame."""
    response = spec.formula.response
    text = spec.formula.text
    if response.expression.kind not in ("name", "call"):
        text = text.replace(response.label, f"I({response.label})", 1)
    for kind, written, start, end in reversed(tokens(text)):
        name = unquoted(written) if kind == "quoted" else written
        if kind in ("name", "quoted") and name in rename and not text.startswith(("(", " = "), end):
            text = text[:start] + quoted(rename[name]) + text[end:]
    return RDesign(setup=[], formula=text, needs_all_rows=_learns(spec))
