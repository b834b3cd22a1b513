"""The design and the response with absorbed effects taken out.

Each column keeps its overall mean. The fit then goes on as an ordinary one with an intercept, and gives the slopes
and residuals that a dummy for every group would give. Its intercept stands for the average effect.
"""

import math
from functools import partial

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.parallel import map_in_parallel
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.formula.terms import Formula
from tui_regress.stats.absorb.groups import Groups, groups_of
from tui_regress.stats.absorb.within import Absorber
from tui_regress.stats.block import Block

_ABSORBING_ERROR = 1e-10  # as a share of a column's norm about its mean
_HIGHEST_APPROXIMATE_LEVERAGE = 0.9  # an estimate must not claim that a row alone sets a coefficient


def effect_groups(formula: Formula, data: EditedTable, rows: Mask | None) -> list[Groups]:
    """For each absorbed effect, the groups of these rows."""
    return map_in_parallel(lambda term: groups_in(data, term.columns, rows), formula.absorbed)


def groups_in(data: EditedTable, names: tuple[str, ...], rows: Mask | None) -> Groups:
    columns = [data.column(name, slice(None)) for name in names]
    return groups_of(*(column if rows is None else column[rows] for column in columns))


class AbsorbedEffects(Struct, frozen=True, eq=False):
    groups: list[Groups]  # of the included rows, for each effect
    absorber: Absorber
    included: Mask | None
    within: Block  # of every row of the table; NaN where a row is not included
    given_response: Floats  # before the effects were taken out
    noise: Floats  # the norm of the error in each design column and the response
    total_norm: float  # of the response about its mean, before the effects were taken out
    unedited: "AbsorbedEffects | None" = None  # if this is `after_changes`

    @staticmethod
    def of(whole: Block, included: Mask | None, groups: list[Groups]) -> "AbsorbedEffects":
        """`whole` holds every row of the table. Its design is overwritten."""
        weight = _only(whole.weight, included) if whole.weight is not None else None
        absorber = Absorber(groups, weight)
        response = np.array(whole.response)
        take_out_of = partial(_take_effects_out, absorber, included, weight)
        spreads = [0.0, *map_in_parallel(take_out_of, [*whole.design.T[1:], response])]
        return AbsorbedEffects(
            groups=groups,
            absorber=absorber,
            included=included,
            within=replace(whole, response=response),
            given_response=whole.response,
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

    def take_out_of(self, column: Floats) -> None:
        """Does to another column of the table, in place, what was done to the design's."""
        weight = None if self.within.weight is None else _only(self.within.weight, self.included)
        _take_effects_out(self.absorber, self.included, weight, column)

    def after_changes(self, change_norms: Floats, total_norm: float) -> "AbsorbedEffects":
        """The figures for columns in which a few rows have changed. It still reads the columns as they were."""
        noise = self.noise + _ABSORBING_ERROR * change_norms
        return replace(self, noise=noise, total_norm=total_norm, unedited=self)

    def read(self, rows: RowChoice, with_leverage: bool) -> Block:
        within = self.within
        effects = self.given_response[rows] - within.response[rows]
        return Block(
            design=within.design[rows],
            response=within.response[rows],
            weight=None if within.weight is None else within.weight[rows],
            offset=effects if within.offset is None else effects + within.offset[rows],
            absorbed_leverage=_leverage_beyond_intercept(self.unedited or self)[rows] if with_leverage else None,
        )


def _take_effects_out(absorber: Absorber, included: Mask | None, weight: Floats | None, column: Floats) -> float:
    """In place. Returns the spread that the column had."""
    values = _moved_to_front(column, included)
    mean = float(np.average(values, weights=weight))
    spread = _spread(values, mean, weight)
    absorber.take_effects_out(values)
    values += mean
    _move_back(column, included)
    return spread


@cached(keep=2, cells=lambda effects: effects.cell_count)
def _leverage_beyond_intercept(effects: AbsorbedEffects) -> Floats:
    leverages = effects.absorber.leverages()
    values = leverages.values
    if not leverages.is_exact:
        np.minimum(values, _HIGHEST_APPROXIMATE_LEVERAGE, out=values)
    if effects.within.weight is None:
        values -= 1 / len(values)
    else:
        weight = _only(effects.within.weight, effects.included)
        values -= weight / weight.sum()
    return _for_every_row(values, effects.included)


def _only(values: Floats, included: Mask | None) -> Floats:
    return values if included is None else values[included]


def _for_every_row(values: Floats, included: Mask | None) -> Floats:
    """The inverse of `_only`, with NaN for the other rows."""
    if included is None:
        return values
    whole = np.full(len(included), np.nan)
    whole[included] = values
    return whole


def _moved_to_front(column: Floats, included: Mask | None) -> Floats:
    """As `_only`, within the column's own memory."""
    if included is None:
        return column
    end = 0
    for span in spans(len(column)):
        values = column[span][included[span]]
        column[end : end + len(values)] = values
        end += len(values)
    return column[:end]


def _move_back(column: Floats, included: Mask | None) -> None:
    """The inverse of `_moved_to_front`, with NaN for the other rows."""
    if included is None:
        return
    end = int(np.count_nonzero(included))
    for span in reversed(list(spans(len(column)))):
        start = end - int(np.count_nonzero(included[span]))
        column[span] = _for_every_row(column[start:end], included[span])
        end = start


def _spread(values: Floats, mean: float, weight: Floats | None) -> float:
    """The weighted norm about the mean, scaled first so that no square overflows."""
    unit = float(max(values.max() - mean, mean - values.min())) or 1.0
    total = 0.0
    for span in spans(len(values)):
        deviations = (values[span] - mean) / unit
        weighted = deviations if weight is None else deviations * weight[span]
        total += float(weighted @ deviations)
    return unit * math.sqrt(total)
