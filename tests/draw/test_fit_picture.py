"""What the Fit page draws, and what it calls it."""

import re

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.base.glyphs import is_braille
from tui_regress.base.terminal_style import TRUE_COLOUR, TerminalStyle
from tui_regress.draw import encode, ground, ink
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.pages.fit import selected_row
from tui_regress.draw.pages.fit.columns import decimal_columns
from tui_regress.draw.screen import compose
from tui_regress.regression.options import ModelOptions
from tui_regress.views import layout, panes, selection
from tui_regress.views.fit_picture import fit_picture
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.marks import Intervals, Squares
from tui_regress.views.scatter import data_scatter

LARGE = (140, 42)


def plot_cells(player, style=None):
    canvas = data_scatter(player.state).canvas
    inside = layout.data_pane_area(player.state).inside
    frame = compose(player.state, style=style or TerminalStyle())
    return frame.part(inside._replace(left=inside.left + canvas.gutter, width=canvas.columns, height=canvas.rows))


def marks_of(player, kind):
    return [mark for mark in fit_picture(player.state, data_scatter(player.state)).marks if isinstance(mark, kind)]


def chars_in(frame, style):
    return {chr(code) for code in frame.chars[frame.inks == style].tolist()} - {" "}


def dot_count(frame, style):
    return sum((code & 0xFF).bit_count() for code in frame.chars[frame.inks == style].tolist() if is_braille(code))


def test_squares_are_tints_under_the_points_and_both_lines():
    cells = plot_cells(Player(size=LARGE))
    assert set(ground.SQUARES) <= set(cells.grounds.ravel())
    assert {ink.POINT, ink.YOURS, ink.BEST} <= set(cells.inks[(cells.grounds != 0) & (cells.chars != ord(" "))])


def test_your_line_is_two_dots_thick_and_the_best_is_one():
    cells = plot_cells(Player(size=LARGE).press("r r =").enter("0 0"))
    assert dot_count(cells, ink.YOURS) == pytest.approx(4 * cells.width, rel=0.05)
    assert dot_count(cells, ink.BEST) == pytest.approx(2 * cells.width, rel=0.1)


@pytest.mark.parametrize("size", [(80, 24), LARGE])
@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("", ["squared residuals to yours", "↑ y", "x →", "↑ intercept b", "slope w →", "MSE = SSE/n"]),
        ("c", ["95%: mean", "95%: new row"]),
        ("g g", ["descent"]),
        (
            "N*5 tab g c",
            ["samples' lines", "• samples", "95% region", "★ truth", "descent", "95%: mean", "95%: new row"],
        ),
        ("x right", ["× excluded"]),
        ("L", ["least squares", "residuals to yours"]),
        ("f", ["yours = best"]),
    ],
)
def test_every_mark_is_named_while_it_shows(keys, names, size):
    screen = Player(size=size).press(keys).screen
    assert [name for name in names if name not in screen] == []
    assert ("95%" in screen) == any("95%" in name for name in names)


def test_both_lines_are_named_at_their_right_ends():
    cells = plot_cells(Player(size=LARGE))
    lines = encode.plain_lines(cells)
    for name in ("yours", "best"):
        assert max(line.find(name) for line in lines) > 0.8 * cells.width


def test_without_colour_or_unicode_each_mark_has_its_own_shape():
    style = TerminalStyle(depth=0, glyphs="ascii")
    cells = plot_cells(Player(size=LARGE).press("c"), style)
    shown = np.array([list(line.ljust(cells.width)) for line in encode.shown_lines(cells, style)])
    has_char = (cells.chars != ord(" ")) & ((cells.chars > 127) | ~np.char.isalpha(shown))
    inks = (ink.POINT, ink.CHOSEN_POINT, ink.YOURS, ink.BEST, ink.RESIDUAL, ink.BAND)
    shapes = [set(shown[has_char & (cells.inks == one)]) for one in inks]
    shapes.append(set(shown[(cells.chars == ord(" ")) & (cells.grounds != 0)]))
    assert all(shapes) and len(set().union(*shapes)) == sum(map(len, shapes))


@pytest.mark.parametrize(
    ("count", "has_marks", "has_shades"), [(60, True, False), (900, False, False), (9000, False, True)]
)
def test_points_get_finer_as_they_get_more(count, has_marks, has_shades):
    x, y = np.random.default_rng(1).normal(size=(2, count))
    cells = plot_cells(Player(from_columns("y ~ x", x=x, y=y), LARGE))
    assert ("●" in chars_in(cells, ink.POINT)) == has_marks
    assert (dot_count(cells, ink.POINT) > 100) != has_marks
    assert bool(set(ground.DENSITY) & set(cells.grounds.ravel())) == has_shades


def test_a_category_has_jitter_means_intervals_and_counts():
    player = Player(from_sample("penguins", "body_mass_g ~ species"), LARGE)
    assert re.search(r"n = 151 +n = 68 +n = 123", player.screen) and "n = 150" in Player(player.state).press("x").screen
    [means] = marks_of(player, Intervals)
    np.testing.assert_allclose(
        [means.estimate[0], means.low[0], means.high[0]], [3700.662, 3626.665, 3774.660], atol=0.01
    )
    scatter = data_scatter(player.state)
    assert np.count_nonzero(scatter.cloud.counts.reshape(scatter.canvas.rows, -1).any(axis=0)) > 30


def test_arrows_follow_the_points_as_they_are_jittered():
    player = Player(from_sample("duncan", "prestige ~ type"), LARGE).press("left*45")
    columns = [np.argwhere(plot_cells(player.press("right")).chars == ord("◉"))[0, 1] for _ in range(12)]
    assert (np.diff(columns) > 0).all()


def test_weights_show_in_the_points_and_in_the_squares_areas():
    state = from_columns("y ~ x", x=[1, 2, 3, 4, 5], y=[2, 1, 5, 3, 9], n=[1, 9, 1, 5, 2])
    state = state.with_request(ModelOptions(weights="n").applied_to(state.request))
    player = Player(state.with_view(residuals="squares"), LARGE)
    assert chars_in(plot_cells(player), ink.POINT) == set("◦•●")
    assert "◦•● weight 1 to 9" in player.screen and "MSE = SSE/Σw" in player.screen
    [squares] = marks_of(player, Squares)
    residuals = np.array([2, 1, 5, 3, 9]) - player.hand.yours.at(np.arange(1.0, 6))
    np.testing.assert_allclose(squares.side**2, residuals**2 * [1, 9, 1, 5, 2] / 3.6)


@pytest.mark.parametrize("size", [(80, 24), LARGE])
def test_a_slice_says_what_is_held_and_how_its_intercept_differs(size):
    screen = Player(from_sample("duncan", "prestige ~ income + education"), size).screen
    assert "education at its median, 45" in screen and "intercept = summary's -6.065 + what is held" in screen
    assert re.search("partial correlation +0.611", screen)


def test_absorbed_effects_give_the_within_picture():
    screen = Player(from_sample("duncan", "prestige ~ income | type"), LARGE).screen
    assert "Within type: prestige against income" in screen and "within R²" in screen


def test_approximate_row_figures_are_marked(monkeypatch):
    player = Player(from_sample("duncan", "prestige ~ income | type"), LARGE)
    assert "≈" not in player.screen
    for module in (selected_row, selection):
        monkeypatch.setattr(module, "row_results_are_approximate", lambda _: True)
    assert re.search(r"→ ≈.*leverage ≈.*Cook's D ≈", player.press("right").screen, re.DOTALL)


def test_with_no_line_to_adjust_the_plot_and_the_coefficients_take_the_space():
    player = Player(from_sample("duncan", "prestige ~ income + type"))
    assert set(layout.pane_areas(player.state)) == set(layout.focus_order(player.state)) == {panes.DATA, panes.FIGURES}
    assert re.search(r"typeprof +33\.16", player.screen) and "se 4.832, p = 2.6e-08" in player.screen


def test_a_tall_sidebar_gives_each_coefficient_its_interval():
    assert "95%: 23.40 to 42.91" in Player(from_sample("duncan", "prestige ~ income + type"), LARGE).screen


def test_the_plot_holds_still_when_the_bands_show():
    player = Player()
    before = data_scatter(player.state).canvas
    assert data_scatter(player.press("c").state).canvas == before


@pytest.mark.parametrize("keys", ["=", "right =", "/"])
def test_a_prompt_or_a_bare_choice_leaves_the_plot_in_sight(keys):
    player = Player().press(keys)
    with_dialog = encode.plain_lines(plot_cells(player))
    assert player.state.dialog and with_dialog == encode.plain_lines(plot_cells(player.press("escape")))


def test_lines_are_named_at_their_ends_inside_a_dense_cloud():
    x, noise = np.random.default_rng(0).uniform(size=(2, 50_000))
    player = Player(from_columns("y ~ x", x=x, y=0.1 * x + noise), LARGE).press("w*5")
    plot = "\n".join(encode.shown_lines(plot_cells(player), TerminalStyle()))
    assert "yours" in plot and "best" in plot


def test_a_line_that_has_hardly_moved_keeps_its_dots():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    player = Player(from_columns("y ~ x", x=x, y=x + noise), LARGE).press("space")
    best = hand_fit(player.state).yours
    dots = plot_cells(player).inks == ink.YOURS
    assert hand_fit(player.press("down*8").state).yours != best
    assert np.count_nonzero(dots != (plot_cells(player).inks == ink.YOURS)) <= len("-1.2")


@pytest.mark.parametrize("count", [200, 5000])
def test_among_many_rows_a_moved_one_has_a_mark_of_its_own(count):
    x, noise = np.random.default_rng(0).normal(size=(2, count))
    player = Player(from_columns("y ~ x", x=x, y=x + noise), LARGE).press("space up*9")
    ((row, column),) = np.argwhere(plot_cells(player).chars == ord("✥"))
    player.press("space right")
    assert np.argwhere(plot_cells(player).chars == ord("○")).tolist() == [[row, column]]
    assert "○ edited" in player.screen and "○" not in player.press("u").screen


def test_a_grabbed_point_says_how_far_it_has_been_lifted():
    player = Player(size=LARGE).press("space up*4")
    lift = 4 * data_scatter(player.state).canvas.cell_height
    assert f"+{lift:.2g}" in "".join(encode.plain_lines(plot_cells(player)))


@pytest.mark.parametrize("scale", [1, 1e-12, 1e14])
def test_figures_line_up_on_the_decimal_point(scale):
    player = Player(from_columns("y ~ x", x=[1, 2, 4, 7], y=np.array([20, 10, 50, 61]) * scale), LARGE).press("w")
    lines = encode.plain_lines(player.frame.part(layout.pane_areas(player.state)[panes.FIGURES].inside))[:5]
    assert len({tuple(dot.start() for dot in re.finditer(r"\.", line)) for line in lines}) == 1


def test_a_long_whole_part_lies_under_the_fractions_beside_it():
    columns = decimal_columns(["a", "b"], [("0.1234", "0.1234"), ("123456", "123456")], 24)
    assert columns.fits and columns.start(1, "123456") > columns.start(0, "123456") + 6


@pytest.mark.parametrize("keys", ["w*4", "B*4", "space up*4 right*2", "right*3", "f", "g*3", "n*3", "x", "c*2"])
def test_a_key_sends_under_2_kb_in_true_colour(keys):
    player = Player()
    for part in keys.split():
        key, _, times = part.partition("*")
        for _ in range(int(times or 1)):
            sent = difference(player.frame, player.key(key).frame, TerminalStyle(TRUE_COLOUR))
            assert len(sent.encode()) < 2048


def test_a_file_opens_as_an_analysis_and_the_panes_hold_still_when_your_line_moves():
    player = Player(from_sample("duncan"))
    areas = layout.pane_areas(player.state)
    figures = "\n".join(encode.plain_lines(player.frame.part(areas[panes.FIGURES])))
    assert re.search(r"slope w +1\.080 .*se 0\.1074, p = 7\.1e-13 .*0\.8639 to 1\.297", figures, re.DOTALL)
    assert figures.count("2.457") == 1
    assert re.search(r"slope w +1\.130 +1\.080 .*0\.8639 to 1\.297", player.press("w").screen, re.DOTALL)
    assert layout.pane_areas(player.state) == areas == layout.pane_areas(player.press("i").state)
    assert "income 1.080 → 1.145" in player.screen


@pytest.mark.parametrize("sample", ["duncan", "cars", "penguins"])
def test_the_points_of_a_file_fill_most_of_the_plots_rows(sample):
    scatter = data_scatter(Player(from_sample(sample)).state)
    used = np.flatnonzero(scatter.cloud.counts.reshape(scatter.canvas.rows, -1).any(axis=1))
    assert used[-1] - used[0] + 1 >= 0.8 * scatter.canvas.rows


@pytest.mark.parametrize("size", [(80, 24), LARGE])
def test_each_group_is_named_once_with_a_shape_of_its_own(size):
    player = Player(from_sample("penguins", "bill_depth_mm ~ bill_length_mm + species"), size)
    plot = "".join(encode.plain_lines(player.frame.part(layout.pane_areas(player.state)[panes.DATA])))
    shapes = re.findall("(.) (?:Adelie|Chinstrap|Gentoo)", plot)
    assert len(shapes) == len(set(shapes)) == 3
    assert plot.count("bill_depth_mm") == 1 and "penguins · " in player.lines[0]


def test_the_rows_page_lines_up_its_decimal_points():
    lines = Player(from_sample("penguins"), LARGE).press("6").lines
    depth = lines[3].index("18.7")
    assert [line[depth : depth + 4] for line in lines[4:6]] == ["17.4", "18  "]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_every_level_is_named_at_any_width_in_the_room_between_them(count):
    names = [letter * 30 for letter in "JKQVZ"[:count]]
    state = from_columns("y ~ g", g=names * 3, y=np.arange(3.0 * count) % 7)
    for columns in range(72, 112):
        player = Player(state, (columns, 24))
        canvas = data_scatter(player.state).canvas
        labels = re.findall(r"[JKQVZ]+…?", player.screen.splitlines()[2 + canvas.rows + 1][: canvas.columns + 6])
        assert len(labels) == count
        assert min(map(len, labels)) >= min(canvas.columns // count - 2, 30)
