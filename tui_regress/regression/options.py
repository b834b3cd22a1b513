"""The filter, weights and errors as the command line and Python name them."""

from collections.abc import Sequence
from numbers import Integral

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.table import Table
from tui_regress.formula.conditions import parse_condition, parse_weights
from tui_regress.regression.errors.clustered import CLUSTERED, MOST_CLUSTER_COLUMNS
from tui_regress.regression.errors.hc3 import HC3
from tui_regress.regression.errors.newey_west import NEWEY_WEST
from tui_regress.regression.errors.table import ERROR_KINDS
from tui_regress.regression.refusals import check_request
from tui_regress.regression.request import Errors, ModelRequest

# Clustered errors are chosen by naming their columns.
ERROR_CHOICES = tuple(name for name in ERROR_KINDS if name != CLUSTERED.name)


class ModelOptions(Struct, frozen=True, kw_only=True):
    """What is not given stays as the request has it. An empty filter or weight takes it away."""

    where: str | None = None
    weights: str | None = None
    errors: str | None = None
    robust: bool = False
    cluster: Sequence[str] = ()
    lags: int | None = None

    def applied_to(self, request: ModelRequest) -> ModelRequest:
        """Checked with `check_request`."""
        table = request.table
        if self.where is not None:
            request = replace(request, where=parse_condition(self.where, table) if self.where.strip() else None)
        if self.weights is not None:
            request = replace(request, weights=parse_weights(self.weights, table) if self.weights.strip() else None)
        request = replace(request, errors=self._errors(table) or request.errors)
        check_request(request)
        return request

    def _errors(self, table: Table) -> Errors | None:
        if self.errors is not None and self.errors not in ERROR_CHOICES:
            raise InputError(f"errors must be one of {', '.join(ERROR_CHOICES)}, not {self.errors!r}")
        if self.lags is not None and (not isinstance(self.lags, Integral) or self.lags < 0):
            raise InputError(f"lags must be a whole number, 0 or more, not {self.lags!r}")
        kinds_named = {}
        if self.errors:
            kinds_named[self.errors] = f"errors {self.errors}"
        if self.robust:
            kinds_named[HC3.name] = "robust (HC3)"
        if self.cluster:
            kinds_named[CLUSTERED.name] = "cluster"
        if self.lags is not None:
            kinds_named.setdefault(NEWEY_WEST.name, "lags (Newey-West)")
        if len(kinds_named) > 1:
            raise InputError(f"{' and '.join(kinds_named.values())} ask for different kinds of errors; give one")
        if self.cluster:
            return clustered_by(table, self.cluster)
        lags = None if self.lags is None else int(self.lags)
        return Errors(next(iter(kinds_named)), lags=lags) if kinds_named else None


def clustered_by(table: Table, names: Sequence[str]) -> Errors:
    columns = [table.column(name) for name in names]
    for column in columns:
        if column.fault:
            raise column.fault
    distinct = tuple(dict.fromkeys(column.name for column in columns))
    if len(distinct) > MOST_CLUSTER_COLUMNS:
        raise InputError("errors can be clustered by one column or two, not more")
    return Errors(CLUSTERED.name, clusters=distinct)
