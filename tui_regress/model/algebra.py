"""The textbook's matrices for this data. They are for showing: the fit is not computed from them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.model.derived import derived
from tui_regress.model.fitted import Model
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.state import State


def ends(count: int, most: int) -> tuple[list[int], int | None]:
    """Which of `count` things to show: the first few and the last; and where the gap is, if there is one."""
    return (list(range(count)), None) if count <= most else ([*range(most - 1), count - 1], most - 1)


def _products(root: Floats) -> Floats:
    """RᵀR, with what rounding alone made set to zero."""
    product: Floats = root.T @ root
    lengths = np.sqrt(product.diagonal())
    product[np.abs(product) <= 1e-14 * np.outer(lengths, lengths)] = 0.0
    return product


@derived(keep=2, heavy=True)
def _first_and_last_rows(model: Model) -> list[int]:
    rows = range(model.count) if model.used is None else np.flatnonzero(model.used)
    return [int(rows[place]) for place in ends(len(rows), 8)[0]]


@dataclass(frozen=True, eq=False)
class Algebra:
    model: Model
    hand: HandFit | None

    @cached_property
    def best(self) -> Floats:
        return np.nan_to_num(self.model.fit.coefficients)

    @cached_property
    def gram(self) -> Floats:
        """[X y]ᵀ[X y]."""
        return _products(self.model.fit.centring.uncentred(self.model.fit.triangle))

    @cached_property
    def centred(self) -> Floats:
        """As `gram`, about the means."""
        return _products(self.model.fit.triangle[1:])

    @cached_property
    def inverse_gram(self) -> Floats:
        return _products(self.model.fit.given_root.T)

    def some_rows(self, most: int) -> tuple[Floats, int | None]:
        rows = _first_and_last_rows(self.model)
        places, gap = ends(len(rows), most)
        return self.model.read(np.array(rows)[places]), gap

    def pseudoinverse(self, rows: Floats) -> Floats:
        weights: Floats = self.model.fit.given_root @ self.model.fit.basis(rows).T
        return np.where(
            np.abs(weights) <= 1e-14 * np.hypot.reduce(self.model.fit.given_root, axis=1)[:, None], 0.0, weights
        )

    @cached_property
    def _departure(self) -> tuple[int, float, float]:
        """Your line less the best: its design column, the change in slope, and the change in height at the mean."""
        if self.hand is None:
            return 0, 0.0, 0.0
        yours, best, view = self.hand.yours, self.hand.bowl.best, self.hand.surface.view
        return self.model.column_of(view.predictor) or 0, yours.slope - best.slope, yours.at(best.x) - best.y

    @cached_property
    def yours(self) -> Floats:
        (column, tilt, lift), beta = self._departure, self.best.copy()
        if self.hand:
            beta[column] += tilt
            beta[0] += lift - tilt * self.hand.bowl.best.x
        return beta

    @cached_property
    def pull(self) -> Floats:
        """Xᵀe for your line."""
        (column, tilt, lift), fit = self._departure, self.model.fit
        if self.hand is None:
            return np.zeros(len(self.best))
        return 0.0 - fit.n * lift * fit.means[:-1] - tilt * self.centred[column, :-1]

    @property
    def _miss(self) -> float:
        """How far your Xβ is from the best one."""
        _, tilt, lift = self._departure
        return math.sqrt(self.model.fit.n) * math.hypot(lift, tilt * (self.hand.bowl.x_size if self.hand else 0.0))

    @property
    def sse(self) -> float:
        return self.model.fit.residual_norm * self.model.fit.residual_norm

    @property
    def your_squares(self) -> float:
        return self.sse + self._miss * self._miss

    @property
    def angle(self) -> float:
        """Between your residuals and the column space, in degrees."""
        height = self.model.fit.residual_norm
        return math.degrees(math.atan2(height, self._miss)) if height or self._miss else math.nan


@derived(keep=1)
def algebra_of(state: State) -> Algebra:
    return Algebra(state.doc.model, hand_fit(state))
