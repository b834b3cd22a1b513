"""Turns a `Picture` into cells."""

from tui_regress.base.rect import Rect
from tui_regress.draw.painter import areas, bars, key, labels, rows, strokes
from tui_regress.draw.painter.axes import border_title, draw_axes, write_axis_titles
from tui_regress.draw.painter.plot import Plot
from tui_regress.draw.pane import Pane
from tui_regress.views import marks
from tui_regress.views.canvas import Canvas, canvas_in
from tui_regress.views.marks import Mark, Picture


def paint_picture(pane: Pane, picture: Picture, canvas: Canvas | None = None, rows_kept_free: int = 0) -> None:
    """With its border, axes and key. Give the canvas if commands work on its cells too.

    Any rows of the pane that the canvas leaves over are used for the key, except the last `rows_kept_free`.
    """
    canvas = canvas or canvas_in(pane.rect.inside, picture.window, picture.x_axis, picture.y_axis)
    inside = pane.border(border_title(picture))
    is_shaded = any(isinstance(mark, marks.Field) for mark in picture.marks)
    next_row = draw_axes(inside, canvas, with_lines=not is_shaded)
    cells = inside.part(Rect(canvas.gutter, 0, canvas.columns, canvas.rows))
    if cells.chars.shape != (canvas.rows, canvas.columns):
        return
    plot = Plot(pane=pane, canvas=canvas, frame=cells, is_shaded=is_shaded)

    for mark in picture.marks:
        if not isinstance(mark, marks.Markers | marks.Label):
            _draw(plot, mark)
    rows.lift_points(plot)
    key_places = write_axis_titles(plot, picture, inside.part(inside.rect.cut_bottom(rows_kept_free)[0]), next_row)
    for mark in picture.marks:
        if isinstance(mark, marks.Markers):
            labels.draw_markers(plot, mark)
        elif isinstance(mark, marks.Label):
            labels.draw_label(plot, mark)
    labels.name_line_ends(plot)
    key.write_key(plot, picture, key_places)
    if picture.warning:
        labels.write_warning(plot, picture.warning)


def _draw(plot: Plot, mark: Mark) -> None:
    match mark:
        case marks.Field():
            areas.draw_field(plot, mark)
        case marks.Squares():
            areas.draw_squares(plot, mark)
        case marks.Bars():
            bars.draw_bars(plot, mark)
        case marks.Upright():
            bars.draw_upright(plot, mark)
        case marks.Band():
            strokes.draw_band(plot, mark)
        case marks.RowPoints():
            rows.draw_rows(plot, mark)
        case marks.Lines():
            strokes.draw_lines(plot, mark)
        case marks.Curves():
            strokes.draw_curves(plot, mark)
        case marks.Segments():
            strokes.draw_segments(plot, mark)
        case marks.Intervals():
            strokes.draw_intervals(plot, mark)
