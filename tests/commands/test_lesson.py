import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.commands import lesson


def shows_whole(player, text):
    return text in " ".join(line.strip() for line in player.lines[-6:-1])


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
def test_the_lesson_plays_from_start_to_end_and_gives_back_the_users_work(size):
    player = Player(from_sample("cars"), size).press("i x")
    own = player.doc
    player.press(": l e s s o n enter")
    for step in lesson.steps():
        assert not player.key("escape").state.lesson.done, step.title
        assert shows_whole(player, step.sets) and shows_whole(player, step.ask), step.title
        assert player.press(step.solution).state.lesson.done, step.title
        assert shows_whole(player, step.shows), step.title
        player.press("enter")
    assert player.state.lesson is None and player.doc == own
    assert not player.press("u").request.edits.excluded


@pytest.mark.parametrize("number", range(len(lesson.steps())))
def test_each_step_stands_alone(number):
    player = Player(lesson.go_to(number, from_sample()))
    assert player.press(lesson.steps()[number].solution).state.lesson.done


def test_steps_can_be_skipped_revisited_and_resumed():
    player = Player().press("Q enter enter enter backspace")
    assert player.state.lesson.step == 2
    assert player.press("Q").state.lesson is None
    assert player.press("Q").state.lesson.step == 2
    assert player.press("J s i m p enter").state.lesson.step == len(lesson.steps()) - 1
