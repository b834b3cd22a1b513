"""Linear combinations of the coefficients: means, differences and slopes, and which of them the rows determine."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.cache import cached
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model
from tui_regress.stats import distributions
from tui_regress.stats.rank import rounding_noise
from tui_regress.stats.triangle import norms

REDUNDANCY_TOLERANCE = 1e-6  # a share of a column this small is rounding

_ROUNDING_RATIO = 1e-7  # an error this small, beside the classical one, is rounding


class Combination(Struct, frozen=True, kw_only=True):
    """All are NaN if the rows do not determine it."""

    estimate: float
    std_error: float
    conf_low: float
    conf_high: float
    p_value: float


class Redundancy(NamedTuple):
    """How the redundant design columns are made from the others, once all are shifted."""

    columns: Ints
    recipes: Floats  # a row for each kept column, and a column for each redundant one
    negligible_norms: Floats  # for each redundant column


@cached(keep=4)
def redundancy_of(model: Model) -> Redundancy:
    fit = model.fit
    design = fit.triangle[:, :-1]
    redundant = np.setdiff1d(np.arange(model.coefficient_count), fit.kept)
    if not len(redundant):
        return Redundancy(redundant, np.zeros((fit.rank, 0)), np.zeros(0))
    lengths = norms(design)
    noise = rounding_noise(fit.reduction, fit.centring, model.rows.precision)
    negligible = noise[redundant] + REDUNDANCY_TOLERANCE * lengths[redundant]
    basis = design[:, fit.kept] @ fit.inverse
    recipes = fit.inverse @ (basis.T @ design[:, redundant])
    recipes[np.abs(recipes) * lengths[fit.kept, np.newaxis] <= negligible] = 0.0
    return Redundancy(redundant, recipes, negligible)


def are_estimable(model: Model, multipliers: Floats) -> Mask:
    """For each row of multipliers, whether its value is the same whichever of the redundant columns are dropped."""
    fit = model.fit
    if not fit.n:
        return np.zeros(len(multipliers), bool)
    redundancy = redundancy_of(model)
    if not len(redundancy.columns):
        return np.ones(len(multipliers), bool)
    shifted = _shifted(model, multipliers)
    kept = shifted[:, fit.kept]
    mismatch = np.abs(shifted[:, redundancy.columns] - kept @ redundancy.recipes)
    allowed = REDUNDANCY_TOLERANCE * (np.abs(kept) @ np.abs(redundancy.recipes))
    allowed += redundancy.negligible_norms / math.sqrt(fit.total_weight)
    return np.asarray((mismatch <= allowed).all(axis=1))


def combination_values(model: Model, multipliers: Floats) -> Floats:
    """The estimates alone, which need no pass over the rows."""
    fit = model.fit
    values = _shifted(model, multipliers) @ fit.solution + multipliers[:, 0] * fit.centring.response_shift
    return np.where(are_estimable(model, multipliers), values, np.nan)


def combinations(model: Model, multipliers: Floats, added: Floats | float = 0.0) -> list[Combination]:
    """Each row of `multipliers` has a number for each coefficient. `added` is known exactly, as an offset is."""
    fit = model.fit
    covariance = covariance_of(model)
    estimates = combination_values(model, multipliers) + added
    in_basis = _shifted(model, multipliers) @ fit.shifted_root
    errors = norms(in_basis @ covariance.root, axis=1)
    is_only_rounding = errors < _ROUNDING_RATIO * fit.sigma * norms(in_basis, axis=1)
    errors[np.isnan(estimates) | is_only_rounding] = np.nan
    margins = distributions.t_critical(covariance.df) * errors
    p_values = distributions.t_two_sided(estimates / np.where(errors > 0, errors, np.nan), covariance.df)
    return [
        Combination(estimate=value, std_error=error, conf_low=value - margin, conf_high=value + margin, p_value=p_value)
        for value, error, margin, p_value in np.column_stack([estimates, errors, margins, p_values]).tolist()
    ]


def _shifted(model: Model, multipliers: Floats) -> Floats:
    """For the shifted columns. A model with no intercept has no shift."""
    return multipliers - np.outer(multipliers[:, 0], model.fit.centring.design_shift)
