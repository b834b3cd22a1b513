"""One loss, as a function of the line: its value, its gradient and its minimum."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.progress import spans
from tui_regress.stats import losses
from tui_regress.stats.least_absolute import least_absolute
from tui_regress.stats.line import Bowl, Line
from tui_regress.stats.losses import Loss
from tui_regress.views.model_slice import ModelSlice

_MOST_MAP_POINTS = 320
_SOLVER_PASSES = 20  # about how often the solvers go over the points


class _Minimum(NamedTuple):
    line: Line | None
    corner: float = 0.0


class _WeightedPoints(NamedTuple):
    x: Floats
    y: Floats
    weights: Floats | None


class _RobustMeans(NamedTuple):
    loss: float
    pull: float  # a residual's pull is the derivative of its loss, up to a factor
    moment: float  # of the pull, about the line's own x


class Downhill(NamedTuple):
    """Minus half the gradient of the mean loss, in the units of y."""

    by_slope: float
    by_height: float


class LossSurface(Struct, frozen=True, eq=False, dict=True):
    model_slice: ModelSlice
    bowl: Bowl
    loss: Loss

    @property
    def is_robust(self) -> bool:
        """A robust loss needs the points themselves. The others follow from the bowl."""
        return self.loss in ("absolute", "Huber")

    @property
    def is_approximate(self) -> bool:
        """Whether `mean_losses` is."""
        return self.is_robust and self.bowl.n > _MOST_MAP_POINTS

    @property
    def best(self) -> Line | None:
        return self._minimum.line

    @property
    def corner(self) -> float:
        """The residual at which Huber's loss turns from square to straight; 0 for the other losses."""
        return self._minimum.corner

    @property
    def why_no_best(self) -> str:
        if self.bowl.n == 1:
            return "One point: every line through it fits, so none is best."
        if not self.bowl.x_size:
            return f"{self.model_slice.predictor} is constant: every slope fits as well as any other."
        if not self.best:
            return "The nearest line is vertical, or there is no one nearest line."
        return ""

    def mean_loss(self, line: Line) -> float:
        if self.is_robust:
            return _robust_means(self.model_slice, line, self.corner).loss
        rms = self.bowl.rms_of(line)
        if self.loss == "perpendicular":
            rms /= math.hypot(1, line.slope)
        return rms * rms

    def mean_losses(self, slopes: Floats, heights: Floats, pivot: float) -> Floats:
        """Of a grid of lines, with their heights at `pivot`. The two arrays broadcast to the grid."""
        if not self.is_robust:
            rms = self.bowl.rms(slopes, heights, pivot)
            if self.loss == "perpendicular":
                rms = rms / np.hypot(1, slopes)
            return rms**2
        x, y, weight = _representative_points(self.model_slice, self.bowl.best)
        grid = []
        for row_slopes, row_heights in zip(*np.broadcast_arrays(slopes, heights), strict=True):
            residuals = y - row_slopes[:, None] * (x - pivot) - row_heights[:, None]
            grid.append(losses.robust_losses(residuals, self.corner) @ weight / self.bowl.total_weight)
        return np.array(grid)

    def downhill(self, line: Line, pivot: float) -> Downhill:
        bowl = self.bowl
        if self.is_robust:
            means = _robust_means(self.model_slice, line, self.corner)
            scale = 1.0 if self.corner else bowl.residual_size / 2  # a sign has no units of its own
            return Downhill(scale * (means.moment + means.pull * (line.x - pivot)), scale * means.pull)
        best = bowl.best
        by_height = best.y - line.at(best.x)
        by_slope = (best.slope - line.slope) * bowl.x_size * bowl.x_size + by_height * (best.x - pivot)
        if self.loss == "perpendicular":  # less a positive factor, 1 + w², which would only slow the descent
            by_slope += line.slope * self.mean_loss(line)
        return Downhill(by_slope, by_height)

    @cached_property
    def _minimum(self) -> _Minimum:
        if not self.bowl.x_size:
            return _Minimum(None)
        if self.is_robust:
            return _robust_minimum(self.model_slice, self.loss, self.bowl.best)
        if self.loss == "perpendicular":
            return _Minimum(losses.perpendicular(self.bowl))
        return _Minimum(self.bowl.best)


@cached(keep=4)
def loss_surface(model_slice: ModelSlice, loss: Loss) -> LossSurface | None:
    """None where a straight line has no meaning."""
    return LossSurface(model_slice, model_slice.bowl, loss) if model_slice.bowl else None


def _solver_cells(model_slice: ModelSlice) -> int:
    return _SOLVER_PASSES * model_slice.model.row_count


@cached(keep=1, cells=_solver_cells)
def _used_points(model_slice: ModelSlice) -> _WeightedPoints:
    model = model_slice.model
    parts = [model_slice.points.at(span) for span in spans(model.row_count)]
    used = slice(None) if model.used is None else model.used
    weights = model.rows.weights(slice(None))
    return _WeightedPoints(
        x=np.concatenate([x for x, _ in parts])[used],
        y=np.concatenate([y for _, y in parts])[used],
        weights=None if weights is None else weights[used],
    )


@cached(keep=4, cells=_solver_cells)
def _robust_minimum(model_slice: ModelSlice, loss: Loss, start: Line) -> _Minimum:
    x, y, weights = _used_points(model_slice)
    if loss == "Huber":
        line, corner = losses.huber(x, y, start, weights)
        if corner:  # with none, Huber's loss is the absolute loss
            return _Minimum(line, corner)
    return _Minimum(least_absolute(x, y, start, weights))


@cached(keep=4, cells=_solver_cells)
def _robust_means(model_slice: ModelSlice, line: Line, corner: float) -> _RobustMeans:
    x, y, weights = _used_points(model_slice)
    totals = np.zeros(len(_RobustMeans._fields))
    for span in spans(len(x)):
        residuals = y[span] - line.at(x[span])
        row_losses = losses.robust_losses(residuals, corner)
        pulls = np.clip(residuals, -corner, corner) if corner else np.sign(residuals)
        if weights is not None:
            row_losses *= weights[span]
            pulls *= weights[span]
        totals += [row_losses.sum(), pulls.sum(), pulls @ (x[span] - line.x)]
    return _RobustMeans(*(totals / model_slice.model.fit.total_weight).tolist())


@cached(keep=2, cells=_solver_cells)
def _representative_points(model_slice: ModelSlice, line: Line) -> tuple[Floats, Floats, Floats]:
    x, y, weights = _used_points(model_slice)
    return losses.summarised(x, y, line, _MOST_MAP_POINTS, weights)
