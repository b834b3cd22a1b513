"""What each row does to a fit."""

import math
from dataclasses import dataclass, fields

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.block import Block, Rows, all_blocks
from tui_regress.stats.fit import Fit
from tui_regress.stats.triangle import norm

_FULL_LEVERAGE = 1 - 1e-12  # above this, a leverage is 1 but for rounding
_SMALLEST_VARIANCE = 1e-12


@dataclass(frozen=True, eq=False)
class RowTable:
    """Results for each row. One that is not in the fit has at most a fitted value and a residual."""

    fitted: Floats
    residual: Floats
    leverage: Floats
    std_residual: Floats
    cooks_distance: Floats

    def columns(self) -> dict[str, Floats]:
        return {name: getattr(self, name) for name in ROW_FIGURES}

    def most_influential(self, count: int) -> Ints:
        """Rows by Cook's distance. A row with leverage 1 has none, because it alone sets a coefficient: it is first."""
        with_full_leverage = np.flatnonzero(self.leverage == 1)
        return np.concatenate([with_full_leverage, largest(self.cooks_distance, count)])[:count]


ROW_FIGURES = tuple(field.name for field in fields(RowTable))


def largest(scores: Floats, count: int) -> Ints:
    """Where the `count` largest scores are, largest first and ties in order, passing over NaN."""
    # The cut-off for an even sample is a safe one for the whole, and leaves few to sort.
    sample_size = 64 * count + 4096
    sample = scores[:: max(1, len(scores) // sample_size)]
    sample = np.sort(sample[~np.isnan(sample)])
    cut_off = sample[-count] if 0 < count <= len(sample) else -np.inf
    candidates = np.flatnonzero(scores >= cut_off)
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
    return np.where(leverage < 1, 1 - leverage, np.nan)


def row_table(fit: Fit, block: Block, used: Mask | None) -> RowTable:
    leverage = leverages(block, block.weighted(fit.basis(block.design)))
    if used is not None:
        leverage[~used] = np.nan
    residual = fit.residuals(block)
    residual[leverage == 1] = 0.0
    fitted = fit.predict(block.design)
    if block.offset is not None:
        fitted += block.offset
    remainder = one_minus(leverage)
    std_residual = block.weighted(residual) / (fit.sigma or math.nan) / np.sqrt(remainder)
    cooks_distance = std_residual**2 * leverage / (remainder * (fit.parameter_count or math.nan))
    return RowTable(fitted, residual, leverage, std_residual, cooks_distance)


def whole_row_table(fit: Fit, rows: Rows) -> RowTable:
    used = rows.used
    columns = {name: np.empty(rows.row_count) for name in ROW_FIGURES}
    for span, block in all_blocks(rows, with_leverage=True):
        part = row_table(fit, block, None if used is None else used[span])
        for name, values in part.columns().items():
            columns[name][span] = values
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


def t_change_without_each(fit: Fit, rows: Rows, column: int) -> Floats:
    """How a coefficient's classical t value would change with each row in turn left out."""
    root_length = norm(fit.root[column])
    direction = fit.root[column] / root_length
    t_value = fit.coefficients[column] / root_length / fit.sigma
    used = rows.used
    changes = np.empty(rows.row_count)
    for span, block in all_blocks(rows, with_leverage=True):
        table = row_table(fit, block, None if used is None else used[span])
        # How many standard errors the coefficient moves for each unit of the row's standardised residual.
        pull = block.weighted(fit.basis(block.design) @ direction) / np.sqrt(one_minus(table.leverage))
        sigma_ratio_squared = np.maximum(fit.df - table.std_residual**2, _SMALLEST_VARIANCE) / (fit.df - 1)
        error_ratio = np.sqrt(sigma_ratio_squared * (1 + pull**2))
        changes[span] = (t_value - pull * table.std_residual) / error_ratio - t_value
    return changes
