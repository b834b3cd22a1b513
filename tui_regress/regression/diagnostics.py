"""The diagnostic plots: where each row lies in them."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, RowChoice
from tui_regress.base.cache import cached
from tui_regress.formula.terms import Formula
from tui_regress.regression.in_fit import column_in_fit
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import all_row_results, weighted_residuals
from tui_regress.regression.time_order import time_column
from tui_regress.stats.added_variable import beyond_other_columns
from tui_regress.stats.distributions import normal_quantiles

Coordinates = tuple[Floats, Floats]

_MOST_ROWS_FOR_BLOMS_SCORES = 10
_MOST_GROUPS_PLOTTED = 60
_GROUPS_CHOSEN = 30


class DiagnosticKind(Struct, frozen=True):
    title: str
    x_name: str
    y_name: str
    coordinates: Callable[[Model, RowChoice], Coordinates] | None  # None if it needs a term or a column


class Diagnostic(Struct, frozen=True):
    """One plot."""

    kind: DiagnosticKind
    term: int | None = None  # of an added-variable plot: its place among the formula's terms
    column: str | None = None  # that the residuals are plotted against

    @property
    def title(self) -> str:
        return self.kind.title if self.column is None else f"{self.kind.title} {self.column}"


class ChosenGroups(Struct, frozen=True):
    """Those that a plot shows of many. It numbers them from 1."""

    values: Floats  # of the column, in order
    total: int


def _residuals_against_fitted(model: Model, rows: RowChoice) -> Coordinates:
    return all_row_results(model).fitted[rows], weighted_residuals(model, rows)


def _normal_qq(model: Model, rows: RowChoice) -> Coordinates:
    return _normal_scores(model)[rows], all_row_results(model).std_residual[rows]


def _scale_location(model: Model, rows: RowChoice) -> Coordinates:
    table = all_row_results(model)
    return table.fitted[rows], np.sqrt(np.abs(table.std_residual[rows]))


def _residuals_against_leverage(model: Model, rows: RowChoice) -> Coordinates:
    table = all_row_results(model)
    return table.leverage[rows], table.std_residual[rows]


RESIDUALS = DiagnosticKind("Residuals against fitted", "fitted", "residual", _residuals_against_fitted)
NORMAL_QQ = DiagnosticKind("Normal Q-Q", "normal quantile", "std. residual", _normal_qq)
SCALE_LOCATION = DiagnosticKind("Scale-location", "fitted", "√|std. residual|", _scale_location)
LEVERAGE = DiagnosticKind("Std. residuals against leverage", "leverage", "std. residual", _residuals_against_leverage)
ADDED_VARIABLE = DiagnosticKind("Added variable", "", "", None)
IN_TIME = DiagnosticKind("Residuals in order of", "", "residual", None)
BY_GROUP = DiagnosticKind("Residuals by", "", "residual", None)
BY_PREDICTOR = DiagnosticKind("Residuals against", "", "residual", None)


def diagnostics_of(formula: Formula) -> list[Diagnostic]:
    """Those that every model has."""
    standard = [Diagnostic(kind) for kind in (RESIDUALS, NORMAL_QQ, SCALE_LOCATION, LEVERAGE)]
    added = [Diagnostic(ADDED_VARIABLE, term) for term in range(len(formula.terms))]
    return standard + added


def time_plot(request: ModelRequest) -> Diagnostic | None:
    """If some column gives the time."""
    column = time_column(request.table, request.formula.response.columns)
    return None if column is None else Diagnostic(IN_TIME, column=column.name)


def axis_names(model: Model, diagnostic: Diagnostic) -> tuple[str, str]:
    if diagnostic.kind is RESIDUALS or diagnostic.column is not None:
        y_name = "residual × √weight" if model.request.weights else RESIDUALS.y_name
        return diagnostic.column or RESIDUALS.x_name, y_name
    if diagnostic.term is None:
        return diagnostic.kind.x_name, diagnostic.kind.y_name
    column = added_variable_column(model, diagnostic)
    name = model.formula.terms[diagnostic.term].label if column is None else model.spec.names[column]
    return f"{name} | others", f"{model.formula.response.label} | others"


def coordinates(model: Model, diagnostic: Diagnostic, rows: RowChoice) -> Coordinates:
    """NaN for a row that has no place in the plot."""
    if diagnostic.kind.coordinates:
        return diagnostic.kind.coordinates(model, rows)
    if diagnostic.column is not None:
        return _column_places(model, diagnostic, diagnostic.column, rows), weighted_residuals(model, rows)
    return _added_variable(model, added_variable_column(model, diagnostic), rows)


def chosen_groups(model: Model, diagnostic: Diagnostic) -> ChosenGroups | None:
    """None unless the plot is by group, and there are too many groups to tell apart."""
    if diagnostic.kind is not BY_GROUP or diagnostic.column is None:
        return None
    return _evenly_chosen_groups(model, diagnostic.column)


@cached(keep=4, cells=cells_of_model)
def _evenly_chosen_groups(model: Model, name: str) -> ChosenGroups | None:
    values = column_in_fit(model, name)
    levels = np.unique(values[np.isfinite(values)])
    if len(levels) <= _MOST_GROUPS_PLOTTED:
        return None
    places = np.linspace(0, len(levels) - 1, _GROUPS_CHOSEN).astype(np.intp)
    return ChosenGroups(values=levels[places], total=len(levels))


def _column_places(model: Model, diagnostic: Diagnostic, name: str, rows: RowChoice) -> Floats:
    values = model.data.column(name, rows)
    chosen = chosen_groups(model, diagnostic)
    if chosen is None:
        return values
    places = np.minimum(np.searchsorted(chosen.values, values), len(chosen.values) - 1)
    return np.where(chosen.values[places] == values, places + 1.0, np.nan)


def added_variable_column(model: Model, diagnostic: Diagnostic) -> int | None:
    """The design column that an added-variable plot shows: the term's first that is not redundant."""
    for column in model.fit.kept.tolist():
        if model.spec.term_of[column] == diagnostic.term:
            return int(column)
    return None


def _added_variable(model: Model, column: int | None, rows: RowChoice) -> Coordinates:
    fit = model.fit
    block = model.read(rows)
    if column is None:
        nowhere = np.full(len(block), np.nan)
        return nowhere, nowhere
    unexplained = beyond_other_columns(fit, column, block.design)
    return unexplained, fit.residuals(block) + fit.coefficients[column] * unexplained


@cached(keep=1, cells=cells_of_model)
def _normal_scores(model: Model) -> Floats:
    """Where each row's residual would lie if the errors were normal, as R's `qqnorm` has it."""
    residuals = all_row_results(model).std_residual
    count = int(np.isfinite(residuals).sum())
    offset = 3 / 8 if count <= _MOST_ROWS_FOR_BLOMS_SCORES else 1 / 2
    probabilities = (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
    in_order = np.argsort(np.nan_to_num(residuals, nan=np.inf))[:count]
    scores = np.full(len(residuals), np.nan)
    scores[in_order] = normal_quantiles(probabilities)
    return scores
