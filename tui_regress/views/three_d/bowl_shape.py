"""The loss over all lines as a solid bowl, in bands of equal height.

On its floor a line is its slope and its height at the mean of x. Over these the squared loss is round for any data,
where over the slope and the intercept it is a trough, too thin to see into once x is far from 0.
"""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.window import Span
from tui_regress.views.hand_fit import HandFit, MapPlace
from tui_regress.views.loss_surface import LossSurface
from tui_regress.views.three_d.camera import CubeSpans, into_cube
from tui_regress.views.three_d.facets import Facets

_BANDS = 7
# As shares of the way from the bottom to the rim. The lowest band curves most, so it has more rings.
_RING_HEIGHTS = np.array([0, 0.04, 0.2, 0.5, *range(1, _BANDS + 1)]) / _BANDS
_RINGS_ON_FLOOR = [4, 7]
_RAYS = 48
_ANGLES = (np.arange(_RAYS + 1)[:, None] + 0.5) * 2 * np.pi / _RAYS  # a side faces the viewer, and not a corner
_STEPS_TO_RIM = 12  # the loss is sampled along each ray to twice as far
_RIM_SHARE_OF_MAP = 0.45
_ROOM_ABOVE_YOURS = 1.1
_RIM_GROWTH = 2
_FLOOR_MARGIN = 1.04


class BowlShape(Struct, frozen=True, eq=False):
    facets: Facets
    shares: Floats  # of the way up the ramp, for each facet
    contours: Floats  # (3, count), on the cube's floor, with NaN after each
    spans: CubeSpans
    least_loss: float
    rim_loss: float
    is_round: bool


class _Rays(Struct, frozen=True, eq=False):
    """From the best line. A distance along one is in the units of y: a change of slope counts times x's spread."""

    bottom: MapPlace
    x_scale: float
    distances: Floats
    losses: Floats  # (rays, distances), never falling along a ray
    usual_rim: float
    highest_rim: float
    is_round: bool


def bowl_shape(hand: HandFit, yours: tuple[float, float, float]) -> BowlShape:
    """It holds still while your line, given as a place in it, is inside it."""
    window = hand.map_window
    map_size = min(window.x.length * hand.x_scale, window.y.length / math.hypot(1, hand.pivot_distance))
    rays = _rays(hand.surface, hand.x_scale, map_size)
    slope, height, loss = yours
    rim = rays.usual_rim
    while 0 < rim < min(_ROOM_ABOVE_YOURS * loss, rays.highest_rim):
        rim = min(rim * _RIM_GROWTH, rays.highest_rim)
    shape = _shape(rays, rim, rim, 0.0)
    if all(span.holds(value) for span, value in zip(shape.spans, yours, strict=True)):
        return shape
    reach = max(abs(slope - rays.bottom.slope) * rays.x_scale, abs(height - rays.bottom.height))
    return _shape(rays, rim, max(rim, loss), reach)


@cached(keep=2)
def _rays(surface: LossSurface, x_scale: float, map_size: float) -> _Rays:
    mean_x = surface.bowl.best.x
    best = surface.best or surface.bowl.best
    bottom = MapPlace(best.slope, best.at(mean_x))
    distances = np.linspace(0, 2 * _RIM_SHARE_OF_MAP * map_size, 2 * _STEPS_TO_RIM + 1)
    losses = np.maximum.accumulate(surface.mean_losses(*_lines_at(bottom, x_scale, distances), mean_x), axis=1)
    return _Rays(
        bottom=bottom,
        x_scale=x_scale,
        distances=distances,
        losses=losses,
        usual_rim=float(np.median(losses[:, _STEPS_TO_RIM])),
        highest_rim=float(np.median(losses[:, -1])),
        is_round=surface.loss == "squared" and bool(surface.bowl.x_size),
    )


def _lines_at(bottom: MapPlace, x_scale: float, distances: Floats) -> tuple[Floats, Floats]:
    """Their slopes and heights, with a row for each ray."""
    return bottom.slope + np.cos(_ANGLES) / x_scale * distances, bottom.height + np.sin(_ANGLES) * distances


@cached(keep=2)
def _shape(rays: _Rays, rim: float, top: float, least_reach: float) -> BowlShape:
    least = float(rays.losses[0, 0])
    excesses = _RING_HEIGHTS * max(rim - least, 0.0)
    # The root of the excess loss grows about evenly along a ray, so it interpolates well.
    roots = np.sqrt(excesses)
    distances = np.array([np.interp(roots, ray, rays.distances) for ray in np.sqrt(rays.losses - least)])
    losses = np.minimum(least + excesses, rays.losses[:, -1:])  # a ray may end below the rim

    reach = _FLOOR_MARGIN * float(np.fmax.reduce(distances, axis=None, initial=least_reach))
    bottom = rays.bottom
    spans = (
        Span.centred(bottom.slope, reach / rays.x_scale),
        Span.centred(bottom.height, reach),
        Span.covering(0, top),
    )
    grid = into_cube(spans, np.array([*_lines_at(bottom, rays.x_scale, distances), losses]))
    facets = Facets.of_grid(grid)
    facet_losses = spans[-1].value((facets.middles[-1] + 1) / 2)
    bands = np.floor(Span.covering(least, rim).share(facet_losses) * _BANDS).clip(0, _BANDS - 1)
    return BowlShape(
        facets=facets,
        shares=bands / (_BANDS - 1),
        contours=_on_floor(grid[:, :, _RINGS_ON_FLOOR]),
        spans=spans,
        least_loss=least,
        rim_loss=rim,
        is_round=rays.is_round,
    )


def _on_floor(rings: Floats) -> Floats:
    """From (3, rays, rings)."""
    path = np.pad(rings, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).transpose(0, 2, 1).reshape(3, -1)
    path[-1] = -1
    return path
