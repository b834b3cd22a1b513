"""Rows that lie much too far from the fit for normal errors."""

import numpy as np
from msgspec import Struct

from tui_regress.base.numbers import brief
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.findings import shapes
from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.findings.remedies import ROW_ADVICE, look_at_row, offered
from tui_regress.regression.findings.survey import Survey
from tui_regress.regression.notes import row_name
from tui_regress.regression.results import notable_rows, row_results
from tui_regress.stats.checks.dominance import is_large_distance
from tui_regress.stats.checks.outliers import GROSS_DISTANCE, find_outliers

_LARGEST_DISTANCE_SHOWN = 1000
_FEWEST_ROWS_FOR_AVERAGING = 100  # with fewer, p-values lean on the errors being normal
_HARMFUL_SHARE = 0.5  # of the squared error


class _FarthestRow(Struct, frozen=True):
    row: int
    distance: float  # in standard deviations of the ordinary rows


def find(survey: Survey) -> Finding | None:
    farthest = _farthest_row(survey)
    if farthest is None:
        return None
    model = survey.model
    name = row_name(model.request.table, farthest.row)
    outliers = survey.outliers
    cooks_distance = float(row_results(model, np.array([farthest.row])).cooks_distance[0])
    dominates = is_large_distance(cooks_distance)
    plot = Diagnostic(diagnostics.NORMAL_QQ)
    advice = ROW_ADVICE
    if outliers is None or (survey.sample.is_whole and len(outliers.places) == 1):
        kind = "An outlier"
        evidence = f"{name} lies {_distance_text(farthest.distance)} times the other rows' sd from the fit"
        if dominates:
            kind = "A dominating outlier"
            evidence += f", with Cook's distance {brief(cooks_distance, 3)}"
            plot = Diagnostic(diagnostics.LEVERAGE)
    else:
        kind = "Outliers"
        advice = "if they have a cause of their own, filter them out (& or --where) and say so"
        count = len(outliers.places)
        percent = f"{brief(100 * count / len(survey.sample.rows), 2)}%"
        rows = f"{count:,} rows ({percent})" if survey.sample.is_whole else f"about {percent} of the rows"
        evidence = (
            f"{rows} lie at least {_distance_text(outliers.distances.min())} times the others' sd from the fit, "
            f"and make {outliers.share:.0%} of the squared error; {name} is farthest"
        )
    is_harmful = outliers is not None and (outliers.share > _HARMFUL_SHARE or model.fit.n < _FEWEST_ROWS_FOR_AVERAGING)
    return Finding(
        kind=kind,
        evidence=evidence,
        plot=plot,
        remedies=offered(look_at_row(model, farthest.row), _log_of_response(survey)),
        advice=advice,
        undermines_p_values=dominates or is_harmful,
    )


def why_unchecked(survey: Survey) -> str:
    return "the response has two values" if survey.sample.is_binary else ""


def _farthest_row(survey: Survey) -> _FarthestRow | None:
    """Of all the rows, even those outside the sample. None unless it is an outlier."""
    sample = survey.sample
    outliers = survey.outliers
    in_sample = None
    if outliers:
        in_sample = _FarthestRow(int(sample.rows[outliers.places[0]]), float(outliers.distances[0]))
    if sample.is_whole or sample.is_binary or survey.bends or survey.uneven_spread:
        return in_sample
    notable = notable_rows(survey.model)
    residuals = notable.table.std_residual
    highest = np.fmax.reduce(residuals)
    lowest = np.fmin.reduce(residuals)
    extreme = highest if highest > -lowest else lowest
    distance = float(abs(extreme) / np.sqrt(survey.fit.variance))
    if outliers is None and not distance > GROSS_DISTANCE:
        return None
    return _FarthestRow(int(notable.rows[np.argmax(residuals == extreme)]), distance)


def _distance_text(distance: float) -> str:
    if distance > _LARGEST_DISTANCE_SHOWN:
        return f"{_LARGEST_DISTANCE_SHOWN:,}+"
    return brief(distance, 2) if distance < GROSS_DISTANCE else f"{distance:.0f}"


def _log_of_response(survey: Survey) -> Remedy | None:
    """If the outliers are only the long tail of a skewed response."""
    sample = survey.sample
    shape = shapes.log_of_response(sample, sample.fit, {})
    if shape is None or shape.score >= 0 or survey.outliers is None:
        return None
    logged = sample.fit.with_response(np.log(sample.response))
    return None if find_outliers(logged.std_residuals, logged.df) else shapes.remedy_for(sample, shape)
