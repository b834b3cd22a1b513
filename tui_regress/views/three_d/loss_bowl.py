"""The loss bowl as the user's camera sees it, with your line and the best marked on it."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief
from tui_regress.base.rect import Size
from tui_regress.stats.line import Line
from tui_regress.views.hand_fit import HandFit, height_without_rounding_noise
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES
from tui_regress.views.marks import Curves, Mark, Markers, Picture, Polygons, Role, Segments, Shape
from tui_regress.views.three_d.bowl_shape import BowlShape, bowl_shape
from tui_regress.views.three_d.box import box_seen_by
from tui_regress.views.three_d.camera import Camera, Seen, bowl_camera_for, into_cube, turned
from tui_regress.views.three_d.facets import Cover
from tui_regress.views.ticks import Axis

_SLOPE_NAME = "slope w"
_INTERCEPT_NAME = "intercept b"
_HEIGHT_NAME = "b at mean x"
_ON_THE_WALL = 0.06  # in the cube: a place this near to a facet lies on it
_SCALE_DIGITS = 2


class LineOnBowl(NamedTuple):
    name: str
    role: Role
    place: tuple[float, float, float]  # its slope, its height at the mean of x, and its loss
    figures: dict[str, float]  # those and its intercept, by their names


class _Wall(NamedTuple):
    cover: Cover
    contours: Curves  # on the floor


def lines_on_bowl(hand: HandFit) -> list[LineOnBowl]:
    """Yours, and then the best unless it is hidden."""
    lines = [_line_on_bowl(hand, hand.yours, "yours", Role.YOURS)]
    if hand.state.view.show_best and hand.surface.best:
        lines.append(_line_on_bowl(hand, hand.surface.best, "best", Role.BEST))
    return lines


def bowl_picture(hand: HandFit, size: Size | None) -> Picture:
    view = hand.state.view
    lines = lines_on_bowl(hand)
    shape = bowl_shape(hand, lines[0].place)
    loss_name = MEAN_LOSS_NAMES[hand.surface.loss]
    camera = bowl_camera_for(view, size, view.yaw)
    box = box_seen_by(camera, (Axis(_SLOPE_NAME), Axis(_HEIGHT_NAME), Axis(loss_name)), shape.spans, None, ())
    # A round bowl looks the same from every side, so turning it redraws only what is around it.
    wall_yaw = 0 if shape.is_round else view.yaw
    wall = _wall(shape, bowl_camera_for(view, size, wall_yaw), loss_name, view.show_best)

    places = into_cube(shape.spans, np.array([line.place for line in lines]).T)
    seen = camera.see(places)
    is_behind = wall.cover.hides(turned(places, view.yaw - wall_yaw), seen, _ON_THE_WALL)[0]
    stems = _stems(camera, lines, places)
    about = "≈ " if hand.surface.is_approximate else ""
    return Picture(
        title=f"{about}The loss bowl: {loss_name} of every line",
        x_axis=Axis(""),
        y_axis=Axis(""),
        window=camera.window,
        marks=[box.lines, wall.contours, *stems, wall.cover.polygons, *box.labels, *_markers(seen, is_behind)],
        notes=[_in_words(line) for line in lines],
        has_axes=False,
        equal_scales=True,
    )


@cached(keep=8)
def _wall(shape: BowlShape, camera: Camera, loss_name: str, shows_least: bool) -> _Wall:
    order = shape.facets.inside_first(camera)
    corners = camera.see(shape.facets.corners[:, :, order])
    polygons = Polygons(
        role=Role.DATA,
        name=loss_name,
        x=corners.x,
        y=corners.y,
        shares=shape.shares[order],
        in_shadow=shape.facets.show_underside(camera)[order],
        low=brief(shape.least_loss, _SCALE_DIGITS) if shows_least else "low",
        high=brief(shape.rim_loss, _SCALE_DIGITS),
    )
    contours = Curves(role=Role.REFERENCE, name="contours", paths=[camera.see(shape.contours)])
    return _Wall(Cover(camera, shape.facets, order, polygons), contours)


def _line_on_bowl(hand: HandFit, line: Line, name: str, role: Role) -> LineOnBowl:
    height = height_without_rounding_noise(line, hand.bowl.best.x)
    loss = hand.surface.mean_loss(line)
    figures = {
        _SLOPE_NAME: line.slope,
        _INTERCEPT_NAME: height_without_rounding_noise(line, 0.0),
        _HEIGHT_NAME: height,
        MEAN_LOSS_NAMES[hand.surface.loss]: loss,
    }
    return LineOnBowl(name=name, role=role, place=(line.slope, height, loss), figures=figures)


def _in_words(line: LineOnBowl) -> str:
    figures = [f"{name} {brief(value)}" for name, value in line.figures.items() if name != _HEIGHT_NAME]
    return f"{line.name}: {', '.join(figures)}"


def _stems(camera: Camera, lines: list[LineOnBowl], places: Floats) -> list[Mark]:
    """Down to the floor, where the slope and the height can be read."""
    tops = camera.see(places)
    feet = camera.see(np.array([places[0], places[1], np.full(len(lines), -1.0)]))
    return [
        Segments(role=line.role, x=tops.x[[index]], y=tops.y[[index]], end_x=tops.x[[index]], end_y=feet.y[[index]])
        for index, line in enumerate(lines)
    ]


def _markers(seen: Seen, yours_is_behind: bool) -> list[Mark]:
    """They show even where the wall is in front. Yours is then hollow; the best is always at the very bottom."""
    yours, *best = zip(seen.x.tolist(), seen.y.tolist(), strict=True)
    if best == [yours]:
        return [Markers(role=Role.YOURS, label="yours = best", shape=Shape.DOT, places=[yours])]
    markers: list[Mark] = []
    if best:
        markers.append(Markers(role=Role.BEST, label="best", shape=Shape.PLUS, places=best))
    if yours_is_behind:
        return [*markers, Markers(role=Role.YOURS, label="yours (behind)", shape=Shape.HOLLOW, places=[yours])]
    return [*markers, Markers(role=Role.YOURS, label="yours", shape=Shape.DOT, places=[yours])]
