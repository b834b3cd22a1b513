"""A script in R that reproduces the fit: with fixest's `feols` if it absorbs effects, and otherwise with `lm`."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tui_regress.formula.script_source import r_design
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.table import error_kind
from tui_regress.regression.model import Model
from tui_regress.regression.results import least_independent_share
from tui_regress.regression.row_selection import Reason
from tui_regress.report import script_parts
from tui_regress.report.r_text import new_names, string, strings, unused_name
from tui_regress.report.summary import Summary

_DEFAULT_TOLERANCE = 1e-7  # of `lm`
_DEFAULT_FIXEST_TOLERANCE = 1e-9  # of `feols`, for the sum of squares that a column has left
_TOLERANCE_MARGIN = 10
_FIXEST_TOLERANCE_MARGIN = 1000
_OLDEST_VERSIONS = {"fixest": "0.13"}

_TABLE_OF_TESTS = """\
t_values <- estimates / errors
p_values <- 2 * pt(-abs(t_values), df = {df})
printCoefmat(cbind(Estimate = estimates, `Std. Error` = errors, `t value` = t_values, `Pr(>|t|)` = p_values))"""


def r_script(summary: Summary, data_file: Path | None) -> str:
    script_parts.check_there_is_a_fit(summary)
    model = summary.model
    kind = error_kind(model.request)
    covariance = kind.r_after_feols(model) if model.absorbed else kind.r_after_lm(model)
    packages = ["fixest", *covariance.packages] if model.absorbed else covariance.packages
    renamed = new_names(model)
    lines = [
        *script_parts.opening_comments(summary),
        "",
        *_package_checks(packages),
        *_data_lines(model, data_file, renamed),
        "",
        *_fitting_lines(model, renamed),
        "",
        script_parts.comment(f"Standard errors: {kind.description(model)}"),
        *_lines_before_covariance(model, renamed),
        *covariance.lines,
        *_printing_lines(summary),
    ]
    return "\n".join(lines) + "\n"


def r_data(model: Model) -> Iterator[bytes]:
    return script_parts.script_data(model, with_unusable_rows=_needs_unusable_rows(model))


def _package_checks(packages: Sequence[str]) -> list[str]:
    lines = []
    for package in packages:
        condition = f'!requireNamespace("{package}", quietly = TRUE)'
        needed = package
        if package in _OLDEST_VERSIONS:
            condition += f' || packageVersion("{package}") < "{_OLDEST_VERSIONS[package]}"'
            needed += f" {_OLDEST_VERSIONS[package]} or later"
        message = f"""'This script needs the package {needed}: install.packages("{package}")'"""
        lines += [f"if ({condition})", f"  stop({message}, call. = FALSE)", ""]
    return lines


def _needs_unusable_rows(model: Model) -> bool:
    """A row that lacks one value still shapes the curves in its other values."""
    return model.spec.usable is not None and r_design(model.spec, {}).needs_all_rows


def _usable_column(model: Model) -> str:
    return unused_name("usable", model.request.recipe.columns)


def _data_lines(model: Model, data_file: Path | None, renamed: dict[str, str]) -> list[str]:
    """These make `d`, turn its codes into factors and drop the excluded rows."""
    names = [renamed.get(name, name) for name in model.request.recipe.columns]
    if _needs_unusable_rows(model):
        names.append(_usable_column(model))
    lines = [
        f'd <- read.csv({_data_source(model, data_file)}, row.names = 1, na.strings = "NaN")',
        f"names(d) <- {strings(names)}",
        *script_parts.lag_comments(model),
    ]
    for name, new_name in renamed.items():
        lines.append(script_parts.comment(f"{new_name} is the column {name!r}, a name that cannot be used here"))
    for column in script_parts.text_columns(model):
        cells = f"d[[{string(renamed.get(column.name, column.name))}]]"
        levels = f"levels = 1:{len(column.levels)}, labels = {strings(column.levels)}"
        lines.append(f"{cells} <- factor({cells} + 1, {levels})")
    excluded = model.request.edited_rows.excluded
    if excluded:
        lines.append(f"excluded <- c({', '.join(map(str, excluded))})")
        lines.append("d <- d[!as.numeric(rownames(d)) %in% excluded, , drop = FALSE]")
    return lines


def _data_source(model: Model, data_file: Path | None) -> str:
    if data_file:
        return string(os.path.abspath(data_file))  # an R script has no portable way to find its own folder
    return f'text = "\n{script_parts.as_text(r_data(model))}"'


def _fitting_lines(model: Model, renamed: dict[str, str]) -> list[str]:
    """These filter `d`, and make and print the model `m`."""
    rules = model.rows.rules
    design = r_design(model.spec, renamed)
    setup = list(design.setup)
    lines = []
    arguments = [design.formula, "data = d"]
    if rules.where:
        where = rules.where.r_source(renamed)
        setup += where.setup
        lines.append(f"d <- subset(d, {where.expression})")
    if rules.weights:
        weights = rules.weights.r_source(renamed)
        setup += weights.setup
        if model.left_out.count(Reason.ZERO_WEIGHT):
            lines.append(f"d <- subset(d, ({weights.expression}) > 0)  # a weight of zero leaves its row out")
        if model.absorbed:
            arguments.append(f"weights = with(d, {weights.expression})")
        else:
            arguments.append(f"weights = {weights.expression}")
    lines += _feols_lines(model, arguments) if model.absorbed else _lm_lines(model, arguments)
    return [*dict.fromkeys(setup), *lines]


def _lm_lines(model: Model, arguments: list[str]) -> list[str]:
    options = []
    share = least_independent_share(model)
    if share <= _TOLERANCE_MARGIN * _DEFAULT_TOLERANCE:  # R would drop columns, such as timestamps, that are kept here
        options.append(f"tol = {_power_of_ten_below(share / _TOLERANCE_MARGIN)}")
    if _needs_unusable_rows(model):
        options.append(f"subset = {_usable_column(model)} == 1")
    if any(len(levels) == 1 for levels in model.spec.levels.values()):
        options.append("x = TRUE")  # sandwich could not make this design again
    return [f"m <- lm({', '.join(arguments + options)})", "print(summary(m))"]


def _feols_lines(model: Model, arguments: list[str]) -> list[str]:
    options = ["fixef.tol = 1e-11"]
    # fixest's test for a redundant column depends on the column's units.
    least_left = float(np.min(1 / np.abs(model.fit.inverse.diagonal()[1:]))) ** 2
    tolerance = least_left / _FIXEST_TOLERANCE_MARGIN
    if tolerance < _DEFAULT_FIXEST_TOLERANCE or model.fit.rank < model.coefficient_count:
        options.append(f"collin.tol = {_power_of_ten_below(tolerance)}")
    return [f"m <- fixest::feols({', '.join(arguments + options)})", 'print(fixest::r2(m, c("r2", "wr2")))']


def _power_of_ten_below(value: float) -> str:
    return f"1e{math.floor(math.log10(value))}"


def _lines_before_covariance(model: Model, renamed: dict[str, str]) -> list[str]:
    """These set what `RLines` can use."""
    if model.absorbed:
        free_groups = model.absorbed.df + 1
        lines = [f"df_residual <- nobs(m) - length(coef(m)) - {free_groups}  # the groups that are not redundant"]
        rows = ""
    else:
        lines = ["df_residual <- df.residual(m)"]
        rows = "names(resid(m))"
    clusters = [renamed.get(name, name) for name in model.request.errors.clusters]
    if clusters:
        lines.append(f"clusters <- lapply(d[{rows}, {strings(clusters)}, drop = FALSE], factor)")
    return lines


def _printing_lines(summary: Summary) -> list[str]:
    kind = error_kind(summary.request)
    lines = ["estimates <- coef(m)[!is.na(coef(m))]", "errors <- sqrt(diag(covariance))"]
    undefined = ", ".join(str(place + 1) for place in script_parts.positions_without_error(summary))
    if undefined:
        lines.append(f"errors[c({undefined})] <- NA  # the notes at the top say why")
    if summary.model.absorbed or kind is not CLASSICAL:  # otherwise `summary` has printed the tests
        title = string(f"Standard errors: {kind.description(summary.model)}")
        lines.append(f'cat("\\n", {title}, "\\n", sep = "")')
        lines.append(_TABLE_OF_TESTS.format(df=summary.overall_test.df_residual))
    return [*lines, "print(cbind(Estimate = estimates, `Std. Error` = errors), digits = 12)"]
