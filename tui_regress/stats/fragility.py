"""A search for a small set of rows whose removal changes what a coefficient says."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats import distributions
from tui_regress.stats.fit import Fit, refit
from tui_regress.stats.inference import classical_errors, coef_table, hc3_errors
from tui_regress.stats.influence import largest, row_stats
from tui_regress.stats.rows import Rows, blocks

Goal = Literal["significance", "sign"]
ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Reversal:
    """Rows whose removal was confirmed by a refit, and what the coefficient then is."""

    rows: Ints
    estimate: float
    p_value: float


@dataclass(frozen=True, eq=False)
class _Subset:
    whole: Rows
    used: Mask

    @property
    def count(self) -> int:
        return self.whole.count

    @property
    def width(self) -> int:
        return self.whole.width

    def read(self, rows: slice | Ints) -> Floats:
        return self.whole.read(rows)


def search_limit(fit: Fit) -> int:
    """The most rows tried: a fifth of a small data set, falling to a twentieth of a large one."""
    return max(0, min(max(min(fit.n // 5, 20), fit.n // 20, 1), fit.df - 1))


def _t_without_each(fit: Fit, rows: Rows, column: int) -> Floats:
    """The coefficient's t value with each row in turn left out."""
    root = fit.given_root[column]
    length = float(np.hypot.reduce(root))
    t_value, result = fit.coefficients[column] / length / fit.sigma, np.empty(rows.count)
    for span, matrix in blocks(rows):
        stats = row_stats(fit, matrix, None if rows.used is None else rows.used[span])
        pull = fit.basis(matrix) @ (root / length) / np.sqrt(np.where(stats.leverage < 1, 1 - stats.leverage, np.nan))
        variance = np.maximum(fit.df - stats.std_residual**2, 1e-12) / (fit.df - 1) * (1 + pull**2)
        result[span] = (t_value - pull * stats.std_residual) / np.sqrt(variance)
    return result


def find_reversal(fit: Fit, rows: Rows, column: int, goal: Goal, robust: bool) -> Reversal | None:
    """Greedy: remove the rows that help most, refit, and look again. So the set is small, not proven smallest."""
    subset = _Subset(rows, np.ones(rows.count, bool) if rows.used is None else rows.used.copy())
    removed, limit = np.zeros(0, np.intp), search_limit(fit)
    sign = significant = None
    while True:
        table = coef_table(fit, hc3_errors(fit, subset) if robust else classical_errors(fit))
        estimate, t_value, p_value = (float(v[column]) for v in (table.estimate, table.t_value, table.p_value))
        if np.isnan(p_value):
            return None
        if sign is None:
            sign, significant = -1.0 if estimate < 0 else 1.0, p_value < ALPHA
        if estimate * sign < 0 if goal == "sign" else (p_value < ALPHA) != significant:
            return Reversal(removed, estimate, p_value)
        if len(removed) >= limit:
            return None
        target = 0.0 if goal == "sign" else sign * distributions.t_critical(fit.df)
        towards = sign if goal == "significance" and not significant else -sign
        classical = float(coef_table(fit, classical_errors(fit)).t_value[column])
        gains = towards * (_t_without_each(fit, subset, column) - classical)
        best = largest(gains, limit - len(removed))
        hoped, needed = np.cumsum(gains[best]), towards * (target - t_value)
        if not len(best) or (len(best) > 20 and hoped.max() < needed / 4):
            return None
        # Few rows go one at a time. Of many, half the way is taken at each step.
        chosen = best[: max(1, int((hoped < needed / 2).sum())) if limit > 20 else 1]
        subset.used[chosen] = False
        removed, fit = np.append(removed, chosen), refit(rows, fit, subset.used.astype(np.intp))
