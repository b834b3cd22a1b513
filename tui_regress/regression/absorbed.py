"""The design and the response with absorbed effects taken out.

Each column keeps its overall mean. The fit then goes on as an ordinary one with an intercept, and gives the slopes
and residuals that a dummy for every group would give. Its intercept stands for the average effect.
"""

import math
from functools import partial

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask, RowChoice
from tui_regress.base.cache import cached
from tui_regress.base.parallel import map_in_parallel
from tui_regress.base.progress import spans
from tui_regress.base.records import replace
from tui_regress.data.edited_table import EditedTable
from tui_regress.formula.terms import Formula
from tui_regress.stats.absorb.design import RowFigures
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
    return groups_of(*(column if rows is None or rows.all() else column[rows] for column in columns))


class AbsorbedEffects(Struct, frozen=True, eq=False):
    """It holds the included rows alone. A row's *place* is its number among those."""

    groups: list[Groups]  # for each effect
    absorber: Absorber
    included: Mask | None
    left_out_rows: Ints
    within: Block  # with no offset
    noise: Floats  # the norm of the error in each design column and the response
    total_norm: float  # of the response about its mean, before the effects were taken out
    unedited: "AbsorbedEffects | None" = None  # if this is `after_changes`

    @staticmethod
    def of(block: Block, included: Mask | None, groups: list[Groups]) -> "AbsorbedEffects":
        """`block` holds the included rows, and is overwritten."""
        absorber = Absorber(groups, block.weight)
        take_out_of = partial(_take_effects_out, absorber, block.weight)
        spreads = [0.0, *map_in_parallel(take_out_of, [*block.design.T[1:], block.response])]
        return AbsorbedEffects(
            groups=groups,
            absorber=absorber,
            included=included,
            left_out_rows=np.zeros(0, np.intp) if included is None else np.flatnonzero(~included),
            within=block,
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
        """Does to another column, in place, what was done to the design's."""
        _take_effects_out(self.absorber, self.within.weight, column)

    def after_changes(self, change_norms: Floats, total_norm: float) -> "AbsorbedEffects":
        """The figures for columns in which a few rows have changed. It still reads the columns as they were."""
        noise = self.noise + _ABSORBING_ERROR * change_norms
        return replace(self, noise=noise, total_norm=total_norm, unedited=self)

    def includes(self, rows: RowChoice) -> Mask | None:
        return None if self.included is None else self.included[rows]

    def places_of(self, rows: RowChoice) -> RowChoice:
        """Of those that are included."""
        if self.included is None:
            return rows
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self.included))
            before_start, before_stop = self.left_out_rows.searchsorted((start, stop)).tolist()
            return slice(start - before_start, stop - before_stop)
        included_rows = rows[self.included[rows]]
        return included_rows - self.left_out_rows.searchsorted(included_rows)

    def read(self, places: RowChoice, with_leverage: bool) -> Block:
        within = self.within
        return Block(
            design=within.design[places],
            response=within.response[places],
            weight=None if within.weight is None else within.weight[places],
            absorbed_leverage=_leverage_beyond_intercept(self.unedited or self)(places) if with_leverage else None,
        )


def _take_effects_out(absorber: Absorber, weight: Floats | None, column: Floats) -> float:
    """In place. Returns the spread that the column had."""
    mean = float(np.average(column, weights=weight))
    spread = _spread(column, mean, weight)
    absorber.take_effects_out(column)
    column += mean
    return spread


@cached(keep=2, cells=lambda effects: effects.cell_count)
def _leverage_beyond_intercept(effects: AbsorbedEffects) -> RowFigures:
    leverages_of = effects.absorber.leverages()
    weight = effects.within.weight
    total_weight = len(effects.within) if weight is None else weight.sum()

    def beyond_intercept(places: RowChoice) -> Floats:
        values = leverages_of(places)
        if not effects.absorber.leverages_are_exact:
            np.minimum(values, _HIGHEST_APPROXIMATE_LEVERAGE, out=values)
        values -= (1.0 if weight is None else weight[places]) / total_weight
        return values

    return beyond_intercept


def _spread(values: Floats, mean: float, weight: Floats | None) -> float:
    """The weighted norm about the mean, scaled first so that no square overflows."""
    unit = float(max(values.max() - mean, mean - values.min())) or 1.0
    total = 0.0
    for span in spans(len(values)):
        deviations = (values[span] - mean) / unit
        weighted = deviations if weight is None else deviations * weight[span]
        total += float(weighted @ deviations)
    return unit * math.sqrt(total)
