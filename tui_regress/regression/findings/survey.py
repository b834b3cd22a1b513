"""Every test of the residuals, in an order that keeps one fault from setting off the tests for others."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.regression.findings.bends import Bend, BendSearch, Predictor, straightened
from tui_regress.regression.findings.dependence import Dependence, find_dependence
from tui_regress.regression.findings.group_columns import GroupColumn, group_columns
from tui_regress.regression.findings.sample import Sample, sample_of
from tui_regress.regression.findings.timeline import Timeline, timeline_of
from tui_regress.regression.model import Model
from tui_regress.stats.checks import spread
from tui_regress.stats.checks.outliers import Outliers, find_outliers
from tui_regress.stats.checks.spread import SpreadTrend
from tui_regress.stats.checks.trial_fit import TrialFit, standardised

FITTED_VALUES = "fitted values"
LEVERAGES = "leverages"
WEIGHTS = "weights"

_SIDE_TEST_HANDICAP = 3  # on the p-values of the tests other than that along the fitted values
_ALPHA_TO_EVEN_SPREAD = 0.05
_FAR_AMONG_NEIGHBOURS = 5.5  # standard deviations; the spread near a row is known only roughly
_FEWEST_ROWS_IN_OUTLYING_GROUP = 3
_MOST_OF_A_GROUP = 0.6
_ROUNDING = 1e-9


class UnevenSpread(Struct, frozen=True):
    along: str  # the name of the quantity
    quantity: Floats
    trend: SpreadTrend
    p_value: float

    @property
    def stands_out(self) -> bool:
        return self.p_value < spread.ALPHA and self.trend.is_large


class Survey(Struct, frozen=True, eq=False, kw_only=True):
    sample: Sample
    predictors: list[Predictor]  # that were tested for bends
    group_columns: list[GroupColumn]
    timeline: Timeline | None
    outliers: Outliers | None
    bends: list[Bend]
    dependence: Dependence
    uneven_spread: UnevenSpread | None
    fit: TrialFit  # without the outliers' say, and with the bends allowed for

    @property
    def model(self) -> Model:
        return self.sample.model


def survey_of(model: Model) -> Survey:
    sample = sample_of(model)
    columns = group_columns(sample)
    timeline = timeline_of(sample, columns)
    search = BendSearch(sample, columns)

    fit = sample.fit
    bends = search.run(fit)
    outliers = None if sample.is_binary else _outliers(sample, straightened(fit, bends), columns)
    if outliers and not bends:  # they may have hidden one
        fit = fit.with_rows_on_fit(outliers.places)
        bends = search.run(fit)

    def without_faults(allowed_bends: list[Bend]) -> TrialFit:
        straight = straightened(sample.fit, allowed_bends)
        return straight.with_rows_on_fit(outliers.places) if outliers else straight

    fit = without_faults(bends)
    dependence = find_dependence(sample, fit, columns, timeline)
    uneven = _uneven_spread(sample, fit, outliers, dependence)
    # Dependent or uneven errors make bends by chance, which the search took no account of.
    confirmed = [bend for bend in bends if bend.stands_out(_inflation(fit, dependence, uneven, bend))]
    if len(confirmed) < len(bends):
        fit = without_faults(confirmed)
        dependence = find_dependence(sample, fit, columns, timeline)
        uneven = _uneven_spread(sample, fit, outliers, dependence)
    return Survey(
        sample=sample,
        predictors=search.predictors,
        group_columns=columns,
        timeline=timeline,
        outliers=outliers,
        bends=confirmed,
        dependence=dependence,
        uneven_spread=uneven,
        fit=fit,
    )


def _outliers(sample: Sample, fit: TrialFit, columns: list[GroupColumn]) -> Outliers | None:
    """Where the spread is uneven, a row must also stand out among its neighbours."""
    if fit.squared_error < _ROUNDING**2 * sample.fit.squared_error:
        return None
    outliers = find_outliers(fit.std_residuals, fit.df)
    if outliers is None:
        return None
    uneven = _strongest_spread_trend(sample, fit.with_rows_on_fit(outliers.places), outliers, Dependence())
    if uneven and uneven.p_value < _ALPHA_TO_EVEN_SPREAD:
        local = spread.local_spread(fit.std_residuals, _spread_quantities(sample, fit)[uneven.along])
        evened = fit.std_residuals / local
        among_neighbours = find_outliers(evened / np.sqrt(np.nanmean(evened**2)), fit.df)
        if among_neighbours is None:
            return None
        far = among_neighbours.places[among_neighbours.distances > _FAR_AMONG_NEIGHBOURS]
        if not np.isin(far, outliers.places).any():
            return None
    return None if _are_whole_groups(outliers, columns) else outliers


def _are_whole_groups(outliers: Outliers, columns: list[GroupColumn]) -> bool:
    """Whether they are nearly all the rows of some groups, which is for the check of groups to say."""
    for column in columns:
        sizes = column.levels.sums(None)
        level = column.levels.codes[outliers.places]
        outlying = np.bincount(level, minlength=len(sizes))
        is_whole = (outlying >= _FEWEST_ROWS_IN_OUTLYING_GROUP) & (outlying >= _MOST_OF_A_GROUP * sizes)
        if is_whole[level].all() and column.levels.count > 2:
            return True
    return False


def _inflation(fit: TrialFit, dependence: Dependence, uneven: UnevenSpread | None, bend: Bend) -> float:
    shares = np.mean(bend.directions**2, axis=1)
    by_spread = float(np.nansum(shares * fit.std_residuals**2))
    if uneven:
        by_spread = max(by_spread, float(shares @ spread.local_spread(fit.std_residuals, uneven.quantity) ** 2))
    return max(by_spread, 1.0) * dependence.inflation(bend.directions)


def _uneven_spread(
    sample: Sample, fit: TrialFit, outliers: Outliers | None, dependence: Dependence
) -> UnevenSpread | None:
    found = _strongest_spread_trend(sample, fit, outliers, dependence)
    return found if found and found.stands_out else None


def _strongest_spread_trend(
    sample: Sample, fit: TrialFit, outliers: Outliers | None, dependence: Dependence
) -> UnevenSpread | None:
    if fit.df < spread.FEWEST_DF or not fit.squared_error > _ROUNDING**2 * sample.fit.squared_error:
        return None
    std_residuals = fit.std_residuals.copy()
    if outliers:
        std_residuals[outliers.places] = np.nan
    found = []
    for name, quantity in _spread_quantities(sample, fit).items():
        trend = spread.spread_trend(std_residuals, quantity)
        if trend:
            direction = standardised(quantity)[:, None]
            p_value = trend.gain.p_value(dependence.inflation(direction / np.linalg.norm(direction), power=2))
            if name != FITTED_VALUES:
                p_value *= _SIDE_TEST_HANDICAP
            found.append(UnevenSpread(along=name, quantity=quantity, trend=trend, p_value=p_value))
    # The fitted values come first if they show anything, since the scale-location plot is of them.
    clear = [each for each in found if each.stands_out]
    return clear[0] if clear else min(found, key=lambda each: each.p_value, default=None)


def _spread_quantities(sample: Sample, fit: TrialFit) -> dict[str, Floats]:
    quantities = {}
    if sample.model.fit.explained_norm:
        quantities[FITTED_VALUES] = sample.fitted_by(fit.residuals)
    if np.ptp(fit.root_weight) > _ROUNDING:
        quantities[WEIGHTS] = np.log(fit.root_weight)
    distance = np.sqrt(np.einsum("ij,ij->i", sample.fit.basis, sample.fit.basis)) / fit.root_weight
    if np.ptp(distance) > _ROUNDING:
        quantities[LEVERAGES] = distance
    return quantities
