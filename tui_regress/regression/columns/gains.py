"""What adding each column to the model would gain, and what dropping each of its predictors would lose.

Both are in adjusted R², so that a category earns nothing for the mere number of its levels. The two models are
compared on the rows that they share.
"""

import math
from collections import defaultdict
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.data.table import Column, TextColumn
from tui_regress.formula.candidates import holds_data, is_named_as_identifier
from tui_regress.regression.columns.sample import FitSample, cells_of_all_columns, data_holding, fit_sample
from tui_regress.regression.combinations import redundancy_of
from tui_regress.regression.model import Model
from tui_regress.regression.results import model_result
from tui_regress.regression.term_tests import term_columns
from tui_regress.stats.absorb.groups import groups_of
from tui_regress.stats.gains import Solution

MOST_LEVELS_TRIED = 20_000

_CELLS_PER_BATCH = 500_000
_FEWEST_ROWS_FOR_IDENTIFIER = 20  # in a smaller table, a real category may have a level for every other row


class Obstacle(StrEnum):
    """Why a column has no gain. The values are shown."""

    FAULT = "misread"
    LABEL = "label"
    IDENTIFIER = "an ID"
    EMPTY = "empty"
    CONSTANT = "constant"
    REDUNDANT = "redundant"
    TOO_MANY_LEVELS = "too many"
    TOO_FEW_ROWS = "undefined"


class Gain(NamedTuple):
    value: float = math.nan  # for a predictor, what dropping it would lose
    rows_lost: int = 0  # of those in the fit, because the column is missing there
    obstacle: Obstacle | None = None


class Gains(Struct, frozen=True, eq=False):
    by_column: dict[str, Gain]  # all but the response and the absorbed effects
    row_count: int  # in the fit
    sample_size: int | None  # None where every row was used
    largest: float

    def rank_of(self, name: str) -> tuple[bool, bool, float]:
        """A key that sorts the most gainful first. A gain on a minority of the rows may be luck, so it comes later."""
        gain = self.by_column[name]
        if gain.obstacle:
            return True, True, 0.0
        return False, 2 * gain.rows_lost > self.row_count, -gain.value


@cached(keep=4, cells=cells_of_all_columns)
def column_gains(model: Model) -> Gains:
    found = {name: _gain_or_why_not(loss) for name, loss in _losses(model).items()}
    in_formula = set(model.formula.columns)
    others = [column for column in model.request.table.columns if column.name not in in_formula]
    sample_size = None
    if model.fit.n:
        sample = fit_sample(model)
        found |= _gains(sample, others)
        sample_size = None if sample.is_whole else len(sample.rows)
    else:
        found |= {column.name: Gain(obstacle=obstacle_in(column) or Obstacle.TOO_FEW_ROWS) for column in others}
    largest = max((gain.value for gain in found.values() if not gain.obstacle), default=0.0)
    return Gains(by_column=found, row_count=model.fit.n, sample_size=sample_size, largest=largest)


def obstacle_in(column: Column) -> Obstacle | None:
    """What keeps it from being a candidate for any model."""
    if column.fault:
        return Obstacle.FAULT
    if isinstance(column, TextColumn):
        if column.is_label or column.is_index:
            return Obstacle.LABEL
        if len(column) >= _FEWEST_ROWS_FOR_IDENTIFIER and 2 * column.level_count > len(column):
            return Obstacle.IDENTIFIER
        return Obstacle.TOO_MANY_LEVELS if column.level_count > MOST_LEVELS_TRIED else None
    if not holds_data(column):
        return Obstacle.EMPTY if np.isnan(column.values).all() else Obstacle.IDENTIFIER
    return Obstacle.IDENTIFIER if column.is_index or is_named_as_identifier(column) else None


def _gains(sample: FitSample, columns: list[Column]) -> dict[str, Gain]:
    """Columns of numbers with none missing share the model's own rows, and so are tried many at a time."""
    found: dict[str, Gain] = {}
    batch: dict[str, Floats] = {}
    rows_lost = {}

    def try_batch() -> None:
        gains = sample.solution.gains(list(batch.values())) if batch else []
        found.update(zip(batch, map(_gain_or_why_not, gains), strict=True))
        batch.clear()

    for done, column in enumerate(columns):
        tick(done / len(columns))
        obstacle = obstacle_in(column)
        if obstacle:
            found[column.name] = Gain(obstacle=obstacle)
            continue
        rows_lost[column.name] = _rows_lost(sample.model, column.name)
        values = sample.values(column.name)
        is_known = np.isfinite(values)
        known = values[is_known]
        if not len(known):
            found[column.name] = Gain(obstacle=Obstacle.EMPTY)
        elif known.min() == known.max() and sample.problem.has_intercept:
            found[column.name] = Gain(obstacle=Obstacle.CONSTANT)
        elif column.kind == "text" or not is_known.all():
            found[column.name] = _gain_alone(sample, column, known, is_known)
        else:
            batch[column.name] = values
            if len(batch) * len(values) >= _CELLS_PER_BATCH:
                try_batch()
    try_batch()
    return {name: gain._replace(rows_lost=rows_lost.get(name, 0)) for name, gain in found.items()}


def _gain_alone(sample: FitSample, column: Column, known: Floats, is_known: Mask) -> Gain:
    try:
        before = sample.solution if is_known.all() else Solution(sample.problem.only(is_known))
        if column.kind != "text":
            return _gain_or_why_not(before.gains([known])[0])
        after = Solution(before.problem.with_effect(groups_of(known)))
    except InputError:  # the effects could not be told apart
        return Gain(obstacle=Obstacle.TOO_MANY_LEVELS)
    return _gain_or_why_not(None if after.df == before.df else after.adjusted_r_squared - before.adjusted_r_squared)


def _gain_or_why_not(value: float | None) -> Gain:
    if value is None:
        return Gain(obstacle=Obstacle.REDUNDANT)
    return Gain(value) if math.isfinite(value) else Gain(obstacle=Obstacle.TOO_FEW_ROWS)


def _rows_lost(model: Model, name: str) -> int:
    is_missing = ~np.isfinite(data_holding(model, name).column(name, slice(None)))
    return int(np.count_nonzero(is_missing if model.used is None else is_missing & model.used))


def _losses(model: Model) -> dict[str, float | None]:
    """From the fit alone, so they are of every row at any size."""
    design_columns: defaultdict[str, list[int]] = defaultdict(list)
    for term, columns in zip(model.formula.terms, term_columns(model), strict=True):
        for name in term.columns:
            design_columns[name] += columns
    if model.fit.df <= 0 or not model.fit.total_norm:
        return dict.fromkeys(design_columns, math.nan)
    losses = {}
    for done, (name, dropped) in enumerate(design_columns.items()):
        tick(done / len(design_columns))
        losses[name] = _loss(model, dropped)
    return losses


def _loss(model: Model, dropped: list[int]) -> float | None:
    """None if the other columns explain all that these do."""
    fit = model.fit
    places = np.flatnonzero(np.isin(fit.kept, dropped))
    if not len(places):
        return None
    # Among the fitted values, these directions are at right angles to every other column that is not redundant.
    directions, triangle = np.linalg.qr(fit.inverse[places].T)
    lost = directions.T @ fit.coordinates
    df_lost = len(places)
    stand_ins = _stand_ins(model, dropped)[places]
    if stand_ins.any():
        regained = np.linalg.solve(triangle.T, stand_ins[:, stand_ins.any(axis=0)])
        regained /= np.linalg.norm(regained, axis=0)
        shares, _, rank, _ = np.linalg.lstsq(regained, lost, rcond=1e-7)
        lost = lost - regained @ shares
        df_lost -= int(rank)
    if not df_lost:
        return None
    total_norm = model.absorbed.total_norm if model.absorbed else fit.total_norm
    unexplained = (math.hypot(fit.residual_norm, *lost) / total_norm) ** 2
    total_df = fit.n - 1 if fit.has_intercept else fit.n
    return model_result(model).adj_r_squared - (1 - unexplained * total_df / (fit.df + df_lost))


def _stand_ins(model: Model, dropped: list[int]) -> Floats:
    """The columns that come into play once these are dropped, each as a combination of the fit's kept columns."""
    redundancy = redundancy_of(model)
    stand_ins: Floats = redundancy.recipes[:, ~np.isin(redundancy.columns, dropped)]
    if model.formula.intercept:
        return stand_ins
    # With no intercept, the first category has a column for every level. The next takes that over, and so their sum.
    categories = [
        columns
        for term, columns in zip(model.formula.terms, term_columns(model), strict=True)
        if len(term.variables) == 1 and term.variables[0].is_category
    ]
    if any(set(columns).isdisjoint(dropped) for columns in categories[1:]):
        return np.column_stack([stand_ins, np.isin(model.fit.kept, categories[0])])
    return stand_ins
