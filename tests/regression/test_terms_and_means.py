import itertools

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from tests.regression.trial import model_from, trial_frame
from tui_regress.base.errors import InputError
from tui_regress.regression import means
from tui_regress.regression.effects import group_effects, standardised_effects
from tui_regress.regression.term_tests import term_table
from tui_regress.stats.tukey import tukey_p_values

FRAME = trial_frame()
WITH_EMPTY_CELL = FRAME[(FRAME.g != "c") | (FRAME.h != "v")]


def terms_of(frame, formula, **options):
    return {term.label: term for term in term_table(model_from(frame, formula, **options))}


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize("frame", [FRAME, WITH_EMPTY_CELL, FRAME[(FRAME.g != "a") | (FRAME.h != "u")]])
def test_each_term_is_tested_after_all_that_do_not_contain_it(frame):
    def fit(terms):
        return smf.wls(f"y ~ {terms}", frame, weights=frame.w).fit()

    whole = fit("g * h + x")
    pairs = {"g": ("h + x", "g + h + x"), "h": ("g + x", "g + h + x"), "x": ("g * h", "g * h + x")}
    pairs["g:h"] = ("g + h + x", "g * h + x")
    ours = terms_of(frame, "y ~ g * h + x", weights="w")
    for label, (smaller, larger) in pairs.items():
        df = fit(smaller).df_resid - fit(larger).df_resid
        statistic = (fit(smaller).ssr - fit(larger).ssr) / df / whole.scale
        assert (ours[label].df, ours[label].f_statistic) == (df, pytest.approx(statistic))
        assert ours[label].p_value == pytest.approx(stats.f.sf(statistic, df, whole.df_resid))


def test_term_tests_follow_the_errors():
    fit = smf.ols("y ~ g * x", FRAME).fit(cov_type="HC3")

    def wald(columns):
        return float(fit.wald_test(np.eye(6)[columns], use_f=False, scalar=True).statistic)

    ours = terms_of(FRAME, "y ~ g * x", robust=True)
    assert ours["g:x"].f_statistic == pytest.approx(wald([4, 5]) / 2)
    assert ours["g"].f_statistic == pytest.approx((wald([1, 2, 4, 5]) - wald([4, 5])) / 2)


def test_terms_that_stand_in_for_each_other_have_no_test():
    ours = terms_of(FRAME.assign(double=2 * FRAME.x + 1), "y ~ x + double + z")
    assert [term.df for term in ours.values()] == [0, 0, 1]
    assert ours["z"].f_statistic == pytest.approx(terms_of(FRAME, "y ~ x + z")["z"].f_statistic)


def test_absorbed_effects_test_and_compare_as_their_dummies_do():
    frame = FRAME.assign(of_site=FRAME.site.str[1:].astype(float) / 7)
    absorbed = model_from(frame, "y ~ g * x + of_site + offset(z) | site", weights="w")
    dummies = model_from(frame, "y ~ g * x + site + offset(z)", weights="w")
    expected = {term.label: term.f_statistic for term in term_table(dummies)} | {"of_site": np.nan}
    for term in term_table(absorbed):
        assert term.f_statistic == pytest.approx(expected[term.label], nan_ok=True)
    first, second = (means.pairwise_differences(each, means.category_named(each, "g")) for each in (absorbed, dummies))
    assert [each.difference.p_value for each in first] == pytest.approx([each.difference.p_value for each in second])


@pytest.mark.parametrize("terms", ["g + x", "g * h + z", "g * x + I(x**2) + h", "0 + g + h", "g / x + h:z"])
def test_means_average_predictions_over_a_grid(terms):
    kept = FRAME[FRAME.z > 2]
    fit = smf.wls(f"y ~ {terms}", kept, weights=kept.w).fit(cov_type="HC1")
    grid = pd.DataFrame(itertools.product("abc", "uv"), columns=["g", "h"]).assign(x=kept.x.mean(), z=kept.z.mean())
    design = patsy.dmatrix(terms, kept).design_info
    rows = np.asarray(patsy.build_design_matrices([design], grid)[0]).reshape(3, 2, -1).mean(axis=1)
    model = model_from(FRAME, f"y ~ {terms.replace('**', '^')}", weights="w", where="z > 2", errors="hc1")
    category = means.category_named(model, "g")

    ours = means.adjusted_means(model, category)
    assert [each.n for each in ours] == kept.g.value_counts().sort_index().tolist()
    assert [each.mean.estimate for each in ours] == pytest.approx(fit.t_test(rows).effect)
    assert [each.mean.std_error for each in ours] == pytest.approx(fit.t_test(rows).sd)
    pairs = means.pairwise_differences(model, category)
    test = fit.t_test(rows[[1, 2, 2]] - rows[[0, 0, 1]])
    assert [each.label for each in pairs] == ["b - a", "c - a", "c - b"]
    assert [each.difference.estimate for each in pairs] == pytest.approx(test.effect)
    tukey = stats.studentized_range.sf(np.sqrt(2) * np.abs(test.tvalue), 3, fit.df_resid)
    assert [each.difference.p_value for each in pairs] == pytest.approx(tukey, abs=1e-9)


def test_a_level_with_an_empty_cell_has_no_mean():
    model = model_from(WITH_EMPTY_CELL, "y ~ g * h")
    category = means.category_named(model, "g")
    cells = WITH_EMPTY_CELL.groupby(["g", "h"]).y.mean()
    estimates = [each.mean.estimate for each in means.adjusted_means(model, category)]
    assert estimates == pytest.approx([cells["a"].mean(), cells["b"].mean(), np.nan], nan_ok=True)
    assert "no mean for c" in means.means_notes(model, category)[-1]


@pytest.mark.parametrize(("name", "said"), [("x", "write factor"), ("site", "absorbed"), ("h", "its categories are g")])
def test_means_need_a_category_of_the_model(name, said):
    with pytest.raises(InputError, match=said):
        means.category_named(model_from(FRAME, "y ~ x + g | site"), name)


@pytest.mark.parametrize(("count", "df"), [(3, 1), (100, 2), (4, 7), (25, 40), (100, 5000), (8, 90_000)])
def test_tukey_p_values_agree_with_scipys_integral(count, df):
    t_values = np.array([0, 0.3, -1.5, 3, 4.5, 7])
    exact = stats.studentized_range.sf(np.sqrt(2) * np.abs(t_values), count, df)
    assert tukey_p_values(t_values, count, df) == pytest.approx(exact, rel=1e-8, abs=1e-9)


def test_far_in_the_tail_tukeys_p_is_bonferronis():
    t_values = np.array([25, np.inf, np.nan])
    bound = 10 * 2 * stats.t.sf(t_values, 10**7)
    assert tukey_p_values(t_values, 5, 10**7) == pytest.approx(bound, rel=1e-9, abs=0, nan_ok=True)


def test_a_slope_for_each_group_is_that_of_its_own_line():
    effects = group_effects(model_from(FRAME, "y ~ g * x"), 2, ())
    fit = smf.ols("y ~ 0 + g + g:x", FRAME).fit()
    assert [each.label for each in effects] == ["x, g = a", "x, g = b", "x, g = c"]
    assert [each.effect.estimate for each in effects] == pytest.approx(fit.params.iloc[3:].tolist())
    assert [each.effect.std_error for each in effects] == pytest.approx(fit.bse.iloc[3:].tolist())


def test_standardised_effects_are_the_coefficients_of_scaled_columns_centred_at_the_held_values():
    scaled = FRAME.assign(y=FRAME.y / FRAME.y.std(), x=(FRAME.x - 4) / FRAME.x.std(), z=(FRAME.z - 6) / FRAME.z.std())
    fit = smf.ols("y ~ x * z + g", scaled).fit()
    effects = standardised_effects(model_from(FRAME, "y ~ g + x * z"), (("x", 4.0), ("z", 6.0)))
    assert [each.estimate for each in effects.values()] == pytest.approx(fit.params.iloc[1:].tolist())
    assert [each.conf_low for each in effects.values()] == pytest.approx(fit.conf_int()[0].iloc[1:].tolist())
