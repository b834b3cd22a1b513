"""One row with too much say in the coefficients."""

from collections.abc import Sequence

from tui_regress.base.numbers import brief
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.findings.finding import Finding
from tui_regress.regression.findings.remedies import ROW_ADVICE, look_at_row
from tui_regress.regression.findings.survey import Survey
from tui_regress.regression.model import Model
from tui_regress.regression.notes import row_name
from tui_regress.regression.results import influence_ranking, notable_rows, row_results
from tui_regress.stats.checks import dominance


def find(survey: Survey) -> Finding | None:
    # A straight line misses the ends of any curve, and the rare value of a 0/1 response.
    has_odd_errors = bool(survey.bends) or survey.sample.is_binary
    return in_model(survey.model, has_odd_errors=has_odd_errors, outlier_rows=_outlier_rows(survey))


def _outlier_rows(survey: Survey) -> list[int]:
    return survey.sample.rows[survey.outliers.places].tolist() if survey.outliers else []


def in_model(model: Model, has_odd_errors: bool = False, outlier_rows: Sequence[int] = ()) -> Finding | None:
    ranking = influence_ranking(model)
    if not len(ranking):
        return None
    row = int(ranking[0])
    figures = row_results(model, ranking[:1])
    leverage = float(figures.leverage[0])
    distance = float(figures.cooks_distance[0])
    if not dominance.sets_a_coefficient(model.fit, leverage):
        if not dominance.is_large_distance(distance):
            return None
        table = notable_rows(model).table
        if row not in outlier_rows and (has_odd_errors or not dominance.is_beyond_chance(model.fit, table, distance)):
            return None
    name = row_name(model.request.table, row)
    if leverage == 1:
        evidence = f"{name} has leverage 1, so it alone sets a coefficient"
    else:
        evidence = f"{name} has Cook's distance {brief(distance, 3)} and leverage {brief(leverage, 2)}"
    return Finding(
        kind="A dominating row",
        evidence=evidence,
        plot=Diagnostic(diagnostics.LEVERAGE),
        remedies=(look_at_row(model, row),),
        advice=ROW_ADVICE,
    )
