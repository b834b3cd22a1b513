"""A histogram's bars, and the upright lines that mark values among them."""

import numpy as np
from matplotlib.patches import Patch

from tui_regress.draw.figure import strokes
from tui_regress.draw.figure.plot import AREA_LAYER, Plot, colour_of
from tui_regress.views.marks import Bars, Upright

_GAP_WIDTH = 0.4


def draw_bars(plot: Plot, mark: Bars) -> None:
    edges = plot.across(mark.edges)
    plot.axes.bar(
        edges[:-1],
        plot.up(mark.heights),
        width=np.diff(edges),
        align="edge",
        color=colour_of(mark),
        edgecolor="white",
        linewidth=_GAP_WIDTH,
        zorder=plot.layer(AREA_LAYER),
    )
    plot.name(mark.name, Patch(facecolor=colour_of(mark), linewidth=0))


def draw_upright(plot: Plot, mark: Upright) -> None:
    path = (np.full(2, mark.x), np.array([plot.window.y.low, plot.window.y.high]))
    strokes.draw_paths(plot, mark, [path], dashed=False)
