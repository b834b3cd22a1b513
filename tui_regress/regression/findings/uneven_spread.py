"""Residuals that are larger in some rows than in others, which classical errors do not allow for."""

import numpy as np

from tui_regress.base.numbers import brief, p_clause
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.hc1 import HC1
from tui_regress.regression.errors.hc3 import HC3
from tui_regress.regression.findings import groups, serial, shapes
from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.findings.remedies import offered, other_errors
from tui_regress.regression.findings.survey import FITTED_VALUES, LEVERAGES, Survey
from tui_regress.regression.request import Errors
from tui_regress.regression.results import influence_ranking, row_results
from tui_regress.stats.checks.spread import FEWEST_DF

_HARMFUL_INFLATION = 1.6  # of a coefficient's variance
_FEWEST_ROWS_TO_MEASURE_HARM = 100
_LARGEST_RATIO_SHOWN = 100


def find(survey: Survey) -> Finding | None:
    found = survey.uneven_spread
    if found is None or survey.model.request.errors.kind != CLASSICAL.name:
        return None
    if survey.sample.is_binary and not _inflates_a_coefficient(survey):
        return None
    ratio = found.trend.ratio
    times = max(ratio, 1 / ratio)
    times_text = f"over {_LARGEST_RATIO_SHOWN}" if times > _LARGEST_RATIO_SHOWN else brief(times, 2)
    end = "high" if ratio > 1 else "low"
    # Robust errors take rows to be independent. Where they are not, such errors give false comfort.
    dependent = [each for each in (groups.find(survey), serial.find(survey)) if each and each.undermines_p_values]
    errors = _errors_offered_by(dependent, survey) if dependent else _robust_errors(survey)
    log = _log_of_response(survey) if found.along == FITTED_VALUES and ratio > 1 else None
    return Finding(
        kind="Uneven spread",
        evidence=f"residuals are {times_text} times as large at {end} {found.along} ({p_clause(found.p_value)})",
        plot=Diagnostic(diagnostics.LEVERAGE if found.along == LEVERAGES else diagnostics.SCALE_LOCATION),
        remedies=offered(errors, log),
        advice="deal first with the rows that are not independent" if dependent and not errors else "",
        undermines_p_values=True,
    )


def why_unchecked(survey: Survey) -> str:
    if survey.sample.is_binary:
        return "two values have it by nature"
    return "too few rows" if survey.fit.df < FEWEST_DF else ""


def allowed_for(survey: Survey) -> str:
    is_uneven = survey.uneven_spread is not None or survey.sample.is_binary
    return "uneven spread" if is_uneven and survey.model.request.errors.kind != CLASSICAL.name else ""


def _errors_offered_by(dependent: list[Finding], survey: Survey) -> Remedy | None:
    """Clustered and Newey-West errors allow for uneven spread too."""
    remedies = (remedy for finding in dependent for remedy in finding.remedies)
    return next((remedy for remedy in remedies if remedy.request.errors != survey.model.request.errors), None)


def _robust_errors(survey: Survey) -> Remedy | None:
    model = survey.model
    most_influential = influence_ranking(model)[:1]
    hc3 = None
    if not (row_results(model, most_influential).leverage == 1).any():  # which leaves HC3 undefined
        hc3 = other_errors(model, "use robust errors (HC3)", Errors(HC3.name))
    return hc3 or other_errors(model, "use robust errors (HC1)", Errors(HC1.name))


def _log_of_response(survey: Survey) -> Remedy | None:
    shape = shapes.log_of_response(survey.sample, survey.sample.fit, {})
    return shapes.remedy_for(survey.sample, shape) if shape and shape.score < 0 else None


def _inflates_a_coefficient(survey: Survey) -> bool:
    """Whether classical errors are clearly too small for some slope."""
    model = survey.model
    if model.fit.n < _FEWEST_ROWS_TO_MEASURE_HARM:
        return False
    squares = np.nan_to_num(survey.fit.std_residuals**2)
    slopes = survey.sample.slope_columns
    return any(survey.sample.direction_of(slope) ** 2 @ squares > _HARMFUL_INFLATION for slope in slopes)
