import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from tests.regression.trial import model_from, trial_frame
from tui_regress.base.errors import InputError
from tui_regress.base.scale import Scale
from tui_regress.files.memory import table_from
from tui_regress.regression.calibration import solve_for
from tui_regress.regression.own_units import ResponseUnits, forecast, response_units
from tui_regress.regression.predictors import Predictions
from tui_regress.regression.profiles import held_values, prediction_warning, profile_along
from tui_regress.regression.scoring import score_rows
from tui_regress.regression.shared_rows import on_shared_rows, use_same_rows

FRAME = trial_frame()
NEW = {"g": ["c", "b"], "x": [3.0, 6.5], "w": [1.0, 4.0]}
THEIR_NAMES = ["mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]


def scored(model, new):
    return np.column_stack(list(score_rows(model, table_from(new)).columns.values()))


@pytest.mark.parametrize(
    ("response", "transform", "inverse", "centre"),
    [
        ("y", lambda y: y, lambda y: y, "mean"),
        ("log(y)", np.log, np.exp, "median"),
        ("sqrt(y + 3)", lambda y: np.sqrt(y + 3), lambda y: y**2 - 3, "median"),
        ("I(1/y)", np.reciprocal, np.reciprocal, "median"),
        ("I(y/1000)", lambda y: y / 1000, lambda y: y * 1000, "mean"),
    ],
)
def test_new_rows_are_scored_in_the_responses_own_units(response, transform, inverse, centre):
    fit = smf.wls("t ~ x + g", FRAME.assign(t=transform(FRAME.y)), weights=FRAME.w).fit()
    expected = inverse(fit.get_prediction(pd.DataFrame(NEW), weights=np.array(NEW["w"])).summary_frame()[THEIR_NAMES])
    expected = expected.to_numpy(copy=True)
    expected[:, 1:3].sort()
    expected[:, 3:].sort()
    model = model_from(FRAME, f"{response} ~ x + g", weights="w")
    assert scored(model, NEW) == pytest.approx(expected, rel=1e-10)
    assert response_units(model).centre == centre


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"cluster": ["site"]}])
def test_absorbed_effects_are_scored_as_their_dummies_would_be(options):
    new = FRAME.head(4).assign(x=[1.0, 4.0, 6.0, 9.0])
    weights = FRAME.w if "weights" in options else pd.Series(1.0, FRAME.index)
    fit = smf.wls("y ~ x + C(site) + g", FRAME, weights=weights).fit()
    expected = fit.get_prediction(new, weights=weights.head(4).to_numpy()).summary_frame()[THEIR_NAMES]
    model = model_from(FRAME, "y ~ x | site + g", **options)
    assert scored(model, new) == pytest.approx(expected.to_numpy(), rel=1e-9)
    says_classical = any("classical" in note for note in score_rows(model, table_from(new)).notes)
    assert says_classical == ("cluster" in options)


def test_too_many_absorbed_groups_are_not_scored():
    frame = pd.DataFrame({"firm": np.arange(300) // 2, "x": np.arange(300) % 7, "y": np.arange(300) % 11})
    with pytest.raises(InputError, match="each group of firm"):
        scored(model_from(frame, "y ~ x | firm"), frame.head(2))


def test_limits_beyond_the_transforms_reach_are_the_ends_of_its_range():
    far = {"x": np.array([-1e4, 1e4])}
    assert forecast(model_from(FRAME, "sqrt(y) ~ x"), far).fit[0] == 0
    assert forecast(model_from(FRAME, "I(1/y) ~ x"), far).fit[1] == np.inf


def test_learned_knots_and_scales_are_reused():
    model = model_from(FRAME, "y ~ ns(x, 3) + scale(z) + offset(w)")
    first_rows = model.read(slice(0, 2))
    assert scored(model, FRAME.head(2))[:, 0] == pytest.approx(FRAME.y.head(2) - model.fit.residuals(first_rows))


@pytest.mark.parametrize(
    ("formula", "new", "said"),
    [
        ("y ~ g", {"g": ["a", "zz"]}, "g is 'zz' in new row 2"),
        ("y ~ g", {"g": ["c"]}, "g is 'c' in new row 1"),
        ("y ~ factor(round(z))", {"z": [40]}, "is '40' in new row 1"),
        ("y ~ x + z", NEW, "lack 'z'"),
        ("y ~ row", NEW, "lack 'row'"),
        ("y ~ x", {"x": ["low"]}, "x holds text"),
        ("y ~ lag(x)", NEW, r"column named 'lag\(x\)'"),
        ("y ~ x | site", NEW, "lack 'site'"),
    ],
)
def test_what_cannot_be_scored_is_named(formula, new, said):
    with pytest.raises(InputError, match=said):
        scored(model_from(FRAME, formula, where='g != "c"'), new)


def test_an_empty_cell_or_a_missing_value_gets_no_prediction():
    model = model_from(FRAME, "y ~ g * h", where='g != "c" | h != "v"')
    scores = score_rows(model, table_from({"g": ["c", "c", None], "h": ["u", "v", "u"]}))
    assert np.isnan(scores.columns["fit"]).tolist() == [False, True, True]
    assert [note.partition(":")[0][-3:] for note in scores.notes] == ["(3)", "(2)"]


def test_a_profile_is_the_prediction_along_one_predictor():
    model = model_from(FRAME, "y ~ x * g")
    profile = profile_along(model, "x", {"x": 30.0, "g": 2.0})
    expected = smf.ols("y ~ x * g", FRAME).fit().get_prediction(pd.DataFrame({"x": profile.x, "g": "c"}))
    assert (profile.x[0], profile.x[-1]) == (FRAME.x.min(), 30)
    assert profile.forecast.conf_low == pytest.approx(expected.conf_int()[:, 0])


def test_a_line_read_backwards_has_fiellers_interval():
    fit = smf.ols("np.log(y) ~ x", FRAME).fit()
    intercept, slope = fit.params
    covariance = fit.cov_params().to_numpy() * stats.t.ppf(0.975, fit.df_resid) ** 2
    noise = fit.scale * stats.t.ppf(0.975, fit.df_resid) ** 2
    gap = intercept - np.log(24)
    quadratic = np.array([slope**2 - covariance[1, 1], 2 * (gap * slope - covariance[0, 1]), gap**2 - covariance[0, 0]])
    (solution,) = solve_for(model_from(FRAME, "log(y) ~ x"), "x", 24, {"x": 0.0})
    assert solution.value == pytest.approx(-gap / slope)
    assert solution.for_mean == pytest.approx(sorted(np.roots(quadratic)))
    assert solution.for_one == pytest.approx(sorted(np.roots(quadratic - [0, 0, noise])))


def test_a_slope_that_may_be_zero_leaves_the_interval_unbounded():
    (solution,) = solve_for(model_from(FRAME, "y ~ w"), "w", 24, {"w": 1.0})
    assert np.isinf(solution.for_one).any()


def test_a_curve_has_two_solutions_or_none_and_a_step_has_none():
    frame = FRAME.assign(y=(FRAME.z - 5) ** 2 + FRAME.w / 100)
    model = model_from(frame, "y ~ poly(z, 2)")
    assert [each.value for each in solve_for(model, "z", 4, {"z": 6.0})] == pytest.approx([7, 3], abs=0.01)
    assert solve_for(model, "z", -1, {"z": 6.0}) == []
    assert solve_for(model_from(FRAME, "y ~ I(x > 5)"), "x", FRAME.y.mean(), {"x": 6.0}) == []


@pytest.mark.parametrize(
    ("derived", "right"), [(FRAME.z**2, 64), (np.log(FRAME.z).round(4), np.log(8)), (FRAME.z * FRAME.w, 16)]
)
def test_a_ready_made_column_that_is_left_behind_is_named(derived, right):
    model = model_from(FRAME.assign(made=derived), "y ~ z + w + made")
    held = held_values(model, (("z", 8.0), ("w", 2.0)))
    assert "follows from" in prediction_warning(model, held)
    assert "follows from" not in prediction_warning(model, held | {"made": right})


def test_unrelated_columns_get_no_warning():
    model = model_from(FRAME, "y ~ x + z + w")
    assert prediction_warning(model, held_values(model, (("z", 8.0),))) == ""


def test_models_are_refitted_on_the_rows_that_they_share():
    frame = FRAME.assign(z=FRAME.z.mask(FRAME.index < 20), w=FRAME.w.mask(FRAME.index > 139))
    models = [model_from(frame, "y ~ x + z"), model_from(frame, "y ~ x + w")]
    assert not use_same_rows(models)
    shared = on_shared_rows(models)
    assert [model.fit.n for model in shared] == [120, 120]
    assert shared[1].fit.coefficients == pytest.approx(smf.ols("y ~ x + w", frame.dropna()).fit().params.tolist())


@pytest.mark.parametrize(
    ("transform", "originals"),
    [
        (np.log, np.geomspace(1e-9, 1e12, 500)),
        (np.log, 1 + np.linspace(-1e-6, 1e-6, 99)),
        (np.exp, np.linspace(-600, 700, 500)),
        (np.reciprocal, np.geomspace(1e-12, 1e9, 500)),
    ],
)
def test_a_transform_is_undone_to_the_last_digits_however_steep_it_is(transform, originals):
    no_margin = np.zeros(len(originals))
    units = ResponseUnits("y", Scale.over(transform, 0.5, 40))
    assert units.forecast(Predictions(transform(originals), no_margin, no_margin)).fit == pytest.approx(
        originals, rel=1e-13, abs=0
    )


def test_a_predictor_whose_gaps_the_formula_fills_is_held_at_the_median_of_the_rest():
    frame = FRAME.assign(x=FRAME.x.where(FRAME.index % 7 > 0))
    model = model_from(frame, "y ~ ifelse(is.na(x), 0, x)")
    held = held_values(model, ())
    assert held == {"x": pytest.approx(frame.x.median())} and not prediction_warning(model, held)
