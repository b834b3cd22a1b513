"""The 3D page's points and fitted surface, in a cube that runs from -1 to 1 along each axis."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.window import Span
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.predictors import (
    ChosenValues,
    adjusted_response,
    held_value,
    plotted_values,
    predict,
    values_at,
)
from tui_regress.state.state import State
from tui_regress.views.model_slice import predictor_axis, response_axis
from tui_regress.views.ticks import Axis

CubeSpans = tuple[Span, Span, Span]

_MOST_SINGLE_POINTS = 3000
_BOXES_PER_SIDE = 40
_MESH_LINES = 7
_MOST_LEVEL_LINES = 12

# The rows of an array of coordinates.
_PLACE = slice(0, 3)
_HEIGHT = 2
_RESIDUAL = 3


class Dots(NamedTuple):
    """Rows, or for large data the centres of small boxes of rows."""

    places: Floats  # (3, count), in the cube
    counts: Floats  # of the rows that each stands for
    counts_above: Floats  # how many of those lie above the surface


class SurfacePlot(NamedTuple):
    model: Model
    floor_columns: tuple[str, str]
    held: dict[str, float]
    axes: tuple[Axis, Axis, Axis]
    spans: CubeSpans
    mesh: Floats  # (3, rows, columns), in the cube
    dots: Dots

    def stem(self, row: int) -> Floats:
        """A row's place and the place on the surface under it, as (3, 2)."""
        x, y, z, residual = _coordinates(self.model, self.floor_columns, self.held, slice(row, row + 1))[:, 0]
        return into_cube(self.spans, np.array([[x, x], [y, y], [z, z - residual]]))


def into_cube(spans: CubeSpans, places: Floats) -> Floats:
    return np.array([2 * span.share(values) - 1 for span, values in zip(spans, places, strict=True)])


def projection(yaw: int, pitch: int) -> Floats:
    """Takes a place in the cube to (right, up, towards the viewer)."""
    cos_yaw = math.cos(math.radians(yaw))
    sin_yaw = math.sin(math.radians(yaw))
    cos_pitch = math.cos(math.radians(pitch))
    sin_pitch = math.sin(math.radians(pitch))
    return np.array(
        [
            [cos_yaw, -sin_yaw, 0],
            [sin_yaw * sin_pitch, cos_yaw * sin_pitch, cos_pitch],
            [-sin_yaw * cos_pitch, -cos_yaw * cos_pitch, sin_pitch],
        ]
    )


def surface_plot(state: State) -> SurfacePlot:
    """For a model with two predictors or more, and a row to fit."""
    first = state.doc.predictor
    others = [name for name in state.request.formula.predictors if name != first]
    second = others[state.view.second_axis_cursor % len(others)]
    return _surface_plot(state.model, (first, second), state.view.held)


@cached(keep=1, cells=cells_of_model)
def _surface_plot(model: Model, columns: tuple[str, str], chosen: ChosenValues) -> SurfacePlot:
    held = {name: held_value(model, name, chosen) for name in model.formula.predictors if name not in columns}
    parts = [_coordinates(model, columns, held, span)[:, keep] for span, keep in model.untouched.spans()]
    changed = model.untouched.changed_rows
    parts.append(_coordinates(model, columns, held, changed[model.uses(changed)]))
    parts = [part for part in parts if part.size]
    low = np.min([part.min(axis=1) for part in parts], axis=0)
    high = np.max([part.max(axis=1) for part in parts], axis=0)

    x_axis = predictor_axis(model, columns[0])
    y_axis = predictor_axis(model, columns[1])
    x, y = np.meshgrid(_mesh_values(x_axis, low[0], high[0]), _mesh_values(y_axis, low[1], high[1]))
    z = predict(model, values_at(held, {columns[0]: x.ravel(), columns[1]: y.ravel()}))
    spans = (
        Span.covering(low[0], high[0]),
        Span.covering(low[1], high[1]),
        _height_span(low[_HEIGHT], high[_HEIGHT], z),
    )
    return SurfacePlot(
        model=model,
        floor_columns=columns,
        held=held,
        axes=(x_axis, y_axis, response_axis(model)),
        spans=spans,
        mesh=into_cube(spans, np.array([x, y, z.reshape(x.shape)])),
        dots=_dots(parts, spans),
    )


def _coordinates(model: Model, columns: tuple[str, str], held: dict[str, float], rows: RowChoice) -> Floats:
    """x, y, height and residual, as (4, count)."""
    floor = [plotted_values(model, name, rows) for name in columns]
    return np.array([*floor, adjusted_response(model, held, rows), model.fit.residuals(model.read(rows))])


def _mesh_values(axis: Axis, low: float, high: float) -> Floats:
    if not axis.levels:
        return np.linspace(low, high, _MESH_LINES)
    stride = 1 + len(axis.levels) // _MOST_LEVEL_LINES
    return np.array([value for value, _ in axis.levels[::stride]])


def _height_span(low: float, high: float, surface: Floats) -> Span:
    """The surface may widen the points' range, but a wild corner of it must not squash them."""
    most_widening = (high - low) / 2
    bottom = max(np.fmin.reduce(surface, initial=low), low - most_widening)
    top = min(np.fmax.reduce(surface, initial=high), high + most_widening)
    return Span.covering(bottom, top)


def _dots(parts: list[Floats], spans: CubeSpans) -> Dots:
    if sum(part.shape[1] for part in parts) > _MOST_SINGLE_POINTS:
        return _boxed_dots(parts, spans)
    rows = np.concatenate(parts, axis=1)
    is_above = rows[_RESIDUAL] >= 0
    return Dots(into_cube(spans, rows[_PLACE]), np.ones(rows.shape[1]), is_above.astype(np.float64))


def _boxed_dots(parts: list[Floats], spans: CubeSpans) -> Dots:
    box_count = _BOXES_PER_SIDE**3
    counts = np.zeros(box_count)
    counts_above = np.zeros(box_count)
    place_sums = np.zeros((3, box_count))
    for part in parts:
        places = into_cube(spans, part[_PLACE])
        box_indices = ((places + 1) * (_BOXES_PER_SIDE / 2)).astype(np.intp)
        boxes = np.ravel_multi_index(tuple(box_indices), (_BOXES_PER_SIDE,) * 3, mode="clip")
        counts += np.bincount(boxes, minlength=box_count)
        counts_above += np.bincount(boxes, part[_RESIDUAL] >= 0, box_count)
        for axis in range(3):
            place_sums[axis] += np.bincount(boxes, places[axis], box_count)
    is_filled = counts > 0
    return Dots(place_sums[:, is_filled] / counts[is_filled], counts[is_filled], counts_above[is_filled])
