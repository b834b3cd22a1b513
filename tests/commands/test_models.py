import numpy as np
import pytest
import statsmodels.api as sm

from tests.driving import Player
from tests.states import from_columns, from_file, from_sample
from tui_regress.data.catalogue import sample_bytes
from tui_regress.regression import comparison
from tui_regress.regression.diagnostics import ADDED_VARIABLE, Diagnostic
from tui_regress.regression.interpretation import coefficient_sentence
from tui_regress.views.model_slice import slice_of
from tui_regress.views.scatter import diagnostic_points

BOTH = "prestige ~ income + education"


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("v e d u enter", BOTH),
        ("v e d u space enter", BOTH),
        ("v e d u space t y p enter", f"{BOTH} + type"),
        ("v e d u space escape", "prestige ~ income"),
        ("v i n c left right enter", "prestige ~ log(income) + income + I(income^2)"),
        ("v e d u tab enter", "education ~ income"),
        ("F space + space e d tab enter", BOTH),
    ],
)
def test_choosing_a_model(keys, wanted):
    player = Player(from_sample("duncan")).press(keys)
    assert (player.request.formula.text, player.state.dialog) == (wanted, None)


def test_a_bad_formula_stays_open_with_the_token_marked():
    prompt = Player(from_sample("duncan")).press("F").enter("prestige ~ incme").state.dialog
    assert "'income'" in prompt.error and prompt.text[slice(*prompt.error_span)] == "incme"


def test_the_model_view_has_rs_figures_for_duncan():
    player = Player(from_sample("duncan"), (100, 24)).press("v e d u enter 2")
    for wanted in ("0.59873", "2.1049", "0.8282", "F(1, 42) = 30.863"):
        assert wanted in player.screen
    player.press("tab =").enter("50").press("down =").enter("50")
    for wanted in ("51.164", "23.784 to 78.543"):
        assert wanted in player.screen
    assert "xtrapolation" not in player.screen
    assert "xtrapolation" in player.press("=").enter("300").screen


def test_an_unusual_combination_is_extrapolation_too():
    a, e = np.random.default_rng(0).normal(size=(2, 50))
    player = Player(from_columns("y ~ a + b", a=a, b=a + e / 10, y=e[::-1])).press("2 tab =").enter("1")
    assert "xtrapolation" in player.press("down =").enter("-1").screen


def test_a_model_tried_can_be_returned_to():
    player = Player(from_sample("duncan")).press("v e d u enter 2 tab tab up space")
    assert player.request.formula.text == "prestige ~ income"


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ("log(body_mass_g) ~ bill_length_mm", "another response"),
        ("body_mass_g ~ bill_length_mm + sex", "other rows"),
        ("body_mass_g ~ bill_depth_mm", "not nested"),
        ("body_mass_g ~ poly(bill_length_mm, 3)", "F(2, 338)"),
    ],
)
def test_which_models_compare(other, verdict):
    request = from_sample("penguins", "body_mass_g ~ bill_length_mm").request
    scores = [comparison.score(request, formula) for formula in (other, request.formula.text)]
    assert verdict in comparison.verdict(*scores)


def test_leave_one_out_error_is_what_leaving_each_out_gives():
    request = from_sample("cars").request
    x, y = (column.values for column in request.table.columns)
    misses = [y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 1), x[i]) for i in range(50)]
    assert comparison.score(request, request.formula.text).leave_one_out_error == pytest.approx(
        np.sqrt(np.mean(np.square(misses)))
    )


@pytest.mark.parametrize(
    ("formula", "column", "said"),
    [
        (BOTH, 1, "Where income is 1 higher, prestige averages 0.5987 higher, the other predictors being equal."),
        ("prestige ~ type", 1, "Where type is prof, prestige averages 57.68 higher than for bc."),
        ("log(prestige) ~ income", 1, "Where income is 1 higher, prestige is typically 3.18% higher."),
        ("prestige ~ income * type", 1, "so long as type is bc."),
        ("prestige ~ income + I(income^2)", 1, "one part of a curve"),
    ],
)
def test_a_coefficient_in_words(formula, column, said):
    assert said in coefficient_sentence(from_sample("duncan", formula).doc.model, column)


def test_adjusted_points_are_the_line_plus_the_residual_with_the_others_at_their_medians():
    state = from_sample("duncan", BOTH)
    prestige, income, education = (state.doc.table.column(name).values for name in ("prestige", "income", "education"))
    full = sm.OLS(prestige, sm.add_constant(np.column_stack([income, education]))).fit()
    x, y = slice_of(state).points.at(slice(None))
    assert y == pytest.approx(full.params @ [np.ones(45), x, np.full(45, np.median(education))] + full.resid)
    screen = Player(state).screen
    assert f"{full.ssr / 45:.4g}" in screen and f"{full.rsquared:.4f}" in screen
    raw = Player(state).press("y")
    assert slice_of(raw.state).points.at(slice(None))[1] == pytest.approx(prestige) and "prestige (raw)" in raw.screen


def test_a_drag_among_several_predictors_edits_only_that_rows_x_and_y():
    edits = Player(from_sample("duncan", BOTH)).press("t . space up right").request.edits
    assert {(row, name) for name, values in edits.cells for row in values.rows} == {(1, "prestige"), (1, "education")}


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("prestige ~ income + log(income)", "not one straight line"),
        ("prestige ~ type", "type is a category"),
        ("prestige ~ income + type", "Each level of type"),
        ("prestige ~ income - 1", "no intercept"),
    ],
)
def test_where_a_hand_fitted_line_has_no_meaning_its_keys_say_so(formula, said):
    player = Player(from_sample("duncan", formula))
    assert player.hand is None and "Your line" not in player.screen and said in player.press("w").state.message


def test_excluding_a_whole_level_changes_the_baseline_as_in_r():
    player = Player(from_columns("y ~ g", g=["a", "b", "b", "c", "c"], y=[9, 1, 3, 5, 7])).press("x")
    assert player.doc.model.spec.names == ("(Intercept)", "gc")
    assert player.doc.model.fit.coefficients == pytest.approx([2, 4])


def test_added_variable_plots_are_residuals_on_the_other_predictors():
    model = from_sample("duncan", BOTH).doc.model
    prestige, income, education = (model.data.column(name, slice(None)) for name in model.formula.columns)
    wanted = [sm.OLS(values, sm.add_constant(education)).fit().resid for values in (income, prestige)]
    np.testing.assert_allclose(
        diagnostic_points(model, Diagnostic(ADDED_VARIABLE, 0)).at(slice(None)), wanted, atol=1e-10
    )


def test_rows_sort_and_share_the_selection():
    player = Player(from_sample("duncan", BOTH)).press("6 left*2 space")
    assert [line.split()[2] for line in player.lines[3:5]] == ["minister", "conductor"]
    assert "row 16" in player.press("down 1").screen


def test_simulating_in_the_app_shows_the_truth_and_can_be_undone():
    player = Player().press("S").enter("n=30 beta=7,-2.5 sigma=0.1").press("2")
    assert "True" in player.screen and "-2.5 " in player.screen and player.doc.model.fit.n == 30
    assert player.press("u").request.data.source.is_classroom


def test_the_analysts_walk_takes_few_keys(tmp_path):
    (tmp_path / "duncan.csv").write_bytes(sample_bytes("duncan.csv"))
    player = Player(from_file("duncan.csv"))
    keys = "i x v e d u enter 3 e enter enter"
    assert "prestige against income" in player.screen
    assert "Residuals against fitted" in player.press(keys).screen
    report = (tmp_path / "duncan-fit.txt").read_text(encoding="utf-8")
    assert BOTH in report and "1 row excluded: 16" in report
    assert len("tui-regress \n") + len(keys.split()) <= 40
