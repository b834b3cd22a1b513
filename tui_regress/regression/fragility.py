"""How few rows a coefficient's sign and significance rest on."""

import math
from typing import Literal, NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.base.numbers import brief, p_clause
from tui_regress.base.text import counted, listed
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.fitting import fit_without_rows
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.distributions import ALPHA, t_critical
from tui_regress.stats.inference import coefficient_tests
from tui_regress.stats.influence import largest, t_change_without_each

CAUTION = "This is a sensitivity check, not a reason to delete rows."

Goal = Literal["significance", "sign"]

_MOST_REMOVED_SINGLY = 20
_SMALL_DATA_DIVISOR = 5  # of small data, a fifth of the rows may be tried
_LARGE_DATA_DIVISOR = 20
_HOPELESS_SHARE = 1 / 4  # of the change needed; if the best rows together promise less, the search gives up
_MOST_ROWS_NAMED = 20


class Reversal(NamedTuple):
    """Rows whose removal was confirmed by a refit, and what the coefficient then is."""

    rows: tuple[int, ...]
    estimate: float
    p_value: float


class Fragility(NamedTuple):
    request: ModelRequest
    coefficient: str
    p_value: float
    n: int
    most_rows_tried: int
    significance: Reversal | None  # takes the p-value across 0.05
    sign: Reversal | None

    @property
    def rows(self) -> tuple[int, ...]:
        """Of the smaller set that was found."""
        found = [reversal.rows for reversal in (self.significance, self.sign) if reversal]
        return min(found, key=len, default=())

    @property
    def outcome(self) -> str:
        """Of leaving out `rows`."""
        if self.significance and self.significance.rows == self.rows:
            return f"Without them all, {p_clause(self.significance.p_value)}."
        return "Without them all, the sign changes."

    def sentences(self, naming_rows: bool = False) -> list[str]:
        if math.isnan(self.p_value):
            return [f"{self.coefficient} has no p-value, so there is nothing to test."]
        sentences = []
        for sentence, reversal in ((self._on_significance(), self.significance), (self._on_sign(), self.sign)):
            if naming_rows and reversal:
                numbers = [row + 1 for row in reversal.rows[:_MOST_ROWS_NAMED]]
                sentence += f" Rows: {listed(numbers, len(reversal.rows), _MOST_ROWS_NAMED)}."
            sentences.append(sentence)
        return sentences

    def _on_significance(self) -> str:
        crossing = f"{self.coefficient} across p = {ALPHA}"
        if self.significance is None:
            return f"{self._none_found()} that takes {crossing}."
        result = p_clause(self.significance.p_value)
        return f"{self._it_takes(self.significance)} to move {crossing}: without them, {result}."

    def _on_sign(self) -> str:
        if self.sign is None:
            return f"{self._none_found()} that changes its sign."
        return f"{self._it_takes(self.sign)} to change its sign: without them, {brief(self.sign.estimate, 3)}."

    def _none_found(self) -> str:
        return f"No set of up to {counted(self.most_rows_tried, 'row')} was found"

    def _it_takes(self, reversal: Reversal) -> str:
        return f"It takes at most {len(reversal.rows):,} of {self.n:,} rows"


class _Coefficient(NamedTuple):
    """In one of the models that the search fits."""

    column: int
    estimate: float
    t_value: float
    p_value: float
    critical_t: float


def check_fragility(model: Model, coefficient: str) -> Fragility:
    start = _coefficient(model, coefficient)
    significance = None
    sign = None
    if start is not None:
        significance = _find_reversal(model, coefficient, start, "significance")
        # A significant coefficient passes p = 0.05 on its way to the other sign.
        if significance or start.p_value >= ALPHA:
            sign = _find_reversal(model, coefficient, start, "sign")
    return Fragility(
        request=model.request,
        coefficient=coefficient,
        p_value=math.nan if start is None else start.p_value,
        n=model.fit.n,
        most_rows_tried=_most_rows_tried(model),
        significance=significance,
        sign=sign,
    )


def _most_rows_tried(model: Model) -> int:
    """A fifth of a small data set, falling to a twentieth of a large one."""
    n = model.fit.n
    for_small_data = min(n // _SMALL_DATA_DIVISOR, _MOST_REMOVED_SINGLY)
    wanted = max(for_small_data, n // _LARGE_DATA_DIVISOR, 1)
    return max(min(wanted, model.fit.df - 1), 0)


def _coefficient(model: Model, name: str) -> _Coefficient | None:
    """None if it has no p-value."""
    if name not in model.spec.names:
        return None
    column = model.spec.names.index(name)
    covariance = covariance_of(model)
    tests = coefficient_tests(model.fit, covariance)
    if math.isnan(tests.p_value[column]):
        return None
    return _Coefficient(
        column=column,
        estimate=float(model.fit.coefficients[column]),
        t_value=float(tests.t_value[column]),
        p_value=float(tests.p_value[column]),
        critical_t=t_critical(covariance.df),
    )


def _find_reversal(model: Model, name: str, start: _Coefficient, goal: Goal) -> Reversal | None:
    """Greedy: remove the rows that help most, refit, and look again. So the set is small, not proven smallest."""
    limit = _most_rows_tried(model)
    sign = -1.0 if start.estimate < 0 else 1.0
    was_significant = start.p_value < ALPHA
    # Which way t has to move: away from zero only to become significant.
    direction = sign if goal == "significance" and not was_significant else -sign

    removed: list[int] = []
    now: _Coefficient | None = start
    while now is not None:
        if goal == "sign":
            is_reversed = now.estimate * sign < 0
            target_t = 0.0
        else:
            is_reversed = (now.p_value < ALPHA) != was_significant
            target_t = sign * now.critical_t
        if is_reversed:
            return Reversal(tuple(removed), now.estimate, now.p_value)
        if len(removed) >= limit:
            return None
        rows = _rows_to_remove(model, now.column, direction, direction * (target_t - now.t_value), limit, len(removed))
        if not len(rows):
            return None
        removed += rows.tolist()
        model = fit_without_rows(model, rows)
        now = _coefficient(model, name)
    return None


def _rows_to_remove(model: Model, column: int, direction: float, needed: float, limit: int, removed: int) -> Ints:
    """For the next step, given the change in t that is still `needed`. None of them if it is out of reach."""
    gains = direction * t_change_without_each(model.fit, model, column)
    best = largest(gains, limit - removed)
    promised = np.cumsum(gains[best])
    if len(best) > _MOST_REMOVED_SINGLY and promised.max() < needed * _HOPELESS_SHARE:
        return best[:0]
    if limit <= _MOST_REMOVED_SINGLY:
        return best[:1]
    halfway_count = int((promised < needed / 2).sum())
    return best[: max(halfway_count, 1)]
