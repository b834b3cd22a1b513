import math

import numpy as np
import pytest
from scipy import special

from tui_regress.stats import distributions
from tui_regress.stats.distributions import f_upper, normal_two_sided, t_critical, t_two_sided
from tui_regress.stats.incomplete_beta import beta_below

DEGREES = [1, 2, 3, 7, 30, 31, 32, 33, 94, 1001, 199_999, 10**7, 10**9]
T_VALUES = np.concatenate([np.linspace(0, 6, 61), np.geomspace(1e-3, 1e12, 120)])


@pytest.mark.parametrize("df", DEGREES)
def test_the_tails_of_t_agree_with_scipy(df):
    wanted = 2 * special.stdtr(df, -T_VALUES)
    assert t_two_sided(T_VALUES, df) == pytest.approx(wanted, rel=1e-12, abs=1e-300)
    assert t_two_sided(-T_VALUES, df).tolist() == t_two_sided(T_VALUES, df).tolist()


def test_the_tails_of_t_agree_with_their_closed_forms():
    t = np.geomspace(1e-12, 1e100, 300)
    assert t_two_sided(t, 1) == pytest.approx(np.arctan(1 / t) * 2 / np.pi, rel=1e-13, abs=0)
    root = np.sqrt(2 + t**2)
    assert t_two_sided(t, 2) == pytest.approx(2 / (root * (root + t)), rel=2e-13, abs=0)


def test_a_long_array_has_the_same_tails(monkeypatch):
    degrees = np.arange(1, len(T_VALUES) + 1)
    one_by_one = t_two_sided(T_VALUES, degrees)
    monkeypatch.setattr(distributions, "_MOST_TAILS_WITHOUT_SCIPY", 0)
    assert t_two_sided(T_VALUES, degrees) == pytest.approx(one_by_one, rel=1e-12, abs=1e-300)


@pytest.mark.parametrize("df", DEGREES)
def test_the_critical_t_agrees_with_scipy(df):
    assert t_critical(df) == pytest.approx(special.stdtrit(df, 0.975), rel=2e-14, abs=0)


@pytest.mark.parametrize("df_model", [1, 2, 5, 40, 999, 200_000])
@pytest.mark.parametrize("df_residual", DEGREES[:-2])
def test_the_tail_of_f_agrees_with_scipy(df_model, df_residual):
    for f in (*np.geomspace(1e-3, 1e4, 40), *np.linspace(0.98, 1.02, 9)):
        wanted = special.fdtrc(df_model, df_residual, f)
        assert f_upper(f, df_model, df_residual) == pytest.approx(wanted, rel=1e-10, abs=1e-250)


@pytest.mark.parametrize("df", DEGREES)
def test_the_tail_of_f_with_two_terms_agrees_with_its_closed_form(df):
    for f in np.geomspace(1e-6, 100, 50):
        assert f_upper(f, 2, df) == pytest.approx(math.exp(-df / 2 * math.log1p(2 * f / df)), rel=1e-13, abs=0)


def test_the_ends_are_exact_and_what_is_undefined_is_nan():
    assert t_two_sided(np.array([0.0, 1e-200, 1e200, np.inf]), 5).tolist() == [1, 1, 0, 0]
    assert np.isnan(t_two_sided(np.array([np.nan, 1, 1]), np.array([5, 0, -1]))).all()
    assert np.isnan([t_critical(0), f_upper(math.nan, 1, 1), f_upper(1, 0, 5), f_upper(-1, 1, 5)]).all()
    assert (beta_below(2, 3, 0, 1), beta_below(2, 3, 1, 0)) == (0, 1)
    assert math.isnan(beta_below(0, 0.5, 0.5, 0.5))


def test_the_normal_tails():
    assert normal_two_sided(-1.959963984540054) == pytest.approx(0.05, rel=1e-14)
