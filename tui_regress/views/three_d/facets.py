"""A surface as four-sided facets: the order to paint them in, which shows in each cell, and what they hide."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask, numbers_in_ranges
from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Polygons
from tui_regress.views.three_d.camera import Camera, Seen

NO_POLYGON = -1

_NEXT_CORNER = [1, 2, 3, 0]


class Facets(NamedTuple):
    corners: Floats  # (3, 4, count), in the cube
    middles: Floats  # (3, count)
    normals: Floats  # (3, count), pointing upwards

    @staticmethod
    def of_grid(grid: Floats) -> "Facets":
        """From (3, rows, columns), row by row. A facet with a corner that is not finite is left out."""
        corners = np.stack([grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]], axis=1)
        corners = corners[:, :, np.isfinite(corners).all(axis=(0, 1))]
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1], axis=0)
        return Facets(corners, corners.mean(axis=1), np.where(normals[2] < 0, -normals, normals))

    def far_to_near(self, camera: Camera) -> Ints:
        """A surface with one height over each place on the floor is hidden only by parts nearer along the floor."""
        return np.argsort(camera.towards_viewer[:2] @ self.middles[:2], kind="stable")

    def inside_first(self, camera: Camera) -> Ints:
        """For a bowl, whose outside is in front of its inside however long and thin it is."""
        order = self.far_to_near(camera)
        return order[np.argsort(self.show_underside(camera)[order], kind="stable")]

    def show_underside(self, camera: Camera) -> Mask:
        return camera.towards_viewer @ self.normals < 0


class Cover(NamedTuple):
    """The facets as one camera sees them."""

    camera: Camera
    facets: Facets
    order: Ints  # the facet that each polygon is
    polygons: Polygons

    def hides(self, places: Floats, seen: Seen, tolerance: float = 0.0) -> Mask:
        """Which places lie behind the facet that shows where they are seen, by more than `tolerance`."""
        if not len(self.order):
            return np.zeros(len(seen.x), bool)
        canvas = half_cells(self.camera.canvas)
        cells, in_view = canvas.cells(seen.x, seen.y)
        in_front = np.full(len(in_view), NO_POLYGON)
        in_front[in_view] = top_polygons(self.polygons, canvas).take(cells)
        facet = self.order[in_front]
        normals = self.facets.normals[:, facet]
        above_facet = np.einsum("ij,ij->j", places - self.facets.middles[:, facet], normals)
        viewer_side = np.sign(self.camera.towards_viewer @ normals)
        is_behind: Mask = above_facet * viewer_side < -tolerance * np.abs(normals).sum(axis=0)
        is_behind[in_front == NO_POLYGON] = False
        return is_behind


def half_cells(canvas: Canvas) -> Canvas:
    """They are square."""
    return canvas._replace(rows=canvas.rows * CELL_ASPECT)


@cached(keep=16)
def top_polygons(polygons: Polygons, canvas: Canvas) -> Ints:
    """For each cell, as (rows, columns), the last polygon that covers its middle. Each is taken to be convex."""
    columns, rows = canvas.place(polygons.x, polygons.y)
    first_rows = np.rint(rows.min(axis=0)).clip(0, canvas.rows).astype(np.intp)
    end_rows = np.rint(rows.max(axis=0)).clip(0, canvas.rows).astype(np.intp)
    polygon, row = numbers_in_ranges(first_rows, end_rows)

    # Where the middle of each of a polygon's rows crosses each of its sides; NaN where it does not.
    sides = np.array([rows, columns, rows[_NEXT_CORNER] - rows, columns[_NEXT_CORNER] - columns])
    start_row, start_column, height, width = sides.take(polygon, axis=2)
    with np.errstate(all="ignore"):
        along = (row + 0.5 - start_row) / height
        crossings = start_column + along * width
    crossings[~((along >= 0) & (along <= 1))] = np.nan
    starts = np.rint(np.fmin.reduce(crossings, initial=canvas.columns)).clip(0).astype(np.intp)
    ends = np.rint(np.fmax.reduce(crossings, initial=0)).clip(starts, canvas.columns).astype(np.intp)
    stretch, cells = numbers_in_ranges(row * canvas.columns + starts, row * canvas.columns + ends)

    top = np.full(canvas.rows * canvas.columns, NO_POLYGON)
    np.maximum.at(top, cells, polygon[stretch])
    return top.reshape(canvas.rows, canvas.columns)
