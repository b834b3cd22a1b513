"""Scripts in R and in Python that reproduce the fit.

A script carries the model's columns as they were fitted, so it does not depend on how the file was read.
They are written as bare numbers, categories as codes; names and levels appear only in escaped literals.
"""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import polars as pl

from tui_regress.base.text import printable
from tui_regress.data.table import TextColumn
from tui_regress.formula.spec import polynomial_rows
from tui_regress.formula.terms import Variable
from tui_regress.model.notes import row_changes
from tui_regress.report.summary import Summary
from tui_regress.report.tables import csv_pieces
from tui_regress.report.text import heading
from tui_regress.stats.triangle import norms

_R_TOLERANCE = 1e-7


def script_data(summary: Summary) -> Iterator[bytes]:
    model = summary.model

    def frame(span: slice) -> pl.DataFrame:
        values, rows = model.data.values(model.formula.columns, span), np.arange(span.start, span.stop)
        complete = np.isfinite(list(values.values())).all(axis=0)
        whole = model.uses(rows) | (np.isin(rows, model.untouched.excluded) & complete)
        # A row that lacks other values still shapes poly(). Without its response, the scripts drop it afterwards.
        response = model.formula.columns[0]
        shaping, values[response] = polynomial_rows(model.formula, values), np.where(whole, values[response], np.nan)
        columns = {"row": rows + 1} | {f"c{j + 1}": column for j, column in enumerate(values.values())}
        return pl.DataFrame(columns).filter(whole | shaping)

    return csv_pieces(model.count, frame)


def _embedded(summary: Summary) -> str:
    return b"".join(script_data(summary)).decode()


def _preamble(summary: Summary) -> list[str]:
    # The first two lines are fixed: there, Python would obey a comment that names an encoding.
    fixed = ["Written by tui-regress. Running it prints the same coefficients.", ""]
    return [f"# {printable(line)}".rstrip() for line in (*fixed, heading(summary), *summary.notes)]


def _text_columns(summary: Summary) -> list[TextColumn]:
    columns = map(summary.doc.table.column, summary.doc.formula.columns)
    return [column for column in columns if isinstance(column, TextColumn)]


def _r_string(text: str) -> str:
    body = text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "")
    return '"' + "".join(c if c.isprintable() else f"\\U{{{ord(c):x}}}" for c in body) + '"'


def _r_tolerance(summary: Summary) -> str:
    """R's default would drop columns, such as timestamps, that the fit here keeps."""
    fit = summary.model.fit
    lengths = norms(fit.centring.uncentred(fit.triangle))[fit.kept]
    weakest = float((1 / np.abs(fit.inverse.diagonal()) / lengths).min(initial=1.0))
    return "" if weakest > 10 * _R_TOLERANCE else f", tol = 1e{math.floor(math.log10(weakest)) - 1}"


def r_script(summary: Summary, data_file: str | None) -> str:
    formula, excluded = summary.doc.formula, row_changes(summary.doc)["excluded"]
    source = _r_string(data_file) if data_file else f'text = "\n{_embedded(summary)}"'
    lines = [*_preamble(summary), "", f"d <- read.csv({source}, row.names = 1)"]
    lines.append(f"names(d) <- c({', '.join(map(_r_string, formula.columns))})")
    for column in _text_columns(summary):
        name, labels = f"d[[{_r_string(column.name)}]]", ", ".join(map(_r_string, column.levels))
        lines.append(f"{name} <- factor({name} + 1, levels = 1:{len(column.levels)}, labels = c({labels}))")
    if excluded:
        lines += [f"excluded <- c({', '.join(map(str, excluded))})"]
        lines += ["d <- d[!as.numeric(rownames(d)) %in% excluded, , drop = FALSE]"]
    written = formula.text
    if formula.response.function == "I" and not formula.response.label.startswith("I("):
        written = written.replace(formula.response.label, f"I({formula.response.label})", 1)
    lines += ["", f"m <- lm({written}, data = d{_r_tolerance(summary)})", "print(summary(m))"]
    lines.append("print(coef(m), digits = 12)")
    if summary.doc.robust:
        lines += [
            "",
            "X <- model.matrix(m)[, !is.na(coef(m)), drop = FALSE]",
            "pull <- X %*% summary(m)$cov.unscaled * (resid(m) / (1 - hatvalues(m)))",
            'cat("\\nRobust (HC3) standard errors:\\n")',
            "print(sqrt(colSums(pull^2)), digits = 12)",
        ]
    return "\n".join(lines) + "\n"


_PYTHON_POLY = '''
def poly(x, degree):
    """R's orthogonal polynomials, one to a row."""
    q, r = np.linalg.qr(np.vander((x - x.mean()) / x.std(), degree + 1, increasing=True))
    return (q * np.sign(np.diag(r))).T
'''

_PYTHON_FIT = """
X, y = np.column_stack(list(columns.values())).astype(float)[np.isfinite(y)], y[np.isfinite(y)]
undo = np.eye(X.shape[1])
if "(Intercept)" in columns:  # centring keeps the digits of years and timestamps
    means = X[:, 1:].mean(axis=0)
    X[:, 1:] -= means
    undo[0, 1:] = -means
q, r = np.linalg.qr(X)
pull = undo @ np.linalg.solve(r, q.T)
estimates, residuals = pull @ y, y - q @ (q.T @ y)
errors = {errors}

print(f"{{'':24}} {{'Estimate':>20}} {{'Std. Error':>20}}")
for name, estimate, error in zip(columns, estimates, errors):
    print(f"{{name:24}} {{estimate:20.12g}} {{error:20.12g}}")"""
_CLASSICAL = "np.linalg.norm(pull, axis=1) * np.sqrt(residuals @ residuals / (len(y) - X.shape[1]))"
_HC3 = "np.linalg.norm(pull * residuals / (1 - (q**2).sum(axis=1)), axis=1)  # HC3"


def _python_value(variable: Variable) -> str:
    return variable.code(lambda name: f"d[{name!r}]", "python")


def _python_factors(summary: Summary, variable: Variable, full: bool) -> list[str]:
    value = _python_value(variable)
    if variable.is_category:
        levels = summary.model.spec.levels[variable.label]
        return [f"(({value}) == {float(level)!r})" for level in levels[0 if full or len(levels) == 1 else 1 :]] or ["0"]
    powers = range(1, variable.degree + 1)
    if variable.function == "poly":
        return [f"({value})**{k}" if variable.raw else f"poly({value}, {variable.degree})[{k}]" for k in powers]
    return [value]


def _python_columns(summary: Summary) -> list[str]:
    formula = summary.doc.formula
    columns = ["np.ones(len(y))"] * formula.intercept
    for term, coding in zip(formula.terms, formula.full_coding, strict=True):
        factors = [_python_factors(summary, *pair) for pair in zip(term.variables, coding, strict=True)]
        columns += [" * ".join(reversed(parts)) for parts in product(*reversed(factors))]
    kept = set(summary.model.fit.kept.tolist())
    return [
        f"    {printable(name)!r}: {code}," if j in kept else f"    # {name!r} is redundant"
        for j, (name, code) in enumerate(zip(summary.model.spec.names, columns, strict=True))
    ]


def python_script(summary: Summary, data_file: str | None) -> str:
    formula, excluded = summary.doc.formula, row_changes(summary.doc)["excluded"]
    source = f"Path(__file__).with_name({data_file!r})" if data_file else "DATA.split()"
    lines = [*_preamble(summary), "", *["from pathlib import Path", ""] * bool(data_file), "import numpy as np", ""]
    if any(variable.function == "poly" and not variable.raw for variable in formula.variables):
        lines += [_PYTHON_POLY, ""]
    if not data_file:
        lines += [f'DATA = """\n{_embedded(summary)}"""', ""]
    lines.append(f'table = np.loadtxt({source}, delimiter=",", skiprows=1, ndmin=2)')
    if excluded:
        lines += [f"excluded = {excluded}", "table = table[~np.isin(table[:, 0], excluded)]"]
    lines.append(f"d = dict(zip({list(formula.columns)!r}, table.T[1:]))")
    lines += [f"# {column.name!r} is coded from 0: {list(column.levels)!r}" for column in _text_columns(summary)]
    lines += ["", f"y = {_python_value(formula.response)}", "columns = {", *_python_columns(summary), "}"]
    return "\n".join([*lines, _PYTHON_FIT.format(errors=_HC3 if summary.doc.robust else _CLASSICAL)]) + "\n"
