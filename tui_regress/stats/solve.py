"""Least squares from reduced rows."""

import numpy as np

from tui_regress.stats.centring import Centring
from tui_regress.stats.fit import Fit
from tui_regress.stats.rank import Precision, independent_columns, rounding_noise
from tui_regress.stats.reduction import Reduction
from tui_regress.stats.triangle import norms

_PERFECT_FIT_RATIO = 1e-6  # of the residuals' norm to the response's


def solve(reduction: Reduction, centring: Centring, precision: Precision, absorbed_df: int = 0) -> Fit:
    noise = rounding_noise(reduction, centring, precision)
    design_noise = noise[:-1]
    response_noise = float(noise[-1])
    independent = independent_columns(reduction, centring, design_noise, precision.stored)
    triangle = independent.triangle

    coordinates = triangle[:-1, -1].copy()
    solution = np.zeros(len(design_noise))
    solution[independent.columns] = np.linalg.solve(triangle[:-1, :-1], coordinates)
    coordinates[:1] += centring.response_shift * triangle[0, 0]  # the first direction is the intercept's
    intercept = float(solution[:1].sum() + centring.response_shift - centring.design_shift @ solution)

    residual_noise = float(response_noise + design_noise @ np.abs(solution))
    # Where x is held coarsely its rounding could hide real residuals, so a perfect fit must also explain nearly all.
    response_spread = float(norms(reduction.triangle[centring.first_slope :])[-1])
    residual_noise = min(residual_noise, max(response_noise, _PERFECT_FIT_RATIO * response_spread))
    residual_norm = abs(float(triangle[-1, -1]))
    if residual_norm <= residual_noise or reduction.row_count <= len(independent.columns) + absorbed_df:
        residual_norm = 0.0

    return Fit(
        reduction=reduction,
        centring=centring,
        kept=independent.columns,
        inverse=independent.inverse,
        coordinates=coordinates,
        solution=solution,
        intercept=intercept,
        residual_norm=residual_norm,
        rounding_noise=residual_noise,
        absorbed_df=absorbed_df,
    )
