"""A histogram's bars, and the upright lines that mark values among them."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from tui_regress.draw.figure import strokes
from tui_regress.draw.figure.plot import AREA_LAYER, Plot, colour_of
from tui_regress.views.marks import Bars, Upright

_GAP_WIDTH = 0.4
_OPACITY = 0.5  # so that the upright lines show against them


def draw_bars(plot: Plot, mark: Bars) -> None:
    if not mark.heights.any():
        return
    face = to_rgba(colour_of(mark), _OPACITY)
    edges = plot.across(mark.edges)
    plot.axes.bar(
        edges[:-1],
        plot.up(mark.heights),
        width=np.diff(edges),
        align="edge",
        color=face,
        edgecolor="white",
        linewidth=_GAP_WIDTH,
        zorder=plot.layer(AREA_LAYER),
    )
    plot.name(mark.name, Patch(facecolor=face, linewidth=0))


def draw_upright(plot: Plot, mark: Upright) -> None:
    path = (np.full(2, mark.x), np.array([plot.window.y.low, plot.window.y.high]))
    strokes.draw_paths(plot, mark, [path], dashed=False)
