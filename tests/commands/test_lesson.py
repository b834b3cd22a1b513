"""Playing lessons: moving about, questions, the record, bookmarks, and hiding the best line."""

import re

import pytest

from tests.driving import Player
from tests.lesson_keys import SOLUTIONS, at_step, predict
from tests.states import from_sample
from tui_regress.commands.table import COMMANDS
from tui_regress.lessons import record
from tui_regress.lessons.measures import written
from tui_regress.storage import autosave, bookmarks


def progress(player):
    return player.state.lesson.progress


def test_steps_can_be_skipped_revisited_and_resumed():
    player = Player().press("Q enter enter enter backspace")
    assert progress(player).number == 2
    assert player.press("Q").state.lesson is None
    assert progress(player.press("Q")).number == 2
    assert progress(player.press("J s i m p enter")).number == 24


def test_each_lesson_keeps_its_own_place():
    player = Player().press("Q enter enter J home enter r e a l enter enter")
    assert "2/7 The sampling distribution" in player.screen
    assert "3/25" in player.press("J home enter enter").screen


def test_leaving_gives_back_the_users_work_and_its_undo():
    player = Player(from_sample("cars")).press("i x")
    own = player.doc
    assert player.press("Q w n Q").doc == own
    assert not player.press("u").request.edits.excluded


def test_a_step_goes_on_from_the_students_own_line_only_if_the_last_was_done():
    player = Player().press("Q w*8 B*7")
    own_line = player.doc.line
    assert player.press("enter").doc.line == own_line
    assert Player().press("Q w enter").doc.line.slope == 0.7


def test_resetting_a_step_can_be_undone():
    player = Player().press("Q n w")
    spoiled = player.doc
    assert player.press("R").doc == player.state.lesson.start.doc
    assert player.press("u").doc == spoiled


@pytest.mark.parametrize("keys", ["space", "n", "w", "x", "2", "m", "v", "N"])
def test_nothing_can_be_tried_before_the_prediction(keys):
    player = at_step("least-squares", 13)
    before = player.lines[:-1]
    assert "enter make your prediction" in player.lines[-1] and "grab" not in player.lines[-1]
    assert "prediction first" in player.press(keys).screen
    assert player.lines[:-1] == before


def test_a_prediction_is_shown_beside_what_happened_and_cannot_be_changed():
    player = at_step("least-squares", 13).press("enter down enter space up*8")
    assert "You said: Tilt a lot. It was: Rise a little." in player.words
    player.press("enter backspace R")
    assert progress(player).result.prediction == "Tilt a lot" and not progress(player).awaits_prediction
    assert (
        "You said: Rise a little. So it was."
        in at_step("least-squares", 13).press("enter down down enter space up*8").words
    )


def test_skipping_along_with_enter_answers_nothing_and_the_question_can_be_come_back_to():
    player = at_step("least-squares", 13).press("enter enter enter backspace")
    assert progress(player).awaits_prediction and not record.has_answers(progress(player))


def test_choosing_variables_is_no_wrong_turn():
    player = predict(at_step("least-squares", 25)).press("v s p e")
    assert "press 1" not in player.words and "type species" in player.words


def test_a_number_is_asked_for_until_one_is_given():
    player = at_step("least-squares", 14).press("enter").enter("steep")
    assert "Type one number" in player.screen
    player.enter("1,1").press("space up*8")
    assert f"You said: 1,1. It was: {player.hand.bowl.best.slope:.4g}, at " in player.words
    assert f"at {written('raised_by', player.state)} higher." in player.words


@pytest.mark.parametrize("number", [13, 14])
def test_a_prediction_leaves_the_ringed_point_and_the_question_in_sight(number):
    player = at_step("least-squares", number).press("enter")
    assert "Your prediction" in player.screen and "◉" in player.screen
    assert player.words.count(progress(player).step.question.text) == 1


def test_the_share_of_intervals_answers_the_question_however_many_are_drawn():
    player = at_step("inference", 3).press("enter").enter("95%").press("N space*15")
    share = re.search(r"of 1,501, or (\d+%)", player.screen)[1]
    assert share in ("94%", "95%", "96%") and "You said: 95%." in player.words
    assert progress(player).result.outcome == share


def test_a_short_plot_keeps_its_own_figures_whole():
    assert "w 0.6019, b 1.674, MSE 107.9" in predict(at_step("uneven-spread", 3)).press("H").screen


def test_the_enlarged_plot_does_not_call_the_height_at_the_mean_an_intercept():
    assert "w -0.08502, b at mean x 17.15," in at_step("least-squares", 25).screen


def test_the_record_is_saved_on_request_and_never_over_a_file(tmp_path):
    player = at_step("correlation", 4).press("enter").enter("0.9").press("x enter")
    assert "You have finished" in player.words and not list(tmp_path.glob("*.txt"))
    saved = tmp_path / "answers.txt"
    player.press("down down enter enter")
    lines = saved.read_text().splitlines()
    assert lines[0].startswith("Correlation and the slope: 1 of 4 tasks done, 20")
    assert lines[1:] == ["4. What will r be without it?", "   You said: 0.9. It was: 1.000.", "Steps not done: 1, 2, 3"]
    saved.write_text("mine")
    assert "exists" in player.press("J s a v e enter enter").screen and saved.read_text() == "mine"


def test_answers_outlast_the_run_until_the_student_starts_again():
    player = at_step("correlation", 2).press("enter down enter")
    bookmarks.write_bookmarks(player.state.lessons_played)
    bookmarks.write_bookmarks(at_step("symbols", 3).state.lessons_played)
    later = Player().press("Q")
    assert "3/7" in later.screen
    later.press("J home enter c o r r enter")
    assert record.record_lines(progress(later))[1:] == record.record_lines(progress(player))[1:]
    assert progress(later.press("J a g a i n enter enter")).results
    assert not progress(later.press("J a g a i n enter down enter")).results


@pytest.mark.parametrize(("content", "step"), [("12", "13/25"), ("99", "1/25"), ("[[", "1/25"), ("[[1]]", "1/25")])
def test_a_bare_or_damaged_bookmark(content, step):
    autosave.write_privately(autosave.folder() / "lesson", content.encode())
    assert step in Player().press("Q").screen


GIVEAWAYS = ("0.785", "0.786", "1.292", "1.293", "2.313", "46.26", "0.6609", "0.813", "true w", "true slope 0")
KEYS = sorted(
    {binding.key for command in COMMANDS for binding in command.bindings} - set("QJq") - {"enter", "backspace"}
)


@pytest.mark.parametrize("number", [1, 3])
def test_no_key_gives_away_a_hidden_best_line(number):
    for key in KEYS:
        player = at_step("least-squares", number, (120, 36))
        for pressed in (key, "enter"):
            if pressed == key or player.state.dialog:
                screen = player.key(pressed).screen
                if player.state.lesson:
                    assert not [each for each in GIVEAWAYS if each in screen], key
        if player.state.lesson:
            assert not player.state.view.show_best and player.doc.line and not player.state.lesson.done, key


@pytest.mark.parametrize("search", ["s n a p", "b e s t space l i n e", "v i e w space m o d", "g r a d i"])
def test_nor_does_the_palette(search):
    assert "give away" in at_step("least-squares", 1).press(f": {search} enter").screen


def test_a_hidden_best_line_is_not_at_the_middle_of_the_map_nor_offered_by_the_hints():
    player = at_step("least-squares", 3).press("left")
    assert abs(player.hand.map_window.x.share(player.hand.bowl.best.slope) - 0.5) > 0.1
    assert "f fit" not in player.screen and "f fit" in predict(at_step("least-squares", 16)).screen


@pytest.mark.parametrize("size", [(20, 5), (40, 12), (60, 20), (200, 60)])
def test_any_screen_can_show_a_step(size):
    for number in (1, 3, 9, 18):
        player = at_step("least-squares", number, size).press(SOLUTIONS["least-squares"][number - 1])
        assert len(player.lines) == size[1]
    if size[1] >= 12:
        assert "until MSE is below 2.6." in at_step("least-squares", 1, size).words


@pytest.mark.parametrize(("number", "offered"), [(1, set()), (13, {"grab"}), (15, {"noise"})])
def test_the_bottom_line_offers_no_wrong_turn(number, offered):
    player = predict(at_step("least-squares", number, size=(200, 50)))
    assert {"grab", "noise", "exclude", "variables", "filter"} & set(player.lines[-1].split()) == offered
