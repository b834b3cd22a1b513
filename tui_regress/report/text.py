"""The text report: R's summary, then what R leaves to further commands."""

from tui_regress.base.text import aligned, counted, printable
from tui_regress.model.results import residual_quantiles
from tui_regress.report import r_style
from tui_regress.report.summary import Summary
from tui_regress.stats import inference

QUANTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def heading(summary: Summary) -> str:
    return f"{summary.doc.formula.text}  on {counted(summary.model.fit.n, 'row')} of {summary.doc.data.source.title}"


def coefficient_columns(summary: Summary) -> dict[str, list[str]]:
    table, count = summary.coefficients, len(summary.model.spec.names)
    shared = r_style.estimates([*table.estimate, *table.std_error])
    return {
        "": list(summary.model.spec.names),
        "Estimate": shared[:count],
        "Std. Error": shared[count:],
        "t value": r_style.column((round(float(t), 3) for t in table.t_value), 4),
        "Pr(>|t|)": r_style.p_values(table.p_value),
    }


def interval_columns(summary: Summary) -> dict[str, list[str]]:
    table, fit, count = summary.coefficients, summary.model.fit, len(summary.model.spec.names)
    shared = r_style.estimates([*table.conf_low, *table.conf_high])
    columns = {"2.5 %": shared[:count], "97.5 %": shared[count:]}
    if fit.rank > 2 and fit.centring.intercept:
        columns["VIF"] = ["", *(r_style.single(vif, 5) for vif in inference.variance_inflation(fit)[1:])]
    if summary.truth:
        columns["True"] = [r_style.single(value, 7) for value in summary.truth]
    return columns


def _table(columns: dict[str, list[str]]) -> list[str]:
    return aligned([list(columns), *zip(*columns.values(), strict=True)])


def fit_lines(summary: Summary) -> list[str]:
    fit, test = summary.model.fit, inference.overall_test(summary.model.fit)
    lines = [f"Residual standard error: {r_style.single(fit.sigma)} on {fit.df} degrees of freedom"]
    if test.df_model:
        r_squared, adjusted = r_style.general(fit.r_squared), r_style.general(inference.adjusted_r_squared(fit))
        statistic, p = r_style.general(test.statistic), r_style.p_values([test.p_value], 4)[0]
        lines.append(f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted} ")
        lines.append(f"F-statistic: {statistic} on {test.df_model} and {fit.df} DF,  p-value: {p}")
    return lines


def _r_summary(summary: Summary) -> list[str]:
    quantiles = r_style.quantiles(residual_quantiles(summary.model))
    cells = max(map(len, (*quantiles, *QUANTILE_NAMES)))
    lines = ["Residuals:", *("".join(f"{text:>{cells}} " for text in row) for row in (QUANTILE_NAMES, quantiles))]
    dropped = len(summary.model.spec.names) - summary.model.fit.rank
    lines += ["", "Coefficients:" + f" ({dropped} not defined because of singularities)" * bool(dropped)]
    table, marks = _table(coefficient_columns(summary)), ["", *map(r_style.stars, summary.coefficients.p_value)]
    if widest := max(map(len, marks)):
        table = [*(f"{line} {mark:<{widest}}" for line, mark in zip(table, marks, strict=True)), "---", _LEGEND]
    return [*lines, *table, "", *fit_lines(summary)]


def text_report(summary: Summary) -> str:
    intervals = _table({"": list(summary.model.spec.names), **interval_columns(summary)})
    lines = [printable(heading(summary)), "", *_r_summary(summary), "", "95% confidence intervals:", *intervals]
    for title, items in summary.sections.items():
        lines += ["", f"{title}:", *(f"  {printable(item)}" for item in items)]
    return "\n".join(lines) + "\n"
