"""The Model page's terms, profiler and table of models, by their keys."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from tests.driving import Player
from tests.regression.trial import trial_frame
from tests.states import from_columns, from_sample
from tui_regress.base.numbers import figure

FRAME = trial_frame()


def on_model_page(formula, frame=FRAME, size=(80, 24)):
    return Player(from_columns(formula, **{name: frame[name].tolist() for name in frame}), size).press("2")


def line_with(player, text):
    return next(line for line in player.lines if text in line)


def test_a_category_is_one_line_that_opens_to_its_means_and_differences():
    player = on_model_page("y ~ g + x")
    fit = smf.ols("y ~ g + x", FRAME).fit()
    assert figure(anova_lm(fit, typ=2).F["g"], 4) in line_with(player, "g ►")
    assert "gb" not in player.screen
    player.press("enter")
    mean = fit.predict(pd.DataFrame({"g": ["b"], "x": [FRAME.x.mean()]}))[0]
    assert line_with(player, "mean b").split()[3:5] == [str((FRAME.g == "b").sum()), figure(mean)]
    assert figure(fit.params["g[T.c]"] - fit.params["g[T.b]"]) in line_with(player, "c - b")
    assert "mean b" not in player.press("down down enter").screen


@pytest.mark.parametrize(
    ("formula", "with_baseline"),
    [
        ("y ~ g * x | site", 'y ~ relevel(g, ref = "b") * x | site'),
        ("y ~ factor(dose) + offset(z)", 'y ~ relevel(factor(dose), ref = "2.5") + offset(z)'),
        ("y ~ I(z > 5)", 'y ~ relevel(factor(I(z > 5)), ref = "TRUE")'),
    ],
)
def test_a_level_becomes_the_baseline_of_the_same_fit(formula, with_baseline):
    player = on_model_page(formula, FRAME.assign(dose=FRAME.g.map({"a": 1, "b": 2.5, "c": 10})))
    sigma = player.state.model.fit.sigma
    player.press("enter down down b")
    assert player.state.tried == (with_baseline,)
    assert player.state.model.fit.sigma == pytest.approx(sigma)
    assert player.press("b down enter").request.formula.text.count("relevel") == 1
    assert player.press("u u").request.formula.text == formula


def test_an_interaction_opens_to_a_slope_for_each_group():
    player = on_model_page("y ~ g * x").press("up up enter down down")
    slope = smf.ols("y ~ x", FRAME[FRAME.g == "b"]).fit().params["x"]
    assert figure(slope) in line_with(player, "slope, g = b")
    assert f"The slope of x is {slope:.4g} where g = b" in player.words


def test_the_plot_of_effects_gives_the_standardised_coefficient():
    numbers = FRAME[["x", "z", "y"]]
    beta = smf.ols("y ~ x + z", (numbers - numbers.mean()) / numbers.std()).fit().params["z"]
    assert figure(beta, 3) in on_model_page("y ~ x + z").press("shift+tab down").lines[1]


def test_the_profiler_follows_the_arrows_in_the_responses_own_units():
    player = on_model_page("log(y) ~ x + g").press("tab =").enter("7").press("down right")
    expected = np.exp(smf.ols("np.log(y) ~ x + g", FRAME).fit().predict(pd.DataFrame({"x": [7], "g": ["c"]}))[0])
    assert figure(expected) in line_with(player, "→ y")
    assert "x = 7" in player.lines[1] and "g = c" in player.lines[1]
    assert player.screen.count("◉") == 2 and "95% for median" in player.screen


def test_equals_on_the_response_solves_for_x():
    player = on_model_page("y ~ x").press("tab down =").enter("24")
    intercept, slope = smf.ols("y ~ x", FRAME).fit().params
    assert dict(player.state.view.held)["x"] == pytest.approx((24 - intercept) / slope)
    assert "y = 24 at x =" in player.screen and "95%, one reading" in player.screen
    assert "one reading" not in player.press("up right").screen


def test_a_square_that_is_left_behind_is_flagged():
    player = on_model_page("y ~ z + square", FRAME.assign(square=FRAME.z**2), (120, 24)).press("tab =").enter("8")
    assert "square follows from z: it should be 64 here" in player.screen


def test_models_are_compared_on_their_shared_rows_and_exported(tmp_path):
    player = on_model_page("y ~ x", FRAME.assign(z=FRAME.z.mask(FRAME.index < 10)))
    player.press("F").enter("y ~ x + w").press("F").enter("y ~ x + z").press("tab tab up D")
    assert player.state.tried == ("y ~ x", "y ~ x + z")
    assert "= compares on the 140 shared" in player.screen
    assert "F(1, 137)" in player.press("=").screen
    player.press("= e s i d e enter enter down down enter").enter(str(tmp_path / "models.tex"))
    assert r"n & $140$ & $140$ \\" in (tmp_path / "models.tex").read_text()


def test_new_rows_are_scored_and_never_overwritten(tmp_path):
    new = Path(tmp_path, "new.csv")
    new.write_text("x,g\n3,c\n")
    player = on_model_page("y ~ x + g").press("e p r e d i c enter").enter(str(new)).enter(str(new))
    assert "never written" in player.words
    player.enter(str(tmp_path / "scored.csv"))
    (row,) = csv.DictReader((tmp_path / "scored.csv").read_text().splitlines())
    assert float(row["fit"]) == pytest.approx(
        smf.ols("y ~ x + g", FRAME).fit().predict(pd.DataFrame({"x": [3], "g": ["c"]}))[0]
    )


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (140, 42)])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ 0 + g:h",
        "y ~ 1 | site",
        "h ~ g * poly(x, 2)",
        "I(1/y) ~ x * z + I(2 * x)",
        "y ~ cut(z, 3) + lag(x)",
    ],
)
def test_every_pane_can_be_drawn_for_an_unusual_model(formula, size):
    player = on_model_page(formula, size=size)
    for keys in ("enter down", "up up up enter down", "tab right up", "tab", "tab down"):
        assert "╭" in player.press(keys).screen


def test_an_interval_that_is_only_rounding_is_a_dash():
    player = on_model_page("y ~ 1 | site").press("H down*3 enter enter")
    assert player.request.errors.clusters == ("site",)
    assert f"→ y {figure(FRAME.y.mean(), 5)} " in player.words and "95% for mean – " in player.words


def test_a_narrow_table_keeps_t_and_gives_f_only_to_terms_without_one():
    heading, _, slope = Player().press("2").lines[2:5]
    assert "t" in heading.split() and "F" not in heading.split() and "5.922" in slope.split()

    player = Player(from_sample("duncan")).press("F ctrl+u").enter("prestige ~ income*type + education").press("2")
    assert "type ► F 20.96 2" in player.words and "education 0.35728 0.1126 3.174" in player.words


def test_holding_a_predictor_where_the_formula_is_undefined_leaves_no_line_and_says_why():
    player = Player(from_sample("duncan", "prestige ~ education + log(income)")).press("2 tab down =").enter("-1")
    assert all(player.key(page).screen for page in "1234567")
    assert "undefined at the held values" in player.press("1 w").words
    assert player.press("2 tab 0 1").hand.yours.slope == pytest.approx(player.state.model.fit.coefficients[1])
