"""Axes, with their ticks and titles."""

from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect, Size
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, layers
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter.plot import Plot
from tui_regress.views.canvas import AXIS_AND_LABEL_ROWS, Canvas
from tui_regress.views.marks import Picture

_MOST_TITLE_SHARE = 0.7  # of the width


def border_title(picture: Picture) -> str:
    """It lies over the y axis, so where it starts with that axis's name it serves as its title too."""
    return f"↑ {picture.title}" if _title_names_y(picture) else picture.title


def _title_names_y(picture: Picture) -> bool:
    return picture.title.startswith(f"{picture.y_axis.name} ")


def draw_axes(inside: Frame, canvas: Canvas, with_lines: bool) -> int:
    """Returns the row after them."""
    axes = _axes(canvas, with_lines)
    inside.paste(axes)
    return axes.height


@cached(keep=16)
def _axes(canvas: Canvas, with_lines: bool) -> Frame:
    rows_below = AXIS_AND_LABEL_ROWS if with_lines else 1
    frame = Frame.blank(canvas.gutter + canvas.columns, canvas.rows + rows_below)
    ticks = layers.tick_cells(canvas)
    if with_lines:
        without_labels = frame.part(Rect(canvas.gutter - 1, 0, canvas.columns + 1, canvas.rows + 1))
        without_labels.overlay(layers.axes(Size(canvas.columns, canvas.rows), ticks), ink.FAINT)
    _write_tick_labels(frame, canvas, ticks)
    return frame


def _write_tick_labels(frame: Frame, canvas: Canvas, ticks: layers.TickCells) -> None:
    for row, (_, label) in zip(ticks.rows, canvas.y_ticks, strict=True):
        frame.write_right(canvas.gutter - 1, row, label, ink.QUIET)
    first_free = 0
    for column, (_, label) in zip(ticks.columns, canvas.x_ticks, strict=True):
        centred = canvas.gutter + column - (width(label) - 1) // 2
        start = max(min(centred, frame.width - width(label)), 0)
        if start >= first_free:
            first_free = frame.write(start, frame.height - 1, label, ink.QUIET) + 1


def write_axis_titles(plot: Plot, picture: Picture, inside: Frame, next_row: int) -> list[Frame]:
    """Returns the places that are left for the key, the best first. Each is one row."""
    pane = plot.pane
    x_title = f"{shorten(picture.x_axis.name, int(pane.frame.caption_room * _MOST_TITLE_SHARE))} →"
    y_title = f"↑ {shorten(picture.y_axis.name, max(int(plot.canvas.columns * _MOST_TITLE_SHARE), 1))}"
    border = pane.frame.part(Rect(2, pane.frame.height - 1, pane.frame.width - 4, 1))
    if plot.is_shaded:
        inside.write(1, next_row, y_title, ink.QUIET)
        inside.write_right(inside.width - 1, next_row, x_title, ink.QUIET)
        next_row += 1
    else:
        if picture.y_axis.name and not _title_names_y(picture):
            _write_y_title(plot, y_title)
        pane.frame.caption([(x_title, ink.QUIET)], right=True)
        border = border.part(Rect(0, 0, border.width - width(x_title) - 3, 1))

    places = [inside.part(Rect(0, row, inside.width, 1)) for row in range(next_row, inside.height)]
    if pane.has_free_bottom_border:
        places.insert(0, border)
    title_end = width(border_title(picture)) + 5
    places.append(pane.frame.part(Rect(title_end, 0, pane.frame.width - 2 - title_end, 1)))
    return places


def _write_y_title(plot: Plot, title: str) -> None:
    """At the top of the axis, or as near as it can be without hiding a point."""
    cells = width(title)
    for column in range(1, plot.canvas.columns - cells):
        if plot.point_cells is None or not plot.point_cells[0, column : column + cells].any():
            plot.write_text(column, 0, title, ink.QUIET)
            return
    plot.write_text(1, 0, title, ink.QUIET)
