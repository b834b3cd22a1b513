"""A model seen along one predictor, the others held still."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.data.edits import Edited, Edits
from tui_regress.data.table import ROW_NUMBER, Table
from tui_regress.formula.terms import Formula, Variable
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.points import Points
from tui_regress.model.results import typical
from tui_regress.model.state import Document, State
from tui_regress.model.ticks import Axis, Ticks
from tui_regress.stats.line import Bowl, Line

Held = tuple[tuple[str, float], ...]
MOST_GROUPS = 8
_THIN_VALLEY = 6  # standard deviations from 0 to the mean of x, past which the bowl is thinner than a cell


def levels_of(model: Model, column: str) -> Ticks:
    """A category's values in use, with their names; nothing for a number."""
    spec = model.spec
    for variable in (v for term in spec.formula.terms for v in term.variables):
        if variable.label in spec.levels and variable.columns == (column,):
            return tuple(zip(spec.levels[variable.label], spec.level_names[variable.label], strict=True))
    return ()


def axis_of(model: Model, column: str) -> Axis:
    levels = levels_of(model, column) if model.formula.is_category(column) else ()
    return Axis(column, model.data.table.column(column).kind == "date", levels)


def response_axis(table: Table, response: Variable) -> Axis:
    plain = response.function is None
    name = response.columns[0] if plain else response.label
    return Axis(name, plain and table.column(name).kind == "date")


def held_value(model: Model, column: str, chosen: Held) -> float:
    """What the user chose, if it is still possible; else the median or the commonest level."""
    levels = [value for value, _ in axis_of(model, column).levels]
    value = dict(chosen).get(column)
    if value is None or (levels and value not in levels):
        value = typical(model, column).value
    return levels[0] if levels and value not in levels else value


def rows_at(model: Model, held: Mapping[str, float], varying: Mapping[str, Floats]) -> Floats:
    """Design rows in which some predictors vary and the rest are held."""
    count = len(next(iter(varying.values()))) if varying else 1
    return model.spec.matrix(
        {c: varying[c] if c in varying else np.full(count, held.get(c, 1.0)) for c in model.formula.columns}
    )


def adjusted(model: Model, held: Mapping[str, float], rows: slice | Ints) -> Floats:
    """The response with the `held` predictors' part evened out: the prediction at those values, plus the residual."""
    values = model.data.values(model.formula.columns, rows)
    matrix = model.spec.matrix(values)
    if not held:
        return matrix[:, -1]
    varying = {name: column for name, column in values.items() if name not in held}
    return model.fit.predict(rows_at(model, held, varying or {"": matrix[:, 0]})) + model.fit.residuals(matrix)


def _raw_at(data: Edited, response: Variable, predictor: str, rows: slice | Ints) -> tuple[Floats, Floats]:
    return data.column(predictor, rows), response.evaluate(data.values(response.columns, rows))


@derived(keep=4)
def _still_points(table: Table, response: Variable, predictor: str) -> Points:
    data = Edited(table, Edits())
    return Points(lambda rows: _raw_at(data, response, predictor, rows), Axis(predictor), Axis(""))


@dataclass(frozen=True, eq=False)
class Slice:
    model: Model
    predictor: str
    group: str | None  # the category that has a line for each level
    held: Mapping[str, float]
    raw: bool

    @property
    def is_adjusted(self) -> bool:
        return bool(self.held) and not self.raw

    @cached_property
    def groups(self) -> Ticks:
        return levels_of(self.model, self.group) if self.group else ()

    def rows_at(self, x: Floats, level: float | None = None) -> Floats:
        held = self.held if self.group is None or level is None else {**self.held, self.group: level}
        return rows_at(self.model, held, {self.predictor: x})

    @cached_property
    def points(self) -> Points:
        model, response, group = self.model, self.model.formula.response, self.group

        def at(rows: slice | Ints) -> tuple[Floats, Floats]:
            if self.is_adjusted:
                return model.data.column(self.predictor, rows), adjusted(model, self.held, rows)
            return _raw_at(model.data, response, self.predictor, rows)

        def level_at(rows: Ints) -> Ints:
            return np.searchsorted([value for value, _ in self.groups[:-1]], model.data.column(str(group), rows))

        known = self.predictor in model.formula.predictors
        x_axis = axis_of(model, self.predictor) if known else Axis(self.predictor)
        still = None if self.is_adjusted else _still_points(model.untouched.base.table, response, self.predictor)
        y_axis = response_axis(model.data.table, response)
        return Points(at, x_axis, y_axis, level_at if self.groups else None, still)

    @cached_property
    def why_no_line(self) -> str:
        """Why a straight line fitted by hand has no meaning here, if it has none."""
        model, formula, name = self.model, self.model.formula, self.predictor
        if not model.fit.n and not model.data.edits.excluded:
            return "Every row lacks a value that the model needs. Choose other variables (v), or add a point (a)."
        if not model.fit.n:
            return "No rows are left to fit. Restore one (x), add one (a) or undo (u)."
        if not formula.predictors:
            return "The model has no predictor, so it has no slope. Choose one with v."
        if formula.is_category(name):
            return f"{name} is a category: each level has a height, and there is no slope to adjust."
        if self.group:
            return f"Each level of {self.group} has its own line, so there is no one line to adjust. C shows one."
        if not formula.is_straight_in(name):
            return f"The model is not one straight line in {name}, so there is no slope to adjust."
        if not formula.intercept:
            return "The model has no intercept, so a line with a free b is not one of its lines."
        if self.held and self.raw:
            return "Raw y holds the other predictors' part too, so no line is fitted to it. y adjusts it again."
        if self.held and math.isnan(model.fit.coefficients[model.column_of(name) or 0]):
            return f"{name} adds nothing to the other predictors, so it has no slope."
        return ""

    @cached_property
    def bowl(self) -> Bowl | None:
        column, fit = self.model.column_of(self.predictor), self.model.fit
        if self.why_no_line or column is None:
            return None
        slope, x, root_n = float(fit.coefficients[column]), float(fit.means[column]), math.sqrt(fit.n)
        y = float(fit.predict(self.rows_at(np.array([x])))[0] if self.held else fit.means[-1])
        x_size = 0.0 if math.isnan(slope) else float(fit.spreads[column]) / root_n
        best = Line(slope if x_size else 0.0, x, y)
        return Bowl(fit.n, best, x_size, fit.residual_norm / root_n, fit.total_norm / root_n)


def predictor_of(doc: Document) -> str:
    names = doc.formula.predictors
    return doc.predictor if doc.predictor in names else names[0] if names else _row_number(doc.table)


def _row_number(table: Table) -> str:
    return table.column(ROW_NUMBER).name


def group_choices(model: Model, predictor: str) -> list[str | None]:
    formula: Formula = model.formula
    categories = [name for name in formula.predictors if name != predictor and formula.is_category(name)]
    return [*(name for name in categories if 0 < len(levels_of(model, name)) <= MOST_GROUPS), None]


@derived(keep=4)
def _slice(model: Model, predictor: str, group: int, raw: bool, chosen: Held) -> Slice:
    choices = group_choices(model, predictor)
    by = choices[group % len(choices)]
    others = [name for name in model.formula.predictors if name not in (predictor, by)]
    return Slice(model, predictor, by, {name: held_value(model, name, chosen) for name in others}, raw)


def slice_of(state: State) -> Slice:
    view = state.view
    return _slice(state.doc.model, predictor_of(state.doc), view.group, view.raw_y, view.held)


def pivots_at_mean(state: State) -> bool:
    if state.view.pivot_at_mean is not None:
        return state.view.pivot_at_mean
    bowl = slice_of(state).bowl
    return bowl is not None and abs(bowl.best.x) > _THIN_VALLEY * bowl.x_size > 0
