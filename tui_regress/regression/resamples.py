"""Ways to make other rows from a model's own: samples that might have been, and samples with no effect of x."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.edits import noisy_table
from tui_regress.data.simulate import Simulation
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.newey_west import NEWEY_WEST, lag_count
from tui_regress.regression.in_fit import only_in_fit
from tui_regress.regression.model import Model
from tui_regress.regression.plain_rows import PlainRows
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.absorb.groups import Groups, is_nested
from tui_regress.stats.added_variable import beyond_other_columns

_SEED_STRIDE = 7919


class Original(Struct, frozen=True, eq=False, dict=True):
    """What other samples are made from."""

    model: Model
    rows: PlainRows
    column: int  # of the design: the x whose slope is followed

    @cached_property
    def residuals(self) -> Floats:
        return self.rows.response - self.model.fit.predict(self.rows.design)

    @cached_property
    def residuals_without_x(self) -> Floats:
        """Of the model that lacks x, with no refit: the full model's, plus the part of the fit that x alone gives."""
        fit = self.model.fit
        x_beyond_others = beyond_other_columns(fit, self.column, self.rows.design)
        return self.residuals + float(fit.coefficients[self.column]) * x_beyond_others


class Resample(NamedTuple):
    rows: PlainRows
    picked: Ints | None = None  # which of the original rows these are, in a bootstrap


class Method(Struct, frozen=True):
    description: str  # follows "Sample 3:" or "Shuffle 3:"
    resample: Callable[[Original, int], Resample]  # given a seed


def true_model(request: ModelRequest) -> Simulation | None:
    """What generated the data, if its slopes are the very ones that this model estimates."""
    simulation = request.data.source.simulation
    formula = request.formula
    if simulation is None or request.edits.changed or request.where or request.weights or request.errors.clusters:
        return None
    if formula.absorbed or formula.response.label != "y":
        return None
    if any(dose.relative or dose.column != "y" for dose in request.edits.noise):
        return None
    terms = {term.label for term in formula.terms}
    is_whole_model = terms == set(simulation.predictors)
    # Normal predictors are independent, so leaving one out does not bias the others.
    leaves_out_independent = terms < set(simulation.predictors) and not simulation.even
    has_only_terms = set(formula.predictors) == terms and len(formula.evaluated) == len(terms) + 1
    return simulation if has_only_terms and (is_whole_model or leaves_out_independent) else None


def sampling_method(model: Model) -> Method:
    """One whose slopes scatter as the model's kind of errors says."""
    errors = model.request.errors
    if len(errors.clusters) > 1:
        raise InputError("No resampling here keeps two kinds of cluster whole. H chooses one.")
    if true_model(model.request):
        return _FROM_TRUE_MODEL
    if errors.clusters:
        return _CLUSTER_BOOTSTRAP
    if errors.kind == NEWEY_WEST.name:
        return _BLOCK_BOOTSTRAP
    return _WILD_BOOTSTRAP if model.absorbed else _ROW_BOOTSTRAP


def shuffling_method(model: Model) -> Method:
    """One that is valid under all that the model's kind of errors allows."""
    errors = model.request.errors
    if len(errors.clusters) > 1:
        raise InputError("No shuffle keeps two kinds of cluster whole. H chooses one.")
    if errors.kind == NEWEY_WEST.name:
        raise InputError("Shuffling would break a series' order in time. H changes the errors.")
    if errors.clusters:
        return _CLUSTER_SIGN_FLIPS
    if errors.kind != CLASSICAL.name:
        return _SIGN_FLIPS
    is_simple = model.coefficient_count == 2 and not model.absorbed and not model.request.weights
    return _SHUFFLED_Y if is_simple else _SHUFFLED_RESIDUALS


def _from_true_model(original: Original, seed: int) -> Resample:
    model = original.model
    simulation = true_model(model.request)
    assert simulation is not None
    table = replace(simulation, seed=simulation.seed + _SEED_STRIDE * seed).draw()
    if model.request.edits.noise:
        table = noisy_table(table, model.request.edits.noise, seed + 1)
    values = {name: only_in_fit(model, table.column(name).values) for name in model.formula.columns}
    return Resample(PlainRows(design=model.spec.design(values), response=model.spec.response(values)))


def _rows_with_replacement(original: Original, seed: int) -> Resample:
    count = len(original.rows)
    picked = np.sort(np.random.default_rng(seed).integers(count, size=count))  # in order, they are read far faster
    return Resample(original.rows.take(picked), picked)


def _runs_with_replacement(original: Original, seed: int) -> Resample:
    """A run may wrap from the last row to the first, so that every row is as likely."""
    count = len(original.rows)
    length = lag_count(original.model) + 1
    starts = np.random.default_rng(seed).integers(count, size=math.ceil(count / length))
    picked = (starts[:, None] + np.arange(length)).ravel()[:count] % count
    return Resample(original.rows.take(picked), picked)


def _clusters_with_replacement(original: Original, seed: int) -> Resample:
    """A cluster that is drawn twice counts as two, and so does each absorbed group inside it."""
    (clusters,) = original.rows.clusters
    drawn = np.random.default_rng(seed).integers(clusters.count, size=clusters.count)
    times_drawn = np.bincount(drawn, minlength=clusters.count)
    copy_counts = times_drawn[clusters.codes]
    picked = np.repeat(np.arange(len(copy_counts)), copy_counts)
    which_copy = np.arange(len(picked)) - _starts(copy_counts)[picked]
    new_codes = _starts(times_drawn)[clusters.codes[picked]] + which_copy

    rows = original.rows.take(picked)
    new_clusters = Groups.of(new_codes, clusters.count)
    effects = tuple(
        effect.crossed_with(new_clusters) if is_nested(before, clusters) else effect
        for effect, before in zip(rows.effects, original.rows.effects, strict=True)
    )
    return Resample(replace(rows, clusters=(new_clusters,), effects=effects), picked)


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def _residuals_with_random_signs(original: Original, seed: int) -> Resample:
    """Drawing rows would leave small groups with one row repeated. The residuals are scaled up to the errors' size."""
    fit = original.model.fit
    residuals = original.residuals
    flipped = residuals * _signs(len(residuals), seed) * math.sqrt(fit.n / fit.df)
    return _with_residuals_replaced(original, residuals, flipped)


def _shuffled(original: Original, seed: int) -> Resample:
    """Freedman and Lane's shuffle. With one predictor and no weights, it is a shuffle of y itself."""
    fit = original.model.fit
    residuals = original.residuals_without_x
    root_weight = 1.0 if original.rows.weight is None else np.sqrt(original.rows.weight)
    shuffled = np.random.default_rng(seed).permutation(residuals * root_weight) / root_weight
    # Fitting the other terms has shrunk the residuals.
    return _with_residuals_replaced(original, residuals, shuffled * math.sqrt((fit.n - 1) / (fit.df + 1)))


def _signs_flipped(original: Original, seed: int) -> Resample:
    """Each residual stays at its row, so an uneven spread is kept. A cluster's all get the same sign."""
    residuals = original.residuals_without_x
    if original.rows.clusters:
        (clusters,) = original.rows.clusters
        return _with_residuals_replaced(original, residuals, residuals * _signs(clusters.count, seed)[clusters.codes])
    fit = original.model.fit
    flipped = residuals * _signs(len(residuals), seed) * math.sqrt((fit.n - 1) / (fit.df + 1))
    return _with_residuals_replaced(original, residuals, flipped)


def _signs(count: int, seed: int) -> Floats:
    return np.random.default_rng(seed).choice([-1.0, 1.0], count)


def _with_residuals_replaced(original: Original, old: Floats, new: Floats) -> Resample:
    return Resample(replace(original.rows, response=original.rows.response - old + new))


_FROM_TRUE_MODEL = Method("new points from the true model", _from_true_model)
_ROW_BOOTSTRAP = Method("bootstrap of the rows", _rows_with_replacement)
_BLOCK_BOOTSTRAP = Method("bootstrap of runs of rows", _runs_with_replacement)
_CLUSTER_BOOTSTRAP = Method("bootstrap of whole clusters", _clusters_with_replacement)
_WILD_BOOTSTRAP = Method("bootstrap of the residuals' signs", _residuals_with_random_signs)
_SHUFFLED_Y = Method("y dealt to the rows at random", _shuffled)
_SHUFFLED_RESIDUALS = Method("residuals without x, shuffled", _shuffled)
_SIGN_FLIPS = Method("residuals without x, signs flipped", _signs_flipped)
_CLUSTER_SIGN_FLIPS = Method("residuals without x, flipped by cluster", _signs_flipped)
