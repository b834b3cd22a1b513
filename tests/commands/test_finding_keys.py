"""Findings on the Check and Model pages."""

import numpy as np

from tests.driving import Player
from tests.regression.test_findings import firms, series
from tests.states import from_columns, from_sample
from tui_regress.views import layout, panes


def on_check_page(data, formula="y ~ x", size=(80, 24)):
    return Player(from_columns(formula, **data), size).press("3")


def curved_firms():
    data = firms()
    return data | {"y": data["y"] + data["x"] ** 2}


def test_enter_offers_the_remedies_and_applies_one_as_one_step():
    player = on_check_page(firms())
    before = player.request
    assert "cluster by firm x: error" in player.words and "enter remedy" in player.words
    assert player.press("enter").request == before and "absorb firm" in player.words
    assert player.press("escape").request == before and player.state.view.focus == 0
    assert player.press("enter enter").request.errors.clusters == ("firm",)
    assert player.state.message.startswith("Applied: cluster by firm. x: error")
    assert "allow for likeness within firm" in player.words
    assert player.press("u").request == before


def test_the_arrows_choose_a_finding_and_bring_its_plot():
    player = on_check_page(curved_firms()).press("shift+tab")
    assert layout.focused_pane(player.state) == panes.FINDINGS and "Residuals against fitted" in player.screen
    assert "Residuals by firm" in player.press("down").screen
    assert player.press("up enter enter").request.formula.text == "y ~ x + I(x^2)"
    assert layout.focused_pane(player.state) == panes.FINDINGS and "y ~ x" in player.state.tried


def test_enter_in_a_findings_plot_acts_on_that_finding():
    player = on_check_page(curved_firms()).press("tab*4")
    assert "5/6 Residuals by firm" in player.screen
    assert player.press("enter enter").request.errors.clusters == ("firm",)


def test_an_outlier_is_selected_and_not_removed():
    player = Player(from_sample("anscombe3")).press("3 enter")
    assert player.state.view.selected == 2 and not player.request.edits.excluded
    assert "without it, x 0.5 → 0.345" in player.state.message


def test_a_finding_that_is_out_of_sight_is_shown_before_it_is_applied():
    player = on_check_page(firms(), size=(60, 16))
    before = player.request
    assert "Groups" not in player.screen
    assert "Groups" in player.press("enter").screen and player.request == before and not player.state.dialog


def test_the_all_clear_says_what_was_checked():
    player = Player(from_sample("anscombe1")).press("3")
    assert "None. No sign of outliers" in player.words and "Not checked: groups" in player.words
    assert "enter remedy" not in player.words
    assert "Selected: row 1" in player.press("enter").screen
    assert player.press("escape shift+tab enter").state.message == "There is no finding to remedy."


def test_rows_with_a_time_have_a_plot_in_its_order():
    data = series(correlation=0)
    player = on_check_page({"x": data["x"], "y": data["y"], "year": 1800 + np.arange(200)}).press("tab*4")
    assert "5/6 Residuals in order of year" in player.screen


def test_the_model_page_doubts_the_p_values_until_the_remedy_is_applied():
    player = on_check_page(firms()).press("2")
    assert "p-values in doubt (groups)" in player.words
    assert "in doubt" not in player.press("3 enter enter 2").words


def test_of_many_groups_the_plot_shows_some():
    assert "firm: 30 of its 200 levels" in on_check_page(firms(count=200)).press("shift+tab").screen
