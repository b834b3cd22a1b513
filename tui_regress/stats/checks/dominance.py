"""Whether one row has too much say in the fit."""

import numpy as np

from tui_regress.stats.fit import Fit
from tui_regress.stats.incomplete_beta import beta_below
from tui_regress.stats.influence import RowTable, largest

_ALPHA = 0.04
_ALPHA_FOR_FEW_ROWS = 0.02  # among which a large distance is common, and would use up the allowance for false alarms
_FEW_DF = 35
_LARGE_COOKS_DISTANCE = 0.5
_DOMINATING_LEVERAGE = 0.8
_FEWEST_ROWS_PER_COEFFICIENT = 8  # with fewer, a high leverage is ordinary
_LEVERAGES_COUNTED = 200


def sets_a_coefficient(fit: Fit, leverage: float) -> bool:
    """Whether a row with this leverage does so nearly alone."""
    has_enough_rows = fit.n >= _FEWEST_ROWS_PER_COEFFICIENT * fit.parameter_count
    return leverage == 1 or (leverage > _DOMINATING_LEVERAGE and has_enough_rows)


def is_large_distance(distance: float) -> bool:
    return distance > _LARGE_COOKS_DISTANCE


def is_beyond_chance(fit: Fit, table: RowTable, distance: float) -> bool:
    """Whether normal errors would seldom give any row a Cook's distance this large."""
    leverage = table.leverage[largest(table.leverage, _LEVERAGES_COUNTED)]
    leverage = leverage[leverage > 0]
    # A squared standardised residual, over the degrees of freedom, has a beta distribution.
    share_needed = np.minimum(distance * fit.parameter_count * (1 - leverage) / leverage / fit.df, 1.0)
    chance = sum(beta_below((fit.df - 1) / 2, 0.5, 1 - share, share) for share in share_needed.tolist())
    return bool(chance < (_ALPHA if fit.df > _FEW_DF else _ALPHA_FOR_FEW_ROWS))
