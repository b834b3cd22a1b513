"""The lesson's commands. Each imports the lessons when it is first used, which keeps starting quick."""

from functools import partial

from tui_regress.state.dialogs import Hint
from tui_regress.state.effects import Task
from tui_regress.state.state import Action, State

# Labels on the bottom line.
_ALWAYS_WORKING = ("help", "quit")
_SHOWING_BEST_LINE = ("fit", "descend", "influence", "predictor", "variables", "filter", "export")
_LABELS_BY_CHANGE = {
    "noise": ("noise",),
    "move": ("grab", "retype"),
    "exclude": ("exclude",),
    "model": ("variables", "formula", "baseline", "remedy", "add/drop", "response", "transform"),
    "filter": ("filter",),
    "errors": ("errors",),
    "axis": ("predictor",),
}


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


def hints_that_work(state: State, hints: list[Hint]) -> list[Hint]:
    """Without those for commands that the present step refuses, or takes for a wrong turn."""
    if state.lesson is None:
        return hints
    from tui_regress.lessons.wrong_turns import allowed_changes

    progress = state.lesson.progress
    if progress.awaits_prediction:
        return [Hint("enter", "make your prediction"), *(hint for hint in hints if hint.action in _ALWAYS_WORKING)]
    allowed = allowed_changes(progress.step)
    unwanted = [label for change, labels in _LABELS_BY_CHANGE.items() if change not in allowed for label in labels]
    if progress.step.best_line == "hidden":
        unwanted += _SHOWING_BEST_LINE
    return [hint for hint in hints if hint.action not in unwanted]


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
