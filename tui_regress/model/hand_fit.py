"""Your line beside the best one: their losses, the map that holds both, and the steps between them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import round_step
from tui_regress.base.progress import spans
from tui_regress.base.rect import Rect
from tui_regress.model.derived import derived
from tui_regress.model.points import Canvas, canvas_in
from tui_regress.model.slice import Slice, pivots_at_mean, slice_of
from tui_regress.model.state import State
from tui_regress.model.ticks import Axis
from tui_regress.model.window import Span, Window
from tui_regress.stats import losses
from tui_regress.stats.distributions import joint_radius
from tui_regress.stats.line import Bowl, Line
from tui_regress.stats.losses import Loss

_MAP_POINTS = 320
_MAP_REACH = 1.15  # in the data's own spreads, on each side of the best line


class _AllPoints(NamedTuple):
    """A slice as the first argument of work on all its points."""

    view: Slice

    @property
    def size(self) -> int:
        return 20 * self.view.model.count  # the solvers pass over the points many times


@derived(keep=1, heavy=True)
def _coordinates(points: _AllPoints) -> tuple[Floats, Floats]:
    model = points.view.model
    parts = [points.view.points.at(span) for span in spans(model.count)]
    x, y = (np.concatenate(axis) for axis in zip(*parts, strict=True))
    return (x, y) if model.used is None else (x[model.used], y[model.used])


@derived(keep=4, heavy=True)
def _robust_line(points: _AllPoints, loss: Loss, start: Line) -> tuple[Line, float]:
    x, y = _coordinates(points)
    if loss == "Huber":
        line, corner = losses.huber(x, y, start)
        if corner:
            return line, corner
    return losses.least_absolute(x, y, start), 0.0


@derived(keep=4, heavy=True)
def _robust_sums(points: _AllPoints, line: Line, corner: float) -> tuple[float, float, float]:
    """The mean loss, and the means of the residuals' pull and of that pull times the distance from the line's x."""
    (x, y), sums = _coordinates(points), np.zeros(3)
    for span in spans(len(x)):
        residuals = y[span] - line.at(x[span])
        pull = np.clip(residuals, -corner, corner) if corner else np.sign(residuals)
        sums += losses.robust_losses(residuals, corner).sum(), pull.sum(), pull @ (x[span] - line.x)
    loss, pull_mean, moment = (sums / len(x)).tolist()
    return loss, pull_mean, moment


@derived(keep=2, heavy=True)
def _summarised(points: _AllPoints, line: Line) -> tuple[Floats, Floats, Floats]:
    return losses.summarised(*_coordinates(points), line, _MAP_POINTS)


@dataclass(frozen=True, eq=False)
class Surface:
    """One loss over all lines."""

    view: Slice
    bowl: Bowl
    loss: Loss

    @property
    def is_robust(self) -> bool:
        return self.loss in ("absolute", "Huber")

    @property
    def is_approximate(self) -> bool:
        return self.is_robust and self.bowl.n > _MAP_POINTS

    @cached_property
    def _optimum(self) -> tuple[Line | None, float]:
        if not self.bowl.x_size:
            return None, 0.0
        if self.is_robust:
            return _robust_line(_AllPoints(self.view), self.loss, self.bowl.best)
        return self.bowl.best if self.loss == "squared" else losses.perpendicular(self.bowl), 0.0

    @property
    def best(self) -> Line | None:
        return self._optimum[0]

    @property
    def corner(self) -> float:
        """The residual at which Huber's loss turns from square to straight; 0 for the other losses."""
        return self._optimum[1]

    @property
    def why_no_best(self) -> str:
        if self.bowl.n == 1:
            return "One point: every line through it fits, so none is best."
        if not self.bowl.x_size:
            return f"{self.view.predictor} is constant: every slope fits as well as any other."
        return "" if self.best else "The nearest line is vertical, or there is no one nearest line."

    def mean_loss(self, line: Line) -> float:
        if self.is_robust:
            return _robust_sums(_AllPoints(self.view), line, self.corner)[0]
        rms = self.bowl.rms_of(line) / (math.hypot(1, line.slope) if self.loss == "perpendicular" else 1)
        return rms * rms

    def over(self, slopes: Floats, heights: Floats, pivot: float) -> Floats:
        """The mean loss of a grid of lines. The two arrays broadcast to the grid's rows and columns."""
        if not self.is_robust:
            rms = self.bowl.rms(slopes, heights, pivot)
            return (rms / np.hypot(1, slopes) if self.loss == "perpendicular" else rms) ** 2
        x, y, weight = _summarised(_AllPoints(self.view), self.bowl.best)
        rows = zip(*np.broadcast_arrays(slopes, heights), strict=True)
        residuals = (y - w[:, None] * (x - pivot) - b[:, None] for w, b in rows)
        return np.array([losses.robust_losses(row, self.corner) @ weight / self.bowl.n for row in residuals])

    def downhill(self, line: Line, pivot: float) -> tuple[float, float]:
        """Minus half the gradient of the mean loss, by slope and by height at `pivot`, in the units of y."""
        bowl, best = self.bowl, self.bowl.best
        if self.is_robust:
            _, pull, moment = _robust_sums(_AllPoints(self.view), line, self.corner)
            size = 1.0 if self.corner else bowl.residual_size / 2  # a sign has no units of its own
            return size * (moment + pull * (line.x - pivot)), size * pull
        lift = best.y - line.at(best.x)
        by_slope = (best.slope - line.slope) * bowl.x_size * bowl.x_size + lift * (best.x - pivot)
        if self.loss == "perpendicular":  # less a positive factor, 1 + w², which would only slow the descent
            by_slope += line.slope * self.mean_loss(line)
        return by_slope, lift


@derived(keep=4)
def _surface(view: Slice, bowl: Bowl, loss: Loss) -> Surface:
    return Surface(view, bowl, loss)


@dataclass(frozen=True, eq=False)
class HandFit:
    state: State
    surface: Surface

    @property
    def bowl(self) -> Bowl:
        return self.surface.bowl

    @property
    def yours(self) -> Line:
        return self.state.doc.line or self.bowl.best

    @cached_property
    def at_mean(self) -> bool:
        return pivots_at_mean(self.state)

    @property
    def pivot(self) -> float:
        return self.bowl.best.x if self.at_mean else 0.0

    def spot(self, line: Line) -> tuple[float, float]:
        """A line's place on the map."""
        return line.slope, line.at(self.pivot)

    @cached_property
    def sizes(self) -> tuple[float, float]:
        """Of x and of y: their spreads, or failing that their magnitudes."""
        bowl = self.bowl
        return bowl.x_size or abs(bowl.best.x) / 4 or 1.0, bowl.y_size or abs(bowl.best.y) / 4 or 1.0

    @property
    def offset(self) -> float:
        """From the pivot to the mean of x, in spreads of x: what tilts the bowl into a valley."""
        return (self.bowl.best.x - self.pivot) / self.sizes[0]

    @cached_property
    def window(self) -> Window:
        """The map's ranges. They stay as they were while they hold both marks and suit the data."""
        (x_size, y_size), before = self.sizes, self.state.view.map_window
        best = self.spot(self.surface.best or self.bowl.best)
        reach = _MAP_REACH * y_size
        if self.state.doc.draws and self.bowl.residual_size:
            df = self.surface.view.model.fit.df
            reach = 2 * joint_radius(df) * self.bowl.residual_size / math.sqrt(df) * self._inflation()
        wanted = reach / x_size, reach * math.hypot(1, self.offset)
        away = [abs(mine - middle) for mine, middle in zip(self.spot(self.yours), best, strict=True)]
        halves = [half * max(1.0, *(1.3 * a / h for a, h in zip(away, wanted, strict=True))) for half in wanted]
        if before and all(
            span.holds(b, 0.08) and span.holds(m, 0.02) and 0.4 < span.length / 2 / half < 2.5
            for span, b, m, half in zip((before.x, before.y), best, self.spot(self.yours), halves, strict=True)
        ):
            return before
        return Window(*(Span.about(middle, half).rounded() for middle, half in zip(best, halves, strict=True)))

    def canvas(self, pane: Rect) -> Canvas:
        return canvas_in(pane.inside, self.window, Axis("w"), Axis("b"), 1)

    def _inflation(self) -> float:
        """How much the other predictors widen the slope's standard error."""
        view = self.surface.view
        fit, column = view.model.fit, view.model.column_of(view.predictor) or 0
        return max(1.0, float(np.hypot.reduce(fit.root[column]) * fit.spreads[column]))

    @property
    def steps(self) -> tuple[float, float]:
        """For the slope and for the height: each moves the line by about a tenth of the spread of y."""
        x_size, y_size = self.sizes
        size = y_size / 11 * 10 ** (self.state.view.step / 3)
        by_slope, by_height = (min(max(s, 1e-300), 1e300) for s in (size / x_size / math.hypot(1, self.offset), size))
        return round_step(by_slope), round_step(by_height)

    @property
    def learning_rate(self) -> float:
        """For x in units of its spread. At first just low enough to converge, so that the valley shows as a zigzag."""
        trace = 2 + self.offset * self.offset
        steepest = trace / 2 * (1 + math.sqrt(max(1 - 4 / trace / trace, 0.0)))
        return float(min(0.88 / steepest, 0.18) * 1.25**self.state.view.rate)


@derived(keep=2)
def hand_fit(state: State) -> HandFit | None:
    view = slice_of(state)
    return HandFit(state, _surface(view, view.bowl, state.doc.loss)) if view.bowl else None
