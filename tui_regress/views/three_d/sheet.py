"""The fitted surface as facets and wires. Along a category it is a strip for each level."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.window import Span
from tui_regress.views.marks import Path
from tui_regress.views.three_d.camera import CubeSpans, into_cube
from tui_regress.views.three_d.facets import Cover, Facets
from tui_regress.views.three_d.rows import LEVEL_WIDTH, FloorSlice, level_gap
from tui_regress.views.ticks import Axis

_STEPS_PER_PANEL = 3  # between two wires
_STEPS = 3 * _STEPS_PER_PANEL
_MOST_STRIPS = 12
_FARTHEST_HEIGHT = 1.6  # in the cube, which a corner of the surface may overshoot
_STRAIGHT = 1e-6  # in the cube
_ON_THE_SURFACE = 0.04


class Sheet(NamedTuple):
    spans: CubeSpans
    facets: Facets
    wires: Floats  # (3, count), in the cube, with NaN between one wire and the next
    is_bend: Mask  # of those places, the ends of wires and any where one is not straight
    is_flat: bool

    def part(self, is_kept: Mask) -> "Sheet":
        """With only these places of its wires, and the gaps between wires."""
        is_kept = is_kept | np.isnan(self.wires[0])
        return self._replace(wires=self.wires[:, is_kept], is_bend=self.is_bend[is_kept])

    def visible_wires(self, cover: Cover) -> Path:
        """Only the places at which they bend, or pass out of sight."""
        seen = cover.camera.see(self.wires)
        if self.is_flat:
            return seen.x[self.is_bend], seen.y[self.is_bend]
        is_hidden = cover.hides(self.wires, seen, _ON_THE_SURFACE)
        is_kept = self.is_bend | (np.convolve(is_hidden, np.ones(3), "same") > 0)
        return np.where(is_hidden, np.nan, seen.x)[is_kept], seen.y[is_kept]


class _Stations(NamedTuple):
    """Along one axis of the floor. NaN parts one strip from the next."""

    places: Floats
    values: Floats  # that the predictor has there
    has_wire: Mask

    def with_outline_only(self) -> "_Stations":
        is_gap = np.pad(np.isnan(self.places), 1, constant_values=True)
        return self._replace(has_wire=self.has_wire & (is_gap[:-2] | is_gap[2:]))


def sheet_under(floor: FloorSlice, low: Floats, high: Floats) -> Sheet:
    """For rows whose places run from `low` to `high`."""
    across = _stations(floor.axes[0], low[0], high[0])
    along = _stations(floor.axes[1], low[1], high[1])
    x, y = np.meshgrid(across.values, along.values)
    heights = floor.predict(x.ravel(), y.ravel())
    spans = (_span_of(across), _span_of(along), _height_span(low[-1], high[-1], heights))
    grid = into_cube(spans, np.array([*np.meshgrid(across.places, along.places), heights.reshape(x.shape)]))
    grid[:, ~(np.isfinite(grid).all(axis=0) & (np.abs(grid[-1]) <= _FARTHEST_HEIGHT))] = np.nan

    is_flat = not any(axis.levels for axis in floor.axes) and _is_plane(grid)
    is_whole_plane = is_flat and np.isfinite(grid).all()
    if is_whole_plane or any(axis.levels for axis in floor.axes):  # a mesh would tell no more than the outline
        across = across.with_outline_only()
        along = along.with_outline_only()
    gap = np.full((3, 1), np.nan)
    lines = [*grid[:, along.has_wire].transpose(1, 0, 2), *grid[:, :, across.has_wire].transpose(2, 0, 1)]
    wires = np.concatenate([part for line in lines for part in (line, gap)], axis=1)
    is_straight = np.abs(np.diff(wires, 2)).max(axis=0) < _STRAIGHT
    return Sheet(
        spans=spans,
        facets=Facets.of_grid(grid[:, ::_STEPS, ::_STEPS] if is_whole_plane else grid),
        wires=wires,
        is_bend=~np.pad(is_straight, 1),
        is_flat=is_flat,
    )


def _stations(axis: Axis, low: float, high: float) -> _Stations:
    if not axis.levels:
        values = np.linspace(low, high, _STEPS + 1)
        return _Stations(values, values, has_wire=np.arange(_STEPS + 1) % _STEPS_PER_PANEL == 0)
    all_levels = np.array([value for value, _ in axis.levels])
    levels = all_levels[np.unique(np.linspace(0, len(all_levels) - 1, _MOST_STRIPS).round().astype(np.intp))]
    offsets = np.array([-0.5, 0.5, np.nan]) * LEVEL_WIDTH * level_gap(axis)
    places = (levels[:, None] + offsets).ravel()
    return _Stations(places, np.repeat(levels, len(offsets)), has_wire=np.isfinite(places))


def _span_of(stations: _Stations) -> Span:
    return Span.covering(float(np.fmin.reduce(stations.places)), float(np.fmax.reduce(stations.places)))


def _height_span(low: float, high: float, surface: Floats) -> Span:
    """The surface may widen the points' range, but a wild corner of it must not squash them."""
    most_widening = (high - low) / 2
    bottom = max(np.fmin.reduce(surface, initial=low), low - most_widening)
    top = min(np.fmax.reduce(surface, initial=high), high + most_widening)
    return Span.covering(float(bottom), float(top))


def _is_plane(grid: Floats) -> bool:
    heights = grid[-1]
    bends = [np.diff(heights, 2, axis=0), np.diff(heights, 2, axis=1), np.diff(np.diff(heights, axis=0), axis=1)]
    return not any((np.abs(bend) > _STRAIGHT).any() for bend in bends)
