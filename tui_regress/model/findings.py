"""At most three plain findings about a model, each with its evidence, its plot and a remedy."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.numbers import brief, p_clause
from tui_regress.formula.terms import quoted
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.notes import row_name
from tui_regress.model.results import every_row
from tui_regress.stats import checks
from tui_regress.stats.inference import variance_inflation

_HIGH_VIF = 10
PLOT_TITLES = {
    "residuals": "Residuals against fitted",
    "qq": "Normal Q-Q",
    "scale": "Scale-location",
    "leverage": "Std. residuals against leverage",
    "added": "Added variable",
}


class Finding(NamedTuple):
    kind: str
    evidence: str
    plot: str  # a pane of the Check view
    remedy: str

    @property
    def plot_title(self) -> str:
        return PLOT_TITLES[self.plot.split()[0]]

    def on_screen(self, plots: tuple[str, ...]) -> str:
        return f"{self.kind} (plot {plots.index(self.plot) + 1}): {self.evidence}; {self.remedy}."


def _straight_columns(model: Model) -> dict[int, str]:
    names = [name for name in model.formula.predictors if model.formula.is_straight_in(name)]
    columns = {model.column_of(name): name for name in names}
    return {int(j): columns[j] for j in model.fit.kept if j in columns}


def _dominating_row(model: Model) -> Finding | None:
    stats = every_row(model)
    row = checks.dominating_row(stats)
    if row is None:
        return None
    name, leverage = row_name(model.data.table, row), float(stats.leverage[row])
    evidence = (
        f"{name} has leverage 1, so it alone sets a coefficient"
        if leverage == 1
        else f"{name} has Cook's distance {brief(stats.cooks_distance[row], 3)} and leverage {brief(leverage, 2)}"
    )
    return Finding("A dominating row", evidence, "leverage", "check the row, and report the fit with and without it")


def _curvature(model: Model) -> Finding | None:
    columns = _straight_columns(model)
    found = checks.curvature(model.fit, model, list(columns))
    if found is None:
        return None
    column, share, p = found
    square = "the squared fitted value" if column is None else f"I({quoted(columns[column])}^2)"
    evidence = f"{square} would take {share:.0%} off the squared error ({p_clause(p)})"
    remedy = "try a square, a logarithm or an interaction" if column is None else "add that term, or take a logarithm"
    return Finding("Curvature", evidence, "residuals", remedy)


def _uneven_spread(model: Model) -> Finding | None:
    found = checks.uneven_spread(every_row(model))
    if found is None:
        return None
    ratio, p = found
    times = f"{brief(max(ratio, 1 / max(ratio, 1e-12)), 2)} times as large at {'high' if ratio > 1 else 'low'}"
    evidence = f"residuals are {times} fitted values ({p_clause(p)})"
    return Finding("Uneven spread", evidence, "scale", "use robust errors, or the logarithm of the response")


def _collinearity(model: Model) -> Finding | None:
    columns, vif = _straight_columns(model), variance_inflation(model.fit)
    worst = max(columns, key=lambda j: vif[j], default=None)
    if worst is None or not vif[worst] > _HIGH_VIF or model.fit.df < model.fit.rank:
        return None
    widening = brief(np.sqrt(vif[worst]), 2)
    evidence = (
        f"{columns[worst]} has VIF {brief(vif[worst], 3)}, which makes its standard error {widening} times larger"
    )
    return Finding("Collinearity", evidence, f"added {model.spec.term_of[worst]}", "drop or combine related predictors")


@derived(keep=2, heavy=True)
def findings(model: Model) -> tuple[Finding, ...]:
    found = (check(model) for check in (_dominating_row, _curvature, _uneven_spread, _collinearity))
    return tuple(finding for finding in found if finding)[:3]
