"""How one column goes with the response, or with what the model leaves of it, and with the other columns."""

import math
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.progress import tick
from tui_regress.base.records import replace
from tui_regress.data.table import Column
from tui_regress.formula.terms import Formula
from tui_regress.regression.columns.gains import obstacle_in
from tui_regress.regression.columns.sample import FitSample, cells_of_all_columns, data_holding, fit_sample
from tui_regress.regression.model import Model
from tui_regress.stats import tall
from tui_regress.stats.absorb.groups import groups_of
from tui_regress.stats.association import correlation, correlation_ratio, cramers_v, group_means
from tui_regress.stats.gains import Problem, Solution, centred, largest_size
from tui_regress.stats.line import Line

Curve = Literal["log", "square"]

_LEAST_CURVE_GAIN = 0.01  # in adjusted R², over the straight line
_LEAST_CURVE_EVIDENCE = 10.83  # as a likelihood-ratio statistic: p = 0.001 on one degree of freedom
_FEWEST_DF_FOR_CURVE = 5
_ROUNDING_SHARE = 1e-20  # of the response's sum of squares
_PASSES_FOR_TREND = 20


class Trend(Struct, frozen=True, eq=False, kw_only=True):
    """Of `plotted_heights` against a column."""

    strength: float = math.nan  # the correlation; for a category, the correlation ratio
    line: Line | None = None
    levels: Floats | None = None  # of a category
    level_means: Floats | None = None
    curve: Curve | None = None  # that would fit clearly better than a straight line
    is_sampled: bool = False


class Association(NamedTuple):
    name: str
    strength: float
    is_signed: bool  # only two columns of numbers have a direction


class Associations(NamedTuple):
    strongest_first: list[Association]
    is_sampled: bool


def explains_something(formula: Formula) -> bool:
    return bool(formula.terms or formula.absorbed or formula.offsets)


def plotted_heights(model: Model, rows: RowChoice) -> Floats:
    """The response, or the residuals once there is a model."""
    block = model.read(rows)
    return model.fit.residuals(block) if explains_something(model.formula) else block.response


def holds_levels(model: Model, name: str) -> bool:
    return model.formula.is_category(name) or data_holding(model, name).table.column(name).kind == "text"


@cached(keep=8, cells=lambda model: _PASSES_FOR_TREND * model.cell_count)
def column_trend(model: Model, name: str) -> Trend:
    """For a model that has rows."""
    sample = fit_sample(model)
    x = sample.values(name)
    is_known = np.isfinite(x)
    if not is_known.any():
        return Trend()
    x = x[is_known]
    y = plotted_heights(model, sample.rows[is_known])
    weight = sample.problem.weight[is_known]
    if holds_levels(model, name):
        groups = groups_of(x)
        return Trend(
            strength=correlation_ratio(groups, y, weight),
            levels=np.unique(x),
            level_means=group_means(groups, y, weight),
            is_sampled=not sample.is_whole,
        )
    problem = _problem_without(sample, name)
    may_curve = problem is not None and data_holding(model, name).table.column(name).kind == "number"
    return Trend(
        strength=correlation(x, y, weight),
        line=_straight_line(x, y, weight),
        curve=_better_curve(problem.only(is_known), x) if problem and may_curve else None,
        is_sampled=not sample.is_whole,
    )


def _straight_line(x: Floats, y: Floats, weight: Floats) -> Line | None:
    deviations = centred(x, weight)
    unit = largest_size(deviations)
    if not unit:
        return None
    deviations /= unit
    slope = (weight * deviations) @ centred(y, weight) / (weight @ np.square(deviations)) / unit
    return Line(slope=float(slope), x=float(np.average(x, weights=weight)), y=float(np.average(y, weights=weight)))


def _problem_without(sample: FitSample, name: str) -> Problem | None:
    """None if the model uses the column in any way but as one straight line."""
    model = sample.model
    if name not in model.formula.columns:
        return sample.problem
    design_column = model.column_of(name) if model.formula.is_straight_in(name) else None
    if design_column is None or design_column not in model.fit.kept:
        return None
    own_direction = model.fit.shifted_root[design_column][:, np.newaxis]
    other_directions = np.linalg.qr(own_direction, mode="complete")[0][:, 1:]
    return replace(sample.problem, columns=tall.combined(sample.problem.columns, other_directions))


def _better_curve(problem: Problem, x: Floats) -> Curve | None:
    straight = Solution(problem.with_columns(x))
    is_exact = straight.sse <= _ROUNDING_SHARE * float(problem.weight @ np.square(problem.response))
    if straight.df < _FEWEST_DF_FOR_CURVE or is_exact:
        return None
    curves: dict[Curve, Solution] = {}
    if x.min() > 0:
        curves["log"] = Solution(problem.with_columns(np.log(x)))
    curves["square"] = Solution(problem.with_columns(x, np.square(problem.standardised(x))))
    best = max(curves, key=lambda curve: curves[curve].adjusted_r_squared)
    gain = curves[best].adjusted_r_squared - straight.adjusted_r_squared
    is_clear = curves[best].sse < straight.sse * math.exp(-_LEAST_CURVE_EVIDENCE / curves[best].df)
    return best if gain >= _LEAST_CURVE_GAIN and is_clear else None


@cached(keep=4, cells=cells_of_all_columns)
def column_associations(model: Model, name: str) -> Associations:
    """For a model that has rows. Each pair of columns is taken on those of its rows that have both."""
    sample = fit_sample(model)
    own = sample.values(name)
    others = [column for column in model.request.table.columns if column.name != name]
    found = []
    for done, other in enumerate(others):
        tick(done / len(others))
        if obstacle_in(other) is None:
            found.append(_association(sample, name, own, other))
    defined = [each for each in found if math.isfinite(each.strength)]
    return Associations(sorted(defined, key=lambda each: -abs(each.strength)), not sample.is_whole)


def _association(sample: FitSample, name: str, x: Floats, other: Column) -> Association:
    y = sample.values(other.name)
    weight = sample.problem.weight
    is_known = np.isfinite(x) & np.isfinite(y)
    if not is_known.any():
        return Association(other.name, math.nan, is_signed=False)
    if not is_known.all():
        x = x[is_known]
        y = y[is_known]
        weight = weight[is_known]
    x_has_levels = holds_levels(sample.model, name)
    y_has_levels = holds_levels(sample.model, other.name)
    if x_has_levels and y_has_levels:
        strength = cramers_v(groups_of(x), groups_of(y), weight)
    elif x_has_levels:
        strength = correlation_ratio(groups_of(x), y, weight)
    elif y_has_levels:
        strength = correlation_ratio(groups_of(y), x, weight)
    else:
        strength = correlation(x, y, weight)
    return Association(other.name, strength, is_signed=not x_has_levels and not y_has_levels)
