"""F tests of a whole model and between two, under each kind of errors."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.states import from_columns
from tui_regress.base.records import replace
from tui_regress.regression import comparison
from tui_regress.regression.fitting import model_of
from tui_regress.regression.request import Errors
from tui_regress.regression.results import coefficient_table, overall_test


@pytest.fixture
def frame():
    draw = np.random.default_rng(0)
    a, b, e = draw.normal(size=(3, 80))
    return pd.DataFrame({"a": a, "b": b, "k": draw.integers(1, 5, 80), "y": a / 3 + e * np.exp(b / 2)})


def request_for(frame, formula, errors="classical"):
    return replace(from_columns(formula, **frame.to_dict("list")).request, errors=Errors(errors))


def test_with_one_slope_the_f_test_is_its_t_test_under_robust_errors_too(frame):
    model = model_of(request_for(frame, "y ~ a", "hc3"))
    assert overall_test(model).p_value == pytest.approx(coefficient_table(model)[1].p_value)


@pytest.mark.parametrize(("errors", "their_errors"), [("classical", "nonrobust"), ("hc3", "HC3")])
def test_the_test_between_nested_models_is_statsmodels_wald_test(frame, errors, their_errors):
    test = comparison.nested_test(request_for(frame, "y ~ a", errors), request_for(frame, "y ~ b + a + k", errors))
    wanted = smf.ols("y ~ b + a + k", frame).fit(cov_type=their_errors, use_t=True).f_test("b = 0, k = 0")
    assert (test.statistic, test.p_value) == pytest.approx((wanted.fvalue, wanted.pvalue))


@pytest.mark.parametrize(
    ("smaller", "larger", "extra"),
    [
        ("y ~ k", "y ~ factor(k)", 2),
        ("y ~ k + I(k^2)", "y ~ factor(k) - 1", 1),
        ("y ~ a", "y ~ poly(a, 3)", 2),
        ("y ~ I(a + b)", "y ~ a + b", 1),
        ("y ~ a - 1", "y ~ a", 1),
        ("y ~ log(k)", "y ~ k + a", None),
        ("y ~ a", "y ~ a + b + k - 1", None),
    ],
)
def test_nesting_is_found_from_the_columns_values(frame, smaller, larger, extra):
    requests = [request_for(frame, formula) for formula in (smaller, larger)]
    test = comparison.nested_test(*requests)
    if extra is None:
        assert test is None
        return
    small, large = (model_of(request).fit for request in requests)
    wanted = (small.residual_norm**2 - large.residual_norm**2) / extra / large.sigma**2
    assert (test.df_model, test.statistic) == (extra, pytest.approx(wanted))
