"""The rows that the checks look at: all of those in the fit, or a sample if they are many."""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, rows_at, scattered
from tui_regress.base.records import replace
from tui_regress.data.table import Column, TextColumn
from tui_regress.regression.model import Model
from tui_regress.stats import tall
from tui_regress.stats.absorb.groups import Groups, groups_of
from tui_regress.stats.absorb.within import Absorber
from tui_regress.stats.block import Block
from tui_regress.stats.checks.trial_fit import Effects, TrialFit, orthonormaliser
from tui_regress.stats.triangle import norm

_FEWEST_ROWS = 10_000
_MOST_ROWS = 50_000
_SHARE_OF_ROWS = 0.01
_MOST_CELLS = 1_000_000
_ROWS_PER_COEFFICIENT = 3
_ROWS_PER_RUN = 40  # neighbours are kept together, since they tend to share a group or follow each other in time
_FEWEST_WHOLE_GROUPS = 100
_MOST_SLOPES = 30


class Sample(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    model: Model
    rows: Ints  # of the table, in order
    fit: TrialFit  # of these rows, with an intercept even if the model lacks one
    unit: float  # of the fit's residuals
    has_intercept: bool  # whether the model's own columns can make a constant
    to_coefficients: Floats  # from coordinates in the first columns of the fit's basis

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.model.fit.n

    @cached_property
    def response(self) -> Floats:
        """As the formula has it."""
        return self.model.spec.response(self.model.rows.values(self.rows))

    @cached_property
    def fitted(self) -> Floats:
        return self.fitted_by(self.fit.residuals)

    @cached_property
    def is_binary(self) -> bool:
        return has_two_values(self.response)

    @property
    def slope_columns(self) -> list[int]:
        """The design columns that have a coefficient, but for the intercept. Of very many, the first."""
        kept = self.model.fit.kept.tolist()
        return [column for column in kept if self.model.term_at(column)][:_MOST_SLOPES]

    def fitted_by(self, residuals: Floats) -> Floats:
        """The fitted values of a trial fit that has these residuals."""
        return self.response - residuals / self.fit.root_weight * self.unit

    def values(self, name: str) -> Floats:
        """Of a column of numbers or dates."""
        return self.model.data.column(name, self.rows)

    def sortable_values(self, column: Column) -> Floats:
        """Text is numbered within the sample, which spares a pass over the whole column."""
        if not isinstance(column, TextColumn) or self.model.data.edits.changed:
            return self.values(column.name)
        is_stored = self.rows < len(column)
        values = np.full(len(self.rows), np.nan)
        values[is_stored] = column.cells.gather(self.rows[is_stored]).cast(str).rank("dense").to_numpy()
        return values

    def direction_of(self, column: int) -> Floats:
        """The unit vector along the part of a design column that the others do not explain."""
        coordinates = self.to_coefficients[column]
        direction: Floats = self.fit.basis[:, : len(coordinates)] @ (coordinates / (norm(coordinates) or 1.0))
        return direction


def has_two_values(values: Floats) -> bool:
    """Or only one."""
    return bool(((values == values.min()) | (values == values.max())).all())


def groups_with_missing(values: Floats) -> Groups:
    """The missing values make one more group, the first."""
    is_known = np.isfinite(values)
    if is_known.all():
        return groups_of(values)
    known = groups_of(values[is_known])
    codes = np.zeros(len(values), np.intp)
    codes[is_known] = known.codes + 1
    return Groups.of(codes=codes, count=known.count + 1)


def sample_of(model: Model) -> Sample:
    fit = model.fit
    places = _places(model)
    rows = rows_at(model.used, places)
    block = model.read(rows, with_leverage=True)
    weight = np.ones(len(rows)) if block.weight is None else block.weight
    root_mean_weight = math.sqrt(weight.mean())
    root_weight = np.sqrt(weight) / root_mean_weight
    unit = fit.sigma / root_mean_weight

    first = 1 if model.absorbed else 0  # the effects hold the intercept
    effects = _effects(model, block, places)
    basis = fit.basis(block.design)[:, first:]
    to_coefficients = fit.root[:, first:]
    is_whole = len(rows) == fit.n
    if effects and not is_whole:
        for column in basis.T:
            column[:] = effects.absorber.residuals(column)
    basis = block.weighted(basis)
    if not is_whole:
        rotation = orthonormaliser(basis, len(rows) / fit.n)
        basis = tall.combined(basis, rotation)
        to_coefficients = to_coefficients @ rotation

    df = len(rows) - basis.shape[1] - (effects.absorber.rank if effects else 0)
    trial = TrialFit(basis=basis, residuals=np.zeros(len(rows)), root_weight=root_weight, df=df, effects=effects)
    residuals = fit.residuals(block) / unit
    trial = replace(trial, residuals=residuals * root_weight) if is_whole else trial.with_response(residuals)
    if not fit.has_intercept:
        trial = trial.with_columns(np.ones((len(rows), 1)))
    return Sample(
        model=model, rows=rows, fit=trial, unit=unit, has_intercept=trial.df == df, to_coefficients=to_coefficients
    )


def _places(model: Model) -> Ints:
    """Among the rows in the fit."""
    count = model.fit.n
    wanted = min(max(int(count * _SHARE_OF_ROWS), _FEWEST_ROWS), _MOST_ROWS)
    wanted = max(min(wanted, _MOST_CELLS // max(model.fit.rank, 1)), _ROWS_PER_COEFFICIENT * model.fit.rank)
    if count <= 2 * wanted:
        return np.arange(count)
    if model.absorbed:
        finest = max(model.absorbed.groups, key=lambda groups: groups.count)
        share = wanted / count
        if finest.count * share >= _FEWEST_WHOLE_GROUPS:  # a row without the rest of its group would say nothing
            return np.flatnonzero((scattered(finest.count) < share).take(finest.codes))
    run_count = wanted // _ROWS_PER_RUN
    stretch = count // run_count
    shifts = (scattered(run_count) * (stretch - _ROWS_PER_RUN + 1)).astype(np.intp)
    starts = np.arange(run_count) * count // run_count + shifts
    places: Ints = (starts[:, None] + np.arange(_ROWS_PER_RUN)).ravel()
    return places


def _effects(model: Model, block: Block, places: Ints) -> Effects | None:
    if model.absorbed is None or block.absorbed_leverage is None:
        return None
    weight = np.ones(len(block)) if block.weight is None else block.weight
    leverage = block.absorbed_leverage + weight / model.fit.total_weight
    if len(places) == model.fit.n:
        return Effects(groups=model.absorbed.groups, absorber=model.absorbed.absorber, leverage=leverage)
    groups = [groups_of(effect.codes[places].astype(float)) for effect in model.absorbed.groups]
    for effect in groups:
        leverage = np.maximum(leverage, weight / effect.sums(weight)[effect.codes])
    return Effects(groups=groups, absorber=Absorber(groups, block.weight), leverage=leverage)
