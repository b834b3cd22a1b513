"""The marks that cover an area. They set the cells' grounds, so that all that lies on them shows."""

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.base.rect import CELL_ASPECT
from tui_regress.draw import ground
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter.plot import Plot, named_grounds
from tui_regress.views.marks import Field, Squares

_CELLS_BESIDE_COLOUR_BAR = 3  # the spaces in its entry
_SHORTEST_COLOUR_BAR = 5
_MAP_GROUNDS = np.array(ground.MAP, np.uint8)


def draw_field(plot: Plot, mark: Field) -> None:
    shading = mark.shading_on(plot.canvas)
    levels = np.minimum(shading.shares * len(_MAP_GROUNDS), len(_MAP_GROUNDS) - 1).astype(np.intp)
    plot.frame.grounds[:] = _MAP_GROUNDS[levels]
    plot.key.append(_colour_bar(mark.name, shading.low, shading.high, plot.pane.frame.caption_room))


@cached(keep=4)
def _colour_bar(name: str, low: str, high: str, caption_room: int) -> Frame:
    room = caption_room - len(name + low + high) - _CELLS_BESIDE_COLOUR_BAR
    cells = min(max(room, _SHORTEST_COLOUR_BAR), len(_MAP_GROUNDS))
    levels = np.linspace(0, len(_MAP_GROUNDS) - 1, cells).round().astype(np.intp)
    return named_grounds(f"{name} {low} ", _MAP_GROUNDS[levels].tolist(), f" {high}")


def draw_squares(plot: Plot, mark: Squares) -> None:
    canvas = plot.canvas
    columns, foot_rows = canvas.place(mark.x, mark.foot)
    far_rows = canvas.row_of(mark.foot + mark.side)
    columns = np.floor(columns)
    widths = np.round(np.abs(far_rows - foot_rows) * CELL_ASPECT)
    fits_left = columns + 1 - widths >= 0
    fits_right = columns + widths <= canvas.columns
    goes_left = np.where(fits_left == fits_right, mark.lies_left, fits_left)
    lefts = np.where(goes_left, columns + 1 - widths, columns)
    # The height is rounded by itself, so that equal residuals have equal squares.
    heights = np.round(np.abs(far_rows - foot_rows))
    tops = np.round((foot_rows + far_rows - heights) / 2)

    edges = np.column_stack([lefts, lefts + widths, tops, tops + heights])
    limits = [canvas.columns, canvas.columns, canvas.rows, canvas.rows]
    cover = np.zeros((canvas.rows, canvas.columns), np.intp)
    for left, right, top, bottom in np.nan_to_num(edges).clip(0, limits).astype(int).tolist():
        cover[top:bottom, left:right] += 1
    is_covered = cover > 0
    plot.frame.grounds[is_covered] = np.take(ground.SQUARES, cover[is_covered] - 1, mode="clip")
    if mark.name and is_covered.any():
        plot.key.append(named_grounds("", [ground.SQUARES[1]] * 2, f" {mark.name}"))
