"""A picture as marks in the data's units. `draw.painter` turns one into cells.

Nothing here knows of cells or colours. A mark's role says what it stands for, and a painter chooses how that looks.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.window import Window
from tui_regress.regression.model import Model
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas
from tui_regress.views.points import Cloud, Points, cloud
from tui_regress.views.ticks import Axis

Path = tuple[Floats, Floats]  # x and y; NaN breaks it

_CAP_SHARE = 0.3  # of an estimate's bar


class Role(Enum):
    DATA = auto()
    YOURS = auto()  # your line, drawn thick
    BEST = auto()  # the best line, beside yours
    MODEL = auto()  # what the model fits, where there is no line of yours; drawn thick
    RESIDUAL = auto()
    BAND = auto()  # of uncertainty
    SAMPLE = auto()  # the fit to another sample
    TRUTH = auto()
    TRAIL = auto()  # of gradient descent
    GUIDE = auto()  # what points are judged against, such as a smoother
    REFERENCE = auto()  # a quiet line or label, such as zero
    SELECTED = auto()
    EXCLUDED = auto()


class Shape(Enum):
    DOT = auto()
    SMALL_DOT = auto()
    HOLLOW = auto()
    RING = auto()
    PLUS = auto()
    CROSS = auto()
    STAR = auto()
    GRAB = auto()


class Mark(Struct, frozen=True, eq=False, kw_only=True):
    role: Role
    name: str = ""  # in the key; a mark without one is left out of it
    group: int | None = None  # which of the plot's groups it belongs to, whose colour it then takes


class RowPoints(Mark, frozen=True, eq=False, kw_only=True):
    """A model's rows, however many. The excluded ones are shown apart."""

    role: Role = Role.DATA
    model: Model
    points: Points
    group_names: tuple[str, ...] = ()  # in the order of `points.group_at`
    weights_name: str = ""  # given if the picture should show which rows are heavy
    forms_curve: bool = False  # as in a Q-Q plot: they are placed finely even if few, and no line hides them

    def counted_on(self, canvas: Canvas) -> Cloud:
        """At any resolution. Raises `Pending` while many rows are counted."""
        return cloud(self.model, self.points, canvas)


class Stroke(Mark, frozen=True, eq=False, kw_only=True):
    dashed: bool = False
    named_at_end: bool = False  # and in the key only if there is no room there


class Lines(Stroke, frozen=True, eq=False, kw_only=True):
    """Straight, and across the whole window."""

    lines: tuple[Line, ...]


class Curves(Stroke, frozen=True, eq=False, kw_only=True):
    paths: Sequence[Path]


class Segments(Mark, frozen=True, eq=False, kw_only=True):
    x: Floats
    y: Floats
    end_x: Floats
    end_y: Floats

    @property
    def path(self) -> Path:
        return _as_path(self.x, self.y, self.end_x, self.end_y)


class Squares(Mark, frozen=True, eq=False, kw_only=True):
    """Square as they are seen. One side of each runs from (x, foot) to (x, foot + side)."""

    x: Floats
    foot: Floats
    side: Floats
    lies_left: Mask  # of that side, where there is room


class Band(Mark, frozen=True, eq=False, kw_only=True):
    x: Floats  # ascending
    low: Floats
    high: Floats
    filled: bool = True  # where a painter can do so finely; otherwise its edges are dashed


class Intervals(Mark, frozen=True, eq=False, kw_only=True):
    """At each x, a level bar at the estimate and an upright one over its interval. NaN for no interval."""

    x: Floats
    estimate: Floats
    low: Floats
    high: Floats
    half_width: float

    @property
    def bars(self) -> Path:
        return _as_path(self.x - self.half_width, self.estimate, self.x + self.half_width, self.estimate)

    @property
    def whiskers(self) -> list[Path]:
        """The uprights, and the caps at their two ends."""
        cap = self.half_width * _CAP_SHARE
        return [
            _as_path(self.x, self.low, self.x, self.high),
            _as_path(self.x - cap, self.low, self.x + cap, self.low),
            _as_path(self.x - cap, self.high, self.x + cap, self.high),
        ]


class Bars(Mark, frozen=True, eq=False, kw_only=True):
    """Side by side, standing on 0, which is the bottom of the window."""

    edges: Floats  # one more than the bars
    heights: Floats


class Upright(Mark, frozen=True, eq=False, kw_only=True):
    """A line from the bottom of the window to its top."""

    x: float


class Markers(Mark, frozen=True, eq=False, kw_only=True):
    places: Sequence[tuple[float, float]]
    shape: Shape
    label: str = ""  # written beside each


class Label(Mark, frozen=True, eq=False, kw_only=True):
    """Centred on its place."""

    role: Role = Role.REFERENCE
    x: float
    y: float
    text: str


class Dots(Mark, frozen=True, eq=False, kw_only=True):
    """Points that are placed already, a few thousand at most."""

    role: Role = Role.DATA
    x: Floats
    y: Floats
    hollow: bool = False
    dimmed: bool = False  # they lie behind a surface
    weights: Floats | None = None  # for a mean of 1
    rows_each: float = 1.0  # above 1, they are a sample that stands for a crowd


class Polygons(Mark, frozen=True, eq=False, kw_only=True):
    """Filled, each over those before it: with a tint of the role's colour, or solidly from the loss map's ramp."""

    x: Floats  # (corners, count)
    y: Floats
    groups: Ints | None = None  # for each, the group whose colour tints it
    shares: Floats | None = None  # of the way up the ramp, for each
    in_shadow: Mask | None = None  # which of those with a share are drawn darker
    low: str = ""  # what the ends of the ramp stand for
    high: str = ""


class Shading(NamedTuple):
    shares: Floats  # (rows, columns), from the top left: 0 at the low end of the scale and 1 at or past the high end
    low: str  # what the ends of the scale stand for
    high: str
    label_at: Callable[[float], str] | None = None  # for a share between the ends, where the values may be shown


class Field(Mark, frozen=True, eq=False, kw_only=True):
    """A value at every place in the window."""

    role: Role = Role.DATA
    shading_on: Callable[[Canvas], Shading]  # at any resolution


class Picture(Struct, frozen=True, eq=False, kw_only=True):
    title: str
    x_axis: Axis  # an axis's name is its title
    y_axis: Axis
    window: Window
    marks: Sequence[Mark]  # from the bottom up, except that a painter may lift points over the lines that cross them
    notes: Sequence[str] = ()  # what a reader must know, such as what is held
    warning: str = ""  # why something that belongs here is missing
    has_axes: bool = True  # a 3D scene brings its own, as marks
    equal_scales: bool = False  # a unit of x should look as long as a unit of y


def _as_path(x: Floats, y: Floats, end_x: Floats, end_y: Floats) -> Path:
    gaps = np.full(len(x), np.nan)
    return np.column_stack([x, end_x, gaps]).ravel(), np.column_stack([y, end_y, gaps]).ravel()
