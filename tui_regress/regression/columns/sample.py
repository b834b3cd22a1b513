"""The rows on which columns are compared: those of the fit, or an even sample where all would take seconds."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.cache import cached
from tui_regress.data.edited_table import EditedTable
from tui_regress.data.table import Column
from tui_regress.formula.lags import column_of_lag
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.in_fit import rows_in_fit
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.absorb.groups import groups_of
from tui_regress.stats.gains import Problem, Solution, largest_size

_MOST_CELLS = 5_000_000
_FEWEST_ROWS = 10_000
_MOST_ROWS = 500_000
_FEWEST_GROUPS_TO_SAMPLE = 200  # with fewer in the sample, it takes rows from every group instead
_PASSES_PER_COLUMN = 5


class FitSample(Struct, frozen=True, eq=False, dict=True):
    model: Model
    rows: Ints
    problem: Problem

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.model.fit.n

    @cached_property
    def solution(self) -> Solution:
        return Solution(self.problem)

    def values(self, name: str) -> Floats:
        return data_holding(self.model, name).column(name, self.rows)


def data_holding(model: Model, name: str) -> EditedTable:
    """Only the model's own table has its lags."""
    return model.data if name in model.formula.columns else edited_data(model.request)


def column_named(request: ModelRequest, name: str) -> Column:
    """For its kind and its fault. A lag's has no rows."""
    for lag in request.formula.lags:
        if lag.name == name:
            return column_of_lag(lag, np.zeros(0))
    return request.table.column(name)


def cells_of_all_columns(model: Model) -> int:
    """For `@cached` functions that go through every column of the table."""
    return _PASSES_PER_COLUMN * model.row_count * (len(model.request.table.columns) + model.coefficient_count)


@cached(keep=2)
def even_sample(count: int, size: int) -> Ints:
    """One place from each of `size` equal stretches. It is seeded, and a fixed stride could follow a season."""
    if count <= size:
        return np.arange(count)
    edges = np.arange(size + 1) * count // size
    return np.asarray(np.random.default_rng(0).integers(edges[:-1], edges[1:]), np.intp)


@cached(keep=1)
def fit_sample(model: Model) -> FitSample:
    """Of a model that has rows. It passes over them all, so only functions that run in the background call it."""
    rows = _sampled_rows(model)
    block = model.read(rows)
    fit = model.fit
    whole_response = block.response
    if model.absorbed:
        values = model.rows.values(rows)
        offset = model.spec.offset(values)
        whole_response = model.spec.response(values) - (0.0 if offset is None else offset)
    weight = np.ones(len(rows)) if block.weight is None else block.weight
    weight_unit = float(weight.mean())
    response_unit = largest_size(whole_response) or 1.0
    problem = Problem(
        columns=fit.basis(block.design) * np.sqrt(weight_unit),
        response=(block.response - fit.centring.response_shift) / response_unit,
        whole_response=(whole_response - fit.centring.response_shift) / response_unit,
        weight=weight / weight_unit,
        effects=tuple(groups_of(*model.data.values(term.columns, rows).values()) for term in model.formula.absorbed),
        has_intercept=fit.has_intercept,
    )
    return FitSample(model, rows, problem)


def _sampled_rows(model: Model) -> Ints:
    rows = rows_in_fit(model)
    width = len(model.request.table.columns) + model.coefficient_count
    size = min(max(_MOST_CELLS // width, _FEWEST_ROWS), _MOST_ROWS)
    if len(rows) <= size:
        return rows
    in_sampled_group = _whole_groups(model, size / len(rows))
    return rows[even_sample(len(rows), size) if in_sampled_group is None else in_sampled_group]


def _whole_groups(model: Model, share: float) -> Mask | None:
    """Among many absorbed groups, a sample of rows would leave most alone in their group, and so say nothing."""
    effects = model.absorbed.groups if model.absorbed else []
    largest = max(effects, key=lambda effect: effect.count, default=None)
    if largest is None or largest.count * share < _FEWEST_GROUPS_TO_SAMPLE:
        return None
    is_sampled = np.zeros(largest.count, bool)
    is_sampled[even_sample(largest.count, int(largest.count * share))] = True
    return is_sampled[largest.codes]
