"""A model's rows as places over two of its predictors, and the few of them that stand for a crowd."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.formula.spec import DesignSpec
from tui_regress.regression import predictors, transforms
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import Levels
from tui_regress.views.model_slice import MOST_GROUPS, ModelSlice
from tui_regress.views.three_d.camera import CubeSpans, into_cube
from tui_regress.views.ticks import Axis

LEVEL_WIDTH = 0.5  # of the strip for a category's level, as a share of the gap between levels

_JITTER_STEPS = (0.7548776662, 0.5698402910)  # their multiples' fractional parts spread evenly over a square
_BOXES_PER_SIDE = 12
_MOST_ROWS_NEAR_LONE = 2  # in its box, with itself
_MOST_LONE_ROWS = 40


class RowPlaces(NamedTuple):
    places: Floats  # (3, count)
    residuals: Floats
    weights: Floats | None

    def taken(self, which: Ints) -> "RowPlaces":
        weights = None if self.weights is None else self.weights[which]
        return RowPlaces(self.places[:, which], self.residuals[which], weights)

    def in_cube(self, spans: CubeSpans) -> "RowPlaces":
        return self._replace(places=into_cube(spans, self.places))


class FloorSlice(Struct, frozen=True, eq=False, dict=True):
    """A model seen over two predictors, each as it is plotted on the Fit page, with the others held still."""

    model: Model
    columns: tuple[str, str]
    held: Mapping[str, float]
    chosen: frozenset[str]  # the held predictors whose values the user chose

    @cached_property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        first, second = (self._along(name).points for name in self.columns)
        floor = [first.x_axis, second.x_axis]
        if self._mirrored_axis is not None:
            axis = floor[self._mirrored_axis]
            levels = tuple((-value, name) for value, name in reversed(axis.levels))
            floor[self._mirrored_axis] = axis._replace(levels=levels)
        return floor[0], floor[1], first.y_axis

    @cached_property
    def group_axis(self) -> int | None:
        """The axis of the floor whose levels each have a colour. Of two, the second, as on the Fit page."""
        counts = [len(predictors.category_levels(self.model, name)) for name in self.columns]
        return next((index for index in (1, 0) if 0 < counts[index] <= MOST_GROUPS), None)

    @cached_property
    def groups(self) -> Levels:
        """In the order of their colours, each with its place on the floor."""
        if self.group_axis is None:
            return ()
        levels = predictors.category_levels(self.model, self.columns[self.group_axis])
        direction = 1 if self._mirrored_axis is None else -1
        return tuple((direction * value, name) for value, name in levels)

    def groups_at(self, spans: CubeSpans, places: Floats) -> Ints:
        """For places in the cube, the group whose strip is nearest."""
        assert self.group_axis is not None
        middles = 2 * spans[self.group_axis].share(np.array([place for place, _ in self.groups])) - 1
        groups: Ints = np.abs(places[self.group_axis, :, None] - middles).argmin(axis=1)
        return groups

    @cached_property
    def held_text(self) -> str:
        return self._along(self.columns[0]).held_text

    def predict(self, x: Floats, y: Floats) -> Floats:
        """At places on the floor."""
        values = predictors.values_at(self.held, dict(zip(self.columns, self._mirrored([x, y]), strict=True)))
        return predictors.predict(self.model, values, self._spec)

    def rows(self, rows: Ints) -> RowPlaces:
        """Each is as far above the surface as its residual. A category's rows are spread across their level."""
        block = self.model.read(rows)
        floor = self._mirrored([self._plotted(name, rows, block.design) for name in self.columns])
        residuals = self.model.fit.residuals(block)
        heights = self.predict(*floor) + residuals
        for index, step in enumerate(_JITTER_STEPS):
            floor[index] = floor[index] + LEVEL_WIDTH * level_gap(self.axes[index]) * (rows * step % 1 - 0.5)
        return RowPlaces(np.array([*floor, heights]), residuals, self.model.rows.weights(rows))

    def fitted_rows(self) -> RowPlaces:
        untouched = self.model.untouched
        parts = [self.rows(span.start + np.flatnonzero(keep)) for span, keep in untouched.spans() if keep.any()]
        changed = untouched.changed_rows[self.model.uses(untouched.changed_rows)]
        if len(changed):
            parts.append(self.rows(changed))
        weights = [part.weights for part in parts if part.weights is not None]
        return RowPlaces(
            places=np.concatenate([part.places for part in parts], axis=1),
            residuals=np.concatenate([part.residuals for part in parts]),
            weights=np.concatenate(weights) if weights else None,
        )

    @cached_property
    def _mirrored_axis(self) -> int | None:
        """Levels that fall run backwards: a low strip behind a high one is hidden from the starting angle."""
        if self.group_axis is None:
            return None
        name = self.columns[self.group_axis]
        other = self.columns[1 - self.group_axis]
        levels = predictors.category_levels(self.model, name)
        held = {**self.held, other: predictors.held_value(self.model, other, ())}
        ends = predictors.values_at(held, {name: np.array([levels[0][0], levels[-1][0]])})
        first, last = predictors.predict(self.model, ends, self.model.spec)
        return self.group_axis if last < first else None

    def _mirrored(self, floor: list[Floats]) -> list[Floats]:
        """Takes the predictors' values to places on the floor, and back."""
        return [-values if index == self._mirrored_axis else values for index, values in enumerate(floor)]

    def _along(self, name: str) -> ModelSlice:
        return ModelSlice(model=self.model, predictor=name, group=None, held=self.held, raw_y=False, chosen=self.chosen)

    @cached_property
    def _spec(self) -> DesignSpec:
        """Takes the two predictors as they are plotted."""
        spec = self.model.spec
        for name in self.columns:
            variable = transforms.transform_of(self.model.formula, name)
            if variable:
                spec = transforms.spec_taking_transformed(spec, variable)
        return spec

    def _plotted(self, name: str, rows: RowChoice, design: Floats) -> Floats:
        column = transforms.slope_column(self.model, name)
        if column is not None and self.model.absorbed:
            return design[:, column]
        values = self.model.data.column(name, rows)
        variable = transforms.transform_of(self.model.formula, name)
        return transforms.transformed(variable, self.model.spec.knowledge, values) if variable else values


def level_gap(axis: Axis) -> float:
    """The least distance between a category's levels; 0 for a number."""
    if len(axis.levels) < 2:
        return float(len(axis.levels))
    return float(np.diff([value for value, _ in axis.levels]).min())


def sampled_rows(rows: RowPlaces, count: int) -> Ints:
    """The same rows each time."""
    return np.random.default_rng(0).choice(len(rows.residuals), count, replace=False)


def lone_rows(rows: RowPlaces) -> Ints:
    """Of rows in the cube, those with hardly any other near them; if they are many, the farthest from the surface."""
    boxes = np.zeros(len(rows.residuals), np.intp)
    for values in rows.places:
        along = ((values + 1) * (_BOXES_PER_SIDE / 2)).astype(np.intp).clip(0, _BOXES_PER_SIDE - 1)
        boxes = boxes * _BOXES_PER_SIDE + along
    lone = np.flatnonzero(np.bincount(boxes)[boxes] <= _MOST_ROWS_NEAR_LONE)
    return lone[np.argsort(-np.abs(rows.residuals[lone]))[:_MOST_LONE_ROWS]]
