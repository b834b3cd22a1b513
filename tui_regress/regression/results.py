"""A model's results, in three shapes: for each coefficient, for each row, and for the whole model.

Screens, reports and the Python API read these, and not the inside of a `Fit`. NaN is undefined.
"""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, RowChoice
from tui_regress.base.cache import cached
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.stats import inference
from tui_regress.stats.block import Block
from tui_regress.stats.inference import FTest
from tui_regress.stats.influence import RowTable, coefficients_without, row_table, whole_row_table
from tui_regress.stats.row_summary import NotableRows, RowSummary, summarise_rows
from tui_regress.stats.triangle import norms

QUANTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")


class Estimate(NamedTuple):
    column: int  # of the design
    name: str
    value: float


class AbsorbedEffect(NamedTuple):
    name: str
    group_count: int


class CoefficientResult(Struct, frozen=True, kw_only=True):
    column: int  # of the design
    name: str
    is_intercept: bool
    estimate: float
    std_error: float
    t_value: float
    p_value: float
    conf_low: float
    conf_high: float
    vif: float
    true_value: float | None  # None unless the response was simulated


class ModelResult(Struct, frozen=True, kw_only=True):
    """All of these are quick at any size."""

    n: int
    rank: int
    parameter_count: int  # the rank, and what absorbed effects add to it
    df_residual: int
    sse: float
    mse: float
    sigma: float
    r_squared: float  # with any absorbed effects' part in it
    within_r_squared: float | None  # of what absorbed effects leave; None if there are none
    adj_r_squared: float
    aic: float


def estimates(model: Model) -> list[Estimate]:
    """The coefficients alone, which need no pass over the rows. In the order of `coefficient_table`."""
    values = model.fit.coefficients.tolist()
    all_estimates = [Estimate(column, name, values[column]) for column, name in enumerate(model.spec.names)]
    if model.formula.absorbed and len(all_estimates) > 1:  # each group has its own intercept
        return all_estimates[1:]
    return all_estimates


@cached(keep=4)
def coefficient_table(model: Model) -> tuple[CoefficientResult, ...]:
    tests = inference.coefficient_tests(model.fit, covariance_of(model))
    inflation = inference.variance_inflation(model.fit)
    truth = _true_coefficients(model)
    return tuple(
        CoefficientResult(
            column=column,
            name=name,
            is_intercept=model.term_at(column) is None,
            estimate=value,
            std_error=float(tests.std_error[column]),
            t_value=float(tests.t_value[column]),
            p_value=float(tests.p_value[column]),
            conf_low=value - float(tests.margin[column]),
            conf_high=value + float(tests.margin[column]),
            vif=float(inflation[column]),
            true_value=None if truth is None else truth.get(name, math.nan),
        )
        for column, name, value in estimates(model)
    )


def _true_coefficients(model: Model) -> dict[str, float] | None:
    simulation = model.request.data.source.simulation
    if simulation is None or model.formula.response.label != "y":
        return None
    return simulation.true_coefficients


@cached(keep=2)
def model_result(model: Model) -> ModelResult:
    fit = model.fit
    sse = fit.residual_norm * fit.residual_norm if fit.n else math.nan
    r_squared = fit.r_squared
    if model.absorbed:
        r_squared = 1 - (fit.residual_norm / (model.absorbed.total_norm or math.nan)) ** 2
    return ModelResult(
        n=fit.n,
        rank=fit.rank,
        parameter_count=fit.parameter_count,
        df_residual=fit.df,
        sse=sse,
        mse=sse / fit.total_weight if fit.n else math.nan,
        sigma=fit.sigma,
        r_squared=r_squared,
        within_r_squared=fit.r_squared if model.formula.absorbed else None,
        adj_r_squared=inference.adjusted_r_squared(fit, r_squared),
        aic=inference.aic(fit),
    )


def least_independent_share(model: Model) -> float:
    """The smallest share of a design column's length that the columns before it leave unexplained."""
    fit = model.fit
    lengths = norms(fit.centring.unshifted(fit.triangle))[fit.kept]
    unexplained = 1 / np.abs(fit.inverse.diagonal())
    return float((unexplained / lengths).min(initial=1.0))


@cached(keep=4)
def overall_test(model: Model) -> FTest:
    """That every coefficient but the intercept is zero, under the model's kind of errors."""
    return inference.overall_test(model.fit, covariance_of(model))


@cached(keep=1, cells=cells_of_model)
def all_row_results(model: Model) -> RowTable:
    return whole_row_table(model.fit, model)


def row_results(model: Model, rows: Ints) -> RowTable:
    """For a few rows, with no pass over the rest."""
    return row_table(model.fit, model.read(rows, with_leverage=True), model.uses(rows))


def residual_of_row(model: Model, row: int) -> float:
    return float(model.fit.residuals(model.read(slice(row, row + 1)))[0])


@cached(keep=2)
def estimate_without_row(model: Model, column: int, row: int) -> float:
    """What a coefficient would be if this row, which is in the fit, were left out."""
    return float(coefficients_without(model.fit, _one_row(model, row))[column])


def results_of_used_row(model: Model, row: int) -> RowTable:
    return row_table(model.fit, _one_row(model, row), None)


@cached(keep=1)
def _one_row(model: Model, row: int) -> Block:
    return model.read(slice(row, row + 1), with_leverage=True)


def row_results_are_approximate(model: Model) -> bool:
    """Whether leverages, and all that follows from them, are estimates. Fitted values and residuals never are."""
    return model.absorbed is not None and not model.absorbed.absorber.leverages_are_exact


def weighted_residuals(model: Model, rows: RowChoice) -> Floats:
    """Each times the root of its row's weight, so that all have one spread if the weights are right."""
    residuals = all_row_results(model).residual[rows]
    weights = model.rows.weights(rows)
    return residuals if weights is None else residuals * np.sqrt(np.where(weights > 0, weights, np.nan))


def absorbed_effects(model: Model) -> list[AbsorbedEffect]:
    if model.absorbed is None:
        return []
    pairs = zip(model.formula.absorbed, model.absorbed.groups, strict=True)
    return [AbsorbedEffect(term.label, groups.count) for term, groups in pairs]


@cached(keep=2, cells=cells_of_model)
def _row_summary(model: Model) -> RowSummary:
    return summarise_rows(model.fit, model)


def notable_rows(model: Model) -> NotableRows:
    return _row_summary(model).notable


@cached(keep=2)
def influence_ranking(model: Model) -> Ints:
    """The most influential rows, in order."""
    return notable_rows(model).influence_ranking


def residual_quantiles(model: Model) -> Floats:
    """Of the weighted residuals: one for each of `QUANTILE_NAMES`."""
    return _row_summary(model).residual_quartiles
