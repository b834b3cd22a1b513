"""The loss over slopes and heights as a bowl of contour rings, for the 3D page."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.window import Span
from tui_regress.views.hand_fit import HandFit
from tui_regress.views.three_d import CubeSpans, into_cube

_RINGS = 6
_RAYS = 24
_STEPS_TO_RIM = 8  # the loss is sampled along each ray to twice as far
_RIM_SHARE_OF_MAP = 0.45
_ROOM_ABOVE_YOURS = 1.1
_RING_SPACING_POWER = 0.8  # below 1, the rings crowd a little towards the rim


class BowlRings(NamedTuple):
    rings: Floats  # (3, rings from the bottom up, places around), in the cube
    spans: CubeSpans


def bowl_rings(hand: HandFit) -> BowlRings:
    surface = hand.surface
    window = hand.map_window
    bottom = hand.place_of(surface.best or hand.bowl.best)

    # Rays from the best line, along each of which the squared loss grows equally fast.
    angles = np.linspace(0, 2 * np.pi, _RAYS + 1)[:, None]
    slope_per_radius = np.cos(angles) / hand.x_scale
    height_per_radius = np.sin(angles) - hand.pivot_distance * np.cos(angles)
    map_size = min(window.x.length * hand.x_scale, window.y.length / math.hypot(1, hand.pivot_distance))
    radii = np.linspace(0, 2 * _RIM_SHARE_OF_MAP * map_size, 2 * _STEPS_TO_RIM + 1)
    loss = surface.mean_losses(
        bottom.slope + slope_per_radius * radii, bottom.height + height_per_radius * radii, hand.pivot
    )
    loss = np.maximum.accumulate(loss, axis=1)  # so that each ray can be inverted

    least = float(loss[0, 0])
    your_loss = surface.mean_loss(hand.yours)
    usual_rim = float(np.median(loss[:, _STEPS_TO_RIM]))
    highest_rim = float(np.median(loss[:, -1]))
    rim = max(usual_rim, min(_ROOM_ABOVE_YOURS * your_loss, highest_rim))

    # The root of the excess loss grows about evenly along a ray, so it interpolates well.
    root_excesses = np.linspace(0, 1, _RINGS + 1) ** _RING_SPACING_POWER * math.sqrt(max(rim - least, 0.0))
    ring_radii = np.array([np.interp(root_excesses, np.sqrt(ray - least), radii, right=np.nan) for ray in loss])
    slopes = bottom.slope + slope_per_radius * ring_radii
    heights = bottom.height + height_per_radius * ring_radii
    losses = np.where(np.isnan(ring_radii), np.nan, least + root_excesses**2)

    spans = (_widened(window.x, slopes), _widened(window.y, heights), Span.covering(0.0, max(rim, your_loss)))
    return BowlRings(into_cube(spans, np.array([slopes.T, heights.T, losses.T])), spans)


def _widened(span: Span, values: Floats) -> Span:
    low = np.fmin.reduce(values, axis=None, initial=span.low)
    high = np.fmax.reduce(values, axis=None, initial=span.high)
    return Span.covering(low, high)
