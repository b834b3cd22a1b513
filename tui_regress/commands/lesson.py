"""The lesson's commands. Each imports the lessons when it is first used, which keeps starting quick."""

from functools import partial

from tui_regress.commands.availability import has_line
from tui_regress.state.effects import Task
from tui_regress.state.state import Action, State


def move_by(state: State, count: int) -> State:
    from tui_regress.commands import lesson_player

    return lesson_player.go_on(state) if count > 0 else lesson_player.go_back(state)


def start_or_leave(state: State) -> State:
    from tui_regress.commands import lesson_player

    return lesson_player.start_or_leave(state)


def choose_step(state: State) -> State:
    from tui_regress.commands import lesson_player

    return lesson_player.choose_step(state)


def reset_step(state: State) -> State:
    from tui_regress.commands import lesson_player

    return lesson_player.reset_step(state)


def open_lesson_file(path: str, state: State) -> State:
    from tui_regress.commands import lesson_player
    from tui_regress.lessons.checking import load_lesson_file

    def read() -> Action:
        return partial(lesson_player.start, load_lesson_file(path))

    return state.with_effect(Task("Opening the lesson", read))


def can_snap_to_best(state: State) -> bool:
    place = state.lesson
    is_refused = place is not None and (place.progress.awaits_prediction or place.progress.step.best_line == "hidden")
    return not is_refused and has_line(state)


def check_allowed(before: State, after: State) -> None:
    """Raises `InputError` for a change that the present step refuses."""
    if before.lesson:
        from tui_regress.lessons import restrictions

        restrictions.check_allowed(before, after)


def with_goal_checked(state: State) -> State:
    if state.lesson is None:
        return state
    from tui_regress.commands import lesson_player

    return lesson_player.with_goal_checked(state)
