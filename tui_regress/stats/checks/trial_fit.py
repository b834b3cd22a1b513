"""A fit that is held in memory, so that columns can be tried on it without fitting again."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.records import replace
from tui_regress.stats import distributions, tall
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.absorb.within import Absorber

_SMALLEST_NEW_SHARE = 1e-9  # a column with less of it outside the fit is in the fit already
_NEARLY_ALL = 1 - 1e-16
_REFITS_WITHOUT_ROWS = 6


class Gain(Struct, frozen=True):
    """What some more columns would do for a fit."""

    share: float  # of the squared error, that they would remove
    df_used: int
    df_left: int

    @property
    def f_statistic(self) -> float:
        if self.df_used < 1 or self.df_left < 1:
            return 0.0
        share = min(self.share, _NEARLY_ALL)
        return share / (1 - share) * self.df_left / self.df_used

    def p_value(self, inflation: float = 1.0) -> float:
        """`inflation` is how many times larger the gain tends to be, by chance, than with independent errors."""
        if not self.f_statistic > 0:
            return 1.0
        return distributions.f_upper(self.f_statistic / inflation, self.df_used, self.df_left)


class Effects(Struct, frozen=True):
    """Absorbed in a fit."""

    groups: list[Groups]
    absorber: Absorber
    leverage: Floats  # their part of each row's


class TrialFit(Struct, frozen=True, eq=False, kw_only=True, dict=True):
    """The basis and the residuals are weighted. The columns that methods take are not, and are (rows, columns)."""

    basis: Floats  # orthonormal, and orthogonal to the effects
    residuals: Floats
    root_weight: Floats
    df: int
    effects: Effects | None = None

    def __len__(self) -> int:
        return len(self.residuals)

    @cached_property
    def squared_error(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def variance(self) -> float:
        return self.squared_error / max(self.df, 1)

    @cached_property
    def leverage(self) -> Floats:
        leverage: Floats = np.einsum("ij,ij->i", self.basis, self.basis)
        return leverage + self.effects.leverage if self.effects else leverage

    @cached_property
    def std_residuals(self) -> Floats:
        """NaN for a row that the fit must pass through."""
        remainder = np.where(self.leverage < 1 - _SMALLEST_NEW_SHARE, 1 - self.leverage, np.nan)
        standardised: Floats = self.residuals / np.sqrt(remainder * self.variance)
        return standardised

    def unexplained(self, columns: Floats) -> Floats:
        """The weighted residuals that each column would have as the response."""
        return tall.unexplained(columns, self.basis, self.root_weight, self.effects.absorber if self.effects else None)

    def new_directions(self, columns: Floats) -> Floats:
        """An orthonormal basis of what these columns add to the fit. They should be of about one size."""
        return self.new_directions_of_each([columns])[0]

    def new_directions_of_each(self, sets: list[Floats]) -> list[Floats]:
        """As `new_directions` for each set of columns, in one pass over the basis."""
        together = tall.side_by_side(sets)
        together[~np.isfinite(together)] = 0.0
        squared_sizes = np.einsum("i,ij,ij->j", self.root_weight**2, together, together)
        outside = self.unexplained(together)
        ends = np.cumsum([columns.shape[1] for columns in sets])[:-1]
        parts = zip(np.split(outside, ends, axis=1), np.split(squared_sizes, ends), strict=True)
        return [tall.combined(columns, orthonormaliser(columns, float(sizes.max()))) for columns, sizes in parts]

    def gain(self, directions: Floats) -> Gain:
        """From some of `new_directions`."""
        parts = self.residuals @ directions
        share = float(parts @ parts) / self.squared_error if self.squared_error else 0.0
        return Gain(share=share, df_used=len(parts), df_left=self.df - len(parts))

    def with_columns(self, columns: Floats) -> "TrialFit":
        directions = self.new_directions(columns)
        return replace(
            self,
            basis=tall.side_by_side([self.basis, directions]),
            residuals=self.residuals - directions @ (self.residuals @ directions),
            df=self.df - directions.shape[1],
        )

    def with_response(self, response: Floats) -> "TrialFit":
        return replace(self, residuals=self.unexplained(response[:, None])[:, 0])

    def with_rows_on_fit(self, rows: Ints) -> "TrialFit":
        """With these rows' responses moved onto the fit of the others, so that they have no say."""
        fit = self
        for _ in range(_REFITS_WITHOUT_ROWS):
            response = fit.residuals / fit.root_weight
            response[rows] -= response[rows] / np.maximum(1 - self.leverage[rows], _SMALLEST_NEW_SHARE)
            fit = self.with_response(response)
        return replace(fit, df=self.df - len(rows))


def orthonormaliser(columns: Floats, squared_size: float) -> Floats:
    """The matrix that makes the columns orthonormal, less any directions that are tiny beside `squared_size`."""
    return tall.orthonormaliser(columns, _SMALLEST_NEW_SHARE * squared_size)


def standardised(values: Floats) -> Floats:
    """About the mean and within ±1, so that powers neither overflow nor lose their digits."""
    centred = values - values.mean()
    scaled: Floats = centred / (np.abs(centred).max() or 1.0)
    return scaled


def indicators(groups: Groups) -> Floats:
    """A column of 0 and 1 for each group."""
    return np.eye(groups.count)[groups.codes]
