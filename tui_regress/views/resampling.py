"""The lines that other samples would have given, and those that shuffles of y give."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.cache import Cache, cached
from tui_regress.base.progress import tick
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model
from tui_regress.regression.plain_rows import fit_rows, plain_rows, request_like
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.resamples import Method, Original, Resample, sampling_method, shuffling_method
from tui_regress.state.document import Draw
from tui_regress.stats.inference import coefficient_tests
from tui_regress.stats.line import Line
from tui_regress.views.model_slice import ModelSlice

_MOST_FAILURES_IN_A_ROW = 30  # a bootstrap sample can happen to hold one value of x alone
_CELLS_AS_SLOW_AS_A_SMALL_FIT = 20_000
_MOST_SHOWN_POINTS = 600


class Batch(NamedTuple):
    """Some draws that are wanted."""

    model_slice: ModelSlice
    is_shuffled: bool
    first_seed: int
    size: int


class DrawnPoints(NamedTuple):
    """Where rows lie about their own line, as the Fit page's plot would show them."""

    x: Floats
    y: Floats
    times_drawn: Ints | None = None  # in a bootstrap, for each original row; 0 for one that it left out


class _Drawn(NamedTuple):
    draws: tuple[Draw, ...]
    last_points: DrawnPoints | None  # None if the draws are fewer than were wanted


def true_line(request: ModelRequest) -> Line | None:
    simulation = request.data.source.simulation
    if simulation is None or len(simulation.predictors) != 1 or request.formula.text != "y ~ x":
        return None
    intercept, slope = simulation.coefficients
    return Line(slope, 0.0, intercept)


def method_of(model: Model, is_shuffled: bool) -> Method:
    return shuffling_method(model) if is_shuffled else sampling_method(model)


def draws_of(batch: Batch) -> tuple[Draw, ...]:
    """Fewer than are wanted, if sample after sample gives no slope."""
    return _drawn(batch).draws


def drawn_points(model_slice: ModelSlice, is_shuffled: bool, draw: Draw) -> DrawnPoints | None:
    """Made again from the draw's seed, unless it has just been drawn alone. Of many rows, a few hundred."""
    if draw.seed is None:
        return None
    return _drawn(Batch(model_slice, is_shuffled, draw.seed, size=1)).last_points


@cached(keep=4, cells=lambda batch: batch.size * (batch.model_slice.model.cell_count + _CELLS_AS_SLOW_AS_A_SMALL_FIT))
def _drawn(batch: Batch) -> _Drawn:
    model_slice = batch.model_slice
    method = method_of(model_slice.model, batch.is_shuffled)
    request = request_like(model_slice.model)
    original = Original(model_slice.model, plain_rows(model_slice.model), model_slice.slope_column)
    draws: list[Draw] = []
    seed = batch.first_seed
    failures = 0
    while failures < _MOST_FAILURES_IN_A_ROW:
        tick(len(draws) / batch.size)
        resample = method.resample(original, seed)
        with Cache().in_use():  # so that these fits do not crowd out the results that are on screen
            other = fit_rows(resample.rows, request)
            draw = _draw_of(model_slice, other, seed)
        failures = 0 if draw else failures + 1
        if draw:
            draws.append(draw)
            if len(draws) == batch.size:
                return _Drawn(tuple(draws), _points_of(model_slice, resample, other, draw))
        del resample, other  # or two samples would be in memory at once
        seed += 1
    return _Drawn(tuple(draws), None)


def _points_of(model_slice: ModelSlice, resample: Resample, other: Model, draw: Draw) -> DrawnPoints:
    if resample.picked is not None:
        used_rows = _used_rows(model_slice.model)
        times_drawn = np.bincount(resample.picked, minlength=len(used_rows))
        x, y = model_slice.points.at(_thinned(used_rows))
        return DrawnPoints(x, y, _thinned(times_drawn))
    block = other.read(_thinned(_used_rows(other)))
    x = block.design[:, model_slice.slope_column]
    return DrawnPoints(x, draw.line.at(x) + other.fit.residuals(block))


def _draw_of(model_slice: ModelSlice, other: Model, seed: int) -> Draw | None:
    """None if the other rows give no slope."""
    assert model_slice.bowl is not None
    column = model_slice.slope_column
    slope = float(other.fit.coefficients[column])
    if math.isnan(slope):
        return None
    best = model_slice.bowl.best
    design = model_slice.design_at(np.array([best.x]))
    height = best.y + float((other.fit.predict(design) - model_slice.model.fit.predict(design))[0])
    margin = float(coefficient_tests(other.fit, covariance_of(other)).margin[column])
    return Draw(line=Line(slope, best.x, height), margin=margin if math.isfinite(margin) else None, seed=seed)


def _used_rows(model: Model) -> Ints:
    return np.arange(model.row_count) if model.used is None else np.flatnonzero(model.used)


def _thinned(values: Ints) -> Ints:
    return values[:: math.ceil(len(values) / _MOST_SHOWN_POINTS)]
