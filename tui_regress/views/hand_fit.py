"""Your line beside the best one: their places on the loss map, and the steps that move yours."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, digits_to_resolve, round_step
from tui_regress.base.rect import Rect
from tui_regress.base.text import width
from tui_regress.base.window import LARGEST_VALUE, Span, Window
from tui_regress.formula.tree import Tree
from tui_regress.regression import transforms
from tui_regress.regression.errors.table import covariance_of
from tui_regress.state.state import State
from tui_regress.stats.distributions import joint_radius
from tui_regress.stats.line import Bowl, Line
from tui_regress.stats.triangle import norm, triangle_of
from tui_regress.views.canvas import Canvas, canvas_in
from tui_regress.views.loss_surface import LossSurface, loss_surface
from tui_regress.views.model_slice import ModelSlice, pivots_at_mean, slice_of
from tui_regress.views.ticks import Axis

_MAP_REACH = 1.15  # in spreads of y, on each side of the best line
_ROOM_BEYOND_YOURS = 1.3
_MARGIN_FOR_BEST = 0.08
_MARGIN_FOR_YOURS = 0.02
_MOST_MAP_MISFIT = 2.5  # the map is rescaled once it is this many times too large or too small

_STEPS_PER_SPREAD = 11
_NOTCHES_PER_TENFOLD = 3
_RATE_PER_NOTCH = 1.25
_SHARE_OF_STABLE_RATE = 0.88
_HIGHEST_FIRST_RATE = 0.18

_EQUATION_STEPS_PER_SPREAD = 1000
_ROUNDING_RATIO = 1e-14
_CONTOUR_POINTS = 37


class MapPlace(NamedTuple):
    """A line, as the map and the sliders have it."""

    slope: float
    height: float  # at the pivot


class HandFit(Struct, frozen=True, eq=False, dict=True):
    state: State
    surface: LossSurface

    @property
    def model_slice(self) -> ModelSlice:
        return self.surface.model_slice

    @property
    def bowl(self) -> Bowl:
        return self.surface.bowl

    @property
    def yours(self) -> Line:
        """Until you move it, it is the best line; the least-squares one stands in while there is no other."""
        return self.state.doc.line or if_ready(lambda: self.surface.best) or self.bowl.best

    @cached_property
    def pivots_at_mean(self) -> bool:
        return pivots_at_mean(self.state)

    @property
    def pivot(self) -> float:
        """The x at which a line's height is b."""
        return self.bowl.best.x if self.pivots_at_mean else 0.0

    def place_of(self, line: Line) -> MapPlace:
        return MapPlace(line.slope, line.at(self.pivot))

    @property
    def x_scale(self) -> float:
        """The spread of x; for a constant, something of its size."""
        return self.bowl.x_size or abs(self.bowl.best.x) / 4 or 1.0

    @property
    def y_scale(self) -> float:
        return self.bowl.y_size or abs(self.bowl.best.y) / 4 or 1.0

    @property
    def pivot_distance(self) -> float:
        """From the pivot to the mean of x, in spreads of x. The greater it is, the more the bowl is a valley."""
        return (self.bowl.best.x - self.pivot) / self.x_scale

    @property
    def step_factor(self) -> float:
        """By which the user has made steps coarser."""
        return float(10 ** (self.state.view.step_notches / _NOTCHES_PER_TENFOLD))

    @cached_property
    def steps(self) -> MapPlace:
        """Each moves the line by about a tenth of the spread of y."""
        height_step = self.y_scale / _STEPS_PER_SPREAD * self.step_factor
        slope_step = height_step / self.x_scale / math.hypot(1, self.pivot_distance)
        return MapPlace(_round_step_in_range(slope_step), _round_step_in_range(height_step))

    @property
    def learning_rate(self) -> float:
        """For x in units of its spread. At first just low enough to converge, so that the valley shows as a zigzag."""
        # Half the Hessian has this trace and a determinant of 1. Descent diverges at 1 over its larger eigenvalue.
        trace = 2 + self.pivot_distance * self.pivot_distance
        larger_eigenvalue = trace / 2 * (1 + math.sqrt(max(1 - 4 / trace / trace, 0.0)))
        first_rate = min(_SHARE_OF_STABLE_RATE / larger_eigenvalue, _HIGHEST_FIRST_RATE)
        return float(first_rate * _RATE_PER_NOTCH**self.state.view.rate_notches)

    @cached_property
    def map_window(self) -> Window:
        """The map's ranges. They stay as they were while they hold both lines and suit the data."""
        before = self.state.view.map_window
        walk = self.state.map_walk
        if before and walk and walk.doc is self.state.doc and walk.is_on_map:
            return before

        best = self.place_of(self.surface.best or self.bowl.best)
        yours = self.place_of(self.yours)
        reach = self._map_reach()
        half_width = reach / self.x_scale
        half_height = reach * math.hypot(1, self.pivot_distance)
        widening = max(
            1.0,
            _ROOM_BEYOND_YOURS * abs(yours.slope - best.slope) / half_width,
            _ROOM_BEYOND_YOURS * abs(yours.height - best.height) / half_height,
        )
        half_width *= widening
        half_height *= widening

        if (
            before
            and _still_suits(before.x, best.slope, yours.slope, half_width)
            and _still_suits(before.y, best.height, yours.height, half_height)
        ):
            return before
        return Window(Span.centred(best.slope, half_width).rounded(), Span.centred(best.height, half_height).rounded())

    def map_canvas(self, pane: Rect) -> Canvas:
        label_rows = 1  # the map has no axis line
        return canvas_in(pane.inside, self.map_window, Axis("w"), Axis("b"), label_rows)

    def confidence_contour(self) -> tuple[Floats, Floats]:
        """Slopes and heights around their joint 95% region, from the whole model's covariance."""
        model = self.model_slice.model
        best = self.bowl.best
        covariance = covariance_of(model)
        design_at_mean = self.model_slice.design_at(np.array([best.x]))
        directions = np.array(
            [model.fit.shifted_root[self.model_slice.slope_column], model.fit.basis(design_at_mean)[0]]
        )
        shape = triangle_of((directions @ covariance.root).T).T
        angles = np.linspace(0, 2 * np.pi, _CONTOUR_POINTS)
        slope_changes, changes_at_mean = shape @ [np.cos(angles), np.sin(angles)] * joint_radius(covariance.df)
        heights = best.at(self.pivot) + changes_at_mean + slope_changes * (self.pivot - best.x)
        return best.slope + slope_changes, heights

    def equation(self, room: int | None = None) -> str:
        """Of your line, in the formula's terms. Columns are called x and y if their names would not fit in `room`.

        By default that is half the screen.
        """
        formula = self.model_slice.model.formula
        x = transforms.sole_variable(formula, self.model_slice.predictor)
        assert x is not None
        y = formula.response
        in_full = self._equation_in(x.written, y.label)
        if width(in_full) <= (self.state.size.width // 2 if room is None else room):
            return in_full
        short_y = _with_column_called("y", y.tree) if len(y.columns) == 1 else "y"
        return self._equation_in(_with_column_called("x", x.tree), short_y)

    def _equation_in(self, x: str, y: str) -> str:
        """With the digits to reproduce the line across the data."""
        line = self.yours
        x_step = self.x_scale / _EQUATION_STEPS_PER_SPREAD
        y_step = self.y_scale / _EQUATION_STEPS_PER_SPREAD
        pivot = float(f"{self.pivot:.{digits_to_resolve(self.pivot, x_step, 5)}g}")
        height = height_without_rounding_noise(line, pivot)
        slope_step = y_step / (abs(self.bowl.best.x - pivot) + self.x_scale)
        slope_text = brief(line.slope, digits_to_resolve(line.slope, slope_step, 5))
        x_text = f"({x} {_signed(-pivot, x_step)})" if pivot else f" {x}"
        return f"{y} = {slope_text}{x_text} {_signed(height, y_step)}"

    def _map_reach(self) -> float:
        """In the units of y. While other samples' lines show, the map closes in on their scatter."""
        if not (self.state.doc.sample_lines and self.bowl.residual_size):
            return _MAP_REACH * self.y_scale
        fit = self.model_slice.model.fit
        column = self.model_slice.slope_column
        widening_by_others = max(1.0, norm(fit.shifted_root[column]) * float(fit.design_spreads[column]))
        return 2 * joint_radius(fit.df) * self.bowl.residual_size / math.sqrt(fit.df) * widening_by_others


@cached(keep=2)
def hand_fit(state: State) -> HandFit | None:
    """None where a straight line has no meaning. `ModelSlice.why_no_line` says why."""
    surface = loss_surface(slice_of(state), state.doc.loss)
    return HandFit(state, surface) if surface else None


def height_without_rounding_noise(line: Line, x: float) -> float:
    """0, not 3e-17, where the line passes through (x, 0)."""
    height = line.at(x)
    return height if abs(height) > _ROUNDING_RATIO * abs(line.slope * (line.x - x)) else 0.0


def _with_column_called(name: str, tree: Tree) -> str:
    if tree.operation.column is not None:
        return name
    return "".join(piece if isinstance(piece, str) else _with_column_called(name, piece) for piece in tree.pieces)


def _signed(value: float, step: float) -> str:
    sign = "-" if value < 0 else "+"
    return f"{sign} {brief(abs(value), digits_to_resolve(value, step, 5))}"


def _round_step_in_range(size: float) -> float:
    return round_step(min(max(size, 1 / LARGEST_VALUE), LARGEST_VALUE))


def _still_suits(span: Span, best: float, yours: float, wanted_half_length: float) -> bool:
    holds_both = span.holds(best, _MARGIN_FOR_BEST) and span.holds(yours, _MARGIN_FOR_YOURS)
    return holds_both and 1 / _MOST_MAP_MISFIT < span.length / 2 / wanted_half_length < _MOST_MAP_MISFIT
