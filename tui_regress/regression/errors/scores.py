"""Each row's pull on the coefficients, from which every sandwich estimate is made."""

from tui_regress.base.arrays import Floats
from tui_regress.stats.block import Block
from tui_regress.stats.fit import Fit


def scores(fit: Fit, block: Block) -> Floats:
    """(rows, rank), in `Fit.basis`, where the sandwich's bread is the identity."""
    weighted_residuals = fit.residuals(block)
    if block.weight is not None:
        weighted_residuals *= block.weight
    return fit.basis(block.design) * weighted_residuals[:, None]
