"""The models tried, each refitted to the data as it now stands, and set against the current one."""

import zlib
from typing import NamedTuple

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import figure, p_clause
from tui_regress.data.edits import Edits
from tui_regress.data.table import Table
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula
from tui_regress.model.derived import derived
from tui_regress.model.fitted import edited, from_scratch
from tui_regress.stats import inference
from tui_regress.stats.fit import Fit
from tui_regress.stats.influence import all_row_stats

MOST_TRIED = 20


class Score(NamedTuple):
    formula: Formula
    fit: Fit
    loo_error: float
    rows: int  # a checksum of which rows are in the fit


@derived(keep=MOST_TRIED + 1, heavy=True)
def score(table: Table, text: str, edits: Edits) -> Score | None:
    try:
        formula = parse(text, table)
    except InputError:  # the file has been read again in another way
        return None
    model = from_scratch(edited(table, edits), formula)
    rows = 0 if model.used is None else zlib.crc32(np.packbits(model.used).tobytes())
    return Score(formula, model.fit, all_row_stats(model.fit, model, model.used).loo_error, rows)


def why_not_comparable(one: Score, other: Score) -> str:
    if one.formula.response != other.formula.response:
        return "another response or scale"
    return "other rows" if one.rows != other.rows else ""


def _parts(formula: Formula) -> set[frozenset[str]]:
    """The terms, with a polynomial written out as the powers that it spans."""
    parts = {frozenset[str]()} if formula.intercept else set()
    for term in formula.terms:
        only = term.variables[0]
        if len(term.variables) == 1 and only.function == "poly" and formula.intercept:
            inner = only.label.removeprefix("poly(").removesuffix(", raw = TRUE)").rpartition(",")[0]
            parts |= {frozenset([f"I({inner}^{k})" if k > 1 else inner]) for k in range(1, only.degree + 1)}
        else:
            parts.add(frozenset(variable.label for variable in term.variables))
    return parts


def nested_test(one: Score, other: Score) -> inference.FTest | None:
    smaller, larger = sorted((one, other), key=lambda each: each.fit.rank)
    if why_not_comparable(one, other) or not _parts(smaller.formula) < _parts(larger.formula):
        return None
    test = inference.nested_test(smaller.fit, larger.fit)
    return None if np.isnan(test.statistic) else test


def verdict(other: Score, current: Score) -> str:
    if reason := why_not_comparable(other, current):
        return f"not comparable: {reason}"
    if test := nested_test(other, current):
        return f"F({test.df_model}, {test.df_residual}) = {figure(test.statistic)}, {p_clause(test.p_value)}"
    return "not nested, so no F test"
