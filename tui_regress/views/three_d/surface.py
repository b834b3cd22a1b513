"""The rows about the fitted surface, over two predictors."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.cache import cached
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.notes import row_name
from tui_regress.regression.predictors import ChosenValues, held_value
from tui_regress.state.state import State
from tui_regress.views.marks import Curves, Dots, Mark, Markers, Picture, Polygons, Role, Segments, Shape
from tui_regress.views.points import MOST_DOTTED_ROWS, MOST_MARKED_ROWS
from tui_regress.views.three_d.box import box_seen_by
from tui_regress.views.three_d.camera import Camera, camera_for, into_cube
from tui_regress.views.three_d.facets import Cover
from tui_regress.views.three_d.rows import FloorSlice, RowPlaces, lone_rows, sampled_rows
from tui_regress.views.three_d.sheet import Sheet, sheet_under
from tui_regress.views.ticks import Axis

_MOST_EXCLUDED_MARKS = 200
_SAMPLED_ROWS_IN_GROUPS = 1000  # more would fill the strips


class _Scene(NamedTuple):
    """All that does not depend on the camera. Its places are in the cube."""

    floor: FloorSlice
    sheet: Sheet
    singles: RowPlaces  # all the rows, or some of a crowd
    crowd: RowPlaces | None
    excluded: Floats
    singles_by_side: dict[tuple[bool, int | None], Mask]  # by whether they are below the surface, and their group
    sheet_by_group: dict[int | None, Sheet]


def surface_picture(state: State, camera: Camera) -> Picture:
    """For a model with two predictors or more, and a row to fit."""
    scene = _scene_of(state)
    sheet = scene.sheet
    box = box_seen_by(camera, scene.floor.axes, sheet.spans, scene.floor.group_axis, scene.floor.groups)

    order = sheet.facets.far_to_near(camera)
    corners = camera.see(sheet.facets.corners[:, :, order])
    if scene.floor.groups:  # their wires name them
        groups = scene.floor.groups_at(sheet.spans, sheet.facets.middles[:, order])
        polygons = Polygons(role=Role.MODEL, groups=groups, x=corners.x, y=corners.y)
    else:
        polygons = Polygons(role=Role.MODEL, name="plane" if sheet.is_flat else "model", x=corners.x, y=corners.y)
    cover = Cover(camera, sheet.facets, order, polygons)
    dots = _dots(cover, scene)
    if scene.crowd:
        dots = _crowd(cover, scene.crowd, state.model.fit.n) + dots
    marks = [
        box.lines,
        *(mark for mark in dots if mark.dimmed),
        polygons,
        *_wires(cover, scene),
        *_residuals(camera, scene),
        *(mark for mark in dots if not mark.dimmed),
        *_excluded(camera, scene.excluded),
        *box.labels,
        *_selection(state, scene, camera),
    ]
    return Picture(
        title=_title(scene),
        x_axis=Axis(""),
        y_axis=Axis(""),
        window=camera.window,
        marks=marks,
        notes=[scene.floor.held_text] if scene.floor.held else [],
        has_axes=False,
        equal_scales=True,
    )


def degrees_from_edge_on(state: State) -> float:
    """Between the line of sight and the fitted plane. NaN if the model is not a plane."""
    if len(state.request.formula.predictors) < 2 or not state.model.fit.n:
        return math.nan
    sheet = _scene_of(state).sheet
    if not (sheet.is_flat and sheet.facets.normals.size):
        return math.nan
    normal = sheet.facets.normals[:, 0]
    sight = camera_for(state.view, state.size).towards_viewer
    sine = abs(normal @ sight) / np.linalg.norm(normal) / np.linalg.norm(sight)
    return math.degrees(math.asin(min(sine, 1.0)))


def _scene_of(state: State) -> _Scene:
    first = state.doc.predictor
    others = [name for name in state.request.formula.predictors if name != first]
    second = others[state.view.second_axis_cursor % len(others)]
    return _scene(state.model, (first, second), state.view.held)


@cached(keep=1, cells=cells_of_model)
def _scene(model: Model, columns: tuple[str, str], chosen: ChosenValues) -> _Scene:
    held = {name: held_value(model, name, chosen) for name in model.formula.predictors if name not in columns}
    as_chosen = frozenset(name for name, value in chosen if held.get(name) == value)
    floor = FloorSlice(model=model, columns=columns, held=held, chosen=as_chosen)
    rows = floor.fitted_rows()
    sheet = sheet_under(floor, np.fmin.reduce(rows.places, axis=1), np.fmax.reduce(rows.places, axis=1))
    rows = rows.in_cube(sheet.spans)
    if rows.weights is not None:
        rows = rows._replace(weights=rows.weights / rows.weights.mean())
    singles, crowd = _singles_and_crowd(rows, has_groups=bool(floor.groups))
    excluded = model.left_out.without_filtered(model.untouched.excluded_rows)[:_MOST_EXCLUDED_MARKS]
    in_group = _by_group(floor, sheet, singles.places)
    return _Scene(
        floor=floor,
        sheet=sheet,
        singles=singles,
        crowd=crowd,
        excluded=into_cube(sheet.spans, floor.rows(excluded).places) if len(excluded) else np.zeros((3, 0)),
        singles_by_side={
            (is_below, group): ((singles.residuals < 0) == is_below) & which
            for is_below in (False, True)
            for group, which in in_group.items()
        },
        sheet_by_group={group: sheet.part(which) for group, which in _by_group(floor, sheet, sheet.wires).items()},
    )


def _singles_and_crowd(rows: RowPlaces, has_groups: bool) -> tuple[RowPlaces, RowPlaces | None]:
    """Shades cannot tell groups apart, so a crowd in groups is a sample of its rows, each in its group's colour."""
    if len(rows.residuals) <= MOST_DOTTED_ROWS:
        return rows, None
    if has_groups:
        return rows.taken(np.union1d(lone_rows(rows), sampled_rows(rows, _SAMPLED_ROWS_IN_GROUPS))), None
    return rows.taken(lone_rows(rows)), rows.taken(sampled_rows(rows, MOST_DOTTED_ROWS))


def _title(scene: _Scene) -> str:
    floor = scene.floor
    formula = floor.model.formula
    response = formula.response.label
    if formula.absorbed:
        response = f"Within {' and '.join(term.label for term in formula.absorbed)}: {response}"
    elif floor.held:
        response += " (adjusted)"
    title = f"{response} over {' and '.join(floor.columns)}"
    shown_count = len(scene.singles.residuals)
    if not scene.crowd and shown_count < floor.model.fit.n:
        return f"{title}: {shown_count:,} of the rows"
    return title


def _by_group(floor: FloorSlice, sheet: Sheet, places: Floats) -> dict[int | None, Mask]:
    """Which of the places are in each group. With no groups, they are all under None."""
    if not floor.groups:
        return {None: np.ones(places.shape[1], bool)}
    groups = floor.groups_at(sheet.spans, places)
    return {group: groups == group for group in range(len(floor.groups))}


def _wires(cover: Cover, scene: _Scene) -> list[Curves]:
    marks = []
    for group, sheet in scene.sheet_by_group.items():
        name = "" if group is None else scene.floor.groups[group][1]
        marks.append(Curves(role=Role.RESIDUAL, group=group, name=name, paths=[sheet.visible_wires(cover)]))
    return marks


def _residuals(camera: Camera, scene: _Scene) -> list[Segments]:
    """For a few rows. Among groups they would take the colour of one."""
    rows = scene.singles
    if scene.floor.groups or scene.floor.model.fit.n > MOST_MARKED_ROWS:
        return []
    feet = rows.places.copy()
    feet[-1] -= 2 * rows.residuals / scene.sheet.spans[-1].length
    x, y = camera.see(rows.places)
    return [Segments(role=Role.RESIDUAL, name="residuals", x=x, y=y, end_x=x, end_y=camera.see(feet).y)]


def _dots(cover: Cover, scene: _Scene) -> list[Dots]:
    rows = scene.singles
    seen = cover.camera.see(rows.places)
    is_hidden = cover.hides(rows.places, seen)
    marks = []
    for dimmed, is_on_this_side in ((True, is_hidden), (False, ~is_hidden)):
        for (hollow, group), is_of_kind in scene.singles_by_side.items():
            which = is_on_this_side & is_of_kind
            name = "below" if hollow else "above"
            marks.append(
                Dots(
                    name=f"{name}, and behind" if dimmed else name,
                    group=group,
                    x=seen.x[which],
                    y=seen.y[which],
                    hollow=hollow,
                    dimmed=dimmed,
                    weights=None if rows.weights is None else rows.weights[which],
                )
            )
    return marks


def _crowd(cover: Cover, sample: RowPlaces, row_count: int) -> list[Dots]:
    """Those behind the surface are left out."""
    seen = cover.camera.see(sample.places)
    shows = ~cover.hides(sample.places, seen)
    weights = None if sample.weights is None else sample.weights[shows]
    rows_each = row_count / len(shows)
    return [Dots(name="rows in front", x=seen.x[shows], y=seen.y[shows], weights=weights, rows_each=rows_each)]


def _excluded(camera: Camera, places: Floats) -> list[Mark]:
    if not places.size:
        return []
    seen = camera.see(places)
    return [Markers(role=Role.EXCLUDED, name="excluded", shape=Shape.CROSS, places=list(zip(*seen, strict=True)))]


def _selection(state: State, scene: _Scene, camera: Camera) -> list[Mark]:
    row = state.view.selected
    ends = _stem(scene.floor, row)
    if not np.isfinite(ends).all():
        return []
    x, y = camera.see(into_cube(scene.sheet.spans, ends))
    shape = Shape.CROSS if row in state.request.edits.excluded else Shape.RING
    name = row_name(state.request.table, row)
    label = state.request.table.label(row) or name
    return [
        Segments(role=Role.SELECTED, x=x[:1], y=y[:1], end_x=x[:1], end_y=y[1:]),
        Markers(role=Role.SELECTED, name=name, label=label, shape=shape, places=[(x[0], y[0])]),
    ]


@cached(keep=1)
def _stem(floor: FloorSlice, row: int) -> Floats:
    """A row's place and the place on the surface under it, as (3, 2)."""
    rows = floor.rows(np.array([row]))
    x, y, height = rows.places[:, 0]
    return np.array([[x, x], [y, y], [height, height - rows.residuals[0]]])
