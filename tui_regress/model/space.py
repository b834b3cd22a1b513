"""The 3D view's geometry: points and a surface in a cube that runs from -1 to 1."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.hand_fit import HandFit
from tui_regress.model.points import untouched_spans
from tui_regress.model.slice import Held, adjusted, axis_of, held_value, predictor_of, response_axis, rows_at
from tui_regress.model.state import State
from tui_regress.model.ticks import Axis
from tui_regress.model.window import Span

_MOST_POINTS = 3000
_VOXELS = 40
_MESH = 7
_RINGS = 6


class Specks(NamedTuple):
    """Rows, or for large data the centres of small boxes of rows."""

    places: Floats  # (3, count), in the cube
    counts: Floats
    above: Floats  # how many of those lie above the surface


class Space(NamedTuple):
    model: Model
    columns: tuple[str, str]
    held: dict[str, float]
    axes: tuple[Axis, Axis, Axis]
    spans: tuple[Span, Span, Span]
    mesh: Floats  # (3, rows, columns), in the cube
    specks: Specks

    def stem(self, row: int) -> Floats:
        """A row's place and the place on the surface under it, as (3, 2)."""
        x, y, z, residual = _coordinates(self.model, self.columns, self.held, slice(row, row + 1))[:, 0]
        return into_cube(self.spans, np.array([[x, x], [y, y], [z, z - residual]]))


def into_cube(spans: tuple[Span, Span, Span], places: Floats) -> Floats:
    return np.array([2 * span.share(values) - 1 for span, values in zip(spans, places, strict=True)])


def _coordinates(model: Model, columns: tuple[str, str], held: dict[str, float], rows: slice | Ints) -> Floats:
    x, y = (model.data.column(name, rows) for name in columns)
    return np.array([x, y, adjusted(model, held, rows), model.fit.residuals(model.read(rows))])


def _reduced(parts: list[Floats], spans: tuple[Span, Span, Span]) -> Specks:
    if sum(part.shape[1] for part in parts) <= _MOST_POINTS:
        rows = np.concatenate(parts, axis=1)
        return Specks(into_cube(spans, rows[:3]), np.ones(rows.shape[1]), (rows[3] >= 0) * 1.0)
    totals = np.zeros((5, _VOXELS**3))
    for part in parts:
        places = into_cube(spans, part[:3])
        box = np.ravel_multi_index(tuple(((places + 1) * (_VOXELS / 2)).astype(np.intp)), (_VOXELS,) * 3, mode="clip")
        for total, weight in zip(totals, (None, part[3] >= 0, *places), strict=True):
            total += np.bincount(box, weight, _VOXELS**3)
    totals = totals[:, totals[0] > 0]
    return Specks(totals[2:] / totals[0], totals[0], totals[1])


@derived(keep=1, heavy=True)
def _space(model: Model, columns: tuple[str, str], chosen: Held) -> Space:
    held = {name: held_value(model, name, chosen) for name in model.formula.predictors if name not in columns}
    parts = [_coordinates(model, columns, held, span)[:, keep] for span, keep in untouched_spans(model.untouched)]
    changed = model.untouched.changed
    parts.append(_coordinates(model, columns, held, changed[model.uses(changed)]))
    filled = [part for part in parts if part.shape[1]]
    low, high = np.min([p.min(axis=1) for p in filled], axis=0), np.max([p.max(axis=1) for p in filled], axis=0)
    x_axis, y_axis = (axis_of(model, name) for name in columns)
    x, y = np.meshgrid(
        *(
            [value for value, _ in axis.levels][:: 1 + len(axis.levels) // 12] or np.linspace(low[k], high[k], _MESH)
            for k, axis in enumerate((x_axis, y_axis))
        )
    )
    z = model.fit.predict(rows_at(model, held, dict(zip(columns, (x.ravel(), y.ravel()), strict=True))))
    # The surface may widen the range, but a wild corner of it must not squash the points.
    room = (high[2] - low[2]) / 2
    z_low = max(np.fmin.reduce(z, initial=low[2]), low[2] - room)
    z_high = min(np.fmax.reduce(z, initial=high[2]), high[2] + room)
    spans = Span.around(low[0], high[0], 0), Span.around(low[1], high[1], 0), Span.around(z_low, z_high, 0)
    axes = x_axis, y_axis, response_axis(model.data.table, model.formula.response)
    mesh = into_cube(spans, np.array([x, y, z.reshape(x.shape)]))
    return Space(model, columns, held, axes, spans, mesh, _reduced(parts, spans))


def floor_columns(state: State) -> tuple[str, str]:
    first = predictor_of(state.doc)
    others = [name for name in state.doc.formula.predictors if name != first]
    return first, others[state.view.pair % len(others)]


def space_of(state: State) -> Space:
    """For a model with two predictors or more, and a row to fit."""
    return _space(state.doc.model, floor_columns(state), state.view.held)


def bowl_rings(hand: HandFit) -> tuple[Floats, tuple[Span, Span, Span]]:
    """Contours of the loss from the bottom up, as (3, rings, places around) in the cube; and the cube's ranges."""
    surface, window, x_size = hand.surface, hand.window, hand.sizes[0]
    best = surface.best or hand.bowl.best
    slope, height = hand.spot(best)
    angles = np.linspace(0, 2 * np.pi, 25)[:, None]
    # Rays from the best line, along each of which squared loss grows equally fast.
    by_slope, by_height = np.cos(angles) / x_size, np.sin(angles) - hand.offset * np.cos(angles)
    reach = 0.45 * min(window.x.length * x_size, window.y.length / math.hypot(1, hand.offset))
    radii = np.linspace(0, 2 * reach, 17)
    loss = np.maximum.accumulate(surface.over(slope + by_slope * radii, height + by_height * radii, hand.pivot), axis=1)
    yours = surface.mean_loss(hand.yours)
    least, rim = float(loss[0, 0]), max(float(np.median(loss[:, 8])), min(1.1 * yours, float(np.median(loss[:, -1]))))
    depths = np.linspace(0, 1, _RINGS + 1) ** 0.8 * math.sqrt(max(rim - least, 0.0))
    found = np.array([np.interp(depths, np.sqrt(ray - least), radii, right=np.nan) for ray in loss])
    rings = np.array([slope + by_slope * found, height + by_height * found, least + depths**2 + 0 * found])
    floor = (
        Span.around(np.fmin.reduce(v, None, initial=s.low), np.fmax.reduce(v, None, initial=s.high), 0)
        for s, v in zip((window.x, window.y), rings, strict=False)
    )
    spans = next(floor), next(floor), Span.around(0.0, max(rim, yours), 0)
    return into_cube(spans, rings.transpose(0, 2, 1)), spans


def projection(yaw: int, pitch: int) -> Floats:
    """Takes a place in the cube to (right, up, towards the viewer)."""
    cos_yaw, sin_yaw = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    cos_pitch, sin_pitch = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
    return np.array(
        [
            [cos_yaw, -sin_yaw, 0],
            [sin_yaw * sin_pitch, cos_yaw * sin_pitch, cos_pitch],
            [-sin_yaw * cos_pitch, -cos_yaw * cos_pitch, sin_pitch],
        ]
    )
