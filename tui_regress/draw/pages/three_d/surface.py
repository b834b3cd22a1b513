"""The rows about the fitted surface, over two predictors."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.draw import ink, symbols
from tui_regress.draw.pages.three_d.box import draw_box
from tui_regress.draw.pages.three_d.camera import Camera
from tui_regress.draw.pane import Pane
from tui_regress.regression.notes import row_name
from tui_regress.views.three_d import Dots, SurfacePlot, surface_plot

_BELOW = "○"
_HIGHEST_WIRE = 1.001  # the top of the cube, with room for rounding
_DENSE_WIRE_STRIDE = 3
_MOST_EXCLUDED_MARKS = 200


def paint_surface(pane: Pane) -> None:
    state = pane.state
    plot = surface_plot(state)
    x_axis, y_axis, z_axis = plot.axes
    response = f"{z_axis.name} (adjusted)" if plot.held else z_axis.name
    camera = Camera(pane.border(f"{response} over {x_axis.name} and {y_axis.name}"), state.view)
    draw_box(camera, plot.axes, plot.spans)

    is_dense = bool(plot.dots.counts.sum() > symbols.MOST_MARKED_ROWS)
    is_flat = all(plot.model.formula.is_straight_in(name) for name in plot.floor_columns)
    wires = _wires(plot, is_dense, is_flat)
    if is_dense:  # so many points would hide the surface
        _draw_dots(camera, plot.dots, is_dense)
        camera.draw(wires, ink.BEST)
    else:
        camera.draw(wires, ink.RESIDUAL)
        _draw_dots(camera, plot.dots, is_dense)

    for row in plot.model.untouched.excluded_rows[:_MOST_EXCLUDED_MARKS].tolist():
        camera.mark(plot.stem(row)[:, 0], symbols.EXCLUDED, ink.QUIET)
    stem = plot.stem(state.view.selected)
    if np.isfinite(stem).all():
        point, foot = stem.T
        camera.draw([stem], ink.ACCENT)
        camera.mark(foot, "+", ink.ACCENT)
        camera.mark(point, symbols.SELECTED, ink.CHOSEN_POINT)

    key = [
        (f"{symbols.POINT} above", ink.POINT),
        (f"  {_BELOW} below", ink.BEHIND),
        ("  ┼ plane" if is_flat else "  ┼ surface", ink.BEST),
    ]
    if is_dense:
        key.append(("  shades ≈ rows", ink.QUIET))
    key.append((f"  {symbols.SELECTED} {row_name(state.request.table, state.view.selected)}", ink.ACCENT))
    pane.frame.caption(key, right=True)


def _wires(plot: SurfacePlot, is_dense: bool, is_flat: bool) -> list[Floats]:
    """The mesh's lines in both directions, broken where they leave the cube."""
    heights = plot.mesh[2]
    mesh = np.where(np.abs(heights) <= _HIGHEST_WIRE, plot.mesh, np.nan)
    row_count, column_count = heights.shape
    # Dense points need fewer wires to show between them, so long as the outermost wires stay.
    keeps_edges = (row_count - 1) % _DENSE_WIRE_STRIDE == 0 and (column_count - 1) % _DENSE_WIRE_STRIDE == 0
    stride = _DENSE_WIRE_STRIDE if is_dense and keeps_edges else 1
    wires = [mesh[:, row, :] for row in range(0, row_count, stride)]
    wires += [mesh[:, :, column] for column in range(0, column_count, stride)]
    if is_flat:  # an unbroken straight wire needs only its ends
        return [wire[:, [0, -1]] if np.isfinite(wire).all() else wire for wire in wires]
    return wires


def _draw_dots(camera: Camera, dots: Dots, is_dense: bool) -> None:
    frame = camera.frame
    columns, rows = camera.cells(dots.places)
    in_view = (columns >= 0) & (columns < frame.width) & (rows >= 0) & (rows < frame.height)
    cell_of_dot = rows[in_view].astype(np.intp) * frame.width + columns[in_view].astype(np.intp)
    counts = np.bincount(cell_of_dot, dots.counts[in_view])
    counts_above = np.bincount(cell_of_dot, dots.counts_above[in_view])

    cells = np.flatnonzero(counts)
    is_mostly_above = 2 * counts_above[cells] >= counts[cells]
    marks = np.where(is_mostly_above, ord(symbols.POINT), ord(_BELOW))
    if is_dense:
        marks = np.where(counts[cells] > 1, symbols.density_marks(counts[cells]), marks)
    frame.fill(cells, marks, np.where(is_mostly_above, ink.POINT, ink.BEHIND))
