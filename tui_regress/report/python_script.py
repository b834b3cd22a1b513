"""A script in Python that reproduces the fit."""

import math
from pathlib import Path

from tui_regress.base.text import printable
from tui_regress.formula.script_source import PythonDesign, python_design
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.model import Model
from tui_regress.regression.results import estimates
from tui_regress.report import script_parts
from tui_regress.report.summary import Summary

_MATRIX = """\
X = np.column_stack([values for _, values in columns]).astype(float)
undo = np.eye(X.shape[1])"""

_CENTRING = """\
means = X[:, 1:].mean(axis=0)  # centring keeps the digits of years and timestamps
X[:, 1:] -= means
undo[0, 1:] = -means"""

_SOLVING = """\
q, r = np.linalg.qr(X)
pull = undo @ np.linalg.solve(r, q.T)
estimates = pull @ y
residuals = y - q @ (q.T @ y)
leverage = (q**2).sum(axis=1)"""

_PRINTING = """\
print(f"{'':24} {'Estimate':>20} {'Std. Error':>20}")
for (name, _), estimate, error in zip(columns, estimates, errors):
    print(f"{name:24} {estimate:20.12g} {error:20.12g}")"""


def python_script(summary: Summary, data_file: Path | None) -> str:
    script_parts.check_there_is_a_fit(summary)
    model = summary.model
    design = python_design(model.spec, lambda name: f"d[{name!r}]")
    lines = [*script_parts.opening_comments(summary), ""]
    if data_file:
        lines += ["from pathlib import Path", ""]
    lines += [*design.imports, ""]
    for definition in design.definitions:
        lines += ["", definition, "", ""]
    lines += [*_data_lines(model, data_file), "", *_design_lines(model, design), "", _MATRIX]
    if model.formula.intercept:
        lines.append(_CENTRING)
    lines += [_SOLVING, *error_kind(model.request).python_lines, "", _PRINTING]
    return "\n".join(lines) + "\n"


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
    lines.append(f"d = dict(zip({list(model.formula.columns)!r}, table.T[1:]))")
    for column in script_parts.text_columns(model):
        lines.append(script_parts.comment(f"{column.name!r} is coded from 0: {list(column.levels)!r}"))
    return lines


def _design_lines(model: Model, design: PythonDesign) -> list[str]:
    """These make `y`, and `columns`, a list of each design column's name and values."""
    lines = [f"y = {design.response}"]
    if design.offset:
        lines.append(f"y = y - ({design.offset})  # the offset")
    lines.append("columns = [")
    for estimate, source in zip(estimates(model), design.columns, strict=True):
        if math.isnan(estimate.value):
            lines.append("    " + script_parts.comment(f"{estimate.name!r} is redundant"))
        else:
            lines.append(f"    ({printable(estimate.name)!r}, {source}),")
    lines.append("]")
    return lines
