"""A whole figure: its panels in a grid, its caption, and its file's bytes."""

import io
import threading
from collections.abc import Sequence

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from tui_regress.base.errors import InputError
from tui_regress.draw.figure import lettering
from tui_regress.draw.figure.caption import Caption, caption, panel_letter
from tui_regress.draw.figure.grid import Grid
from tui_regress.draw.figure.key import key_height
from tui_regress.draw.figure.lettering import LABEL_SIZE, POINTS_PER_INCH, SMALL_SIZE, TITLE_SIZE, legible, wrapped
from tui_regress.draw.figure.panel import draw_panel
from tui_regress.draw.figure.plot import Plot
from tui_regress.draw.palette import LIGHT
from tui_regress.regression.model import Model
from tui_regress.views.marks import Picture

MOST_PANELS = 12

_DOTS_PER_INCH = 300
_DOTS_PER_INCH_OF_IMAGES = 200  # inside an SVG or a PDF
_MOST_PANELS_IN_TWO_COLUMNS = 6
_WIDEST_TITLE = 150
_TITLE_GAP = 6  # in points
_CAPTION_LINE_SPACING = 1.4
_SMALL_PRINT_SIZE = 7
_PDF_TRUETYPE = 42  # which publishers ask for; it cannot hold the outlines of many CJK fonts
_PDF_ANY_FONT = 3
# With no date and no random ids, the same figure is the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

# In inches.
_LONE_PANEL = (5.4, 3.6)
_PANEL_WITHOUT_AXES = (6.0, 4.0)
_PANEL_IN_GRID = (2.85, 2.0)
_HEIGHT_OF_LEVEL = 0.3
_LOWEST_PANEL = 0.9
_TALLEST_PANEL = 7.5
_CAPTION_GAP = 0.12
_SMALL_PRINT_GAP = 0.04
_MARGIN = 0.08

_STYLE = {
    "text.parse_math": False,
    "text.color": LIGHT.text.hex,
    "font.size": LABEL_SIZE,
    "axes.edgecolor": LIGHT.quiet.hex,
    "axes.labelcolor": LIGHT.text.hex,
    "axes.linewidth": 0.6,
    "axes.titlelocation": "left",
    "axes.titlesize": TITLE_SIZE,
    **{f"{axis}tick.color": LIGHT.quiet.hex for axis in "xy"},
    **{f"{axis}tick.labelcolor": LIGHT.text.hex for axis in "xy"},
    **{f"{axis}tick.labelsize": SMALL_SIZE for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "legend.fontsize": SMALL_SIZE,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.3,
    "legend.handlelength": 1.7,
    "legend.handletextpad": 0.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "tui-regress",
}

# matplotlib reads some settings only from its shared table, so one figure at a time borrows that and restores it.
_one_at_a_time = threading.Lock()


def figure_file(model: Model, pictures: Sequence[Picture], file_format: str) -> bytes:
    """The format is png, svg or pdf."""
    if not pictures:
        raise InputError("This model has no such plot.")
    if len(pictures) > MOST_PANELS:
        raise InputError(f"That is {len(pictures)} plots, and a figure holds {MOST_PANELS}. Export them from the app.")
    with _one_at_a_time, matplotlib.style.context(["default", _STYLE, {"font.family": lettering.families()}]):
        figure = _figure(pictures, caption(model, pictures))
        needs_other_fonts = any(lettering.needs_other_fonts(text.get_text()) for text in figure.findobj(Text))
        matplotlib.rcParams["pdf.fonttype"] = _PDF_ANY_FONT if needs_other_fonts else _PDF_TRUETYPE
        file = io.BytesIO()
        dpi = _DOTS_PER_INCH if file_format == "png" else _DOTS_PER_INCH_OF_IMAGES
        figure.savefig(file, format=file_format, dpi=dpi, metadata=_METADATA[file_format])
    return file.getvalue()


def _figure(pictures: Sequence[Picture], words: Caption) -> Figure:
    """The axes have a fixed size, so that squares are square, and the figure grows to hold their text."""
    figure = Figure(dpi=_DOTS_PER_INCH)
    FigureCanvasAgg(figure)
    size = _panel_size(pictures)
    plots = [draw_panel(figure, picture, *size) for picture in pictures]
    columns = min(len(plots), 2 if len(plots) <= _MOST_PANELS_IN_TWO_COLUMNS else 3)
    rows = [plots[start : start + columns] for start in range(0, len(plots), columns)]
    for number, (plot, picture) in enumerate(zip(plots, pictures, strict=True)):
        title = picture.title if len(plots) == 1 else f"{panel_letter(number)} {picture.title}"
        _write_title(plot, title, rows[number // columns])

    grid = Grid(rows)
    caption_height = _write_caption(figure, words, grid.width)
    figure.set_size_inches(grid.width + 2 * _MARGIN, grid.height + _CAPTION_GAP + caption_height + 2 * _MARGIN)
    grid.place(figure, _MARGIN)
    return figure


def _panel_size(pictures: Sequence[Picture]) -> tuple[float, float]:
    if len(pictures) > 1:
        return _PANEL_IN_GRID
    if not pictures[0].has_axes:
        return _PANEL_WITHOUT_AXES
    levels = pictures[0].y_axis.levels
    if levels and not pictures[0].y_axis.name:  # a list of named lines, each of which needs its name
        return _LONE_PANEL[0], min(max(len(levels) * _HEIGHT_OF_LEVEL, _LOWEST_PANEL), _TALLEST_PANEL)
    return _LONE_PANEL


def _write_title(plot: Plot, title: str, row: Sequence[Plot]) -> None:
    """Above the tallest key in its row of panels, so that their titles are level."""
    pad = _TITLE_GAP + max(map(key_height, row)) * POINTS_PER_INCH
    plot.axes.set_title(wrapped(legible(title, _WIDEST_TITLE), TITLE_SIZE, plot.width), y=1, pad=pad)


def _write_caption(figure: Figure, words: Caption, width: float) -> float:
    """From the bottom up. Returns its height, in inches."""
    height = 0.0
    parts = [(words.small_print, _SMALL_PRINT_SIZE, LIGHT.quiet), (words.main, SMALL_SIZE, LIGHT.text)]
    for paragraphs, size, colour in parts:
        if paragraphs:
            text = figure.text(
                _MARGIN,
                _MARGIN + height,
                "\n".join(wrapped(paragraph, size, width) for paragraph in paragraphs),
                transform=figure.dpi_scale_trans,
                fontsize=size,
                color=colour.hex,
                linespacing=_CAPTION_LINE_SPACING,
                verticalalignment="bottom",
            )
            height += text.get_window_extent().height / figure.dpi + _SMALL_PRINT_GAP
    return height
