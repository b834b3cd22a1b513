"""Least squares from a triangle, and its refinement from the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats import compensated
from tui_regress.stats.rank import EPSILON, independent_columns, storage_noise
from tui_regress.stats.rows import Rows, blocks, kept_rows, used_blocks
from tui_regress.stats.triangle import Centring, merged, norms, triangle

_PERFECT = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model. NaN marks whatever is undefined. Matrices hold the design columns, then the response."""

    n: int
    centring: Centring
    triangle: Floats  # of the shifted columns, redundant ones too
    kept: Ints
    inverse: Floats  # of the kept columns' triangle
    solution: Floats  # coefficients for the shifted columns; 0 for a redundant one
    constant: float  # the first coefficient for the columns as given
    residual_norm: float
    noise: float  # the length of a residual vector that rounding alone would explain

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def df(self) -> int:
        return self.n - self.rank

    @property
    def exact(self) -> bool:
        return self.n > 0 and self.residual_norm == 0

    @property
    def _negligible(self) -> float:
        return self.noise if self.exact else self.noise / 16

    @cached_property
    def coefficients(self) -> Floats:
        given = np.full(len(self.solution), np.nan)
        given[self.kept] = self.solution[self.kept]
        if self.centring.intercept and self.n:
            given[0] = self.constant
        # A coefficient that moves the fitted values by less than rounding does is zero, not 3e-17.
        given[np.abs(given) * norms(self.centring.uncentred(self.triangle))[:-1] <= self._negligible] = 0.0
        return given

    @cached_property
    def means(self) -> Floats:
        """Of every column, for a model with an intercept."""
        means: Floats = self.centring.shift + self.triangle[0] / (self.triangle[0, 0] or np.nan)
        return means

    @cached_property
    def spreads(self) -> Floats:
        """Each column's length about its mean; about zero in a model with no intercept."""
        return norms(self.triangle[int(self.centring.intercept) :])

    @property
    def total_norm(self) -> float:
        spread = float(self.spreads[-1])
        return 0.0 if self.exact and spread <= self.noise else spread

    @property
    def explained_norm(self) -> float:
        first = int(self.centring.intercept)
        length = math.hypot(*(self.triangle[first:, :-1] @ self.solution))
        return length if length > self._negligible else 0.0

    @property
    def sigma(self) -> float:
        return self.residual_norm / math.sqrt(self.df) if self.df > 0 else math.nan

    @property
    def r_squared(self) -> float:
        if not self.total_norm:
            return math.nan
        return (self.explained_norm / math.hypot(self.explained_norm, self.residual_norm)) ** 2

    @cached_property
    def root(self) -> Floats:
        """The inverse with a row for every design column, so that `root @ root.T` inverts XᵀX (shifted)."""
        root = np.zeros((len(self.solution), self.rank))
        root[self.kept] = self.inverse
        return root

    @cached_property
    def given_root(self) -> Floats:
        """As `root`, for the columns as given."""
        root = self.root.copy()
        root[:1] -= self.centring.shift[:-1] @ self.root
        return root

    def shifted(self, matrix: Floats) -> Floats:
        """The design part of some rows, as the fit sees it."""
        return matrix[:, :-1] - self.centring.shift[:-1]

    def predict(self, matrix: Floats) -> Floats:
        fitted: Floats = self.shifted(matrix) @ self.solution + (self.centring.shift[-1] if self.n else np.nan)
        return fitted

    def residuals(self, matrix: Floats) -> Floats:
        raw: Floats = (matrix - self.centring.shift) @ np.append(-self.solution, 1.0 if self.n else np.nan)
        return np.where(np.abs(raw) <= self.noise, 0.0, raw) if self.exact else raw

    def basis(self, matrix: Floats) -> Floats:
        """Rows in an orthonormal basis of the design; a row's squared length there is its leverage."""
        return (self.root.T @ self.shifted(matrix).T).T


def solve(centred: Floats, count: int, centring: Centring, from_file: Sequence[int] = ()) -> Fit:
    """Fits from the triangle of `count` shifted rows. Columns in `from_file` may have been rounded when saved."""
    noise = 100 * EPSILON * norms(centred) + storage_noise(centring, norms(centring.uncentred(centred)))
    kept, reduced, inverse = independent_columns(centred, noise, count, centring, from_file)
    solution = np.zeros(len(centred) - 1)
    solution[kept] = np.linalg.solve(reduced[:-1, :-1], reduced[:-1, -1])
    floor = float(noise[-1] + noise[:-1] @ np.abs(solution))
    residual_norm = abs(float(reduced[-1, -1]))
    # Where x is held coarsely its rounding could hide real residuals, so a perfect fit must also explain nearly all.
    spread = float(norms(centred[int(centring.intercept) :])[-1])
    floor = min(floor, max(float(noise[-1]), _PERFECT * spread))
    if residual_norm <= floor or count == len(kept):
        residual_norm = 0.0
    constant = float(solution[:1].sum() + centring.shift[-1] - centring.shift[:-1] @ solution)
    return Fit(count, centring, centred, kept, inverse, solution, constant, residual_norm, floor)


def refit(rows: Rows, like: Fit, copies: Ints) -> Fit:
    """The same model on `copies` of each row: none to leave a row out, several in a bootstrap sample."""

    def part(span: slice, matrix: Floats) -> Floats:
        present = copies[span] > 0
        return triangle((kept_rows(matrix, present) - like.centring.shift) * np.sqrt(copies[span][present, None]))

    return solve(merged((part(*block) for block in blocks(rows)), rows.width), int(copies.sum()), like.centring)


def is_accurate(fit: Fit, digits: int) -> bool:
    """Whether every coefficient is already good to `digits`, or to that share of its standard error."""
    lengths = norms(fit.triangle)
    condition = float((lengths[:-1] @ np.abs(fit.root)).max(initial=1.0))
    disturbance = EPSILON * (lengths[-1] + lengths[:-1] @ np.abs(fit.solution) + condition * fit.residual_norm)
    reach = norms(fit.given_root, axis=1)
    size = np.fmax(np.abs(fit.coefficients), reach * fit.sigma)
    return not (reach * disturbance > 10.0**-digits * size)[size > 0].any()


def refined(fit: Fit, rows: Rows) -> Fit:
    """Iterative refinement, with the residuals and Xᵀe in double length: the best coefficients that floats hold."""
    scale = np.ldexp(1.0, -np.frexp(norms(fit.triangle))[1].clip(-1000, 1000))  # powers of two scale exactly
    shift, root = fit.centring.shift * scale, fit.root / scale[:-1, None]
    weights = np.append(-fit.solution * scale[-1] / scale[:-1], 1.0), np.zeros(rows.width)
    residual_norm = 0.0
    for _ in range(3):
        gradient, squares = (np.zeros(rows.width), np.zeros(rows.width)), 0.0
        for matrix in used_blocks(rows):
            columns = compensated.add(matrix * scale, -shift)
            high, low = compensated.dot(columns, weights, axis=1)
            part = compensated.dot(columns, (high[:, None], low[:, None]), axis=0)
            total, error = compensated.add(gradient[0], part[0])
            gradient, squares = (total, gradient[1] + part[1] + error), squares + float(high @ high)
        move = (gradient[0] + gradient[1])[:-1] @ root
        correction = np.append(root @ move, 0.0)
        weights = compensated.add(weights[0], weights[1] - correction)
        residual_norm = math.sqrt(max(squares - move @ move, 0.0)) / scale[-1]
        if np.abs(correction).max() <= 1e-14 * np.abs(weights[0][:-1]).max(initial=0.0):
            break
    shift[0] -= fit.centring.intercept * scale[0]  # so that the sum takes in the intercept itself
    constant = compensated.dot((shift, np.zeros(rows.width)), weights, axis=0)[0] / scale[-1]
    solution = -weights[0][:-1] * scale[:-1] / scale[-1]
    return replace(
        fit, solution=solution, constant=float(constant), residual_norm=0.0 if fit.exact else float(residual_norm)
    )
