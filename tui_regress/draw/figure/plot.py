"""One panel while it is being drawn.

matplotlib is given shares of the window, from 0 to 1, since it cannot place values that are huge or nearly equal.
"""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from msgspec import Struct, field
from numpy.typing import ArrayLike

from tui_regress.base.arrays import Floats
from tui_regress.base.window import Span, Window
from tui_regress.draw.figure.lettering import legible
from tui_regress.draw.palette import LIGHT
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Mark

# What lies over what. Within a layer, later marks are on top.
AREA_LAYER = 1
UNDER_POINTS_LAYER = 2
POINT_LAYER = 3
LINE_LAYER = 4
MARKER_LAYER = 5

MOST_DISTINCT_POINTS = 1500  # more are a crowd: one image inside the file, with haloes around the lines across it

_WIDEST_KEY_NAME = 90
_FARTHEST_SHARE = 1e6  # from the window; a renderer overflows on places much further out


def colour_of(mark: Mark) -> str:
    return LIGHT.colour_of(mark.role, mark.group).hex


def key_colour_of(mark: Mark) -> str:
    """Grey for a group's mark, whose one entry in the key serves every group."""
    return colour_of(mark) if mark.group is None else LIGHT.quiet.hex


class Plot(Struct, kw_only=True):
    axes: Axes
    window: Window
    width: float  # in inches
    height: float
    is_shaded: bool  # by a field, all over
    is_scene: bool  # in 3D: each mark hides those before it
    row_count: int  # of the points in all its marks
    label_count: int
    widest_label: float  # in inches
    key: dict[str, Artist] = field(default_factory=dict)

    @property
    def is_crowded(self) -> bool:
        return self.row_count > MOST_DISTINCT_POINTS

    def canvas(self, cells_per_inch: int) -> Canvas:
        return Canvas(self.window, columns=round(self.width * cells_per_inch), rows=round(self.height * cells_per_inch))

    def across(self, x: ArrayLike) -> Floats:
        return _shares(self.window.x, x)

    def up(self, y: ArrayLike) -> Floats:
        return _shares(self.window.y, y)

    def layer(self, usual: int) -> int:
        return AREA_LAYER if self.is_scene else usual

    def name(self, name: str, symbol: Artist, first: bool = False) -> None:
        """Adds it to the key, once, unless it has no name."""
        if name:
            entry = {legible(name, _WIDEST_KEY_NAME): symbol}
            self.key = entry | self.key if first else self.key | entry


def _shares(span: Span, values: ArrayLike) -> Floats:
    return np.clip(span.share(np.asarray(values, float)), -_FARTHEST_SHARE, _FARTHEST_SHARE)
