"""The loss over slopes and intercepts as a solid bowl, in bands of equal height."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief
from tui_regress.base.window import Span, Window
from tui_regress.stats.line import Line
from tui_regress.views.hand_fit import HandFit, MapPlace, height_without_rounding_noise
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES
from tui_regress.views.loss_surface import LossSurface
from tui_regress.views.marks import Curves, Mark, Markers, Picture, Polygons, Role, Segments, Shape
from tui_regress.views.three_d.box import box_seen_by
from tui_regress.views.three_d.camera import Camera, CubeSpans, into_cube
from tui_regress.views.three_d.facets import Cover, Facets
from tui_regress.views.ticks import Axis

_BANDS = 7
# As shares of the way from the bottom to the rim. The lowest band curves most, so it has more rings.
_RING_HEIGHTS = np.array([0, 0.1, 0.45, *range(1, _BANDS + 1)]) / _BANDS
_RAYS = 24
_STEPS_TO_RIM = 12  # the loss is sampled along each ray to twice as far
_RIM_SHARE_OF_MAP = 0.45
_ROOM_ABOVE_YOURS = 1.1
_MARGIN = 0.03
_ON_THE_WALL = 0.06  # in the cube: a place this near to a facet lies on it
_SCALE_DIGITS = 2


class LineOnBowl(NamedTuple):
    name: str
    role: Role
    slope: float
    height: float  # at the pivot
    loss: float

    @property
    def place(self) -> tuple[float, float, float]:
        """In the order of `bowl_axes`."""
        return self.slope, self.height, self.loss


class _Layout(NamedTuple):
    """What decides the bowl's shape, apart from the loss itself."""

    window: Window
    bottom: MapPlace
    yours: LineOnBowl
    pivot: float
    x_scale: float
    pivot_distance: float


class _Bowl(NamedTuple):
    facets: Facets
    shares: Floats  # of the way up the ramp, for each facet
    rim: Floats  # (3, places around), in the cube
    spans: CubeSpans
    least_loss: float
    rim_loss: float


def bowl_axes(hand: HandFit) -> tuple[Axis, Axis, Axis]:
    height = "b at mean x" if hand.pivots_at_mean else "intercept b"
    return Axis("slope w"), Axis(height), Axis(MEAN_LOSS_NAMES[hand.surface.loss])


def lines_on_bowl(hand: HandFit) -> list[LineOnBowl]:
    """Yours, and then the best unless it is hidden."""
    lines = [_line_on_bowl(hand, hand.yours, "yours", Role.YOURS)]
    if hand.state.view.show_best and hand.surface.best:
        lines.append(_line_on_bowl(hand, hand.surface.best, "best", Role.BEST))
    return lines


def bowl_picture(hand: HandFit, camera: Camera) -> Picture:
    """Its notes give the figures of `lines_on_bowl`."""
    lines = lines_on_bowl(hand)
    layout = _Layout(
        window=hand.map_window,
        bottom=hand.place_of(hand.surface.best or hand.bowl.best),
        yours=lines[0],
        pivot=hand.pivot,
        x_scale=hand.x_scale,
        pivot_distance=hand.pivot_distance,
    )
    bowl = _bowl(hand.surface, layout)
    axes = bowl_axes(hand)
    loss_name = axes[-1].name
    box = box_seen_by(camera, axes, bowl.spans)

    order = bowl.facets.inside_first(camera)
    corners = camera.see(bowl.facets.corners[:, :, order])
    wall = Polygons(
        role=Role.DATA,
        name=loss_name,
        x=corners.x,
        y=corners.y,
        shares=bowl.shares[order],
        in_shadow=bowl.facets.show_underside(camera)[order],
        low=brief(bowl.least_loss, _SCALE_DIGITS) if hand.state.view.show_best else "low",
        high=brief(bowl.rim_loss, _SCALE_DIGITS),
    )
    cover = Cover(camera, bowl.facets, order, wall)
    places = into_cube(bowl.spans, np.array([line.place for line in lines]).T)
    marks = [*box.lines, *_stems(camera, lines, places), wall, Curves(role=Role.BEST, paths=[camera.see(bowl.rim)])]
    about = "≈ " if hand.surface.is_approximate else ""
    return Picture(
        title=f"{about}The loss bowl: {loss_name} of every line",
        x_axis=Axis(""),
        y_axis=Axis(""),
        window=camera.window,
        marks=[*marks, *box.labels, *_markers(cover, lines, places)],
        notes=[_in_words(line, axes) for line in lines],
        has_axes=False,
        equal_scales=True,
    )


def _line_on_bowl(hand: HandFit, line: Line, name: str, role: Role) -> LineOnBowl:
    height = height_without_rounding_noise(line, hand.pivot)
    return LineOnBowl(name=name, role=role, slope=line.slope, height=height, loss=hand.surface.mean_loss(line))


def _in_words(line: LineOnBowl, axes: tuple[Axis, Axis, Axis]) -> str:
    figures = [f"{axis.name} {brief(value)}" for axis, value in zip(axes, line.place, strict=True)]
    return f"{line.name}: {', '.join(figures)}"


def _stems(camera: Camera, lines: list[LineOnBowl], places: Floats) -> list[Mark]:
    """Down to the floor, where the slope and the intercept can be read."""
    tops = camera.see(places)
    feet = camera.see(np.array([places[0], places[1], np.full(len(lines), -1.0)]))
    return [
        Segments(role=line.role, x=tops.x[[index]], y=tops.y[[index]], end_x=tops.x[[index]], end_y=feet.y[[index]])
        for index, line in enumerate(lines)
    ]


def _markers(cover: Cover, lines: list[LineOnBowl], places: Floats) -> list[Mark]:
    """They show even where the wall is in front. Yours is then hollow; the best is always at the very bottom."""
    seen = cover.camera.see(places)
    yours, *best = zip(seen.x.tolist(), seen.y.tolist(), strict=True)
    if best == [yours]:
        return [Markers(role=Role.YOURS, label="yours = best", shape=Shape.DOT, places=[yours])]
    markers: list[Mark] = []
    if best:
        markers.append(Markers(role=Role.BEST, label="best", shape=Shape.PLUS, places=best))
    if cover.hides(places, seen, _ON_THE_WALL)[0]:
        return [*markers, Markers(role=Role.YOURS, label="yours (behind)", shape=Shape.HOLLOW, places=[yours])]
    return [*markers, Markers(role=Role.YOURS, label="yours", shape=Shape.DOT, places=[yours])]


@cached(keep=2)
def _bowl(surface: LossSurface, layout: _Layout) -> _Bowl:
    # Rays from the best line, along each of which the squared loss grows equally fast.
    angles = np.linspace(0, 2 * np.pi, _RAYS + 1)[:, None]
    slope_per_radius = np.cos(angles) / layout.x_scale
    height_per_radius = np.sin(angles) - layout.pivot_distance * np.cos(angles)
    window = layout.window
    map_size = min(window.x.length * layout.x_scale, window.y.length / math.hypot(1, layout.pivot_distance))
    radii = np.linspace(0, 2 * _RIM_SHARE_OF_MAP * map_size, 2 * _STEPS_TO_RIM + 1)
    bottom = layout.bottom
    loss = surface.mean_losses(
        bottom.slope + slope_per_radius * radii, bottom.height + height_per_radius * radii, layout.pivot
    )
    loss = np.maximum.accumulate(loss, axis=1)  # so that each ray can be inverted

    yours = layout.yours
    least = float(loss[0, 0])
    usual_rim = float(np.median(loss[:, _STEPS_TO_RIM]))
    highest_rim = float(np.median(loss[:, -1]))
    rim = max(usual_rim, min(_ROOM_ABOVE_YOURS * yours.loss, highest_rim))

    # The root of the excess loss grows about evenly along a ray, so it interpolates well.
    excesses = _RING_HEIGHTS * max(rim - least, 0.0)
    ring_radii = np.array([np.interp(np.sqrt(excesses), np.sqrt(ray - least), radii) for ray in loss])
    slopes = bottom.slope + slope_per_radius * ring_radii
    heights = bottom.height + height_per_radius * ring_radii
    losses = np.minimum(least + excesses, loss[:, -1:])  # a ray may end below the rim

    spans = (_around(slopes, yours.slope), _around(heights, yours.height), Span.covering(0.0, max(rim, yours.loss)))
    grid = into_cube(spans, np.array([slopes, heights, losses]))
    facets = Facets.of_grid(grid)
    facet_losses = spans[-1].value((facets.middles[-1] + 1) / 2)
    bands = np.floor(Span.covering(least, rim).share(facet_losses) * _BANDS).clip(0, _BANDS - 1)
    return _Bowl(
        facets=facets, shares=bands / (_BANDS - 1), rim=grid[:, :, -1], spans=spans, least_loss=least, rim_loss=rim
    )


def _around(values: Floats, yours: float) -> Span:
    low = np.fmin.reduce(values, axis=None, initial=yours)
    high = np.fmax.reduce(values, axis=None, initial=yours)
    return Span.covering(float(low), float(high), _MARGIN)
