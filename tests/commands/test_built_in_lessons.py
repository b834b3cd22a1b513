"""Every step of the built-in lessons, with its right keys and with plausible wrong ones."""

import re

import pytest

from tests.driving import Player
from tests.lesson_keys import SOLUTIONS, STEPS, at_step, formula, predict
from tests.states import from_sample
from tui_regress.commands import lesson_player
from tui_regress.lessons.catalogue import BUILT_IN, built_in_lesson
from tui_regress.lessons.checking import check_lesson
from tui_regress.lessons.measures import filled_in, written
from tui_regress.regression.findings import findings
from tui_regress.storage.bookmarks import FIRST_LESSON
from tui_regress.views import layout, panes


def is_ticked(player):
    ticked = "── ✓ " in player.screen
    assert ticked == player.state.lesson.done
    return ticked


def says(player, text):
    return filled_in(text, player.state, player.state.lesson.start) in player.words


def solved(name, number):
    return predict(at_step(name, number)).press(SOLUTIONS[name][number - 1])


def test_the_catalogue():
    assert tuple(SOLUTIONS) == BUILT_IN and BUILT_IN[0] == FIRST_LESSON
    for name in BUILT_IN:
        check_lesson(built_in_lesson(name))


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_lesson_plays_from_start_to_end_with_all_its_words_on_screen(name):
    lesson = built_in_lesson(name)
    player = Player(lesson_player.start(lesson, from_sample()))
    for step, keys in zip(lesson.steps, SOLUTIONS[name], strict=True):
        assert says(player, step.text) and (not step.question or says(player, step.question.text)), step.title
        assert not is_ticked(predict(player)) and says(player, step.task), step.title
        area = layout.page_area(player.state)
        assert is_ticked(player.press(keys)) and says(player, step.conclusion), step.title
        assert layout.page_area(player.state) == area and area.height >= 16, step.title
        player.press("enter")
    assert f"{len(lesson.steps)} of {len(lesson.steps)} tasks done" in player.screen
    assert player.press("enter").state.lesson is None


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_step_stands_alone_and_its_tick_goes_with_its_truth(name, number):
    player = solved(name, number)
    assert is_ticked(player)
    step = player.state.lesson.progress.step
    page = " ".join(player.lines[: layout.page_area(player.state).height + 1])
    shown = [float(text) for text in re.findall(r"-?\d+\.?\d*", page.replace(",", ""))]
    answer = step.question.answer if step.question else ""
    for quoted in re.findall(r"\{(?!first_)(\w+)\}", f"{step.conclusion} {answer}"):
        text = written(quoted, player.state).replace(",", "")
        decimals = len(text.partition(".")[2])
        assert any(f"{value:.{decimals}f}" == text for value in shown), quoted

    done = player.state
    assert not is_ticked(player.press("x"))
    assert is_ticked(player.press("u"))
    player.state = done
    assert is_ticked(player.press("6")) == (step.best_line == "hidden")
    player.state = done
    assert not is_ticked(player.press("R"))


@pytest.mark.parametrize(
    ("number", "keys", "hint"),
    [
        (1, "f", "give away"),
        (1, "n w*8 B*7", "Noise has been added"),
        (1, "w*8 B*7 u*7", "until MSE"),
        (1, "w*20", "far from the points"),
        (1, "m", "give away"),
        (2, "m m", "Press m"),
        (3, "left*40", "until MSE"),
        (3, "g*45", "give away"),
        (4, "f", "Press o"),
        (4, "o f w", "Press o"),
        (5, "b*5", "press r"),
        (5, "r", "Once more"),
        (5, "r b*40", "press r"),
        (5, "r r b*40", "nearly every square grew"),
        (5, "r r n*3", "Noise has been added"),
        (6, "right*72", "turn the bowl"),
        (7, "f g*9", "should run from"),
        (7, "p g*45", "pivot has moved"),
        (7, "( ( ( ( g*99", "learning rate"),
        (7, "g*45 m", "m shows it"),
        (8, "g*45", "same zigzag"),
        (8, "p f g*5", "should run from"),
        (9, "left", "right arrow"),
        (10, "f right", "card 2"),
        (10, "1 f", "press 5"),
        (11, "right", "and again"),
        (12, "w*14 w*20", "above 75"),
        (13, ".*10 space up*8", "Row 20 has been moved"),
        (13, "space right*20 up*8", "sideways"),
        (13, "space down*8", "Take it up"),
        (13, "space up*8 escape", "raise it by 8"),
        (13, "space up*8 space o", "o shows it"),
        (14, ",*10 space up*8", "Row 10 has been moved"),
        (15, "space up*30", "A point has been moved"),
        (15, "{*6", "The data has changed"),
        (16, "W*9 f", "negative"),
        (17, "}*5 n", "Noise has been added"),
        (18, "N y space", "These are shuffles"),
        (18, "N*20 escape", "Press N"),
        (19, "x L", "excluded"),
        (19, "L L", "Press L"),
        (20, "L*3 g*10", "The loss has changed"),
        (21, "L*3 w", "Then press f"),
        (22, "right*12", "edge on"),
        (22, "left*28", "edge on"),
        (23, "3 tab", "Press 3"),
        (23, "2", "press 3"),
        (24, formula("y ~ x + log(x)"), "square of x"),
        (25, formula("bill_depth_mm ~ species"), "species"),
        (25, "v s p e c enter t", "Press t"),
    ],
)
def test_wrong_turns_get_a_hint_and_one_key_resets_the_step(number, keys, hint):
    player = predict(at_step(FIRST_LESSON, number)).press(keys)
    assert not is_ticked(player) and hint in player.words
    assert is_ticked(player.press("R").press(SOLUTIONS[FIRST_LESSON][number - 1]))


@pytest.mark.parametrize(
    ("name", "number", "keys"),
    [
        ("inference", 2, "N y space*5"),
        ("inference", 4, "N space*10"),
        ("inference", 7, formula("y ~ x2")),
        ("uneven-spread", 3, "H down enter"),
        ("uneven-spread", 4, formula("spending ~ log(income)")),
        ("correlation", 2, formula("dist ~ I(speed/3)")),
        ("correlation", 4, ". x"),
        ("other-losses", 2, "f g*5"),
        ("other-losses", 3, "L"),
        ("symbols", 1, "}*9"),
        ("symbols", 3, "f"),
        ("symbols", 4, "b*5"),
    ],
)
def test_wrong_turns_in_the_further_lessons(name, number, keys):
    assert not is_ticked(predict(at_step(name, number)).press(keys))


def test_what_the_conclusions_claim_without_quoting_it():
    def number(name, player):
        return float(written(name, player.state).replace(",", ""))

    assert abs(number("best_slope", solved(FIRST_LESSON, 13)) - 0.7856) < 0.03
    assert number("best_slope", solved(FIRST_LESSON, 14)) > 1
    assert number("best_mse", solved(FIRST_LESSON, 17)) == 2.313
    assert number("percent_above_best", at_step(FIRST_LESSON, 20)) == 0
    assert 930 < number("intervals_caught", solved("inference", 3)) < 970
    weak = solved("inference", 4)
    assert number("shuffle_p", weak) == pytest.approx(number("p", weak), abs=0.01)
    assert number("shuffle_p", solved("inference", 5)) > 0.15
    assert any("spread" in finding.kind for finding in findings(at_step("uneven-spread", 1).state.model))
    assert not findings(solved("uneven-spread", 4).state.model)
    assert number("standard_error", solved("uneven-spread", 3)) > 1.5 * number(
        "standard_error", at_step("uneven-spread", 3)
    )
    assert number("best_slope", solved("correlation", 3)) < 0.2


@pytest.mark.parametrize(("number", "sums_at_zero"), [(3, 1), (4, 2)])
def test_the_keys_can_bring_the_sums_to_zero(number, sums_at_zero):
    sums = re.findall(r"your sum: (\S+)", solved("symbols", number).screen)
    assert [float(text) for text in sums[:sums_at_zero]] == pytest.approx([0] * sums_at_zero, abs=0.01)


def test_the_model_view_shows_the_t_that_the_lesson_speaks_of():
    assert "9.617" in at_step("inference", 7).screen


def test_a_step_gives_the_screen_to_its_picture():
    plot = layout.pane_areas(at_step(FIRST_LESSON, 1).state)[panes.DATA]
    loss_map = layout.pane_areas(at_step(FIRST_LESSON, 7).state)[panes.LOSS_MAP]
    assert [area.height for area in layout.pane_areas(solved(FIRST_LESSON, 23).state).values()] == [18]
    assert plot.width == 80 and plot.height >= 17
    assert loss_map.width >= 48 and loss_map.height >= 17
