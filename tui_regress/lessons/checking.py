"""The mistakes in a lesson that only its data can show. A teacher's file is checked whole before it starts."""

import math
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.formula.parse import parse
from tui_regress.lessons import measures, pictures
from tui_regress.lessons.fields import mistakes_in, one_of
from tui_regress.lessons.goals import COLUMN_SETTINGS, ROW_SETTINGS, wanted_for
from tui_regress.lessons.measures import MEASURES
from tui_regress.lessons.reading import read_lesson, step_name
from tui_regress.lessons.scenes import check_row
from tui_regress.lessons.verdict import verdict_on
from tui_regress.lessons.wrong_turns import CHANGES
from tui_regress.state.lesson import Condition, Lesson, Progress, Step, StepResult
from tui_regress.state.state import LessonPlace, State
from tui_regress.views.pages import FIT

# These have no value until the student has drawn samples or shuffled.
_MEASURES_OF_DRAWS = {
    "sd_of_slopes": "samples",
    "intervals_caught": "samples",
    "percent_caught": "samples",
    "shuffles_as_steep": "shuffles",
    "shuffle_p": "shuffles",
}
_NEEDING_BEST_LINE = ("samples", "shuffles", "your_line", "best_line", "bands", "model", "terms", "predictor", "errors")


def load_lesson_file(path: str) -> Lesson:
    with mistakes_in(path):
        lesson = read_lesson(Path(path))
        check_lesson(lesson)
    return lesson


def check_lesson(lesson: Lesson) -> None:
    for number, step in enumerate(lesson.steps):
        with mistakes_in(step_name(number, step.title)):
            start = step.scene()
            progress = Progress(lesson=lesson, number=number, results={number: StepResult(prediction="")})
            own_work = State(start.doc, start.view)
            place = LessonPlace(progress=progress, start=start, own_work=own_work)
            state = State(start.doc, start.view, lesson=place)
            for condition in (*step.goal, *(each for hint in step.hints for each in hint.when)):
                _check_names(condition, state)
            _check_measures(step, state)
            _check_can_be_met(step)
            if step.goal and verdict_on(state, place).is_done:
                raise InputError("its goal is met before the student does anything")
            if step.continues and not _follows_same_data(lesson, number):
                raise InputError("continues needs a step before it, on the same data")


def _follows_same_data(lesson: Lesson, number: int) -> bool:
    if number == 0:
        return False
    earlier, later = (step.scene().doc.request.data.source for step in lesson.steps[number - 1 : number + 1])
    return earlier == later


def _check_names(condition: Condition, state: State) -> None:
    table = state.request.table
    if condition.name in ROW_SETTINGS:
        check_row(int(condition.wanted), state, condition.name)
    elif condition.name in COLUMN_SETTINGS:
        name = one_of(condition.wanted, [column.name for column in table.columns], condition.name)
        if name != condition.wanted:
            raise InputError(f'that column is spelled "{name}"')
    elif condition.name == "model":
        parse(str(condition.wanted), table)


def _check_measures(step: Step, state: State) -> None:
    in_goal = [condition.name for condition in step.goal]
    answer = step.question.answer if step.question else ""
    quoted = measures.names_in(f"{step.text} {step.task} {step.conclusion} {answer}")
    for name in (*in_goal, *quoted):
        if name in _MEASURES_OF_DRAWS:
            if _MEASURES_OF_DRAWS[name] not in in_goal:
                raise InputError(f"{name} needs a goal such as {_MEASURES_OF_DRAWS[name]} = {{ at_least = 100 }}")
        elif name in MEASURES and "model" not in step.allowed and math.isnan(MEASURES[name].value(state)):
            raise InputError(f"{name} has no value for this data and the model {state.request.formula.text}")


def _check_can_be_met(step: Step) -> None:
    names = [condition.name for condition in step.goal]
    for name in names:
        if name in MEASURES and MEASURES[name].is_of_the_fit and not step.allowed and "raised_by" not in names:
            raise InputError(
                f'{name} can only change if the step allows it. Add allow = ["…"], with some of: {", ".join(CHANGES)}'
            )
    if step.best_line != "hidden":
        return
    destination = wanted_for("view", step.goal) or step.picture
    if pictures.PICTURES[destination].page is not FIT or any(name in _NEEDING_BEST_LINE for name in names):
        raise InputError('its goal cannot be met while the best line is hidden. Give best_line = "on request"')
