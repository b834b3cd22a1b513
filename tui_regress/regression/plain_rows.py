"""A model's rows as plain numbers, which can be drawn again or given another response, and then fitted as it was."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.cache import cached
from tui_regress.base.records import replace
from tui_regress.data.table import NumberColumn, Table
from tui_regress.files.source import Dataset, Source
from tui_regress.formula.conditions import parse_weights
from tui_regress.formula.parse import parse
from tui_regress.regression.errors.clustered import clusters_of
from tui_regress.regression.fitting import fit_afresh
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.absorb.groups import Groups

_RESPONSE = "y"
_WEIGHT = "weight"


class PlainRows(Struct, frozen=True, eq=False, kw_only=True):
    """The rows in a fit that has an intercept. Its filter, lags and transformations are already applied."""

    design: Floats
    response: Floats
    weight: Floats | None = None
    clusters: tuple[Groups, ...] = ()
    effects: tuple[Groups, ...] = ()  # that are absorbed

    def __len__(self) -> int:
        return len(self.response)

    def take(self, rows: Ints) -> "PlainRows":
        return PlainRows(
            design=self.design.T.take(rows, axis=1).T,  # a column at a time, as it is stored and as it will be read
            response=self.response[rows],
            weight=None if self.weight is None else self.weight[rows],
            clusters=tuple(Groups.of(groups.codes[rows], groups.count) for groups in self.clusters),
            effects=tuple(Groups.of(groups.codes[rows], groups.count) for groups in self.effects),
        )


def plain_rows(model: Model) -> PlainRows:
    block = model.read(slice(None) if model.used is None else np.flatnonzero(model.used))
    return PlainRows(
        design=block.design,
        response=block.response,
        weight=block.weight,
        clusters=tuple(clusters_of(model)),
        effects=tuple(model.absorbed.groups) if model.absorbed else (),
    )


def fit_rows(rows: PlainRows, request: ModelRequest) -> Model:
    """`request` is `request_like` the model that the rows came from."""
    return fit_afresh(replace(request, data=replace(request.data, table=_table_of(rows))))


@cached(keep=1)
def request_like(model: Model) -> ModelRequest:
    """For plain rows: its design has the model's columns, and its errors are of the same kind. It holds few rows."""
    rows = plain_rows(model).take(np.arange(2))
    table = _table_of(rows)
    text = f"{_RESPONSE} ~ {' + '.join(_slope_columns(rows))}"
    if rows.effects:
        text += f" | {' + '.join(_group_columns('effect', rows.effects))}"
    return ModelRequest(
        data=Dataset(Source("memory"), table),
        formula=parse(text, table),
        errors=replace(model.request.errors, clusters=tuple(_group_columns("cluster", rows.clusters))),
        weights=None if rows.weight is None else parse_weights(_WEIGHT, table),
    )


def _table_of(rows: PlainRows) -> Table:
    columns = {
        _RESPONSE: rows.response,
        **_slope_columns(rows),
        **_group_columns("effect", rows.effects),
        **_group_columns("cluster", rows.clusters),
    }
    if rows.weight is not None:
        columns[_WEIGHT] = rows.weight
    return Table(tuple(NumberColumn(name, values) for name, values in columns.items()))


def _slope_columns(rows: PlainRows) -> dict[str, Floats]:
    return {f"x{column}": rows.design[:, column] for column in range(1, rows.design.shape[1])}


def _group_columns(stem: str, groupings: tuple[Groups, ...]) -> dict[str, Floats]:
    return {f"{stem}{number}": groups.codes.astype(np.float64) for number, groups in enumerate(groupings)}
