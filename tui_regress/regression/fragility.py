"""How few rows a coefficient's sign and significance rest on."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.numbers import brief, p_clause
from tui_regress.base.text import counted, listed
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.fitting import fit_without_rows
from tui_regress.regression.model import Model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.block import Batch, map_batches
from tui_regress.stats.distributions import ALPHA, t_critical
from tui_regress.stats.inference import coefficient_tests
from tui_regress.stats.influence import largest
from tui_regress.stats.removal import Removable
from tui_regress.stats.triangle import norm

CAUTION = "This is a sensitivity check, not a reason to delete rows."

Goal = Literal["significance", "sign"]

_MOST_REMOVED_SINGLY = 20
_SMALL_DATA_DIVISOR = 5  # of small data, a fifth of the rows may be tried
_LARGE_DATA_DIVISOR = 20
_HOPELESS_SHARE = 1 / 4  # of the change needed; if the best rows together promise less, the search gives up
_SHARE_FORESEEN = 0.7  # of the change needed, that one refit aims for where the change cannot be foreseen exactly
_SHORTLIST_RATIO = 3  # of the rows that are looked at between two refits, to those that are likely to go
_SHORTEST_SHORTLIST = 200
_MOST_ROWS_NAMED = 20


class Reversal(Struct, frozen=True):
    """Rows whose removal was confirmed by a refit, and what the coefficient then is."""

    rows: tuple[int, ...]
    estimate: float
    p_value: float


class Fragility(Struct, frozen=True):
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


class _Step(Struct, frozen=True):
    """One of the models that the search fits, and the coefficient in it."""

    model: Model
    removed: tuple[int, ...]
    column: int
    estimate: float
    std_error: float
    p_value: float
    critical_t: float

    @property
    def classical_error(self) -> float:
        return self.model.fit.sigma * norm(self.model.fit.root[self.column])

    @property
    def classical_t(self) -> float:
        return self.estimate / self.classical_error


class _Aim(Struct, frozen=True):
    """For the classical t value."""

    direction: float  # 1 to raise it, -1 to lower it
    target: float

    def shortfall(self, t_value: float) -> float:
        return self.direction * (self.target - t_value)


def check_fragility(model: Model, coefficient: str) -> Fragility:
    start = _step(model, coefficient, ())
    limit = _most_rows_tried(model)
    significance = None
    sign = None
    if start is not None:
        significance = _search(start, start, "significance", limit)
        # A significant coefficient passes p = 0.05 on its way to the other sign.
        on_the_way = significance if start.p_value < ALPHA else start
        if on_the_way:
            sign = _search(start, on_the_way, "sign", limit)
    return Fragility(
        request=model.request,
        coefficient=coefficient,
        p_value=math.nan if start is None else start.p_value,
        n=model.fit.n,
        most_rows_tried=limit,
        significance=_reversal(significance),
        sign=_reversal(sign),
    )


def _reversal(step: _Step | None) -> Reversal | None:
    return Reversal(step.removed, step.estimate, step.p_value) if step else None


def _most_rows_tried(model: Model) -> int:
    """A fifth of a small data set, falling to a twentieth of a large one."""
    n = model.fit.n
    for_small_data = min(n // _SMALL_DATA_DIVISOR, _MOST_REMOVED_SINGLY)
    wanted = max(for_small_data, n // _LARGE_DATA_DIVISOR, 1)
    return max(min(wanted, model.fit.df - 1), 0)


def _step(model: Model, name: str, removed: tuple[int, ...]) -> _Step | None:
    """None if the coefficient has no p-value."""
    if name not in model.spec.names:
        return None
    column = model.spec.names.index(name)
    covariance = covariance_of(model)
    tests = coefficient_tests(model.fit, covariance)
    if math.isnan(tests.p_value[column]):
        return None
    return _Step(
        model=model,
        removed=removed,
        column=column,
        estimate=float(model.fit.coefficients[column]),
        std_error=float(tests.std_error[column]),
        p_value=float(tests.p_value[column]),
        critical_t=t_critical(covariance.df),
    )


def _search(start: _Step, now: _Step | None, goal: Goal, limit: int) -> _Step | None:
    """Greedy: remove the rows that help most, refit, and look again. So the set is small, not proven smallest."""
    name = start.model.spec.names[start.column]
    sign = -1.0 if start.estimate < 0 else 1.0
    was_significant = start.p_value < ALPHA
    # Away from zero only to become significant.
    direction = sign if goal == "significance" and not was_significant else -sign
    while now is not None:
        is_reversed = now.estimate * sign < 0 if goal == "sign" else (now.p_value < ALPHA) != was_significant
        if is_reversed:
            return now
        if len(now.removed) >= limit:
            return None
        if limit <= _MOST_REMOVED_SINGLY:
            rows = largest(direction * _t_changes(now), 1)
        else:
            rows = _rows_to_remove(now, _aim(now, goal, sign, direction), limit - len(now.removed))
        if not len(rows):
            return None
        now = _step(fit_without_rows(now.model, rows), name, (*now.removed, *rows.tolist()))
    return None


def _aim(now: _Step, goal: Goal, sign: float, direction: float) -> _Aim:
    """Other kinds of errors are taken to keep their ratio to the classical ones."""
    model = now.model
    target = 0.0 if goal == "sign" else sign * now.critical_t * now.std_error / now.classical_error
    is_foreseen = not model.absorbed and (goal == "sign" or model.request.errors.kind == CLASSICAL.name)
    if not is_foreseen:
        target = now.classical_t + _SHARE_FORESEEN * (target - now.classical_t)
    return _Aim(direction, target)


def _t_changes(now: _Step) -> Floats:
    """For every row; NaN for one that is not in the fit."""
    model = now.model

    def changes_in(batch: Batch) -> Floats:
        changes = Removable.of(model.fit, now.column, model.read(batch.span, with_leverage=True)).t_changes()
        return changes if batch.used is None else np.where(batch.used, changes, np.nan)

    return np.concatenate(map_batches(changes_in, model, with_leverage=True))


def _rows_to_remove(now: _Step, aim: _Aim, most: int) -> Ints:
    """Before the next refit. None of them if the aim is out of reach."""
    model = now.model
    needed = aim.shortfall(now.classical_t)
    gains = aim.direction * _t_changes(now)
    promised = np.cumsum(gains[largest(gains, most)])
    if len(promised) > _MOST_REMOVED_SINGLY and promised.max() < needed * _HOPELESS_SHARE:
        return np.zeros(0, np.intp)
    likely_count = int((promised < needed).sum())
    shortlist = largest(gains, max(_SHORTLIST_RATIO * likely_count, _SHORTEST_SHORTLIST))
    removable = Removable.of(model.fit, now.column, model.read(shortlist, with_leverage=True))
    return _chosen_from(shortlist, removable, aim, most)


def _chosen_from(rows: Ints, removable: Removable | None, aim: _Aim, most: int) -> Ints:
    """Goes half of the way that is left at a time, and ranks the other rows again. It takes at least one row."""
    chosen: list[int] = []
    while removable and len(chosen) < most:
        needed = aim.shortfall(removable.t_value)
        gains = aim.direction * removable.t_changes()
        best = largest(gains, most - len(chosen))
        if not len(best) or (chosen and (needed < 0 or gains[best[0]] <= 0)):
            break
        halfway_count = int((np.cumsum(gains[best[gains[best] > 0]]) < needed / 2).sum())
        best = best[: max(halfway_count, 1)]
        chosen += rows[best].tolist()
        rows = np.delete(rows, best)
        removable = removable.without(best)
    return np.array(chosen, np.intp)
