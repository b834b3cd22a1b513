"""At most three plain findings about a model, each with its evidence, its plot and a remedy."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, p_clause
from tui_regress.formula.terms import quoted
from tui_regress.regression import diagnostics
from tui_regress.regression.absorbed import AbsorbedEffects
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.notes import row_name
from tui_regress.regression.results import all_row_results
from tui_regress.stats import checks
from tui_regress.stats.inference import variance_inflation

_MOST_FINDINGS = 3
_HIGH_VIF = 10


class Finding(NamedTuple):
    kind: str
    evidence: str
    plot: Diagnostic
    remedy: str


@cached(keep=2, cells=cells_of_model)
def findings(model: Model) -> tuple[Finding, ...]:
    results = [check(model) for check in (_dominating_row, _curvature, _uneven_spread, _collinearity)]
    found = [finding for finding in results if finding]
    return tuple(found[:_MOST_FINDINGS])


def can_be_checked(model: Model) -> bool:
    """Whether there is enough error in the fit for a lack of findings to mean anything."""
    return model.fit.sigma > 0 and model.fit.df >= checks.FEWEST_DF_TO_CHECK


def _straight_columns(model: Model) -> dict[int, str]:
    """The design columns of the predictors that enter only as a straight line, with their names."""
    kept = set(model.fit.kept.tolist())
    plain = model.spec.plain_columns.items()
    return {column: name for column, name in plain if column in kept and model.formula.is_straight_in(name)}


def _dominating_row(model: Model) -> Finding | None:
    table = all_row_results(model)
    row = checks.dominating_row(model.fit, table)
    if row is None:
        return None
    name = row_name(model.request.table, row)
    leverage = float(table.leverage[row])
    if leverage == 1:
        evidence = f"{name} has leverage 1, so it alone sets a coefficient"
    else:
        evidence = f"{name} has Cook's distance {brief(table.cooks_distance[row], 3)} and leverage {brief(leverage, 2)}"
    remedy = "check the row, and report the fit with and without it"
    return Finding("A dominating row", evidence, Diagnostic(diagnostics.LEVERAGE), remedy)


def _curvature(model: Model) -> Finding | None:
    columns = _straight_columns(model)
    squares = _absorbed_squares(model, model.absorbed, list(columns.values())) if model.absorbed else None
    found = checks.curvature(model.fit, model, list(columns), squares)
    if found is None:
        return None
    if found.column is None:
        square = "the squared fitted value"
        remedy = "try a square, a logarithm or an interaction"
    else:
        square = f"I({quoted(columns[found.column])}^2)"
        remedy = "add that term, or take a logarithm"
    evidence = f"{square} would take {found.share:.0%} off the squared error ({p_clause(found.p_value)})"
    return Finding("Curvature", evidence, Diagnostic(diagnostics.RESIDUALS), remedy)


def _absorbed_squares(model: Model, absorbed: AbsorbedEffects, predictors: list[str]) -> Floats:
    """For the rows in the fit."""
    squares = np.empty((model.fit.n, len(predictors)), order="F")
    for predictor, square in zip(predictors, squares.T, strict=True):
        values = model.data.column(predictor, slice(None))
        if model.used is not None:
            values = values[model.used]
        centred = values - values.mean()
        square[:] = absorbed.absorber.residuals((centred / np.abs(centred).max()) ** 2)
    return squares


def _uneven_spread(model: Model) -> Finding | None:
    found = checks.uneven_spread(model.fit, all_row_results(model))
    if found is None:
        return None
    end = "high" if found.ratio > 1 else "low"
    times = max(found.ratio, 1 / max(found.ratio, 1e-12))
    evidence = f"residuals are {brief(times, 2)} times as large at {end} fitted values ({p_clause(found.p_value)})"
    remedy = "use robust errors, or the logarithm of the response"
    return Finding("Uneven spread", evidence, Diagnostic(diagnostics.SCALE_LOCATION), remedy)


def _collinearity(model: Model) -> Finding | None:
    columns = _straight_columns(model)
    inflation = variance_inflation(model.fit)
    worst = max(columns, key=lambda column: inflation[column], default=None)
    if worst is None or not inflation[worst] > _HIGH_VIF or model.fit.df < model.fit.rank:
        return None
    vif = float(inflation[worst])
    widening = brief(math.sqrt(vif), 2)
    evidence = f"{columns[worst]} has VIF {brief(vif, 3)}, which makes its standard error {widening} times larger"
    plot = Diagnostic(diagnostics.ADDED_VARIABLE, model.spec.term_of[worst])
    return Finding("Collinearity", evidence, plot, "drop or combine related predictors")
