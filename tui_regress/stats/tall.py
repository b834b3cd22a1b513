"""Tall matrices that keep each column in one piece. numpy is several times slower on narrow rows."""

from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats.absorb.within import Absorber


def side_by_side(parts: Iterable[Floats]) -> Floats:
    """Of single columns and of matrices."""
    return np.vstack([part.T for part in parts]).T


def combined(columns: Floats, multipliers: Floats) -> Floats:
    """`columns @ multipliers`."""
    return (multipliers.T @ columns.T).T


def orthonormaliser(columns: Floats, least_square: float) -> Floats:
    """The multipliers that make the columns orthonormal, less any direction whose squared length is below the least."""
    squared_lengths, axes = np.linalg.eigh(columns.T @ columns)
    is_kept = squared_lengths > least_square
    multipliers: Floats = axes[:, is_kept] / np.sqrt(squared_lengths[is_kept])
    return multipliers


def weighted_within(columns: Floats, root_weight: Floats, absorber: Absorber | None) -> Floats:
    """With any absorbed effects taken out, and weighted. In a new array."""
    if absorber and columns.size:
        columns = side_by_side(absorber.residuals(column) for column in columns.T)
    return np.multiply(columns, root_weight[:, np.newaxis], order="F")


def unexplained(columns: Floats, basis: Floats, root_weight: Floats, absorber: Absorber | None) -> Floats:
    """The weighted residuals of each column, on the effects and on a weighted orthonormal basis."""
    residuals = weighted_within(columns, root_weight, absorber)
    residuals -= combined(basis, basis.T @ residuals)
    return residuals
