"""The line that another sample would have given."""

import math
from dataclasses import replace

import numpy as np

from tui_regress.base.cache import cached
from tui_regress.data.edits import Edits, noisy_table
from tui_regress.data.simulate import Simulation
from tui_regress.regression.errors.clustered import clusters_of
from tui_regress.regression.fitting import fit_afresh
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.fit import Fit
from tui_regress.stats.line import Line
from tui_regress.stats.solve import fit_resample
from tui_regress.views.model_slice import ModelSlice

_TRIES_PER_SAMPLE = 8  # a bootstrap sample can happen to hold one value of x alone
_SEED_STRIDE = 7919


def true_model(request: ModelRequest) -> Simulation | None:
    """What generated the data, so long as no point has been moved or added by hand."""
    return None if request.edits.changed else request.data.source.simulation


def true_line(request: ModelRequest) -> Line | None:
    simulation = request.data.source.simulation
    if simulation is None or len(simulation.predictors) != 1 or request.formula.text != "y ~ x":
        return None
    intercept, slope = simulation.coefficients
    return Line(slope, 0.0, intercept)


def next_sample_line(model_slice: ModelSlice, samples_so_far: int) -> Line | None:
    """From the true model if it is known, and otherwise by bootstrap."""
    first_seed = 1 + _TRIES_PER_SAMPLE * samples_so_far
    for seed in range(first_seed, first_seed + _TRIES_PER_SAMPLE):
        line = _sample_line(model_slice, seed)
        if line:
            return line
    return None


@cached(keep=_TRIES_PER_SAMPLE, cells=lambda model_slice: model_slice.model.cell_count)
def _sample_line(model_slice: ModelSlice, seed: int) -> Line | None:
    model = model_slice.model
    if model_slice.bowl is None:
        return None
    simulation = true_model(model.request)
    fit = _fit_to_new_draw(model, simulation, seed) if simulation else _fit_to_bootstrap_sample(model, seed)
    if fit is None or math.isnan(fit.coefficients[model_slice.slope_column]):
        return None
    x_mean = model_slice.bowl.best.x
    design = model_slice.design_at(np.array([x_mean]))
    height = model_slice.bowl.best.y + float((fit.predict(design) - model.fit.predict(design))[0])
    return Line(float(fit.coefficients[model_slice.slope_column]), x_mean, height)


def _fit_to_new_draw(model: Model, simulation: Simulation, seed: int) -> Fit | None:
    request = model.request
    table = replace(simulation, seed=simulation.seed + _SEED_STRIDE * seed).draw()
    data = replace(request.data, table=noisy_table(table, request.edits.noise, seed + 1))
    other = fit_afresh(replace(request, data=data, edits=Edits()))
    return other.fit if other.spec.names == model.spec.names else None


def _fit_to_bootstrap_sample(model: Model, seed: int) -> Fit:
    """Whole clusters are drawn if the errors are clustered, so that the lines scatter as those errors say."""
    random = np.random.default_rng(seed)
    clusters = clusters_of(model)
    unit_count = clusters[0].count if clusters else model.fit.n
    times_drawn = np.bincount(random.integers(unit_count, size=unit_count), minlength=unit_count)
    copies = np.zeros(model.row_count, np.intp)
    used = slice(None) if model.used is None else model.used
    copies[used] = times_drawn[clusters[0].codes] if clusters else times_drawn
    return fit_resample(model, model.fit.centring, model.rows.precision, copies)
