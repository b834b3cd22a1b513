"""Command sequences replayed on the state."""

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.regression.results import coefficient_table
from tui_regress.views.model_slice import slice_of
from tui_regress.views.scatter import data_scatter, data_window


def point(player):
    return slice_of(player.state).points.position(player.state.view.selected)


def columns(player, *names):
    model = player.doc.model
    used = model.uses(np.arange(model.row_count))
    return [model.data.column(name, slice(None))[used] for name in names]


def test_the_classroom_starts_off_and_a_file_starts_fitted():
    classroom = Player().hand
    cars = Player(from_sample("cars")).hand
    assert classroom.bowl.rms_of(classroom.yours) > 1.3 * classroom.bowl.residual_size
    assert cars.yours == cars.bowl.best


def test_the_adjusters_step_by_round_amounts_and_come_back_exactly():
    player = Player()
    assert player.press("w w b").hand.place_of(player.hand.yours) == (0.4, 3.4)
    assert player.press("W*8 B").hand.place_of(player.hand.yours) == (0.0, 3.2)
    assert player.press("< < < w").hand.yours.slope == 0.005


@pytest.mark.parametrize(
    ("text", "wanted"), [("2 -1", (2, -1)), ("b=7", (0.3, 7)), ("w = 1e-3", (0.001, 3.2)), ("2, 3", (2, 3))]
)
def test_typed_values(text, wanted):
    hand = Player().press("=").enter(text).hand
    assert hand.place_of(hand.yours) == wanted


@pytest.mark.parametrize("text", ["nan", "1 2 3", "inf 0", "q=1", "1e308 1e308", "0,5"])
def test_a_bad_typed_value_is_explained_and_changes_nothing(text):
    player = Player().press("=").enter(text)
    assert player.state.dialog.error and not player.state.past


def test_your_figures_are_those_of_your_residuals():
    player = Player().press("=").enter("-1 2")
    x, y = columns(player, "x", "y")
    sse = ((y + x - 2) ** 2).sum()
    assert f"{sse:.4g}" in player.screen and f"{1 - sse / (20 * y.var()):.4g}" in player.screen


def test_a_drag_moves_by_a_cell_and_the_best_line_follows_while_a_line_that_was_moved_stays():
    player = Player(from_sample("cars")).press("w .*20")
    x, y = point(player)
    canvas = data_scatter(player.state).canvas
    yours = player.hand.yours
    player.press("space up up right")
    cell = canvas.window.x.length / canvas.columns, canvas.window.y.length / canvas.rows
    assert point(player) == pytest.approx((x + cell[0], y + 2 * cell[1]))
    assert player.hand.bowl.best.slope == pytest.approx(np.polyfit(*columns(player, "speed", "dist"), 1)[0])
    assert player.hand.yours == yours and data_scatter(player.state).canvas == canvas
    assert "1 moved" in player.screen


def test_a_point_dragged_home_is_not_an_edit_and_escape_puts_one_back():
    assert not Player().press("space up right down left space").request.edits.cells
    player = Player().press("space up up escape")
    assert not player.request.edits.cells and not player.state.past and not player.state.grabbed


def test_the_axes_grow_when_the_point_reaches_the_edge_and_undo_shrinks_them():
    player = Player()
    before = data_window(player.state)
    assert data_window(player.press("space up*30").state).y.holds(point(player)[1])
    assert data_window(player.press("space u").state) == before


def test_a_drag_under_a_logarithm_moves_by_a_cell_on_that_scale():
    player = Player(from_sample("cars", "log(dist) ~ speed"))
    _, y = point(player)
    canvas = data_scatter(player.state).canvas
    assert point(player.press("space up"))[1] == pytest.approx(y + canvas.window.y.length / canvas.rows)


def test_a_point_cannot_be_dragged_out_of_the_models_domain():
    player = Player(from_sample("cars", "dist ~ speed + log(speed)")).press("space left*30")
    assert player.doc.model.fit.n == 50 and "undefined" in player.state.message


def test_squares_are_for_the_classroom():
    assert Player().state.view.residuals == "squares"
    assert Player(from_sample("cars")).state.view.residuals == own_data().state.view.residuals == "lines"


@pytest.mark.parametrize("keys", ["i x", "space up space", "a up space", "n", "w f i x", "L i x", "L w f i x"])
def test_your_line_follows_the_best_one_until_it_is_moved_and_again_after_f(keys):
    player = Player(from_sample("cars"))
    first = player.hand.yours
    assert player.press(keys).hand.yours == player.hand.surface.best != first
    moved = player.press("b").hand.yours
    assert player.press(". x").hand.yours == moved


def test_in_the_classroom_too_f_makes_your_line_follow():
    player = Player().press("f i x")
    assert player.hand.yours == player.hand.bowl.best


def test_in_the_lesson_your_line_stays_to_show_where_the_fit_was():
    player = Player().press("Q enter*3 f")
    fitted = player.hand.yours
    assert player.press("space up space L").hand.yours == fitted != player.hand.bowl.best


@pytest.mark.parametrize("keys", ["right", "i", "w .", "space up space"])
def test_typing_after_handling_a_point_asks_which_is_meant(keys):
    player = Player().press(keys)
    line = player.doc.line
    assert "The selected point" in player.press("=").screen and "Your line" in player.screen
    assert point(player.press("enter").enter("3 5")) == (3, 5) and player.doc.line == line
    assert player.press("= down enter").enter("2 1").hand.place_of(player.hand.yours) == (2, 1)
    assert player.press("=").state.dialog.title == "Your line"


@pytest.mark.parametrize(
    ("keys", "gaps", "steps"),
    [
        ("w w w", [1, 1, 1], 3),
        ("w w w w w", [1, 0.5, 0.03, 0.03, 0.03], 1),
        ("w w b b", [1, 0.03, 0.03, 0.03], 2),
        ("n n", [1, 0.4], 2),
        ("space up up right space", [1] * 5, 1),
        ("space up space space up", [0.03] * 5, 2),
        ("a up up space", [1] * 4, 1),
        ("r m o 2 1 + tab", [1] * 7, 0),
    ],
)
def test_what_makes_one_undo_step(keys, gaps, steps):
    player = Player()
    start = player.doc
    for key, gap in zip(keys.split(), gaps, strict=True):
        player.key(key, gap)
    assert len(player.state.past) == steps
    assert player.press(f"u*{steps}").doc == start


def test_arrows_reach_the_ends_and_the_row_keys_reach_every_row():
    player = Player()
    assert player.press("right*25").state.view.selected == 19
    assert {player.key(".").state.view.selected for _ in range(20)} == set(range(20))


def test_find_by_label_and_by_number():
    player = Player(from_sample("duncan"))
    assert player.press("/").enter("MINIS").state.view.selected == 5
    assert player.press("/").enter("45").state.view.selected == 44
    assert "no label holds" in player.press("/").enter("wizard").state.dialog.error


def test_add_exclude_noise_and_reset():
    player = Player()
    start = player.doc
    assert player.press("a space").doc.model.fit.n == 21 and "1 added" in player.screen
    assert player.press("x").doc.model.fit.coefficients == pytest.approx(start.model.fit.coefficients)
    assert player.press("x n*8").doc.model.fit.sigma > 1.3 * start.model.fit.sigma and "noise ×8" in player.screen
    assert player.press("R").doc == start
    assert player.press("u").request.edits.noise


@pytest.mark.parametrize("keys", ["a", "space a", "space up a", "a a"])
def test_an_added_point_is_grabbed_even_if_another_was(keys):
    state = Player().press(keys).state
    assert state.grabbed and state.view.selected == state.request.row_count - 1


def own_data():
    return Player(from_columns("y ~ x", x=[1, 2, 3, 4], y=[1, 3, 2, 5]))


@pytest.mark.parametrize("keys", ["n enter", "n escape", "n n n enter", "/ 2 enter n enter"])
def test_noise_is_not_added_to_the_users_data_without_consent(keys):
    player = own_data().press(keys)
    assert not player.request.edits.noise and not player.state.past and player.state.dialog is None


def test_the_question_about_noise_is_asked_once():
    player = own_data().press("n")
    assert "Add noise to your data?" in player.screen
    assert len(player.press("down enter").request.edits.noise) == 1
    assert len(player.press("n").request.edits.noise) == 2 and player.state.dialog is None
    assert player.press("u u n").state.dialog.title == "Add noise to your data?"


@pytest.mark.parametrize(("page", "works"), [(1, True), (2, False), (3, False), (4, True), (5, True), (6, False)])
def test_noise_works_only_where_the_line_shows(page, works):
    player = Player().press(f"{page} n")
    assert bool(player.request.edits.noise) == works
    assert ("works in the Fit view" in player.state.message) != works


def test_noise_keeps_a_logged_response_positive():
    assert Player(from_sample("cars", "log(dist) ~ speed")).press("n*30").doc.model.fit.n == 50


def test_years_start_pivoted_at_the_mean_and_the_pivot_does_not_move_the_line():
    years = np.arange(1990.0, 2020)
    player = Player(from_columns("y ~ x", x=years, y=np.sin(years) + years / 10))
    assert player.hand.pivots_at_mean and "b at mean" in player.screen
    level = player.hand.yours.at(years.mean())
    line = player.press("w").hand.yours
    assert line.at(years.mean()) == pytest.approx(level)
    assert player.press("p").hand.yours == line and not player.hand.pivots_at_mean


def test_hiding_the_best_line_hides_its_figures_too():
    screen = Player(size=(140, 42)).press("o").screen
    assert not any(answer in screen for answer in ("0.7855", "0.7856", "1.2927", "2.313", "MSE 2.3", "true w"))


def test_influence_on_duncan():
    player = Player(from_sample("duncan", "prestige ~ income + education")).press("i")
    assert "without minister:" in player.screen and "income 0.5987 → 0.7316" in player.screen
    assert player.press("i").doc.table.label(player.state.view.selected) == "conductor"
    assert set(player.press("I x i x").request.edits.excluded) == {5, 15}
    assert player.doc.model.fit.coefficients[1:].round(4).tolist() == [0.8674, 0.3322]


def test_leverage_one_comes_first():
    assert Player(from_sample("anscombe4")).press("i").state.view.selected == 7


def test_fragility_is_reported_and_its_rows_can_be_stepped_through():
    player = Player(from_sample("duncan", "prestige ~ income + education")).press("t K")
    assert (
        "at most 4 of 45 rows to move education across p = 0.05: without them, p = 0.096" in player.words
        and "not a reason to delete" in player.words
    )
    visited = {player.press("escape K").state.view.selected for _ in range(4)}
    assert visited == set(player.state.fragility.rows)


def test_descent_zigzags_until_the_line_pivots_at_the_mean():
    def turns(keys):
        player = Player().press("=").enter("2 6").press(keys)
        return int((np.diff(np.sign(np.diff([line.slope for line in player.doc.descent_trail]))) != 0).sum())

    assert turns("g*10") >= 5 and turns("p g*10") == 0
    hand = Player().press("g*300").hand
    assert hand.yours.slope == pytest.approx(hand.bowl.best.slope, 1e-6)


def test_divergence_is_shown_and_survived():
    player = Player().press(")*6 g*3")
    assert "Diverging" in player.screen
    assert "Diverged" in player.press("g*100").screen
    assert player.press("f").hand.yours == player.hand.bowl.best


@pytest.mark.parametrize("sample", ["classroom", "cars"])
def test_new_samples_scatter_as_the_standard_error_says_and_leave_the_data_alone(sample):
    player = Player(from_sample(sample))
    before = player.doc
    slopes = [line.slope for line in player.press("N*120").doc.sample_lines]
    error = coefficient_table(before.model)[1].std_error
    assert np.std(slopes) == pytest.approx(error, 0.25)
    assert player.request == before.request


def test_the_true_slope_can_be_changed_with_the_noise_kept():
    before = Player().doc.model.fit
    after = Player().press("} }").doc.model.fit
    assert (after.coefficients - before.coefficients, after.sigma) == (
        pytest.approx([0, 0.2]),
        pytest.approx(before.sigma),
    )


@pytest.mark.parametrize(
    ("left", "said"), [(0, "No rows are left"), (1, "One point"), (2, "none is left to measure error")]
)
def test_running_out_of_points(left, said):
    assert said in Player(size=(140, 42)).press("x . " * (20 - left)).words


@pytest.mark.parametrize(
    ("x", "y", "said"),
    [
        ([2, 2, 2], [1, 2, 4], "x is constant"),
        ([1, 2, 4], [3, 3, 3], "y is constant"),
        ([1, 2, 4], [2, 4, 8], "perfect"),
    ],
)
def test_degenerate_data_is_explained_at_80_columns(x, y, said):
    assert said in Player(from_columns("y ~ x", x=x, y=y)).words


def test_data_with_no_complete_row_opens_and_takes_a_point():
    player = Player(from_columns("y ~ x", x=[1, np.nan], y=[np.nan, 2]))
    assert "Every row lacks a value" in player.words
    assert player.press("a space").doc.model.fit.n == 1


@pytest.mark.parametrize(("there", "back"), [("up", "down"), ("right", "left")])
def test_steps_there_and_back_end_at_the_very_same_place(there, back):
    for row in range(8):
        player = Player().press("right " * row + f"space {there}")
        start = player.request
        assert player.press(f"{there}*3 {back}*3").request == start
