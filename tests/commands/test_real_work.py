"""Filters, weights, kinds of errors, absorbed effects and retyped cells, by key."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from tests.driving import Player
from tests.live import Live
from tests.states import from_columns, from_file, from_sample
from tui_regress.base.records import replace
from tui_regress.commands import remedies
from tui_regress.data.edits import Edits
from tui_regress.files.options import ReadOptions
from tui_regress.regression.errors.hc1 import HC1
from tui_regress.regression.errors.table import ERROR_KINDS
from tui_regress.regression.request import Errors
from tui_regress.report.edited_data import edited_data_csv
from tui_regress.storage.restoring import restore
from tui_regress.storage.saved import decode, encode

ROWS = 240
DRAW = np.random.default_rng(3)
COLUMNS = {
    "name": [f"n{row}" for row in range(ROWS)],
    "x": DRAW.normal(size=ROWS).round(3),
    "y": DRAW.normal(size=ROWS).round(3),
    "size": np.arange(ROWS) % 7,
    "arm": ["drug", "placebo", "sham"] * (ROWS // 3),
    "firm": [f"f{row // 2}" for row in range(ROWS)],
    "day": [f"{np.datetime64('2020-01-01') + row}" for row in range(ROWS)],
}
WEIGHTS = "H end enter"
CLUSTERS = "H home down*3 enter"


def panel(formula="y ~ x", size=(80, 24)):
    with Path("panel.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([COLUMNS, *zip(*COLUMNS.values(), strict=True)])
    return Player(from_file("panel.csv", formula), size)


def retyping(player, name):
    player.press("6")
    for _ in range(20):
        if player.press("=").state.dialog and player.state.dialog.title.startswith(f"{name} in"):
            return player
        player.press("escape right")
    raise AssertionError(f"{name} cannot be retyped")


def test_the_filter_completes_and_counts_as_it_is_typed():
    player = panel().press("& a r tab space = = space")
    assert '"drug"  "placebo"  "sham"' in player.screen and "… of 240 rows" in player.screen
    assert not player.state.dialog.error
    assert "80 of 240 rows" in player.press("p tab").screen
    assert player.press("enter").request.where.text == 'arm == "placebo"'
    assert (len(player.state.past), player.state.view.selected, player.state.model.fit.n) == (1, 1, 80)
    assert player.press("&").enter("").request.where is None


def test_the_axes_fit_the_rows_that_the_filter_leaves():
    assert panel().press("+ &").enter("x > 1").press("escape").state.view.window.x.low > 0.5


@pytest.mark.parametrize(
    ("keys", "text", "reason"),
    [
        ("&", "x > 99", "No row meets x > 99"),
        ("&", "x", "not TRUE or FALSE"),
        (WEIGHTS, "size - 1", "cannot be negative"),
        (WEIGHTS, "size * 0", "nothing to fit"),
        ("H home down*5 enter", "500", "fewer lags"),
        ("H home down*5 enter", "-1", "whole number"),
    ],
)
def test_a_refusal_stays_in_the_prompt_and_changes_nothing(keys, text, reason):
    player = panel()
    start = player.doc
    assert reason in player.press(keys).enter(text).words
    assert (player.doc, player.state.past, player.state.dialog.text) == (start, (), text)


@pytest.mark.parametrize("page", "123456")
def test_filter_weights_and_errors_stay_in_sight_together(page):
    player = panel().press("&").enter('arm %in% c("drug", "sham") & x > -100 & y > -100 & !is.na(day)')
    player.press(WEIGHTS).enter("size").press(f"{CLUSTERS} a r m enter x {page}")
    for wanted in ("where arm %in%", "(160 of 240)", "weights size", "clusters arm (too few)"):
        assert wanted in player.lines[1]
    assert "of weight 0" in player.lines[-2] and "excluded" in player.lines[-2]
    assert player.press("R").request.recipe[1:] == player.press("u").request.recipe[1:]


def test_the_palette_has_the_weights():
    assert "zero in 35 rows" in panel().press(": w e i g h t s enter s i tab").screen


def test_the_menu_shows_each_kinds_error_before_it_is_chosen():
    player = panel().press("H")
    model = sm.OLS(COLUMNS["y"], sm.add_constant(COLUMNS["x"]))
    fits = {
        "Classical": model.fit(),
        "HC1": model.fit(cov_type="HC1"),
        "HC3": model.fit(cov_type="HC3"),
        "Clustered…": model.fit(cov_type="cluster", cov_kwds={"groups": COLUMNS["size"]}),
        "Newey-West": model.fit(cov_type="HAC", cov_kwds={"maxlags": 4, "use_correction": True}),
    }
    for label, fit in fits.items():
        assert f"{label} s.e. {fit.bse[1]:#.4g}" in player.words
    assert "4 lags" in player.screen
    assert player.press("down*5 enter").enter("2").request.errors == Errors("newey-west", lags=2)


def test_a_new_kind_of_errors_appears_in_the_menu(monkeypatch):
    monkeypatch.setitem(ERROR_KINDS, "hc9", replace(HC1, name="hc9", title="HC9"))
    assert panel().press("H end up enter").request.errors.kind == "hc9"


def test_a_kind_that_would_be_refused_says_why():
    player = Player(from_columns("y ~ x", year=[2001, 2003, 2002, 2005], x=[1, 2, 4, 3], y=[1, 3, 2, 5]))
    assert "not in order of year" in player.press("H down*4").words
    assert player.press("enter").request.errors == Errors() and "not in order" in player.state.dialog.error
    assert "lag() takes" in player.press("escape F").enter("y ~ lag(x)").state.dialog.error


def test_clusters_are_offered_absorbed_first_and_two_can_be_chosen():
    player = panel("y ~ x | firm").press(CLUSTERS)
    assert [item.label for item in player.state.dialog.items][:3] == ["firm", "size", "arm"]
    assert "120 clusters, absorbed" in player.screen
    assert player.press("space a r m enter").request.errors.clusters == ("firm", "arm")
    assert "arm has only 3 clusters, too few to trust" in player.press("2").words


@pytest.mark.parametrize("keys", ["F space + space f i r m enter", "v f i r m space", "v f i r m enter"])
def test_enter_absorbs_a_category_of_too_many_levels(keys):
    player = panel().press(keys)
    assert "enter absorb it" in player.lines[-1]
    assert (player.press("enter").request.formula.text, player.state.dialog) == ("y ~ x | firm", None)


def test_the_variables_show_every_role_and_can_absorb_and_drop_a_lag():
    player = panel("y ~ lag(x)", (140, 42)).press(WEIGHTS).enter("size").press(f"{CLUSTERS} a r m enter v f i r m |")
    for wanted in ("firm · absorbed", "lag(x) · predictor", "size · weights", "arm · clusters", "x · lagged: lag(x)"):
        assert wanted in Player(player.state, (140, 42)).press(" ".join(wanted.split()[0])).words
    assert player.press("l a g space").request.formula.text == "y ~ 1 | firm"


def test_the_model_view_describes_absorbed_effects_and_weights():
    player = panel('y ~ x + ifelse(firm == "f1", 1, 0) | firm')
    words = player.press(WEIGHTS).enter("size").press("2").words
    for wanted in ("Within R²", "85 firm", "35 singletons", "swallowed", "average effect", "Weighted residuals"):
        assert wanted in words


@pytest.mark.parametrize("response", ["y > 0", "as.numeric(y > 0)"])
def test_a_prediction_of_zero_or_one_is_a_probability(response):
    screen = panel(f"{response} ~ x").press("2").screen
    assert "→ probability" in screen and "95% for one" not in screen


@pytest.mark.parametrize(
    ("name", "typed", "own", "written"),
    [
        ("x", "12.5", str(COLUMNS["x"][0]), "12.5"),
        ("y", "NA", str(COLUMNS["y"][0]), ""),
        ("size", "", "0", ""),
        ("arm", "SHAM", "drug", "sham"),
        ("day", "2021-02-03", "2020-01-01", "2021-02-03"),
    ],
)
def test_a_retyped_cell_is_shown_saved_exported_and_taken_back(name, typed, own, written):
    player = retyping(panel(), name).enter(typed)
    assert f"*{written or '–'}" in player.screen and "1 moved" in player.screen
    assert restore(decode(encode(player.state), Path("work.json")), player.request.data).doc == player.doc
    exported = b"".join(edited_data_csv(player.state.model)).decode()
    assert next(csv.DictReader(io.StringIO(exported)))[name] == written
    assert len(player.press("= enter").state.past) == 1
    assert player.press("=").enter(own).request.edits == Edits()


def test_a_level_is_completed_and_a_wrong_value_is_refused():
    assert retyping(panel(), "arm").press("p tab enter").state.message == "arm in row 1: drug → placebo."
    assert "drug, placebo, sham" in retyping(panel(), "arm").enter("other").state.dialog.error
    weighted = retyping(panel().press(WEIGHTS).enter("size"), "size").enter("-1")
    assert "negative" in weighted.state.dialog.error and weighted.request.edits == Edits()


@pytest.mark.parametrize(
    ("steps", "reason"), [(0, "keeps its number"), (1, "labels"), (3, "another row"), (4, "result")]
)
def test_what_cannot_be_retyped(steps, reason):
    player = panel("y ~ lag(x)").press(f"6 right*{steps}")
    assert "retype" not in player.lines[-1]
    assert reason in player.press("=").state.message and player.state.dialog is None


def test_rows_shows_why_each_row_is_left_out():
    player = panel("y ~ x | firm", (140, 42)).press("&").enter("row != 4").press(WEIGHTS).enter("size").press("6")
    assert [line[1] for line in player.lines[4:9]] == ["w", "s", "s", "&", " "]
    assert "& filtered  w zero weight  s singleton" in player.screen


def test_rows_reaches_the_last_of_a_thousand_columns():
    columns = {f"c{number}": [number, 1, 3] for number in range(1000)}
    assert "c999" in Player(from_columns("c0 ~ c1", **columns)).press("6 left").lines[2]


def test_approximate_row_figures_are_marked(monkeypatch):
    for module in ("draw.pages.rows", "commands.influence"):
        monkeypatch.setattr(f"tui_regress.{module}.row_results_are_approximate", lambda _: True)
    player = panel("y ~ x | firm").press("6 i")
    assert "Cook's D ≈" in player.state.message and "≈0.5" in player.screen


def test_reading_again_parses_the_filter_against_the_new_levels():
    player = panel().press("&").enter('arm == "sham"').press(WEIGHTS).enter("size + 1").press(f"{CLUSTERS} f i enter")
    task = remedies._read_again(lambda state: state, ReadOptions(missing=("drug",)), player.state).effect
    again = task.work()(player.state)
    assert again.request.table.column("arm").levels == ("placebo", "sham")
    assert again.model.fit.coefficients == pytest.approx(player.state.model.fit.coefficients)
    assert again.request.errors.clusters == ("firm",)


def test_the_bottom_line_offers_only_what_works():
    assert "f fit" in Player(from_sample("duncan"), (140, 42)).lines[-1]
    player = Player(from_sample("duncan", "prestige ~ type"), (140, 42))
    assert "f fit" not in player.lines[-1] and "w/W" not in player.lines[-1] and "undo" not in player.lines[-1]
    assert "u undo" in player.press("x").lines[-1]


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
@pytest.mark.parametrize("key", "H&F")
def test_a_dialog_leaves_the_plot_and_the_coefficients_in_view(key, size):
    assert "y against x" in panel(size=size).press(f"tab {key}").screen
    screen = panel(size=size).press(f"2 tab {key}").screen
    assert "(Intercept)" in screen and "Residual s.e." in screen


def test_on_large_data_counts_and_errors_arrive_from_the_background_and_checks_wait():
    x = np.arange(200_000.0)
    live = Live(from_columns("y ~ x", x=x, g=x % 50, y=np.sin(x))).settle()
    assert "1,000 of 200,000 rows" in live.turn("&", "paste x < 1000").settle().screen
    assert live.turn("escape").turn("H").settle().screen.count("s.e. ") == len(ERROR_KINDS)
    live.turn("end", "enter", "paste g - 1", "enter").settle()
    assert "negative" in live.state.dialog.error and live.state.request.weights is None
    live.session.close()


def test_under_absorbed_effects_the_first_slope_is_selected_and_plotted():
    for player in (
        panel("y ~ x + size | arm", (140, 42)),
        panel(size=(140, 42)).press("F").enter("y ~ x + size | arm"),
    ):
        assert "▸x " in player.press("2").screen
        assert f"slope {player.state.model.fit.coefficients[1]:#.4g}" in player.screen


def test_on_large_data_a_drag_never_leaves_another_rows_weight_negative():
    x = np.arange(200_000.0)
    state = from_columns("y ~ x", x=x, y=1.01 + np.sin(x))
    live = Live(Player(state).press(WEIGHTS).enter("lag(y)").press(".*4").state).settle()
    live.turn("space").settle()
    live.turn("down").settle()
    assert live.state.grabbed and "a weight cannot be negative" in live.state.message
    assert live.state.request.edits == Edits()
    live.session.close()


@pytest.mark.parametrize("formula", ["sex ~ body_mass_g", "lag(bill_depth_mm) ~ body_mass_g"])
def test_a_response_that_is_no_column_of_numbers_takes_no_noise_but_can_be_grabbed(formula):
    player = Player(from_sample("penguins", formula)).press(". n")
    assert "Noise goes into a column of numbers" in player.screen and not player.state.past
    assert "put back" in player.press("space").screen


def test_an_added_point_cannot_be_grabbed_along_the_row_number_which_it_lacks():
    player = Player().press("a space F").enter("y ~ 1").press("space")
    assert "row is missing" in player.screen and not player.state.grabbed
