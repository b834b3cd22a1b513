"""Residuals that are alike within the levels of a column."""

from functools import partial

import numpy as np

from tui_regress.base.numbers import brief, p_clause
from tui_regress.formula.choose import toggle_absorbed, with_replacements
from tui_regress.formula.terms import quoted
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.errors.clustered import MOST_CLUSTER_COLUMNS
from tui_regress.regression.findings.dependence import AlikeGroups
from tui_regress.regression.findings.finding import Finding, Remedy
from tui_regress.regression.findings.group_columns import GroupColumn
from tui_regress.regression.findings.remedies import cluster_by, offered, other_formula
from tui_regress.regression.findings.survey import Survey
from tui_regress.stats.absorb.groups import is_nested
from tui_regress.stats.checks.grouping import inflation_by_groups

_ENOUGH_CLUSTERS = 20
_FEWEST_CLUSTERS = 6  # where nothing else can be done; t with so few degrees of freedom is cautious
_MOST_LEVELS_SHOWN = 12  # with more, the groups are absorbed and get no coefficients
_HARMFUL_INFLATION = 1.2


def find(survey: Survey) -> Finding | None:
    found = survey.dependence.groups
    if found is None:
        return None
    column = found.column
    count = f"the {column.level_count:,} " if survey.sample.is_whole else "the "
    remedies = _remedies(survey, column)
    return Finding(
        kind="Groups",
        evidence=f"residuals are alike within {count}levels of {column.name} "
        f"(correlation {brief(found.likeness.correlation, 2)}, {p_clause(found.p_value)})",
        plot=Diagnostic(diagnostics.BY_GROUP, column=column.name),
        remedies=remedies,
        advice="" if remedies else "so few groups cannot tell their own differences from a predictor's effect",
        undermines_p_values=column.level_count >= _ENOUGH_CLUSTERS or _inflates_a_slope(survey, found),
    )


def why_unchecked(survey: Survey) -> str:
    return "" if survey.group_columns else "no column has levels"


def allowed_for(survey: Survey) -> str:
    found = survey.dependence.clustered
    return f"likeness within {found.column.name}" if found else ""


def _remedies(survey: Survey, column: GroupColumn) -> tuple[Remedy, ...]:
    count = column.level_count
    is_fitted_quantity = column.name in survey.model.formula.predictors and not column.holds_names
    if is_fitted_quantity or _swallows_a_predictor(survey, column):
        return offered(_clusters(survey, column) if count >= _FEWEST_CLUSTERS else None)
    own_means = _own_means(survey, column)
    # Clusters would take the place of the errors that a series needs.
    is_one_series = survey.dependence.serial is not None and survey.dependence.serial.timeline.series is None
    if count < _ENOUGH_CLUSTERS or is_one_series:
        return offered(own_means)
    return offered(_clusters(survey, column), own_means)


def _clusters(survey: Survey, column: GroupColumn) -> Remedy | None:
    """Clusters in use are kept, unless these groups hold them."""
    inside = {other.name for other in survey.group_columns if is_nested(other.levels, column.levels)}
    kept = [name for name in survey.model.request.errors.clusters if name not in inside]
    return cluster_by(survey.model, (*kept, column.name)) if len(kept) < MOST_CLUSTER_COLUMNS else None


def _own_means(survey: Survey, column: GroupColumn) -> Remedy | None:
    model = survey.model
    table = model.request.table
    if column.level_count > _MOST_LEVELS_SHOWN:
        absorb = partial(toggle_absorbed, model.formula, table, column.name)
        return other_formula(model, f"absorb {column.name}", absorb)
    name = quoted(column.name)
    term = name if column.is_text else f"factor({name})"
    edit = partial(with_replacements, model.formula, table, {name: term}, (term,))
    return other_formula(model, f"add {term}", edit)


def _swallows_a_predictor(survey: Survey, column: GroupColumn) -> bool:
    """Whether some other predictor is the same all through each group, so that their means would leave it no effect."""
    sample = survey.sample
    model = survey.model
    grouping = column.grouping
    design = model.spec.design(model.rows.values(sample.rows[grouping.members]))
    one_row_of_group = np.empty(grouping.groups.count, np.intp)
    one_row_of_group[grouping.groups.codes] = np.arange(len(design))
    for slope in survey.sample.slope_columns:
        term = model.term_at(slope)
        values = design[:, slope]
        is_constant_within = (values == values[one_row_of_group][grouping.groups.codes]).all()
        if term and term.columns != (column.name,) and is_constant_within:
            return True
    return False


def _inflates_a_slope(survey: Survey, found: AlikeGroups) -> bool:
    for slope in survey.sample.slope_columns:
        direction = survey.sample.direction_of(slope)[:, None]
        if inflation_by_groups(found.column.grouping, found.likeness.correlation, direction) > _HARMFUL_INFLATION:
            return True
    return False
