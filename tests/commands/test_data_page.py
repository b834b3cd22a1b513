"""The Data page, by its keys."""

from pathlib import Path

import numpy as np
import pytest

from tests.driving import Player
from tests.report.mixes import panel_state
from tests.states import from_columns, from_file, from_sample
from tui_regress.base.background import Background, Pending
from tui_regress.state.changes import changes_in
from tui_regress.storage.first_state import for_the_app
from tui_regress.views.column_list import column_list, highlighted_column

HEADER = "name,weak,strong,group,size,gappy,y"


@pytest.fixture
def path(tmp_path):
    random = np.random.default_rng(5)
    lines = [HEADER]
    for row in range(90):
        weak, strong, size, gappy = random.uniform(1, 30, 4).round(2)
        y = 10 + 4 * np.log(strong) + 0.15 * weak + random.normal(0, 0.5)
        lines.append(f"n{row},{weak},{strong},{'abc'[row % 3]},{size},{gappy if row % 9 else 'NA'},{y:.3f}")
    path = tmp_path / "wide.csv"
    path.write_text("\n".join(lines) + "\n")
    return path


def opened(path, size=(80, 24)):
    return Player(for_the_app(from_file(path)), size)


def test_a_wide_file_opens_here_with_no_predictor_and_no_work(path):
    player = opened(path)
    assert (player.state.view.page, player.request.formula.text) == ("Data", "y ~ 1")
    assert column_list(player.state).names[:3] == ["y", "strong", "weak"]
    assert "curved: log(strong) fits better" in " ".join(line[48:].strip("│ ") for line in player.lines)
    assert not changes_in(player.press("down c / w enter").doc)
    assert Player().press("O enter").enter(str(path)).request.formula.text == "y ~ 1"


def test_a_year_or_an_identifier_is_not_taken_for_the_response():
    numbers = {name: [1, 5, 2, 7] for name in ("a", "b", "mass", "year", "site_id")}
    assert for_the_app(from_columns(**numbers)).request.formula.text == "mass ~ 1"


def test_reports_samples_given_formulas_and_narrow_files_open_as_ever(path, tmp_path):
    assert from_file(path).request.formula.text == "y ~ weak"
    narrow = tmp_path / "narrow.csv"
    narrow.write_text("name,a,b,c,y\np,1,5,2,3\nq,2,3,7,4\nr,4,1,1,9\n")
    for state in (from_sample("penguins"), from_file(path, "y ~ weak"), from_file(narrow)):
        assert for_the_app(state) is state


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("space", "y ~ strong"),
        ("space down space", "y ~ strong + weak"),
        ("y", "strong ~ 1"),
        ("t l", "y ~ log(strong)"),
        ("t enter", "y ~ log(strong)"),
        ("space t q", "y ~ strong + I(strong^2)"),
        ("t q t s", "y ~ ns(strong, df = 4)"),
        ("t s t s", "y ~ strong"),
        ("t s t l", "y ~ log(strong)"),
        ("t c", "y ~ factor(strong)"),
        ("t l t i g r enter", "y ~ log(strong) + group + log(strong):group"),
        ("t i g r enter t i g r enter", "y ~ strong + group"),
        ("home t l", "log(y) ~ 1"),
        ("/ g r enter t a", "y ~ 1 | group"),
    ],
)
def test_keys_change_the_formula_in_one_step_of_undo(path, keys, wanted):
    player = opened(path).press(keys)
    assert (player.request.formula.text, player.state.dialog) == (wanted, None)
    steps = len(player.state.past)
    assert steps == sum(key in ("space", "y", "t") for key in keys.split())
    assert player.press(f"u*{steps}").request.formula.text == "y ~ 1"


def test_a_column_can_be_the_weight_or_the_cluster_and_stop(path):
    player = opened(path).press("/ s i z enter t w / g r enter t g")
    assert (player.request.weights.text, player.request.errors.clusters) == ("size", ("group",))
    player.press("t g / s i z enter t w")
    assert (player.request.weights, player.request.errors.kind) == (None, "classical")


def test_space_absorbs_a_category_of_too_many_levels_and_drops_it_again():
    firms = [f"f{row % 120}" for row in range(360)]
    player = Player(from_columns("y ~ 1", firm=firms, y=np.sin(np.arange(360)))).press("7")
    assert "Absorbing it gains" in player.words
    assert player.press("space").request.formula.text == "y ~ 1 | firm"
    assert player.press("space").request.formula.text == "y ~ 1"


def test_on_large_data_keys_do_not_wait_for_the_gains():
    random = np.random.default_rng(0)
    state = from_columns("y ~ 1", **{name: random.normal(size=60_000) for name in ("a", "b", "y")})
    state = state.with_view(page="Data")

    class NeverReady(Background):
        def result_of(self, compute, arguments):
            raise Pending

    with NeverReady(lambda: None).in_use():
        player = Player(state).press("down space")
        assert player.request.formula.text == "y ~ b" and "What goes with y" in player.screen


def test_a_negative_weight_is_refused_in_the_menu():
    player = Player(from_columns("y ~ 1", x=[1, -2, 3, 4], y=[1, 3, 2, 5])).press("7 t w")
    assert player.request.weights is None and "cannot be negative" in player.words


def test_the_highlight_stays_on_its_column_when_the_order_changes(path):
    player = opened(path).press("&").enter("strong > 24")
    assert column_list(player.state).names[1] == "weak"
    assert highlighted_column(player.state) == "strong"


def test_the_cost_in_rows_is_said(path):
    assert (
        "Adding it costs 10 rows, and gains no adjusted R² on the other 80."
        in opened(path, (120, 40)).press("/ g a p enter").words
    )


def test_typing_a_search_runs_no_command_and_v_comes_back(path):
    player = Player(from_file(path)).press("2 tab")
    before = player.state
    player.press("v q x u 3")
    assert "No column matches" in player.screen and player.state.effect is None
    player.press("enter space backspace*4 s t r enter")
    assert player.request.formula.text == "y ~ weak + strong"
    assert (player.state.view.page, player.state.view.focus) == ("Model", before.view.focus)
    assert player.press("u v g r space escape").state.view.page == "Model" and player.doc == before.doc


def test_v_starts_on_the_predictor_when_no_other_column_is_left():
    player = Player(from_sample("anscombe2")).press("v right enter")
    assert (len(player.request.formula.terms), player.state.view.page) == (2, "Fit")


def test_a_misread_column_says_so_and_offers_its_remedies(path):
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines, "n90,6..1,3,a,2,2,15"]) + "\n")
    player = Player(from_file(path, "y ~ 1")).press("7 / w e a k enter")
    assert "misread" in player.screen and "6..1" in player.words
    assert player.press("space enter").request.formula.text == "y ~ weak"


def test_the_selected_row_is_shared_with_the_other_views(path):
    player = opened(path)
    assert "◉" in player.screen
    row = player.press("tab right").state.view.selected
    assert row != 0 and list(player.press("x 1").request.edits.excluded) == [row]


def test_correlations_are_a_key_away(path):
    lines = opened(path).press("c").lines
    assert "Correlations with strong" in lines[1] and " y " in lines[2][48:] and "+0.8" in lines[2][48:]


@pytest.mark.parametrize("size", [(80, 24), (140, 42), (40, 12), (12, 5)])
@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ x + lag(x)", "y ~ x | g", "same ~ x", "y ~ none", "y ~ factor(x)"])
def test_every_kind_of_column_can_be_shown(formula, size):
    columns = {
        "name": list("pqrstu"),
        "g": list("aabbcc"),
        "same": [2.0] * 6,
        "none": [np.nan] * 5 + [1.0],
        "huge": [1e300, -1e300, 0, 1, 2, 3],
        "x": [1, 2, 4, 3, 9, 5],
        "y": [2, 3, 1, 8, 9, 4],
    }
    player = Player(from_columns(formula, **columns), size).press("7 home")
    for name in column_list(player.state).names:
        assert highlighted_column(player.state) == name
        for keys in ("tab up", "c", "c tab t", "escape v", "escape down"):
            assert len(player.press(keys).lines) == size[1]


def test_a_model_with_nothing_in_it_does_not_stay_among_those_tried(path):
    player = opened(path).press("y down space")
    assert player.state.tried == (player.request.formula.text,)
    assert player.press("u").request.formula.text == "strong ~ 1"


def monthly_player():
    months = np.arange(60)
    dates = (np.datetime64("2020-01") + months).astype("datetime64[D]")
    sales = np.exp(0.01 * months + np.sin(months * np.pi / 6) + 0.001 * (months % 5))
    Path("sales.csv").write_text("date,sales\n" + "".join(f"{d},{s}\n" for d, s in zip(dates, sales, strict=True)))
    return Player(from_file("sales.csv", "log(sales) ~ date")).press("7 / d a t e enter")


def test_a_date_offers_the_seasons_that_it_shows_and_keeps_them_beside_its_trend():
    player = monthly_player().press("t")
    assert "Month of the year" in player.screen and "Day of the week" not in player.screen
    assert player.press("m").request.formula.text == "log(sales) ~ date + factor(month(date))"
    assert player.press("t s").request.formula.text == "log(sales) ~ ns(date, df = 4) + factor(month(date))"
    assert player.press("t m").request.formula.text == "log(sales) ~ ns(date, df = 4)"


def test_a_trend_beside_a_season_is_read_by_the_year():
    player = monthly_player().press("t m 2")
    growth = 100 * (np.exp(365.25 * player.state.model.fit.coefficients[1]) - 1)
    assert growth == pytest.approx(100 * (np.exp(0.12) - 1), rel=0.002)
    assert f"one year later, sales is typically {growth:.3g}% higher" in player.words


def test_a_lag_is_listed_as_the_kind_of_column_that_it_lags():
    player = Player(panel_state("y ~ lag(arm) + lag(day)"), (140, 42)).press("7 /").key("paste lag(arm").press("enter")
    assert "lag(arm) · predictor" in player.words and "3 levels · 1 missing" in player.words
    assert [item.label for item in player.press("t").state.dialog.items] == ["i  Interaction with…"]
    assert "2020-01-01 to 2021-04-19" in player.press("escape /").key("paste lag(day").press("enter").words
