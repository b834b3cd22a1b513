"""What each row does to a fit."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import fields

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.block import Batch, Block, Rows, run_batches
from tui_regress.stats.fit import Fit

_FULL_LEVERAGE = 1 - 1e-12  # above this, a leverage is 1 but for rounding
_FEWEST_HANDS = 512


class RowTable(Struct, frozen=True, eq=False):
    """Results for each row. One that is not in the fit has at most a fitted value and a residual."""

    fitted: Floats
    residual: Floats
    leverage: Floats
    std_residual: Floats
    cooks_distance: Floats

    def columns(self) -> dict[str, Floats]:
        return {name: getattr(self, name) for name in ROW_FIGURES}

    def take(self, places: Ints) -> "RowTable":
        return RowTable(**{name: values[places] for name, values in self.columns().items()})

    def most_influential(self, count: int) -> Ints:
        """Rows by Cook's distance. A row with leverage 1 has none, because it alone sets a coefficient: it is first."""
        with_full_leverage = np.flatnonzero(self.leverage == 1)
        return np.concatenate([with_full_leverage, largest(self.cooks_distance, count)])[:count]


ROW_FIGURES = tuple(field.name for field in fields(RowTable))


def joined_tables(tables: Sequence[RowTable]) -> RowTable:
    return RowTable(**{name: np.concatenate([getattr(table, name) for table in tables]) for name in ROW_FIGURES})


def largest(scores: Floats, count: int) -> Ints:
    """Where the `count` largest scores are, largest first and ties in order, passing over NaN."""
    # The scores are dealt into hands. A cut-off for the best of each hand is safe for all, and leaves few to sort.
    hand_count = 2 * count + _FEWEST_HANDS
    dealt = scores[: len(scores) - len(scores) % hand_count].reshape(-1, hand_count)
    best = np.sort(np.fmax.reduce(dealt, axis=0, initial=-np.inf))
    candidates = np.flatnonzero(scores >= best[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def leverages(block: Block, weighted_basis: Floats) -> Floats:
    """The block must have been read with its leverage."""
    leverage: Floats = np.einsum("ij,ij->i", weighted_basis, weighted_basis)
    if block.absorbed_leverage is not None:
        leverage += block.absorbed_leverage
    leverage[leverage > _FULL_LEVERAGE] = 1.0
    return leverage


def one_minus(leverage: Floats) -> Floats:
    """1 - leverage, to divide by: NaN where it is zero."""
    remainder: Floats = 1 - leverage
    remainder[remainder <= 0] = np.nan
    return remainder


def row_table(fit: Fit, block: Block, used: Mask | None) -> RowTable:
    fitted, residual, basis = fit.project(block)
    leverage = leverages(block, block.weighted(basis))
    if used is not None:
        leverage[~used] = np.nan
    residual[leverage == 1] = 0.0
    if block.offset is not None:
        fitted += block.offset
    remainder = one_minus(leverage)
    std_residual = block.weighted(residual) / (fit.sigma or math.nan) / np.sqrt(remainder)
    cooks_distance = std_residual**2 * leverage / (remainder * (fit.parameter_count or math.nan))
    return RowTable(fitted, residual, leverage, std_residual, cooks_distance)


def whole_row_table(fit: Fit, rows: Rows) -> RowTable:
    columns = {name: np.empty(rows.row_count) for name in ROW_FIGURES}

    def fill(batch: Batch) -> None:
        part = row_table(fit, rows.read(batch.span, with_leverage=True), batch.used)
        for name, values in part.columns().items():
            columns[name][batch.span] = values

    run_batches(fill, rows, with_leverage=True)
    return RowTable(**columns)


def leave_one_out_error(fit: Fit, table: RowTable) -> float:
    """The root mean square error in predicting each row from all the others."""
    if fit.df <= 0 or (table.leverage == 1).any():
        return math.nan
    if fit.is_exact:
        return 0.0
    return fit.sigma * math.sqrt(np.nansum(table.std_residual**2 / (1 - table.leverage)) / fit.total_weight)


def coefficients_without(fit: Fit, row: Block) -> Floats:
    """The coefficients if this one row, which is in the fit, were left out."""
    basis = row.weighted(fit.basis(row.design))
    deleted_residual = row.weighted(fit.residuals(row)) / one_minus(leverages(row, basis))
    change: Floats = fit.root @ basis[0] * deleted_residual[0]
    return fit.coefficients - change
