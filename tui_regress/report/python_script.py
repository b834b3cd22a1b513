"""A script in Python that reproduces the fit."""

import math
from pathlib import Path

from tui_regress.base.text import printable
from tui_regress.formula.conditions import PythonSource
from tui_regress.formula.script_source import PythonDesign, python_design
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.model import Model
from tui_regress.regression.results import estimates
from tui_regress.report import python_absorbing, script_parts
from tui_regress.report.summary import Summary

_KEEP = """\
def keep(d, wanted):
    return {name: values[wanted] for name, values in d.items()}"""

_MATRIX = """\
X = np.column_stack([values for _, values in columns]).astype(float)
undo = np.eye(X.shape[1])"""

_CENTRING = """\
means = X[:, 1:].mean(axis=0)  # centring keeps the digits of years and timestamps
X[:, 1:] -= means
undo[0, 1:] = -means"""

_WEIGHTING = """\
X = X * np.sqrt(weights)[:, None]
y = y * np.sqrt(weights)"""

_SOLVING = """\
q, r = np.linalg.qr(X)
pull = undo @ np.linalg.solve(r, q.T)
estimates = pull @ y
residuals = y - q @ (q.T @ y)"""

_PRINTING = """\
print(f"{'':24} {'Estimate':>20} {'Std. Error':>20}")
for (name, _), estimate, error in zip(columns, estimates, errors):
    print(f"{name:24} {estimate:20.12g} {error:20.12g}")"""


def python_script(summary: Summary, data_file: Path | None) -> str:
    script_parts.check_there_is_a_fit(summary)
    model = summary.model
    rules = model.rows.rules
    design = python_design(model.spec, _column)
    where = rules.where.python_source(_column) if rules.where else None
    weights = rules.weights.python_source(_column) if rules.weights else None
    lines = [*script_parts.opening_comments(summary), ""]
    if data_file:
        lines += ["from pathlib import Path", ""]
    lines += _preamble(model, design, [source for source in (where, weights) if source])
    lines += [*_data_lines(model, data_file), *_row_lines(where, weights), "", *_design_lines(model, design), ""]
    lines += [*_fitting_lines(model), "", *_error_lines(summary), "", _PRINTING]
    return "\n".join(lines) + "\n"


def _column(name: str) -> str:
    return f"d[{name!r}]"


def _preamble(model: Model, design: PythonDesign, expressions: list[PythonSource]) -> list[str]:
    """Imports and functions, each once."""
    imports = list(design.imports)
    definitions = list(design.definitions)
    for source in expressions:
        imports += source.imports
        definitions += [*source.definitions, _KEEP]
    lines = [*dict.fromkeys(imports), *python_absorbing.imports(model), ""]
    for definition in [*dict.fromkeys(definitions), *python_absorbing.definitions(model)]:
        lines += ["", definition, ""]
    return [*lines, ""]


def _data_lines(model: Model, data_file: Path | None) -> list[str]:
    """These make `d`, the table's columns by name."""
    lines = []
    if data_file:
        source = f"Path(__file__).with_name({data_file.name!r})"
    else:
        source = "DATA.split()"
        lines += [f'DATA = """\n{script_parts.as_text(script_parts.script_data(model))}"""', ""]
    lines.append(f'table = np.loadtxt({source}, delimiter=",", skiprows=1, ndmin=2)')
    excluded = model.request.edited_rows.excluded
    if excluded:
        lines.append(f"excluded = {excluded}")
        lines.append("table = table[~np.isin(table[:, 0], excluded)]")
    lines.append(f"d = dict(zip({list(model.request.recipe.columns)!r}, table.T[1:]))")
    for column in script_parts.text_columns(model):
        lines.append(script_parts.comment(f"{column.name!r} is coded from 0: {list(column.levels)!r}"))
    return lines + script_parts.lag_comments(model)


def _row_lines(where: PythonSource | None, weights: PythonSource | None) -> list[str]:
    """These drop rows from `d`, and make `weights`."""
    lines = []
    if where:
        lines.append(f"condition = {where.expression}  # 1 where the filter is met")
        lines.append("d = keep(d, condition == 1)")
    if weights:
        lines.append(f"weights = {weights.expression}")
        lines.append("d = keep(d, weights > 0)")
        lines.append("weights = weights[weights > 0]")
    return lines


def _design_lines(model: Model, design: PythonDesign) -> list[str]:
    """These make `y`, and `columns`, a list of each design column's name and values."""
    lines = [f"y = {design.response}"]
    if design.offset:
        lines.append(f"y = y - {design.offset}  # the offset")
    lines.append("columns = [")
    for estimate in estimates(model):
        if math.isnan(estimate.value):
            lines.append("    " + script_parts.comment(f"{estimate.name!r} is redundant"))
        else:
            lines.append(f"    ({printable(estimate.name)!r}, {design.columns[estimate.column]}),")
    lines.append("]")
    return lines


def _fitting_lines(model: Model) -> list[str]:
    lines = ["n = len(y)", _MATRIX]
    if model.absorbed:
        if not model.request.weights:
            lines.append("weights = np.ones(n)")
        lines += python_absorbing.absorbing_lines(model)
        lines.append(f"df_residual = n - X.shape[1] - {model.absorbed.df + 1}  # the groups that are not redundant")
    else:
        if model.formula.intercept:
            lines.append(_CENTRING)
        lines.append("df_residual = n - X.shape[1]")
    if model.request.weights:
        lines.append(_WEIGHTING)
    return [*lines, _SOLVING]


def _error_lines(summary: Summary) -> list[str]:
    """These make `errors`."""
    model = summary.model
    kind = error_kind(model.request)
    covariance = kind.python(model)
    lines = [script_parts.comment(f"Standard errors: {kind.description(model)}")]
    if covariance.uses_leverage:
        lines += ["leverage = (q**2).sum(axis=1)", *python_absorbing.leverage_lines(model)]
    lines += [*covariance.lines, "errors = np.sqrt(np.diag(covariance))"]
    undefined = script_parts.positions_without_error(summary)
    if undefined:
        lines.append(f"errors[{undefined}] = np.nan  # the notes at the top say why")
    return lines
