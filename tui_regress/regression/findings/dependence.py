"""The search for rows whose errors are not independent: within groups, or along time."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.regression.findings.column_names import is_named_as_quantity
from tui_regress.regression.findings.group_columns import GroupColumn
from tui_regress.regression.findings.sample import Sample
from tui_regress.regression.findings.timeline import Timeline
from tui_regress.stats.absorb.groups import is_nested
from tui_regress.stats.checks import grouping, serial
from tui_regress.stats.checks.grouping import Likeness
from tui_regress.stats.checks.serial import Autocorrelation
from tui_regress.stats.checks.trial_fit import TrialFit, indicators, standardised

_COLUMNS_TESTED_EXACTLY = 4
_ROUGH_ALPHA = 0.25
_SMALLEST_CORRELATION_IN_QUANTITY = 0.15  # less is usually a slight misfit of its curve
_MOST_LEVELS_TAKEN_OUT = 60
_MOST_STEPS_BETWEEN_GROUPS = 0.6  # as a share, if the groups are stretches of time


class AlikeGroups(Struct, frozen=True):
    column: GroupColumn
    likeness: Likeness
    p_value: float  # after Bonferroni's correction


class Serial(Struct, frozen=True):
    timeline: Timeline
    autocorrelation: Autocorrelation


class Dependence(Struct, frozen=True):
    clustered: AlikeGroups | None = None  # groups that the errors are clustered by
    groups: AlikeGroups | None = None  # any others
    serial: Serial | None = None

    def inflation(self, directions: Floats, power: int = 1) -> float:
        """Of the variance along these unit directions. With `power` 2, for the errors' sizes in place of the errors."""
        factors = [1.0]
        for found in (self.clustered, self.groups):
            if found:
                correlation = found.likeness.correlation**power
                factors.append(grouping.inflation_by_groups(found.column.grouping, correlation, directions))
        if self.serial:
            correlation = self.serial.autocorrelation.correlation**power
            factors.append(serial.inflation_by_series(self.serial.timeline.steps, correlation, directions))
        return max(factors)


def find_dependence(sample: Sample, fit: TrialFit, columns: list[GroupColumn], timeline: Timeline | None) -> Dependence:
    """Groups can pass for a series and a series for groups, so where both show the likelier is kept."""
    if not fit.squared_error > 0:
        return Dependence()
    cluster_names = sample.model.request.errors.clusters
    clusters = [column for column in columns if column.name in cluster_names]
    others = [column for column in columns if not any(is_nested(column.levels, each.levels) for each in clusters)]
    others = [column for column in others if column.is_text or not is_named_as_quantity(column.name)]
    clustered = _most_alike(sample, fit, clusters, None)
    groups = _most_alike(sample, fit, others, clustered)
    if timeline is None or len(timeline.steps.earlier) < serial.FEWEST_STEPS:
        return Dependence(clustered=clustered, groups=groups)

    found = serial.autocorrelation(fit, timeline.steps)
    if found.stands_out and groups:
        if not holds_stretches_of_time(groups.column, timeline):
            if groups.column.levels.count <= _MOST_LEVELS_TAKEN_OUT:  # as seasons are
                found = serial.autocorrelation(fit.with_columns(indicators(groups.column.levels)), timeline.steps)
        elif timeline.series or groups.likeness.support > found.support:
            return Dependence(clustered=clustered, groups=groups)
        else:
            groups = None
    return Dependence(clustered=clustered, groups=groups, serial=Serial(timeline, found) if found.stands_out else None)


def holds_stretches_of_time(column: GroupColumn, timeline: Timeline) -> bool:
    """Whether a step in time mostly stays within one of its groups."""
    steps = timeline.steps
    if steps.moments.count < len(column.values) and not is_nested(steps.moments, column.levels):
        return False
    level = np.empty(steps.moments.count, np.intp)
    level[steps.moments.codes] = column.levels.codes
    return bool(np.mean(level[steps.earlier] != level[steps.later]) < _MOST_STEPS_BETWEEN_GROUPS)


def _most_alike(
    sample: Sample, fit: TrialFit, columns: list[GroupColumn], clustered: AlikeGroups | None
) -> AlikeGroups | None:
    formula = sample.model.formula
    columns = [column for column in columns if column.name not in formula.absorbed_columns]
    columns = [each for each in columns if not (formula.is_plain_in(each.name) and formula.is_category(each.name))]
    rough = {column: grouping.rough_gain(fit, column.grouping).p_value() for column in columns}
    promising = sorted((column for column in columns if rough[column] < _ROUGH_ALPHA), key=rough.__getitem__)
    found = []
    for column in promising[:_COLUMNS_TESTED_EXACTLY]:
        likeness = grouping.likeness(_without_trend(fit, column), column.grouping)
        inflation = _inflation_by_clusters(column, clustered) * grouping.inflation_by_spread(fit, column.grouping)
        p_value = len(columns) * likeness.gain.p_value(inflation)
        if p_value >= grouping.ALPHA or not likeness.is_large or _is_cut_from_response(sample, column):
            continue
        is_fitted_quantity = column.name in formula.predictors and not column.holds_names
        if not is_fitted_quantity or likeness.correlation >= _SMALLEST_CORRELATION_IN_QUANTITY:
            found.append(AlikeGroups(column, likeness, p_value))
    return max(found, key=lambda each: each.likeness.support, default=None)


def _without_trend(fit: TrialFit, column: GroupColumn) -> TrialFit:
    """A straight trend in a whole number, such as age, shows a missing predictor and not groups."""
    if column.holds_names:
        return fit
    values = np.nan_to_num(column.values, nan=float(np.nanmean(column.values)))
    return fit.with_columns(standardised(values)[:, None])


def _inflation_by_clusters(column: GroupColumn, clustered: AlikeGroups | None) -> float:
    """Regions differ if their firms do. That much is allowed for by clustering on the firms."""
    if clustered is None:
        return 1.0
    cells = column.levels.crossed_with(clustered.column.levels)
    cell_size_of_row = cells.sums(None)[cells.codes]
    companions = column.levels.sums(cell_size_of_row - 1) / column.levels.sums(None)
    return 1 + clustered.likeness.correlation * float(companions.mean())


def _is_cut_from_response(sample: Sample, column: GroupColumn) -> bool:
    """As a grade is from a score. Its groups are then alike whatever the errors do."""
    grouping = column.grouping
    response = sample.response[grouping.members]
    lowest = np.full(grouping.groups.count, np.inf)
    highest = np.full(grouping.groups.count, -np.inf)
    np.minimum.at(lowest, grouping.groups.codes, response)
    np.maximum.at(highest, grouping.groups.codes, response)
    in_order = np.lexsort((highest, lowest))
    gaps = lowest[in_order][1:] - highest[in_order][:-1]
    # Groups that lie far apart are real: a cut leaves no more gap than there is between neighbouring rows.
    return bool((gaps >= 0).all() and (sample.is_binary or gaps.sum() <= (highest - lowest).sum() / 2))
