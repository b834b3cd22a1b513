"""Where things are on the screen."""

import re

import numpy as np
import pyte
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.base.numbers import brief, figure
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TRUE_COLOUR, TerminalStyle
from tui_regress.base.text import width
from tui_regress.base.window import Span
from tui_regress.draw import encode, ground, ink, layers
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.frame import Frame
from tui_regress.draw.screen import compose
from tui_regress.views import layout, panes, scatter
from tui_regress.views.algebra import algebra_of
from tui_regress.views.arrangements import ALGEBRA_CARD_COUNT
from tui_regress.views.ticks import Axis, ticks


def pane(player, pane_id):
    return player.frame.part(layout.pane_areas(player.state)[pane_id].inside)


def cells_of(frame, char):
    return [tuple(cell) for cell in np.argwhere(frame.chars == ord(char)).tolist()]


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
def test_a_points_cell_agrees_with_the_ticks(size):
    player = Player(from_columns("y ~ x", x=[4, 0, 10, 7], y=[100, 0, 200, 30]), size)
    frame = pane(player, panes.DATA)
    lines = encode.plain_lines(frame)
    [(row, column)] = cells_of(frame, "◉")
    assert lines[row].split("┤")[0].strip() == "100"
    assert (lines[-2][column], lines[-1][column]) == ("┬", "4")


def test_the_first_screen_is_complete_at_80_by_24():
    player = Player(from_sample("cars"))
    figures = ("3.932", "-17.58", "SSE", "MSE", "R²", "se 0.4155", "3.097 to 4.768", "p = 1.5e-12")
    for wanted in ("dist against speed", *figures, "row 1", "residual to yours", "Loss of every line", "━"):
        assert wanted in player.screen
    assert re.search(r"correlation +0\.807", player.screen)
    assert {ink.POINT, ink.YOURS, ink.RESIDUAL} <= set(pane(player, panes.DATA).inks.ravel())


def test_a_square_is_square_and_grows_with_its_residual():
    def corners(rise):
        player = Player(from_columns("y ~ x", x=range(9), y=[0, 9, 0, 0, rise, 0, 0, 0, 0]), (140, 42))
        player.state = player.state.with_view(residuals="squares")
        frame = pane(player.press("=").enter("0 0").press("o . x . . ."), panes.DATA)
        rows, columns = np.nonzero(np.isin(frame.grounds, ground.SQUARES))
        return np.ptp(rows) + 1, np.ptp(columns) + 1

    small, small_across = corners(2)
    large, large_across = corners(6)
    assert abs(small_across - 2 * small) <= 1 and abs(large_across - 2 * large) <= 1 and abs(large - 3 * small) <= 2


@pytest.mark.parametrize("keys", ["", "f", "w*60", "B*200", "n*40", "space up*60", "L", "L L", "L L L", "p", "N*5 tab"])
@pytest.mark.parametrize("sample", ["classroom", "penguins", "anscombe3"])
def test_the_map_always_shows_its_three_colours_and_both_marks(sample, keys):
    frame = pane(Player(from_sample(sample)).press(keys), panes.LOSS_MAP)
    inks = set(frame.inks.ravel())
    assert all(np.isin(frame.grounds, third).any() for third in np.array_split(ground.MAP, 3))
    assert {ink.MAP_YOURS, ink.MAP_BEST} <= inks or ink.MAP_BOTH in inks
    for style in (TerminalStyle(TRUE_COLOUR), TerminalStyle(16), TerminalStyle(0)):
        assert set("░▒▓") <= set("".join(encode.shown_lines(frame, style)))


def test_arrows_walk_the_dot_by_a_cell():
    player = Player().press("tab tab")
    ((row, column),) = cells_of(pane(player, panes.LOSS_MAP), "●")
    assert cells_of(pane(player.press("up left left"), panes.LOSS_MAP), "●") == [(row - 1, column - 2)]


def test_a_line_far_outside_the_frame_is_clipped():
    far = Player().press("=").enter("0 1e200")
    assert ink.YOURS not in pane(far, panes.DATA).inks and "yours: off the plot" in far.screen
    steep = pane(Player().press("=").enter("1e9 -5e9"), panes.DATA)
    _, columns = np.nonzero((steep.inks == ink.YOURS) & (steep.chars >> 8 == 0x28))
    assert len(columns) > 8 and np.ptp(columns) <= 1


@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 1e6, -1e300])
def test_nothing_wild_reaches_plotext(wild):
    layer = layers.line(Size(20, 5), 1.0, wild)
    assert not layer[:, 1:].any()
    assert layers.line(Size(20, 5), 1.5, 1.5)[1].all()


def test_perpendicular_loss_gets_equal_scales_where_the_data_allow():
    assert scatter.data_scatter(Player().press("L L L").state).canvas.stretch == pytest.approx(1, 0.03)
    assert "unequal scales" in Player(from_columns("y ~ x", x=[1, 2, 4], y=[0, 900, 700])).press("L L L").screen


def test_dense_data_counts_every_row_and_a_lone_outlier_can_be_seen_and_selected():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[777] = 0
    y[777] = 12
    player = Player(from_columns("y ~ x", x=x, y=y)).press("r r")
    assert scatter.data_scatter(player.state).cloud.counts.sum() == 200_000
    assert "•" in "".join(encode.plain_lines(pane(player, panes.DATA))[:3]) and "█" in player.screen
    assert player.press("up*12").state.view.selected == 777


def test_a_category_has_a_marker_and_a_line_for_each_level():
    state = from_sample("penguins", "bill_depth_mm ~ bill_length_mm + species")
    frame = compose(state, style=TerminalStyle(16)).part(layout.data_pane_area(state))
    for mark, style in zip("●▲■", ink.GROUPS, strict=False):
        assert cells_of(frame, mark) and ((frame.inks == style) & (frame.chars >> 8 == 0x28)).any()


def test_check_is_a_grid_where_there_is_room():
    assert Player(size=(140, 42)).press("3").screen.count("→") == 4
    assert Player().press("3").screen.count("→") == 1


@pytest.mark.parametrize("formula", ["prestige ~ income", "prestige ~ income + education"])
def test_the_algebra_is_true(formula):
    player = Player(from_sample("duncan", formula)).press("w w b")
    algebra = algebra_of(player.state)
    rows = player.state.model.read(slice(None))
    x = rows.design
    e = rows.response - x @ algebra.your_beta
    inside = x @ (algebra.best_beta - algebra.your_beta)
    np.testing.assert_allclose(algebra.xtx, x.T @ x)
    np.testing.assert_allclose(algebra.xty, x.T @ rows.response)
    np.testing.assert_allclose(algebra.your_sse, e @ e)
    np.testing.assert_allclose(algebra.pseudoinverse(rows), np.linalg.pinv(x), atol=1e-12)
    np.testing.assert_allclose(algebra.your_xte, x.T @ e)
    assert algebra.angle == pytest.approx(np.degrees(np.arccos(np.linalg.norm(inside) / np.linalg.norm(e))))
    assert "90.0°" in player.press("f 5 left left").screen and not algebra_of(player.state).your_xte.any()


@pytest.mark.parametrize(("sample", "formula"), [("cars", None), ("penguins", "body_mass_g ~ species * sex + year")])
def test_every_algebra_card_fits_at_80_by_24(sample, formula):
    player = Player(from_sample(sample, formula)).press("5")
    for _ in range(ALGEBRA_CARD_COUNT):
        assert "…│" not in player.screen
        assert not any(encode.plain_lines(pane(player, layout.focused_pane(player.state)))[-1:])
        player.press("right")


@pytest.mark.parametrize("keys", ["", "2", "3", "4", "5", "6", "v", "F", "d", "i"])
def test_names_show_as_typed_and_control_characters_do_not(keys):
    name = "[b]kg[/b] 世界é\x1b[2J\x07"
    state = from_columns(None, **{name: [1, 2, 4, 7], "who": ["a\x1b]0;x", "b\u202e", "c\n", "d"], "y": [2, 1, 5, 6]})
    player = Player(state, (140, 42)).press(keys)
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", player.screen)
    assert "[b]kg[/b] 世界" in player.screen
    assert {width(line) for line in player.lines[1:-1]} == {140}


@pytest.mark.parametrize(
    "style",
    [
        TerminalStyle(),
        TerminalStyle(TRUE_COLOUR),
        TerminalStyle(16),
        TerminalStyle(8, "console"),
        TerminalStyle(0, "ascii"),
    ],
)
def test_the_changes_sent_add_up_to_the_frame(style):
    player = Player(from_columns(None, 世界=[1, 2, 4, 7], é=[2, 1, 5, 6]))
    terminal = pyte.Screen(80, 24)
    shown = Frame.blank(80, 24)
    stream = pyte.Stream(terminal)
    for key in ["w", "space", "up", "2", "v", "down", "escape", "4", "right", "6", "down", "5", "1", "?"]:
        frame = player.key(key).frame
        sent = difference(shown, frame, style)
        shown = frame
        stream.feed(sent)
        assert [line.rstrip() for line in terminal.display] == encode.shown_lines(frame, style)
        assert sent.isascii() or style.glyphs != "ascii"
    assert difference(shown, player.frame, style) == ""


@pytest.mark.parametrize(
    "keys", ["", "space", "L L L", "c N g", "2", "3", "4", "5", *(f"5 right*{n}" for n in range(1, 8)), "6", "v", "Q"]
)
def test_every_glyph_of_ours_has_an_ascii_stand_in(keys):
    frame = Player().press(keys).frame
    assert "".join(encode.plain_lines(frame, "ascii")).count("?") == "".join(encode.plain_lines(frame)).count("?")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (3.932409, "3.9324"),
        (-17.57909, "-17.579"),
        (1.5e-12, "1.5000e-12"),
        (1.23456e14, "1.2346e14"),
        (0.2, "0.20000"),
        (99999.7, "100000"),
        (float("nan"), "–"),
    ],
)
def test_figures_show_significant_digits(value, text):
    assert figure(value) == text
    assert brief(1200.0) == "1200"


@pytest.mark.parametrize(
    ("axis", "low", "high", "labels"),
    [
        (Axis(""), -0.3, 10.4, "0 2 4 6 8 10"),
        (Axis(""), 1e-12, 6.5e-12, "1e-12 2e-12 3e-12 4e-12 5e-12 6e-12"),
        (Axis(""), 1.8e9 + 3, 1.8e9 + 45, "1800000010 1800000020 1800000030 1800000040"),
        (Axis("", True), 19720, 20060, "2024-01 2024-04 2024-07 2024-10"),
        (Axis("", True), 19723.3, 19723.72, "2024-01-01 08:00 10:00 12:00 14:00 16:00"),
    ],
)
def test_ticks_are_round(axis, low, high, labels):
    assert " ".join(label for _, label in ticks(axis, Span(low, high), 56, True)) == labels


def test_a_line_hides_no_lone_point():
    x = np.append(np.linspace(0, 1, 500), 5)
    player = Player(from_columns("y ~ x", x=x, y=x + np.append(np.tile([-0.3, 0.3], 250), 0)), (140, 42))
    plot = scatter.data_scatter(player.state)
    column, row = map(int, plot.canvas.place(5.0, 5.0))
    assert pane(player, panes.DATA).inks[row, plot.canvas.gutter + column] == ink.POINT


def test_a_line_hides_no_point_of_a_qq_plot():
    player = Player(from_sample("penguins"), (140, 42)).press("3 tab")
    plot = scatter.focused_scatter(player.state)
    focused = layout.focused_pane(player.state)
    assert "Q-Q" in encode.plain_lines(player.frame.part(layout.pane_areas(player.state)[focused]))[0]
    inks = pane(player, focused).inks[: plot.canvas.rows, plot.canvas.gutter :].ravel()
    assert ink.YOURS not in inks[plot.cloud.counts > 0]


def test_the_changes_replace_a_caption_whole():
    assert re.fullmatch("╰─ row 1 excluded ─+ x → ─╯", Player().press("z x").lines[-2])
