"""The design and the response with absorbed effects taken out.

Each column keeps its overall mean. The fit then goes on as an ordinary one with an intercept, and gives the slopes
and residuals that a dummy for every group would give. Its intercept stands for the average effect.
"""

import math
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.cache import cached
from tui_regress.data.edited_table import EditedTable
from tui_regress.formula.terms import Formula
from tui_regress.stats.absorb.groups import Groups, groups_of
from tui_regress.stats.absorb.within import Absorber
from tui_regress.stats.block import Block

_ABSORBING_ERROR = 1e-10  # as a share of a column's norm about its mean
_HIGHEST_APPROXIMATE_LEVERAGE = 0.9  # an estimate must not claim that a row alone sets a coefficient


def effect_groups(formula: Formula, data: EditedTable, rows: Mask | None) -> list[Groups]:
    """For each absorbed effect, the groups of these rows."""
    return [groups_in(data, term.columns, rows) for term in formula.absorbed]


def groups_in(data: EditedTable, names: tuple[str, ...], rows: Mask | None) -> Groups:
    columns = [data.column(name, slice(None)) for name in names]
    return groups_of(*(column if rows is None else column[rows] for column in columns))


@dataclass(frozen=True, eq=False)
class AbsorbedEffects:
    groups: list[Groups]  # of the included rows, for each effect
    absorber: Absorber
    included: Mask | None
    within: Block  # of every row of the table; NaN where a row is not included
    noise: Floats  # the norm of the error in each design column and the response
    total_norm: float  # of the response about its mean, before the effects were taken out

    @staticmethod
    def of(whole: Block, included: Mask | None, groups: list[Groups]) -> "AbsorbedEffects":
        """`whole` holds every row of the table. Its design is overwritten."""
        weight = _only(whole.weight, included) if whole.weight is not None else None
        absorber = Absorber(groups, weight)
        response = np.array(whole.response)
        spreads = [0.0]
        for column in (*whole.design.T[1:], response):
            values = _only(column, included)
            mean = float(np.average(values, weights=weight))
            spreads.append(_spread(values, mean, weight))
            column[:] = _for_every_row(absorber.residuals(values) + mean, included)
        effects = whole.response - response
        offset = effects if whole.offset is None else effects + whole.offset
        return AbsorbedEffects(
            groups=groups,
            absorber=absorber,
            included=included,
            within=Block(design=whole.design, response=response, weight=whole.weight, offset=offset),
            noise=_ABSORBING_ERROR * np.array(spreads),
            total_norm=spreads[-1],
        )

    @property
    def df(self) -> int:
        """Beyond the intercept."""
        return self.absorber.rank - 1

    @property
    def cell_count(self) -> int:
        return len(self.within) * (len(self.groups) + 1)

    def read(self, rows: RowChoice, with_leverage: bool) -> Block:
        within = self.within
        assert within.offset is not None
        return Block(
            design=within.design[rows],
            response=within.response[rows],
            weight=None if within.weight is None else within.weight[rows],
            offset=within.offset[rows],
            absorbed_leverage=_leverage_beyond_intercept(self)[rows] if with_leverage else None,
        )


@cached(keep=2, cells=lambda effects: effects.cell_count)
def _leverage_beyond_intercept(effects: AbsorbedEffects) -> Floats:
    leverages = effects.absorber.leverages()
    values = leverages.values if leverages.is_exact else np.minimum(leverages.values, _HIGHEST_APPROXIMATE_LEVERAGE)
    if effects.within.weight is None:
        return _for_every_row(values - 1 / len(values), effects.included)
    weight = _only(effects.within.weight, effects.included)
    return _for_every_row(values - weight / weight.sum(), effects.included)


def _only(values: Floats, included: Mask | None) -> Floats:
    return values if included is None else values[included]


def _for_every_row(values: Floats, included: Mask | None) -> Floats:
    """The inverse of `_only`, with NaN for the other rows."""
    if included is None:
        return values
    whole = np.full(len(included), np.nan)
    whole[included] = values
    return whole


def _spread(values: Floats, mean: float, weight: Floats | None) -> float:
    """The weighted norm about the mean, scaled first so that no square overflows."""
    deviations = values - mean
    unit = float(max(deviations.max(), -deviations.min())) or 1.0
    deviations /= unit
    weighted = deviations if weight is None else deviations * weight
    return unit * math.sqrt(weighted @ deviations)
