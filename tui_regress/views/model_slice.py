"""A model seen along one predictor, with the others held still: what the Fit page plots."""

import math
from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, date_text
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Variable
from tui_regress.regression import predictors, transforms
from tui_regress.regression.design_rows import DesignRows
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import ChosenValues, Levels, Predictions, category_levels, held_value
from tui_regress.regression.results import coefficient_table
from tui_regress.regression.row_selection import Reason
from tui_regress.state.state import State
from tui_regress.stats.line import Bowl, Line
from tui_regress.views.points import Points
from tui_regress.views.ticks import Axis

MOST_GROUPS = 8

_THIN_VALLEY = 6  # standard deviations from 0 to the mean of x, past which the loss bowl is thinner than a cell
_HELD_DIGITS = 3


class SlopeSummary(NamedTuple):
    """Of the least-squares slope, under the chosen kind of errors. NaN is undefined."""

    estimate: float
    std_error: float
    conf_low: float
    conf_high: float
    p_value: float
    correlation: float
    correlation_kind: str  # "partial" or "within"; empty for the ordinary one


def predictor_axis(model: Model, predictor: str) -> Axis:
    is_date = model.data.table.column(predictor).kind == "date"
    return Axis(predictor, is_date, category_levels(model, predictor))


def response_axis(model: Model) -> Axis:
    response = model.formula.response
    if not response.is_bare:
        return Axis(response.label)
    name = response.columns[0]
    return Axis(name, is_date=model.data.table.column(name).kind == "date")


def _transformed_axis(model: Model, variable: Variable) -> Axis:
    """Its name says whether the ticks are in the column's units or in the variable's."""
    scale = transforms.scale_of(model, variable)
    if scale is None:
        return Axis(variable.label)
    name = variable.columns[0]
    spacing = "log scale" if scale.decade_length else f"spaced as {variable.label}"
    return Axis(f"{name} ({spacing})", scale=scale)


class ModelSlice(Struct, frozen=True, eq=False, dict=True):
    """Here x is as it is plotted: log(x), say, if that is the predictor's one way into the model."""

    model: Model
    predictor: str
    group: str | None  # the category that has a line for each level
    held: Mapping[str, float]  # the other predictors
    raw_y: bool
    chosen: frozenset[str] = frozenset()  # the held predictors whose values the user chose

    @property
    def is_adjusted(self) -> bool:
        """Whether the points' heights have the held predictors and any absorbed effects evened out."""
        return self.can_be_adjusted and not self.raw_y

    @property
    def can_be_adjusted(self) -> bool:
        return bool(self.held or self.model.formula.absorbed)

    @cached_property
    def groups(self) -> Levels:
        return category_levels(self.model, self.group) if self.group else ()

    @cached_property
    def x_transform(self) -> Variable | None:
        """None where x is the predictor as it stands."""
        return transforms.transform_of(self.model.formula, self.predictor)

    @property
    def slope_column(self) -> int:
        """The design column that is x, in a slice that has a `bowl`."""
        assert self._straight_column is not None
        return self._straight_column

    @cached_property
    def _straight_column(self) -> int | None:
        return transforms.slope_column(self.model, self.predictor)

    @cached_property
    def _spec(self) -> DesignSpec:
        """Takes x as it is plotted."""
        spec = self.model.spec
        return transforms.spec_taking_transformed(spec, self.x_transform) if self.x_transform else spec

    @property
    def held_text(self) -> str:
        """Such as "x2 at its median, 5.02"; empty if nothing is held."""
        return "; ".join(self._held_phrase(name, value) for name, value in self.held.items())

    def _held_phrase(self, name: str, value: float) -> str:
        levels = dict(category_levels(self.model, name))
        if levels:
            shown = levels[value]
        elif predictor_axis(self.model, name).is_date:
            shown = date_text(value)
        else:
            shown = brief(value) if name in self.chosen else brief(value, _HELD_DIGITS)
        if name in self.chosen:
            return f"{name} at {shown}, as chosen"
        return f"{name} at its {'commonest level' if levels else 'median'}, {shown}"

    @property
    def intercept_text(self) -> str:
        """How the best line's intercept here relates to the summary's; empty if they are the same."""
        if self.bowl is None:
            return ""
        if self.model.absorbed:
            return "intercept: the groups' average"
        here = brief(self.bowl.best.at(0.0))
        in_summary = brief(float(self.model.fit.coefficients[0]))
        if not self.held or here == in_summary:
            return ""
        return f"intercept = summary's {in_summary} + what is held"

    @property
    def slope_summary(self) -> SlopeSummary | None:
        """None where there is no line. Robust errors on large data can raise `Pending`."""
        if self.bowl is None:
            return None
        slope = next(line for line in coefficient_table(self.model) if line.column == self.slope_column)
        kind = ""
        if self.model.absorbed:
            kind = "within"
        elif self.held:
            kind = "partial"
        return SlopeSummary(
            estimate=slope.estimate,
            std_error=slope.std_error,
            conf_low=slope.conf_low,
            conf_high=slope.conf_high,
            p_value=slope.p_value,
            correlation=predictors.partial_correlation(self.model, slope.column),
            correlation_kind=kind,
        )

    def values_at(self, x: Floats, level: float | None = None) -> dict[str, Floats]:
        """Made-up rows along the predictor, for one level of the group if there is one."""
        held = dict(self.held)
        if self.group is not None:
            held[self.group] = self.groups[0][0] if level is None else level
        return predictors.values_at(held, {self.predictor: x})

    def design_at(self, x: Floats) -> Floats:
        return self._spec.design(self.values_at(x))

    def predict(self, x: Floats, level: float | None = None) -> Floats:
        return predictors.predict(self.model, self.values_at(x, level), self._spec)

    def predict_with_intervals(self, x: Floats, level: float | None = None) -> Predictions:
        return predictors.predict_with_intervals(self.model, self.values_at(x, level), self._spec)

    @cached_property
    def points(self) -> Points:
        model = self.model
        # Not methods: a cycle through this slice would keep a discarded model's arrays until the next collection.
        adjusted_at = partial(_adjusted_coordinates, model, self.predictor, self.held)
        raw_at = partial(_raw_coordinates, model.rows, self.predictor)
        response = model.formula.response
        is_transformed_y = not response.is_bare and not model.formula.response_event
        return Points(
            at=adjusted_at if self.is_adjusted else raw_at,
            x_axis=self._x_axis(),
            y_axis=_transformed_axis(model, response) if is_transformed_y else response_axis(model),
            group_at=partial(_group_numbers, model, self.group) if self.group else None,
            unchanged=None if self.is_adjusted else _raw_points(model.untouched.table.rows, self.predictor),
        )

    def _x_axis(self) -> Axis:
        if self.x_transform:
            return _transformed_axis(self.model, self.x_transform)
        if self.predictor in self.model.formula.predictors:
            return predictor_axis(self.model, self.predictor)
        return Axis(self.predictor)

    @cached_property
    def why_no_line(self) -> str:
        """Why a straight line fitted by hand has no meaning here; empty if it has one."""
        model = self.model
        formula = model.formula
        name = self.predictor
        if not model.row_count:
            return "There are no rows yet."
        if not model.fit.n and model.left_out.count(Reason.FILTERED):
            return "No row that meets the filter can be fitted. & changes the filter, and u undoes it."
        if not model.fit.n and model.left_out.count(Reason.SINGLETON):
            return "Every row is alone in its group, so the absorbed effects leave nothing to fit."
        if not model.fit.n and not model.request.edits.excluded:
            return "Every row lacks a value that the model needs. Choose other variables (v), or add a point (a)."
        if not model.fit.n:
            return "No rows are left to fit. Restore one (x), add one (a) or undo (u)."
        if not formula.predictors:
            return "The model has no predictor, so it has no slope. Choose one with v."
        if formula.is_category(name):
            return f"{name} is a category: each level has a height, and there is no slope to adjust."
        if self.group:
            return f"Each level of {self.group} has its own line, so there is no one line to adjust. C shows one."
        if all(name not in term.columns for term in formula.terms):
            return f"{name} is an offset: its part in the model is fixed, so there is no slope to adjust."
        if self._straight_column is None:
            return f"The model is not one straight line in {name}, so there is no slope to adjust."
        if not formula.intercept:
            return "The model has no intercept, so a line with a free b is not one of its lines."
        if self.can_be_adjusted and self.raw_y:
            return "Raw y holds the other predictors' part too, so no line is fitted to it. y adjusts it again."
        if self.can_be_adjusted and math.isnan(model.fit.coefficients[self.slope_column]):
            others = "absorbed effects and other predictors" if formula.absorbed else "other predictors"
            return f"{name} adds nothing to the {others}, so it has no slope."
        if self.held and not math.isfinite(self._y_at_mean_x):
            return "The formula is undefined at the held values. In Predict, 0 holds them at their medians."
        return ""

    @cached_property
    def _y_at_mean_x(self) -> float:
        fit = self.model.fit
        return float(self.predict(fit.design_means[[self.slope_column]])[0]) if self.held else fit.response_mean

    @cached_property
    def bowl(self) -> Bowl | None:
        """The squared loss of every line; None where `why_no_line` gives a reason."""
        if self.why_no_line:
            return None
        fit = self.model.fit
        column = self.slope_column
        root_weight = math.sqrt(fit.total_weight)
        x_mean = float(fit.design_means[column])
        slope = float(fit.coefficients[column])
        x_size = 0.0 if math.isnan(slope) else float(fit.design_spreads[column]) / root_weight
        return Bowl(
            n=fit.n,
            total_weight=fit.total_weight,
            best=Line(slope if x_size else 0.0, x_mean, self._y_at_mean_x),
            x_size=x_size,
            residual_size=fit.residual_norm / root_weight,
            total_size=fit.total_norm / root_weight,
        )


def _adjusted_coordinates(
    model: Model, predictor: str, held: Mapping[str, float], rows: RowChoice
) -> tuple[Floats, Floats]:
    x = _as_plotted(model.spec, predictor, predictors.plotted_values(model, predictor, rows))
    y = predictors.adjusted_response(model, held, rows)
    column = transforms.slope_column(model, predictor) if model.absorbed else None
    if column is None:
        return x, y
    # Taking the effects out of x slides each point along the fitted line, so that it keeps its residual.
    within_x = model.read(rows).design[:, column]
    return within_x, y + np.nan_to_num(model.fit.coefficients[column]) * (within_x - x)


def _as_plotted(spec: DesignSpec, predictor: str, values: Floats) -> Floats:
    variable = transforms.transform_of(spec.formula, predictor)
    return transforms.transformed(variable, spec.knowledge, values) if variable else values


def _group_numbers(model: Model, group: str, rows: Ints) -> Ints:
    values = model.data.column(group, rows)
    levels = np.array([value for value, _ in category_levels(model, group)])
    return np.asarray((values[:, None] == levels).argmax(axis=1))


def _raw_coordinates(design_rows: DesignRows, predictor: str, rows: RowChoice) -> tuple[Floats, Floats]:
    data = design_rows.data
    response = design_rows.spec.formula.response
    x = _as_plotted(design_rows.spec, predictor, data.column(predictor, rows))
    return x, design_rows.spec.evaluate(response, data.values(response.columns, rows))


@cached(keep=4)
def _raw_points(design_rows: DesignRows, predictor: str) -> Points:
    return Points(lambda rows: _raw_coordinates(design_rows, predictor, rows), Axis(predictor), Axis(""))


def group_choices(model: Model, predictor: str) -> list[str | None]:
    """The categories that could have a line for each level, and last None, for one line."""
    others = [name for name in model.formula.predictors if name != predictor]
    return [*(name for name in others if 0 < len(category_levels(model, name)) <= MOST_GROUPS), None]


@cached(keep=2)
def slice_of(state: State) -> ModelSlice:
    view = state.view
    return _slice(state.model, state.doc.predictor, view.group_cursor, view.raw_y, view.held)


@cached(keep=4)
def _slice(model: Model, predictor: str, group_cursor: int, raw_y: bool, chosen: ChosenValues) -> ModelSlice:
    choices = group_choices(model, predictor)
    group = choices[group_cursor % len(choices)]
    others = [name for name in model.formula.predictors if name not in (predictor, group)]
    held = {name: held_value(model, name, chosen) for name in others}
    as_chosen = frozenset(name for name, value in chosen if held.get(name) == value)
    return ModelSlice(model=model, predictor=predictor, group=group, held=held, raw_y=raw_y, chosen=as_chosen)


def pivots_at_mean(state: State) -> bool:
    """Whether b is the line's height at the mean of x, and not at 0."""
    if state.view.pivot_at_mean is not None:
        return state.view.pivot_at_mean
    bowl = slice_of(state).bowl
    return bowl is not None and abs(bowl.best.x) > _THIN_VALLEY * bowl.x_size > 0
