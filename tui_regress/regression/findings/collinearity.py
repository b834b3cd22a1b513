"""A predictor that the others nearly repeat."""

import math
from functools import partial

from tui_regress.base.numbers import brief
from tui_regress.formula.choose import toggle_predictor
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.findings.finding import Finding
from tui_regress.regression.findings.remedies import offered, other_formula
from tui_regress.regression.findings.survey import Survey
from tui_regress.regression.model import Model
from tui_regress.stats.inference import variance_inflation

_HIGH_VIF = 10


def find(survey: Survey) -> Finding | None:
    return in_model(survey.model)


def in_model(model: Model) -> Finding | None:
    inflation = variance_inflation(model.fit)
    plain = model.spec.plain_columns
    high = [column for column in plain if inflation[column] > _HIGH_VIF and model.formula.is_straight_in(plain[column])]
    if not high or model.fit.df < model.fit.rank:
        return None
    worst = max(high, key=lambda column: inflation[column])
    name = plain[worst]
    vif = float(inflation[worst])
    widening = brief(math.sqrt(vif), 2)
    drop = partial(toggle_predictor, model.formula, model.request.table, name)
    return Finding(
        kind="Collinearity",
        evidence=f"{name} has VIF {brief(vif, 3)}, which makes its standard error {widening} times larger",
        plot=Diagnostic(diagnostics.ADDED_VARIABLE, model.spec.term_of[worst]),
        remedies=offered(other_formula(model, f"drop {name}", drop)),
        advice="drop it only if it measures the same thing as the others, which would be credited with its effect",
    )


def why_unchecked(survey: Survey) -> str:
    fit = survey.model.fit
    if not fit.has_intercept:
        return "there is no intercept"
    return "too few rows" if fit.df < fit.rank else ""
