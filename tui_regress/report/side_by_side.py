"""Several models as the columns of one table, before it is set as text, Markdown or LaTeX."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from tui_regress.base.cache import cached
from tui_regress.base.numbers import UNDEFINED, digits_to_resolve, figure
from tui_regress.regression import results
from tui_regress.regression.comparison import Comparison, compared_models
from tui_regress.regression.error_notes import error_cautions
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.notes import data_notes, fit_notes
from tui_regress.regression.shared_rows import on_shared_rows, shared_row_count, use_same_rows

STAR_LEVELS = (0.05, 0.01, 0.001)  # a p-value earns a star for each that it is below

_DIGITS = 4
_R_SQUARED_DECIMALS = 3
_AIC_RESOLUTION = 0.1


class Cell(NamedTuple):
    text: str
    stars: int = 0
    is_figure: bool = True  # otherwise it may hold users' words


class Line(NamedTuple):
    label: str
    cells: list[Cell]


class SideBySide(Struct, frozen=True, kw_only=True):
    formulas: list[str]
    responses: list[str]
    coefficients: list[Line]  # each estimate, and under it a line with no label for its error
    figures: list[Line]
    notes: list[str]
    shared_count: int | None  # the rows that are in every fit, if the fits' rows differ

    @property
    def numbers(self) -> list[str]:
        return [f"({number})" for number in range(1, len(self.formulas) + 1)]


@cached(keep=2, cells=lambda comparison: comparison.cell_count)
def side_by_side(comparison: Comparison) -> SideBySide:
    models = compared_models(comparison)
    notes = _data_notes(models)
    shared_count = None if use_same_rows(models) else shared_row_count(models)
    if shared_count is not None and comparison.on_shared_rows:
        models = on_shared_rows(models)
        notes.insert(0, f"all are fitted on the {models[0].fit.n:,} rows that they share")
        shared_count = None
    elif shared_count is not None:
        notes.insert(0, f"the models' rows differ, so their figures do not compare; they share {shared_count:,}")
    if len({model.formula.response for model in models}) > 1:
        notes.insert(0, "the responses differ, so R² and AIC do not compare")
    notes += _numbered_notes(models, lambda model: [*fit_notes(model), *error_cautions(model)])
    return SideBySide(
        formulas=[model.formula.text for model in models],
        responses=[model.formula.response.label for model in models],
        coefficients=_coefficient_lines(models),
        figures=[*_absorbed_lines(models), *_figure_lines(models)],
        notes=notes,
        shared_count=shared_count,
    )


def _coefficient_lines(models: Sequence[Model]) -> list[Line]:
    tables = [{each.name: each for each in results.coefficient_table(model)} for model in models]
    is_slope = {name: not each.is_intercept for table in tables for name, each in table.items()}
    lines = []
    for name in sorted(is_slope, key=is_slope.__getitem__):
        found = [table.get(name) for table in tables]
        lines.append(Line(name, [_estimate_cell(each) if each else Cell("") for each in found]))
        lines.append(Line("", [_error_cell(each) if each else Cell("") for each in found]))
    return lines


def _estimate_cell(result: results.CoefficientResult) -> Cell:
    stars = len([level for level in STAR_LEVELS if result.p_value < level])
    return Cell(figure(result.estimate, _DIGITS), stars)


def _error_cell(result: results.CoefficientResult) -> Cell:
    return Cell("" if math.isnan(result.estimate) else f"({figure(result.std_error, _DIGITS)})")


def _absorbed_lines(models: Sequence[Model]) -> list[Line]:
    absorbed = [[term.label for term in model.formula.absorbed] for model in models]
    return [
        Line(f"{name} effects", [Cell("yes" if name in names else "no", is_figure=False) for names in absorbed])
        for name in dict.fromkeys(name for names in absorbed for name in names)
    ]


def _figure_lines(models: Sequence[Model]) -> list[Line]:
    wholes = [results.model_result(model) for model in models]
    lines = [
        Line("Errors", [Cell(error_tag(model.request) or "classical", is_figure=False) for model in models]),
        Line("n", [Cell(f"{whole.n:,}") for whole in wholes]),
        Line("R²", [_share_cell(whole.r_squared) for whole in wholes]),
        Line("Adjusted R²", [_share_cell(whole.adj_r_squared) for whole in wholes]),
    ]
    if any(model.formula.absorbed for model in models):
        lines.append(Line("Within R²", [_share_cell(whole.within_r_squared) for whole in wholes]))
    aics = [Cell(figure(whole.aic, digits_to_resolve(whole.aic, _AIC_RESOLUTION))) for whole in wholes]
    return [*lines, Line("AIC", aics)]


def _share_cell(share: float | None) -> Cell:
    if share is None:
        return Cell("")
    return Cell(f"{share:.{_R_SQUARED_DECIMALS}f}" if math.isfinite(share) else UNDEFINED)


def _data_notes(models: Sequence[Model]) -> list[str]:
    credit = models[0].request.data.source.credit
    notes = _numbered_notes(models, data_notes)
    return [*notes, f"data from {credit}"] if credit else notes


def _numbered_notes(models: Sequence[Model], notes_of: Callable[[Model], list[str]]) -> list[str]:
    """Each once, after the numbers of its models unless it is true of all."""
    numbers: dict[str, list[str]] = {}
    for number, model in enumerate(models, start=1):
        for note in dict.fromkeys(notes_of(model)):
            numbers.setdefault(note, []).append(f"({number})")
    return [note if len(whose) == len(models) else f"{', '.join(whose)}: {note}" for note, whose in numbers.items()]
