"""A type II F test for each term: after all the others, except for the interactions that contain it."""

import math
from collections import defaultdict

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.progress import tick
from tui_regress.formula.terms import Formula
from tui_regress.regression.combinations import REDUNDANCY_TOLERANCE, redundancy_of
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.model import Model
from tui_regress.regression.results import coefficient_table
from tui_regress.stats.inference import FTest, wald_test
from tui_regress.stats.triangle import norms


class TermResult(Struct, frozen=True, kw_only=True):
    label: str
    columns: tuple[int, ...]  # of the design
    df: int  # 0 if the other terms leave it nothing to explain
    f_statistic: float
    p_value: float


def term_columns(model: Model) -> list[tuple[int, ...]]:
    """The design columns of each term."""
    columns = defaultdict(list)
    for column, term in enumerate(model.spec.term_of):
        columns[term].append(column)
    return [tuple(columns[term]) for term in range(len(model.formula.terms))]


def containing_terms(formula: Formula) -> list[list[int]]:
    """For each term, the positions of the others that hold all its variables."""
    holders = defaultdict(set)
    for position, term in enumerate(formula.terms):
        for variable in term.variables:
            holders[variable.label].add(position)
    return [
        sorted(set.intersection(*(holders[variable.label] for variable in term.variables)) - {position})
        for position, term in enumerate(formula.terms)
    ]


@cached(keep=4, cells=lambda model: model.coefficient_count**3)
def term_table(model: Model) -> tuple[TermResult, ...]:
    """In the order of the formula's terms, under the model's kind of errors."""
    columns = term_columns(model)
    tester = _Tester(model)
    table = []
    for position, containing in enumerate(containing_terms(model.formula)):
        tick(position / len(columns))
        ignored = [column for other in containing for column in columns[other]]
        test = tester.test(list(columns[position]), ignored)
        table.append(
            TermResult(
                label=model.formula.terms[position].label,
                columns=columns[position],
                df=test.df_model,
                f_statistic=test.statistic,
                p_value=test.p_value,
            )
        )
    return tuple(table)


class _Tester:
    def __init__(self, model: Model) -> None:
        self._fit = model.fit
        self._covariance = covariance_of(model)
        self._t_values = {line.column: line.t_value for line in coefficient_table(model)}
        lengths = norms(model.fit.triangle[:, :-1])
        self._lengths = np.where(lengths > 0, lengths, 1.0)
        self._dependencies = self._unit_dependencies(model)

    def test(self, columns: list[int], ignored: list[int]) -> FTest:
        """What `columns` add to the Wald statistic of `ignored`, which are those of the containing terms."""
        df_residual = self._covariance.df
        if len(columns) == 1 and not ignored and not self._is_in_dependency(columns):
            t_value = self._t_values[columns[0]]
            return FTest(t_value * t_value, 1, df_residual)
        without_term = self._wald_test(ignored)
        with_term = self._wald_test(ignored + columns)
        df = with_term.df_model - without_term.df_model
        if df <= 0:
            return FTest(math.nan, 0, df_residual)
        gain = with_term.statistic * with_term.df_model
        if without_term.df_model:
            gain -= without_term.statistic * without_term.df_model
        return FTest(float(np.maximum(gain, 0.0)) / df, df, df_residual)

    def _wald_test(self, columns: list[int]) -> FTest:
        """Of all that these columns explain and the others cannot."""
        if not columns or not self._fit.rank:
            return FTest(math.nan, 0, self._covariance.df)
        hypotheses = self._fit.shifted_root[columns] * self._lengths[columns, np.newaxis]
        if self._is_in_dependency(columns):
            # Only combinations at right angles to every dependency can be estimated.
            combinations, sizes, _ = np.linalg.svd(self._dependencies[columns])
            dependent_count = np.count_nonzero(sizes > REDUNDANCY_TOLERANCE)
            hypotheses = combinations.T[dependent_count:] @ hypotheses
        directions, _ = np.linalg.qr(hypotheses.T)
        return wald_test(self._fit, self._covariance, directions.T)

    def _is_in_dependency(self, columns: list[int]) -> bool:
        return bool(self._dependencies[columns].any())

    def _unit_dependencies(self, model: Model) -> Floats:
        """Each column combines the design's columns, scaled to one length, into nothing."""
        redundancy = redundancy_of(model)
        count = len(redundancy.columns)
        dependencies = np.zeros((model.coefficient_count, count))
        dependencies[redundancy.columns] = np.eye(count)
        dependencies[self._fit.kept] = -redundancy.recipes
        dependencies *= self._lengths[:, np.newaxis]
        return dependencies / norms(dependencies)
