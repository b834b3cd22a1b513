import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.regression import finding_rates
from tests.regression.finding_rates import autoregression, found_in_trials, kinds_in, model_from, share
from tests.states import from_columns, from_sample
from tui_regress.regression.findings import findings, what_was_checked
from tui_regress.regression.findings.previews import preview
from tui_regress.regression.findings.survey import survey_of
from tui_regress.regression.fitting import model_of
from tui_regress.regression.refusals import check_request
from tui_regress.regression.results import all_row_results, coefficient_table


def kinds(state):
    return [finding.kind for finding in findings(state.doc.model)]


def finding_of(model, word):
    (finding,) = [each for each in findings(model) if word in each.kind.lower()]
    return finding


def labels(finding):
    return [remedy.label for remedy in finding.remedies]


def firms(count=60, size=6, seed=0):
    """A predictor and an error that both vary by firm, and have nothing to do with each other."""
    draw = np.random.default_rng(seed)
    firm = draw.permutation(np.arange(count * size) % count)
    x = draw.normal(size=count)[firm] + draw.normal(size=len(firm))
    return {"y": draw.normal(size=count)[firm] + draw.normal(size=len(firm)), "x": x, "firm": firm}


def series(correlation=0.7, rows=200, seed=0):
    draw = np.random.default_rng(seed)
    x = autoregression(draw, rows, correlation)
    return {"y": x + autoregression(draw, rows, correlation), "x": x, "date": 16_000 + np.arange(rows)}


@pytest.mark.parametrize(
    ("number", "wanted"), [(1, []), (2, ["Curvature"]), (3, ["A dominating outlier"]), (4, ["A dominating row"])]
)
def test_anscombe(number, wanted):
    assert kinds(from_sample(f"anscombe{number}")) == wanted


def test_each_fault_is_found_where_it_was_put():
    a, b, e = np.random.default_rng(0).normal(size=(3, 300))
    assert kinds(from_columns("y ~ a", a=a, y=a + e * np.exp(a / 3))) == ["Uneven spread"]
    assert kinds(from_columns("y ~ a + b", a=a, b=a + b / 10, y=a + e)) == ["Collinearity"]
    found = findings(from_columns("y ~ a + b", a=a, b=b, y=a + b + b * b / 2 + e).doc.model)
    assert any(finding.kind == "Curvature" and "I(b^2)" in finding.evidence for finding in found)


def test_a_column_and_its_square_are_not_called_collinear():
    assert "Collinearity" not in kinds(from_sample("cars", "dist ~ speed + I(speed^2)"))


@pytest.mark.parametrize("name", finding_rates.SOUND)
def test_false_alarms_are_rare(name):
    simulate = finding_rates.SOUND[name]
    found = [kinds for rows in (8, 20, 50, 200) for kinds in found_in_trials(simulate, rows, trials=60, seed=rows)]
    assert share(found, bool) <= 0.1


@pytest.mark.parametrize("name", ["Three predictors", "Sorted by the response", "A panel with two absorbed effects"])
def test_a_sample_of_many_sound_rows_raises_no_alarm(name):
    assert not any(found_in_trials(finding_rates.SOUND[name], 50_000, trials=4))


@pytest.mark.parametrize("name", finding_rates.FAULTY)
def test_each_fault_is_found_and_seldom_taken_for_another(name):
    kind, simulate = finding_rates.FAULTY[name]
    found = found_in_trials(simulate, 300, trials=30)
    assert share(found, lambda kinds: kind in kinds) >= 0.9
    assert share(found, lambda kinds: kinds - {kind, "dominating row"}) <= 0.2


@pytest.mark.parametrize("name", finding_rates.FAULTY)
def test_each_remedy_is_accepted_and_the_first_removes_its_finding(name):
    kind, simulate = finding_rates.FAULTY[name]
    model = simulate(np.random.default_rng(2), 90 if "sd out" in name else 300)
    remedies = finding_of(model, kind).remedies
    for remedy in remedies:
        check_request(remedy.request)
    assert kind not in kinds_in(model_of(remedies[0].request))


def test_the_test_of_groups_is_the_f_test_of_adding_them():
    data = firms(count=12)
    data["w"] = np.random.default_rng(1).uniform(1, 3, size=len(data["y"]))
    gain = survey_of(model_from("y ~ x", data, weights="w")).dependence.groups.likeness.gain
    fits = [smf.wls(formula, pd.DataFrame(data), weights=data["w"]).fit() for formula in ("y ~ x + C(firm)", "y ~ x")]
    assert gain.f_statistic == pytest.approx(fits[0].compare_f_test(fits[1])[0])


def test_an_outliers_distance_is_its_studentised_residual():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    y[7] = 8
    wanted = sm.OLS(y, sm.add_constant(x)).fit().get_influence().resid_studentized_external[7]
    model = model_from("y ~ x", {"x": x, "y": y})
    assert survey_of(model).outliers.distances == pytest.approx([wanted])
    assert finding_of(model, "outlier").remedies[0].row == 7


def test_one_gross_row_among_very_many_is_found_outside_the_sample():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    y[123_457] = 40
    model = model_from("y ~ x", {"x": x, "y": y}, where="x > -2")
    assert 123_457 not in survey_of(model).sample.rows
    assert finding_of(model, "outlier").remedies[0].row == 123_457
    assert "in a sample of 10,000 rows" in what_was_checked(model)


def test_small_shuffled_groups_are_found_among_very_many_rows():
    model = model_from("y ~ x", firms(count=50_000, size=4))
    assert survey_of(model).dependence.groups.likeness.correlation == pytest.approx(0.5, abs=0.1)


def test_clustering_is_previewed_and_then_not_nagged_about():
    model = model_from("y ~ x", firms())
    finding = finding_of(model, "group")
    assert finding.undermines_p_values and labels(finding) == ["cluster by firm", "absorb firm"]
    clustered = model_of(finding.remedies[0].request)
    before, after = (coefficient_table(each)[1].std_error for each in (model, clustered))
    assert preview(model.request, finding.remedies[0], "x").startswith(f"x: error {before:.2g} → {after:.2g}")
    assert not findings(clustered) and "allow for likeness within firm" in what_was_checked(clustered)


def test_absorbing_is_not_offered_where_it_would_swallow_a_predictor():
    data = firms()
    data["treated"] = data["firm"] % 2
    assert labels(finding_of(model_from("y ~ x + treated", data), "group")) == ["cluster by firm"]


def test_clustering_by_firm_does_not_cover_regions_that_differ_beyond_their_firms():
    data = firms(count=120)
    data["region"] = data["firm"] // 4
    assert not findings(model_from("y ~ x", data, cluster=["firm"]))
    data["y"] = data["y"] + 2 * np.random.default_rng(1).normal(size=30)[data["region"]]
    assert labels(finding_of(model_from("y ~ x", data, cluster=["firm"]), "group"))[0] == "cluster by region"


@pytest.mark.parametrize("data", [firms(count=100), series(rows=600)], ids=["groups", "series"])
def test_robust_errors_are_not_advised_for_rows_that_are_alike(data):
    model = model_from("y ~ x", data | {"y": (data["y"] - data["y"].mean()) * np.exp(data["x"] / 3) + 5 * data["x"]})
    assert "spread" in kinds_in(model)
    assert not any("robust" in finding.remedy for finding in findings(model))


def test_robust_errors_allow_for_uneven_spread_but_not_for_groups():
    assert kinds_in(model_from("y ~ x", firms(), robust=True)) == {"group"}
    x, e = np.random.default_rng(0).normal(size=(2, 300))
    robust = model_from("y ~ x", {"x": x, "y": x + e * np.exp(x / 3)}, robust=True)
    assert not findings(robust) and "allow for uneven spread" in what_was_checked(robust)


def test_weights_that_do_not_describe_the_spread_call_for_robust_errors():
    x, e, size = np.random.default_rng(0).normal(size=(3, 400))
    model = model_from("y ~ x", {"x": x, "y": x + e, "w": np.exp(size)}, weights="w")
    finding = finding_of(model, "spread")
    assert "high weights" in finding.evidence and labels(finding) == ["use robust errors (HC3)"]


def test_a_column_cut_from_the_response_or_a_missing_quantity_is_no_group():
    draw = np.random.default_rng(0)
    x, e = draw.normal(size=(2, 300))
    score = draw.integers(10, size=300)
    y = x + e + score / 3
    assert not findings(model_from("y ~ x", {"x": x, "y": y, "score": score, "grade": np.floor(y)}))


def test_a_shuffled_series_is_found_but_newey_west_is_not_offered():
    shuffled = np.random.default_rng(0).permutation(200)
    finding = finding_of(model_from("y ~ x", {name: values[shuffled] for name, values in series().items()}), "serial")
    assert not finding.remedies and finding.remedy.startswith("sort the file by date")


def test_rows_with_no_time_are_not_a_series_however_they_are_sorted():
    data = series(correlation=0, seed=1)
    model = model_from("y ~ x", {name: data[name][np.argsort(data["y"])] for name in ("x", "y")})
    assert not findings(model) and "serial dependence (no column gives the time)" in what_was_checked(model)


def test_periods_written_as_text_give_the_time():
    data = series()
    quarters = [f"{1970 + row // 4}Q{row % 4 + 1}" for row in range(200)]
    assert kinds(from_columns("y ~ x", x=data["x"], y=data["y"], quarter=quarters)) == ["Serial dependence"]


def test_a_series_is_not_taken_for_groups_nor_batches_for_a_series():
    data = series(rows=240) | {"batch": np.arange(240) // 12}
    assert kinds_in(model_from("y ~ x", data)) == {"serial"}
    draw = np.random.default_rng(0)
    data["y"] = data["x"] + draw.normal(size=20)[data["batch"]] + draw.normal(size=240)
    assert kinds_in(model_from("y ~ x", data)) == {"group"}


def test_a_panel_that_is_serial_within_absorbed_firms_is_clustered():
    data = series(rows=600)
    firm, year = np.divmod(np.arange(600), 15)
    model = model_from("y ~ x | firm", {"x": data["x"], "y": data["y"], "firm": firm, "year": 2000 + year})
    assert labels(finding_of(model, "serial")) == ["cluster by firm"]


def test_unemployment_on_the_bill_rate_is_not_significant_after_any_remedy():
    frame = sm.datasets.macrodata.load_pandas().data
    (finding,) = findings(model_from("unemp ~ tbilrate", {name: frame[name] for name in frame}))
    assert finding.kind == "Serial dependence" and len(finding.remedies) == 2
    assert all(coefficient_table(model_of(remedy.request))[1].p_value > 0.1 for remedy in finding.remedies)


@pytest.mark.parametrize(
    ("name", "values", "effects", "wanted"),
    [
        ("diet", [1, 2, 3, 4], [0, 2, 3, 3], "code"),
        ("dose", [1, 2, 3, 4], [0, 2, 3, 3], "curvature"),
        ("k", [1, 2, 3, 4, 5, 6], [0, 3, 5, 6, 6, 5], "curvature"),
        ("k", [10, 20, 30, 40, 50], [0, 3, 0, 3, 1], "code"),
    ],
)
def test_codes_are_told_from_a_curve_in_few_values(name, values, effects, wanted):
    level = np.arange(240) % len(values)
    y = np.array(effects)[level] + np.random.default_rng(0).normal(size=240)
    assert kinds_in(model_from(f"y ~ {name}", {"y": y, name: np.array(values)[level]})) == {wanted}


@pytest.mark.parametrize(
    ("response", "wanted"),
    [
        (lambda x, e: np.log(x) - 9 + e / 10, "y ~ log(x)"),
        (lambda x, e: (x - 12) ** 2 - 99 + 3 * e, "y ~ x + I(x^2)"),
        (lambda x, e: np.tanh((x - 10) / 3) + e / 10, "y ~ ns(x, 5)"),
        (lambda x, e: np.exp(x / 5 + e / 10), "log(y) ~ x"),
        (lambda x, e: np.exp(e / 5) * 100 / x, "log(y) ~ log(x)"),
    ],
)
def test_the_best_curve_is_offered_first(response, wanted):
    draw = np.random.default_rng(0)
    x = draw.uniform(0.5, 20, size=200)
    model = model_from("y ~ x", {"x": x, "y": response(x, draw.normal(size=200))})
    assert finding_of(model, "curvature").remedies[0].request.formula.text == wanted


def test_no_curve_that_is_offered_predicts_a_negative_death_rate():
    draw = np.random.default_rng(0)
    income = np.exp(draw.normal(8, 1.5, size=190))
    deaths = 3000 * income**-0.6 * np.exp(draw.normal(size=190) / 2)
    finding = finding_of(model_from("deaths ~ income", {"deaths": deaths, "income": income}), "curvature")
    for remedy in finding.remedies:
        is_logged = remedy.request.formula.response.label == "log(deaths)"
        assert is_logged or all_row_results(model_of(remedy.request)).fitted.min() > 0
    assert finding.remedies


def test_the_all_clear_of_a_binary_response_says_what_was_not_checked():
    model = finding_rates.binary(np.random.default_rng(0), 500)
    assert not findings(model)
    assert "No sign of" in what_was_checked(model)
    assert "Not checked: outliers (the response has two values)" in what_was_checked(model)


@pytest.mark.parametrize("scale", [1e-120, 1e120])
def test_units_do_not_matter(scale):
    data = firms()
    data["y"] = data["y"] + data["x"] ** 2
    scaled = data | {"x": data["x"] * scale, "y": data["y"] * scale}
    assert kinds_in(model_from("y ~ x", scaled)) == kinds_in(model_from("y ~ x", data)) == {"curvature", "group"}


def test_odd_tables_and_models_never_break_the_checks():
    draw = np.random.default_rng(0)
    formulas = ["y ~ x", "y ~ 1", "y ~ 0 + x", "y ~ x * k", "y ~ x | k", "y ~ 1 | k", "y ~ factor(k) + offset(x)"]
    makers = [
        lambda rows: draw.normal(size=rows),
        lambda rows: draw.integers(1, 4, size=rows),
        lambda rows: np.exp(4 * draw.normal(size=rows)),
        lambda rows: np.arange(rows),
        lambda rows: np.arange(rows) == 2,
        lambda rows: np.where(draw.random(rows) < 0.2, np.nan, draw.integers(6, size=rows)),
    ]
    for trial in range(400):
        rows = draw.choice([4, 6, 9, 16, 40, 120])
        columns = {name: makers[draw.integers(len(makers))](rows) for name in ("y", "x", "year", "site", "date")}
        columns["k"] = np.arange(rows) % 3
        model = model_from(formulas[trial % len(formulas)], columns, weights=draw.choice(["", "k + 1"]))
        for finding in findings(model):
            assert "nan" not in finding.evidence and "–" not in finding.evidence and finding.remedy
            for remedy in finding.remedies:
                check_request(remedy.request)
                assert preview(model.request, remedy, "x")


def test_a_counter_on_rows_sorted_by_the_response_is_no_time():
    x, e = np.random.default_rng(1).normal(size=(2, 200))
    in_order = np.argsort(x + e)
    assert not findings(model_from("y ~ x", {"y": (x + e)[in_order], "x": x[in_order], "t": np.arange(200)}))


def test_a_predictor_measured_once_for_each_group_marks_the_groups():
    draw = np.random.default_rng(0)
    school = np.arange(600) % 40
    data = {"x": draw.normal(size=40)[school], "y": draw.normal(size=40)[school] + draw.normal(size=600)}
    assert labels(finding_of(model_from("y ~ x", data), "group")) == ["cluster by x"]


def test_missing_values_are_not_counted_as_a_level():
    model = from_sample("penguins", "body_mass_g ~ flipper_length_mm").doc.model
    assert "within the 2 levels of sex" in finding_of(model, "groups").evidence
