"""The text report: R's summary, then what R leaves to further commands."""

import math

from tui_regress.base.numbers import figure
from tui_regress.base.text import aligned, listed, printable
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.results import QUANTILE_NAMES, estimates, residual_quantiles
from tui_regress.report import r_style
from tui_regress.report.answer_tables import answer_tables
from tui_regress.report.summary import Summary

Columns = dict[str, list[str]]  # the cells of a table with a line for each coefficient, by heading

P_HEADING = "Pr(>|t|)"

_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_LOWEST_RANK_WITH_VIF = 3  # the intercept and two slopes
_VIF_DIGITS = 5
_TRUE_VALUE_DIGITS = 7


def text_report(summary: Summary) -> str:
    lines = [
        printable(summary.heading),
        "",
        *_residual_lines(summary),
        "",
        *_coefficient_lines(summary),
        *map(printable, summary.doubts),
        "",
        *fit_lines(summary),
        "",
        "95% confidence intervals:",
        *_table(summary, interval_columns(summary)),
    ]
    for table in answer_tables(summary):
        lines += ["", f"{printable(table.title)}:"]
        lines += aligned([list(table.columns), *zip(*table.columns.values(), strict=True)])
        lines += [f"  {printable(note)}" for note in table.notes]
    for title, items in summary.sections.items():
        lines += ["", f"{title}:"]
        lines += [f"  {printable(item)}" for item in items]
    return "\n".join(lines) + "\n"


def plot_caption(summary: Summary) -> str:
    coefficients = listed(f"{estimate.name} {figure(estimate.value)}" for estimate in estimates(summary.model))
    return "".join(f"{printable(line)}\n" for line in (summary.heading, coefficients, *summary.notes))


def coefficient_columns(summary: Summary) -> Columns:
    table = summary.coefficients
    values, errors = r_style.estimate_columns([row.estimate for row in table], [row.std_error for row in table])
    return {
        "Estimate": values,
        "Std. Error": errors,
        "t value": r_style.t_values(row.t_value for row in table),
        P_HEADING: r_style.p_values([row.p_value for row in table]),
    }


def interval_columns(summary: Summary) -> Columns:
    table = summary.coefficients
    lows, highs = r_style.estimate_columns([row.conf_low for row in table], [row.conf_high for row in table])
    columns = {"2.5 %": lows, "97.5 %": highs}
    if summary.model_result.rank >= _LOWEST_RANK_WITH_VIF and summary.request.formula.intercept:
        columns["VIF"] = ["" if row.is_intercept else r_style.single(row.vif, _VIF_DIGITS) for row in table]
    true_values = [row.true_value for row in table if row.true_value is not None]
    if true_values:
        columns["True"] = [r_style.single(value, _TRUE_VALUE_DIGITS) for value in true_values]
    return columns


def fit_lines(summary: Summary) -> list[str]:
    whole = summary.model_result
    test = summary.overall_test
    lines = [f"Residual standard error: {r_style.single(whole.sigma)} on {whole.df_residual} degrees of freedom"]
    if test.df_model or whole.within_r_squared is not None:
        r_squared = r_style.general(whole.r_squared)
        adjusted = r_style.general(whole.adj_r_squared)
        lines.append(f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} ")
    if whole.within_r_squared is not None:
        lines.append(f"Within R-squared:  {r_style.general(whole.within_r_squared)}")
    if test.df_model:
        statistic = r_style.general(test.statistic)
        p_value = r_style.overall_p_value(test.p_value)
        lines.append(f"F-statistic: {statistic} on {test.df_model} and {test.df_residual} DF,  p-value: {p_value}")
    tag = error_tag(summary.request)
    if tag:
        lines.append(f"Standard errors: {printable(tag)}")
    return lines


def _table(summary: Summary, columns: Columns) -> list[str]:
    names = [row.name for row in summary.coefficients]
    return aligned([["", *columns], *zip(names, *columns.values(), strict=True)])


def _residual_lines(summary: Summary) -> list[str]:
    quantiles = r_style.quantiles(residual_quantiles(summary.model).tolist())
    width = max(len(text) for text in (*quantiles, *QUANTILE_NAMES))
    lines = ["Weighted Residuals:" if _weights_differ(summary) else "Residuals:"]
    for row in (QUANTILE_NAMES, quantiles):
        lines.append("".join(f"{text:>{width}} " for text in row))
    return lines


def _weights_differ(summary: Summary) -> bool:
    """Only then does R call the residuals weighted."""
    model = summary.model
    weights = model.rows.weights(slice(None))
    if weights is None:
        return False
    if model.used is not None:
        weights = weights[model.used]
    return bool((weights != weights[:1]).any())


def _coefficient_lines(summary: Summary) -> list[str]:
    title = "Coefficients:"
    undefined_count = len([row for row in summary.coefficients if math.isnan(row.estimate)])
    if undefined_count:
        title += f" ({undefined_count} not defined because of singularities)"
    table = _table(summary, coefficient_columns(summary))
    marks = ["", *(r_style.stars(row.p_value) for row in summary.coefficients)]  # the first is for the headings
    if not any(marks):
        return [title, *table]
    width = max(len(mark) for mark in marks)
    marked_table = [f"{line} {mark:<{width}}" for line, mark in zip(table, marks, strict=True)]
    return [title, *marked_table, "---", _LEGEND]
