"""What one design column adds to the others."""

from tui_regress.base.arrays import Floats
from tui_regress.stats.fit import Fit
from tui_regress.stats.triangle import norm


def beyond_other_columns(fit: Fit, column: int, design: Floats) -> Floats:
    """The part of column j that the others do not explain, in these rows: X(XᵀX)⁻¹eⱼ, over (XᵀX)⁻¹ⱼⱼ."""
    length = norm(fit.root[column])
    multipliers = fit.shifted_root @ (fit.root[column] / length)
    part: Floats = (design - fit.centring.design_shift) @ multipliers / length
    return part
