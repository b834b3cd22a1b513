"""Other formulas, each fitted to the data as it stands, and set against the current one."""

import math
import zlib

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import figure, p_clause
from tui_regress.base.records import replace
from tui_regress.formula.parse import parse
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.fitting import fit_afresh, model_of
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.regression.results import ModelResult, model_result
from tui_regress.regression.shared_rows import on_shared_rows
from tui_regress.stats.block import Batch, map_batches
from tui_regress.stats.inference import FTest, wald_test
from tui_regress.stats.influence import leave_one_out_error, whole_row_table
from tui_regress.stats.triangle import merge_triangles, triangle_of

MOST_TRIED = 20

_NESTING_TOLERANCE = 1e-6  # the part of a unit column that may lie outside the larger model, through rounding


class Score(Struct, frozen=True):
    request: ModelRequest
    result: ModelResult
    leave_one_out_error: float
    rows_checksum: int  # of which rows are in the fit


class Comparison(Struct, frozen=True):
    """Formulas to fit with one request's data, filter, weights and errors."""

    request: ModelRequest
    formulas: tuple[str, ...]
    on_shared_rows: bool = False

    @property
    def cell_count(self) -> int:
        return self.request.cell_count * len(self.formulas)


def compared_models(comparison: Comparison) -> list[Model]:
    """Each on its own rows. A formula that no longer fits the table is left out."""
    requests = (_with_formula(comparison.request, text) for text in comparison.formulas)
    return [model_of(each) if each == comparison.request else fit_afresh(each) for each in requests if each]


@cached(keep=2, cells=lambda comparison: comparison.cell_count)
def scores_on_shared_rows(comparison: Comparison) -> dict[str, Score]:
    """By formula."""
    return {model.formula.text: _score_of(model) for model in on_shared_rows(compared_models(comparison))}


def score(current: ModelRequest, formula_text: str) -> Score | None:
    """None if the formula does not fit the table, which has been read again in another way since."""
    request = _with_formula(current, formula_text)
    return None if request is None else _score(request)


@cached(keep=MOST_TRIED + 1, cells=lambda request: request.table.size)
def _with_formula(current: ModelRequest, formula_text: str) -> ModelRequest | None:
    try:
        return replace(current, formula=parse(formula_text, current.table))
    except InputError:
        return None


@cached(keep=MOST_TRIED + 1, cells=lambda request: request.cell_count)
def _score(request: ModelRequest) -> Score:
    return _score_of(fit_afresh(request))


def _score_of(model: Model) -> Score:
    checksum = 0 if model.used is None else zlib.crc32(np.packbits(model.used).tobytes())
    error = leave_one_out_error(model.fit, whole_row_table(model.fit, model))
    return Score(model.request, model_result(model), error, checksum)


def why_not_comparable(one: Score, other: Score) -> str:
    """Empty if they are."""
    if one.request.formula.response != other.request.formula.response:
        return "another response or scale"
    if one.rows_checksum != other.rows_checksum:
        return "other rows"
    return ""


def verdict(other: Score, current: Score) -> str:
    reason = why_not_comparable(other, current)
    if reason:
        return f"not comparable: {reason}"
    smaller, larger = sorted((other, current), key=lambda each: each.result.rank)
    test = None
    if _absorbed_labels(smaller) != _absorbed_labels(larger):
        return "other absorbed effects, so no F test"
    if _offset_labels(smaller) != _offset_labels(larger):
        return "other offsets, so no F test"
    if smaller.result.rank < larger.result.rank:
        test = nested_test(smaller.request, larger.request)
    if test is None:
        return "not nested, so no F test"
    if math.isnan(test.statistic):
        return "nested, but the F test is undefined"
    return f"F({test.df_model}, {test.df_residual}) = {figure(test.statistic)}, {p_clause(test.p_value)}"


def _absorbed_labels(scored: Score) -> set[str]:
    return {term.label for term in scored.request.formula.absorbed}


def _offset_labels(scored: Score) -> set[str]:
    return {offset.label for offset in scored.request.formula.offsets}


@cached(keep=4, cells=lambda request: request.cell_count)
def nested_test(smaller_request: ModelRequest, larger_request: ModelRequest) -> FTest | None:
    """For models of the same rows and response, under their kind of errors. None if they are not nested.

    Nesting is judged from the columns' values, not their names, so `x` is found inside `factor(x)` and `poly(x, 2)`.
    """
    smaller = fit_afresh(smaller_request)
    larger = fit_afresh(larger_request)
    rank = larger.fit.rank
    triangle = _joint_triangle(larger, smaller)
    inside_larger = triangle[:rank, rank:]
    outside_larger = triangle[rank:, rank:]
    if np.abs(outside_larger).max(initial=0.0) > _NESTING_TOLERANCE:
        return None
    # The smaller model's columns, in the larger's basis; what is at right angles to them is what the larger adds.
    coordinates = np.linalg.solve(triangle[:rank, :rank], inside_larger)
    directions, _ = np.linalg.qr(coordinates, mode="complete")
    return wald_test(larger.fit, covariance_of(larger), directions.T[smaller.fit.rank :])


def _joint_triangle(first: Model, second: Model) -> Floats:
    """Of the two models' orthonormal bases, side by side."""
    width = first.fit.rank + second.fit.rank

    def triangle_of_batch(batch: Batch) -> Floats:
        blocks = [batch.used_block(model) for model in (first, second)]
        bases = np.hstack([first.fit.basis(blocks[0].design), second.fit.basis(blocks[1].design)])
        return triangle_of(blocks[0].weighted(bases))

    return merge_triangles(map_batches(triangle_of_batch, first), width)
