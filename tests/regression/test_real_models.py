"""Filters, weights, kinds of errors and absorbed effects, against statsmodels and explicit dummies."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.states import from_columns
from tui_regress import fit
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.regression import notes
from tui_regress.regression.error_notes import error_notes
from tui_regress.regression.findings import findings
from tui_regress.regression.fitting import fit_afresh, model_for_report, model_of
from tui_regress.regression.fragility import check_fragility
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.refusals import check_request
from tui_regress.regression.results import (
    absorbed_effects,
    all_row_results,
    coefficient_table,
    estimate_without_row,
    influence_ranking,
    model_result,
    overall_test,
    row_results,
)


def panel(seed, firms=40, years=6):
    """Unbalanced, in shuffled order, with errors that are alike within firms."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame([(firm, 2000 + year) for firm in range(firms) for year in range(years)], columns=["firm", "t"])
    frame = frame.sample(frac=0.85, random_state=seed).reset_index(drop=True)
    count = len(frame)
    level = draw.normal(size=firms)[frame.firm]
    frame["x"] = draw.normal(size=count) + level
    frame["z"] = draw.normal(size=count) + (frame.t - 2000) / 3
    frame["w"] = draw.uniform(0.2, 5, count)
    frame["y"] = frame.x - frame.z / 2 + 2 * level + draw.normal(size=count) * (1 + np.abs(frame.x))
    return frame


def request_for(frame, formula, **options):
    return ModelOptions(**options).applied_to(from_columns(formula, **frame.to_dict("list")).request)


def model_for(frame, formula, **options):
    return model_for_report(request_for(frame, formula, **options))


def assert_coefficients_agree(model, theirs, rtol=1e-8):
    ours = [[line.estimate, line.std_error, line.p_value, line.conf_low] for line in coefficient_table(model)]
    names = [line.name.replace("(Intercept)", "Intercept") for line in coefficient_table(model)]
    wanted = [theirs.params[names], theirs.bse[names], theirs.pvalues[names], theirs.conf_int()[0][names]]
    np.testing.assert_allclose(ours, np.transpose(wanted), rtol=rtol)


def assert_rows_agree(model, theirs):
    """statsmodels gives influence for unweighted fits, so it is asked about the rows scaled by their weights."""
    scaled = sm.OLS(theirs.model.wendog, theirs.model.wexog).fit().get_influence()
    rows = all_row_results(model)
    used = slice(None) if model.used is None else model.used
    np.testing.assert_allclose(rows.fitted[used], theirs.fittedvalues, rtol=1e-7)
    np.testing.assert_allclose(rows.leverage[used], scaled.hat_matrix_diag, rtol=1e-7)
    np.testing.assert_allclose(rows.std_residual[used], scaled.resid_studentized_internal, rtol=1e-6)
    np.testing.assert_allclose(rows.cooks_distance[used], scaled.cooks_distance[0], rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("errors", "their_errors"), [("classical", "nonrobust"), ("hc1", "HC1"), ("hc3", "HC3")])
def test_weights_and_a_filter_under_each_kind_of_errors(seed, errors, their_errors):
    frame = panel(seed)
    model = model_for(frame, "y ~ x + z", weights="1 / w", where="z < 2 & firm != 3", errors=errors)
    kept = frame[(frame.z < 2) & (frame.firm != 3)]
    theirs = smf.wls("y ~ x + z", kept, weights=1 / kept.w).fit(cov_type=their_errors, use_t=True)
    assert_coefficients_agree(model, theirs)
    assert_rows_agree(model, theirs)
    result = model_result(model)
    ours = [result.r_squared, result.adj_r_squared, result.aic - 2, overall_test(model).statistic]  # R counts σ too
    np.testing.assert_allclose(ours, [theirs.rsquared, theirs.rsquared_adj, theirs.aic, theirs.fvalue])


@pytest.mark.parametrize("seed", range(3))
def test_clustered_errors(seed):
    frame = panel(seed)
    theirs = smf.wls("y ~ x + z", frame, weights=frame.w).fit(
        cov_type="cluster", cov_kwds={"groups": frame.firm}, use_t=True
    )
    assert_coefficients_agree(model_for(frame, "y ~ x + z", weights="w", cluster=["firm"]), theirs)


def test_two_way_clusters_add_each_way_and_take_off_the_rows_in_both():
    frame = panel(0, years=30)
    plain = smf.ols("y ~ x + z", frame).fit()

    def sandwich(groups):
        return plain.get_robustcov_results("cluster", groups=groups, use_correction=False).cov_params()

    covariance = sandwich(frame.firm) + sandwich(frame.t) - sandwich(np.arange(len(frame)))
    factor = 30 / 29 * (len(frame) - 1) / (len(frame) - 3)
    model = model_for(frame, "y ~ x + z", cluster=["firm", "t"])
    np.testing.assert_allclose(
        [line.std_error for line in coefficient_table(model)], np.sqrt(covariance.diagonal() * factor)
    )
    assert overall_test(model).df_residual == 29


@pytest.mark.parametrize(("lags", "their_lags"), [(0, 0), (7, 7), (None, 4)])
def test_newey_west_errors(lags, their_lags):
    frame = panel(1)
    theirs = smf.wls("y ~ x + z", frame, weights=frame.w).fit(
        cov_type="HAC", cov_kwds={"maxlags": their_lags, "use_correction": True}, use_t=True
    )
    assert_coefficients_agree(model_for(frame, "y ~ x + z", weights="w", errors="newey-west", lags=lags), theirs)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("errors", "their_errors"), [("classical", "nonrobust"), ("hc1", "HC1"), ("hc3", "HC3")])
@pytest.mark.parametrize("weights", [None, "w"])
def test_absorbed_effects_give_what_dummies_give(seed, errors, their_errors, weights):
    frame = panel(seed)
    model = model_for(frame, "y ~ x * z | firm + t", weights=weights, errors=errors)
    theirs = smf.wls("y ~ x * z + C(firm) + C(t)", frame, weights=frame.w if weights else 1.0)
    theirs = theirs.fit(cov_type=their_errors, use_t=True)
    assert_coefficients_agree(model, theirs)
    assert_rows_agree(model, theirs)
    result = model_result(model)
    effects_alone = smf.wls("y ~ C(firm) + C(t)", frame, weights=frame.w if weights else 1.0).fit()
    np.testing.assert_allclose(
        [result.r_squared, result.adj_r_squared, result.aic - 2, result.within_r_squared],
        [theirs.rsquared, theirs.rsquared_adj, theirs.aic, 1 - theirs.ssr / effects_alone.ssr],
    )
    assert absorbed_effects(model) == [("firm", 40), ("t", 6)]


@pytest.mark.parametrize("weights", [None, "w"])
def test_rows_left_out_under_absorbed_effects_do_not_shift_the_figures_of_the_others(weights):
    frame = panel(0, firms=30_000)  # which is several batches
    frame.loc[frame.index % 1000 == 0, "x"] = np.nan
    formula = "y ~ x + offset(z) | firm + t"
    model = model_for(frame, formula, weights=weights, where="w > 1", errors="hc3")
    alone = model_for(frame[model.used], formula, weights=weights, errors="hc3")
    assert coefficient_table(model)[0].std_error == pytest.approx(coefficient_table(alone)[0].std_error, rel=1e-9)
    assert influence_ranking(model)[:5].tolist() == np.flatnonzero(model.used)[influence_ranking(alone)[:5]].tolist()

    some_rows = np.random.default_rng(0).integers(len(frame), size=200)
    for name, values in all_row_results(model).columns().items():
        np.testing.assert_allclose(values[model.used], all_row_results(alone).columns()[name], rtol=1e-7, atol=1e-10)
        assert np.isnan(values[~model.used]).all()
        np.testing.assert_allclose(row_results(model, some_rows).columns()[name], values[some_rows], atol=1e-10)


def test_effects_nested_in_the_cluster_cost_no_degrees_of_freedom():
    frame = panel(0)
    dummies = smf.ols("y ~ x + z + C(firm) + C(t)", frame)
    uncorrected = dummies.fit(cov_type="cluster", cov_kwds={"groups": frame.firm, "use_correction": False})
    factor = 40 / 39 * (len(frame) - 1) / (len(frame) - 2 - 6)
    errors = [line.std_error for line in coefficient_table(model_for(frame, "y ~ x + z | firm + t", cluster=["firm"]))]
    np.testing.assert_allclose(errors, uncorrected.bse[["x", "z"]] * np.sqrt(factor))


def test_weakly_connected_effects_give_what_dummies_give():
    """Each firm shares one worker with the next, and no other."""
    draw = np.random.default_rng(0)
    worker = np.repeat(np.arange(120), 4)
    firm = (np.arange(480) + 2) // 8
    x = draw.normal(size=480) + firm / 3
    frame = pd.DataFrame({"worker": worker, "firm": firm, "x": x, "y": x + worker / 5 + draw.normal(size=480)})
    theirs = smf.ols("y ~ x + C(worker) + C(firm)", frame).fit()
    assert_coefficients_agree(model_for(frame, "y ~ x | worker + firm"), theirs, rtol=1e-7)


def test_singletons_are_dropped_over_and_over_and_swallowed_predictors_are_named():
    frame = panel(0)
    frame["founded"] = frame.firm * 0.37
    frame["age"] = frame.t - frame.founded
    frame["shifted"] = frame.x + frame.age
    lone_year_then_lone_firm = pd.DataFrame({"firm": [99, 99], "t": [1990, 2001]})
    frame = pd.concat([frame, lone_year_then_lone_firm], ignore_index=True).fillna(1.0)
    model = model_for(frame, "y ~ x + age + shifted | firm + t")
    assert model.fit.n == len(frame) - 2 and notes.row_status(model, len(frame) - 1) == "singleton"
    said = "\n".join(notes.data_notes(model) + notes.fit_notes(model))
    assert "2 rows left out as singletons" in said and "age: swallowed" in said and "shifted: redundant" in said


def test_curvature_is_looked_for_within_the_groups():
    frame = panel(0)
    noise = np.random.default_rng(0).normal(size=len(frame))
    between_only = frame.assign(y=frame.x + frame.groupby("firm").x.transform("mean") ** 2 + noise)
    assert not findings(model_for(between_only, "y ~ x | firm"))
    assert findings(model_for(frame.assign(y=frame.x**2 + noise), "y ~ x | firm"))[0].kind == "Curvature"


OPTIONS = [
    ("y ~ x + z", {"weights": "w", "where": "x < 1.5"}),
    ("y ~ x + z", {"weights": "w / mean(w)", "cluster": ["firm"]}),
    ("y ~ x + z | firm", {"weights": "w", "errors": "hc1"}),
    ("y ~ x + lag(z)", {"where": "x < 1.5", "errors": "newey-west"}),
]


@pytest.mark.parametrize(("formula", "options"), OPTIONS)
def test_edits_give_the_fit_of_the_edited_table(formula, options):
    frame = panel(2)
    request = request_for(frame, formula, **options)
    edited = frame.copy()
    edits = request.edits
    for row, name, value in [
        (3, "y", 9.0),
        (5, "w", 20.0),
        (7, "z", 4.0),
        (9, "x", 7.0),
        (9, "x", 0.0),
        (11, "w", 0.0),
    ]:
        edits = edits.with_cells(row, {name: value})
        edited.loc[row, name] = value
        ours = model_of(replace(request, edits=edits))
        wanted = model_for(edited, formula, **options)
        assert ours.fit.n == wanted.fit.n == fit_afresh(ours.request).fit.n
        for line, wanted_line in zip(coefficient_table(ours), coefficient_table(wanted), strict=True):
            assert (line.estimate, line.std_error) == pytest.approx((wanted_line.estimate, wanted_line.std_error))


@pytest.mark.parametrize(("formula", "options"), OPTIONS)
def test_previews_and_fragility_are_what_excluding_the_rows_gives(formula, options):
    frame = panel(2)
    request = request_for(frame.assign(y=frame.y - frame.x), formula, **options)
    model = model_of(request)
    row = int(all_row_results(model).most_influential(1)[0])
    assert estimate_without_row(model, 1, row) == pytest.approx(
        model_of(request.excluding([row + 1])).fit.coefficients[1]
    )
    crossing = check_fragility(model, "x").significance
    after = model_of(request.excluding(row + 1 for row in crossing.rows))
    assert next(line for line in coefficient_table(after) if line.name == "x").p_value == pytest.approx(
        crossing.p_value
    )


def test_rows_left_out_are_counted_by_their_first_reason():
    frame = panel(0)
    frame.loc[[0, 1], "w"] = 0
    frame.loc[2, "w"] = np.nan
    frame.loc[[3, 4], "x"] = np.nan
    frame.loc[5, "firm"] = np.nan
    model = model_for(frame, "y ~ x", weights="w", where="row != 2 & row != 5", cluster=["firm"])
    statuses = ["zero weight", "filtered", "missing", "missing", "filtered", "missing", "used"]
    assert [notes.row_status(model, row) for row in range(7)] == statuses
    assert notes.missing_count(model) == 3 and "1 row left out: x is missing in row 4" in notes.data_notes(model)


def test_a_negative_weight_is_refused_unless_its_row_is_left_out():
    frame = panel(0)
    frame.loc[4, "w"] = -1
    with pytest.raises(InputError, match="w is negative in row 5"):
        request_for(frame, "y ~ x", weights="w")
    assert model_for(frame, "y ~ x", weights="w", where="w > 0").fit.n == len(frame) - 1
    without = ModelOptions(weights="w").applied_to(request_for(frame, "y ~ x").excluding([5]))
    with pytest.raises(InputError, match="negative"):
        check_request(replace(without, edits=without.edits.with_exclusion_toggled(4)))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"robust": True, "cluster": ["firm"]}, "different kinds"),
        ({"errors": "hc1", "lags": 3}, "different kinds"),
        ({"errors": "hc2"}, "must be one of"),
        ({"lags": -1}, "whole number"),
        ({"lags": 5000}, "fewer lags"),
        ({"cluster": ["firm", "t", "x"]}, "one column or two"),
        ({"cluster": ["firm"], "where": "firm == 1"}, "two clusters or more"),
    ],
)
def test_a_combination_that_cannot_be_right_is_refused_by_name(options, said):
    with pytest.raises(InputError, match=said):
        request_for(panel(0), "y ~ x", **options)


def test_few_clusters_are_called_too_few_and_an_error_of_rounding_alone_is_not_shown():
    frame = panel(0)
    assert "t has only 6 clusters, too few to trust" in error_notes(model_for(frame, "y ~ x", cluster=["t"]))[1]
    assert len(error_notes(model_for(frame, "y ~ x", cluster=["firm"]))) == 1
    model = model_for(frame, "y ~ factor(t)", cluster=["t"])
    assert np.isnan([line.p_value for line in coefficient_table(model)]).all()
    assert "no standard error" in error_notes(model)[-1]


def dated(days, **others):
    draw = np.random.default_rng(0)
    dates = np.datetime64("2020-01-01") + np.array(days)
    return {"date": dates, "x": draw.normal(size=len(days)), "y": draw.normal(size=len(days)), **others}


@pytest.mark.parametrize(
    ("columns", "for_lag", "for_newey_west"),
    [
        (dated(range(12)), None, None),
        (dated([0, 1, 1, 2, 3, 3, 3, 4, 5, 6, 7, 8]), None, None),
        (dated(np.arange(12) // 3, hour=np.arange(12) % 3), None, None),
        (dated([5, 0, 9, 2, 1, 7], year=range(2001, 2007)), None, None),
        (dated(range(12, 0, -1)), "latest date to the earliest", None),
        (dated([0, 1, 2, 9, 4, 5]), "from 2020-01-10 to 2020-01-05 at row 5", "not in order of date"),
        (dated(np.arange(12) % 6, city=["a"] * 6 + ["b"] * 6), "one for each city", "one for each city"),
        (dated(np.arange(12) // 2, shop=[1, 2] * 6), "one for each shop", "one for each shop"),
    ],
)
def test_lags_and_newey_west_stop_where_the_dates_show_another_order(columns, for_lag, for_newey_west):
    for formula, errors, said in (("y ~ lag(x)", None, for_lag), ("y ~ x", "newey-west", for_newey_west)):
        if said is None:
            assert fit(columns, formula, errors=errors).sigma > 0
        else:
            with pytest.raises(InputError, match=said):
                fit(columns, formula, errors=errors)


def test_a_large_fit_is_refined_only_for_a_report_that_would_show_it():
    draw = np.random.default_rng(0)
    x = draw.normal(size=60_000)
    request = request_for(pd.DataFrame({"x": x, "y": 1000 * x + draw.normal(size=len(x))}), "y ~ x")
    rounded = model_for_report(request, is_rounded=True)
    in_full = model_for_report(request)
    assert in_full.is_refined and not rounded.is_refined
    np.testing.assert_allclose(rounded.fit.coefficients, in_full.fit.coefficients, rtol=1e-9)
