"""What has to be said about the kind of errors, beside the results."""

import math

from tui_regress.base.text import listed
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.table import covariance_of, error_kind
from tui_regress.regression.model import Model
from tui_regress.regression.results import coefficient_table, overall_test


def error_notes(model: Model) -> list[str]:
    """Which kind they are, and then `error_cautions`. Nothing for classical errors."""
    kind = error_kind(model.request)
    if kind is CLASSICAL:
        return []
    return [f"standard errors and tests are {kind.description(model)}", *error_cautions(model)]


def error_cautions(model: Model) -> list[str]:
    kind = error_kind(model.request)
    if kind is CLASSICAL or not model.fit.sigma > 0:
        return []
    cautions = kind.cautions(model)
    if covariance_of(model).was_repaired:
        cautions.append("the two-way clustered covariance had negative variances, which were set to zero")
    table = coefficient_table(model)
    without_error = [line.name for line in table if math.isnan(line.std_error) and not math.isnan(line.estimate)]
    test = overall_test(model)
    if without_error:
        cautions.append(f"no standard error for {listed(without_error)}: {kind.why_undefined}")
    elif test.df_model and math.isnan(test.statistic):
        cautions.append("F is undefined: these errors say too little to test so many coefficients together")
    return cautions
