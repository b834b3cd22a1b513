"""Residuals that follow those before them in time."""

from functools import partial

from tui_regress.base.numbers import brief, p_clause
from tui_regress.base.records import replace
from tui_regress.base.text import counted
from tui_regress.formula.choose import with_replacements
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.errors.newey_west import NEWEY_WEST, lag_count
from tui_regress.regression.findings.dependence import Serial, holds_stretches_of_time
from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.findings.remedies import cluster_by, offered, other_errors, other_formula
from tui_regress.regression.findings.survey import Survey
from tui_regress.regression.request import Errors
from tui_regress.stats.checks.serial import FEWEST_STEPS, lags_for

_FEWEST_SERIES_TO_CLUSTER = 6
_PERSISTENT = 0.8  # above this correlation, Newey-West errors are too small whatever their lags


def find(survey: Survey) -> Finding | None:
    found = survey.dependence.serial
    if found is None or _is_allowed_for(survey, found):
        return None
    timeline = found.timeline
    correlation = found.autocorrelation.correlation
    advice = ""
    if timeline.series:
        order = f"{timeline.time_name} within {timeline.series.name}"
        can_cluster = timeline.series.levels.count >= _FEWEST_SERIES_TO_CLUSTER
        remedies = offered(_clusters(survey, timeline.series.name) if can_cluster else None)
        if not remedies:
            advice = f"filter to one {timeline.series.name} at a time, and use Newey-West errors"
    else:
        order = timeline.time_name
        remedies = offered(_newey_west(survey, found), _lagged_response(survey, found))
        if not remedies:
            advice = f"sort the file by {timeline.time_name}, and use Newey-West errors"
        elif correlation > _PERSISTENT:
            remedies = remedies[::-1]
            advice = "with residuals this persistent, Newey-West errors still run small"
    verb = "follows" if correlation > 0 else "swings against"
    return Finding(
        kind="Serial dependence",
        evidence=f"in order of {order}, each residual {verb} the one before "
        f"(correlation {brief(correlation, 2)}, {p_clause(found.autocorrelation.p_value)})",
        plot=Diagnostic(diagnostics.IN_TIME, column=timeline.time_name),
        remedies=remedies,
        advice=advice,
        undermines_p_values=True,
    )


def why_unchecked(survey: Survey) -> str:
    if survey.timeline is None:
        return "no column gives the time"
    return "too few times" if len(survey.timeline.steps.earlier) < FEWEST_STEPS else ""


def allowed_for(survey: Survey) -> str:
    found = survey.dependence.serial
    if found is None or not _is_allowed_for(survey, found):
        return ""
    needed = _lags_needed(survey, found)
    if survey.model.request.errors.kind == NEWEY_WEST.name and needed > 2 * lag_count(survey.model):
        return f"serial dependence (in part: it calls for {counted(needed, 'lag')})"
    return "serial dependence"


def _is_allowed_for(survey: Survey, found: Serial) -> bool:
    errors = survey.model.request.errors
    if errors.kind == NEWEY_WEST.name:
        return True
    clusters = [column for column in survey.group_columns if column.name in errors.clusters]
    return any(holds_stretches_of_time(column, found.timeline) for column in clusters)


def _clusters(survey: Survey, series_name: str) -> Remedy:
    return cluster_by(survey.model, (*survey.model.request.errors.clusters[:1], series_name))


def _lags_needed(survey: Survey, found: Serial) -> int:
    """In rows, of which several may share a time."""
    rows_per_moment = len(survey.sample.rows) / found.timeline.steps.moments.count
    moment_count = round(survey.model.fit.n / rows_per_moment)
    return round(lags_for(found.autocorrelation.correlation, moment_count) * rows_per_moment)


def _newey_west(survey: Survey, found: Serial) -> Remedy | None:
    model = survey.model
    errors = Errors(NEWEY_WEST.name)
    usual = lag_count(replace(model, request=replace(model.request, errors=errors)))
    needed = _lags_needed(survey, found)
    if needed > usual:
        errors = replace(errors, lags=needed)
    return other_errors(model, f"use Newey-West, {counted(max(needed, usual), 'lag')}", errors)


def _lagged_response(survey: Survey, found: Serial) -> Remedy | None:
    model = survey.model
    is_one_row_a_time = found.timeline.steps.moments.count == len(survey.sample.rows)
    term = f"lag({model.formula.response.label})"
    if not is_one_row_a_time or any(variable.label == term for variable in model.formula.variables):
        return None
    edit = partial(with_replacements, model.formula, model.request.table, {}, (term,))
    return other_formula(model, f"add {term}", edit)
