"""Plays a lesson: moves between its steps, takes predictions, and keeps the record.

It is imported late, so that only those who start a lesson wait for it.
"""

import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from tui_regress.base.background import if_ready
from tui_regress.base.errors import InputError
from tui_regress.commands import history
from tui_regress.commands.paths import complete_path
from tui_regress.lessons import record
from tui_regress.lessons.catalogue import BUILT_IN, built_in_lesson
from tui_regress.lessons.measures import filled_in
from tui_regress.lessons.reading import LONGEST_PREDICTION
from tui_regress.lessons.verdict import verdict_on
from tui_regress.state.dialogs import Menu, MenuItem, Prompt
from tui_regress.state.effects import Task
from tui_regress.state.lesson import Lesson, Progress, Question, Scene, StepResult
from tui_regress.state.state import Action, LessonPlace, State
from tui_regress.storage import bookmarks

_RECORD_FILE = "answers.txt"


def start(lesson: Lesson, state: State) -> State:
    """From where the student left it."""
    progress = _progress_in(lesson, state)
    state = _at_step(progress, state)
    if progress.is_finished:
        return _with_ending_menu(state)
    if progress.number or progress.results:
        return state.saying("Resumed where you left off; J jumps, or starts again.")
    return state


def latest_lesson(state: State) -> Lesson:
    """Of this run; otherwise the built-in one that was played last."""
    if state.lessons_played:
        return state.lessons_played[-1].lesson
    played = [mark.key for mark in bookmarks.read_bookmarks() if mark.key in BUILT_IN]
    return built_in_lesson(played[-1] if played else bookmarks.FIRST_LESSON)


def start_or_leave(state: State) -> State:
    return _leave(state) if state.lesson else start(latest_lesson(state), state)


def go_to(lesson: Lesson, number: int, state: State) -> State:
    """A question that was passed is asked again, unless its answer has been seen."""
    progress = _progress_in(lesson, state)
    results = dict(progress.results)
    if results.get(number) == StepResult(prediction=""):
        del results[number]
    return _at_step(replace(progress, number=number, results=results, is_finished=False), state)


def go_on(state: State) -> State:
    """Asks the step's question first, if it has one."""
    place = _place(with_goal_checked(state))
    progress = place.progress
    question = progress.step.question
    state = replace(state, lesson=place)
    if question and progress.awaits_prediction:
        return _ask(question, state)
    if progress.number + 1 == len(progress.lesson.steps):
        return _with_ending_menu(_with_progress(state, replace(progress, is_finished=True)))
    following = go_to(progress.lesson, progress.number + 1, state)
    if place.done and _place(following).progress.step.continues:
        return _continued(following, state)
    return following


def go_back(state: State) -> State:
    progress = _place(state).progress
    return go_to(progress.lesson, max(progress.number - 1, 0), state)


def reset_step(state: State) -> State:
    place = _place(state)
    reset = replace(state, doc=place.start.doc, view=place.start.view, grabbed=None, panning=False)
    return reset.saying("The step is as it began.")


def with_goal_checked(state: State) -> State:
    place = _place(state)
    verdict = if_ready(lambda: verdict_on(state, place))
    is_done = verdict is not None and verdict.is_done
    if is_done != place.done:
        state = replace(state, lesson=place._replace(done=is_done))
    if not is_done:
        return state
    question = place.progress.step.question
    outcome = if_ready(lambda: filled_in(question.answer, state, place.start)) if question else ""
    return _with_result(state, place.progress.result._replace(was_done=True, outcome=outcome or ""))


def choose_step(state: State) -> State:
    lesson = latest_lesson(state)
    progress = _progress_in(lesson, state)
    items = [MenuItem("Other lessons…", "", choose_lesson), *_record_items(progress)]
    cursor = len(items) + progress.number
    for number, step in enumerate(lesson.steps):
        tick = "✓" if step.goal and progress.results.get(number, StepResult()).was_done else ""
        items.append(MenuItem(f"{number + 1:>2} {step.title}", tick, partial(go_to, lesson, number)))
    return state.with_dialog(Menu(lesson.title, items, cursor=cursor))


def choose_lesson(state: State) -> State:
    own = [progress.lesson for progress in state.lessons_played if progress.lesson.path]
    lessons = [*own, *map(built_in_lesson, BUILT_IN)]
    items = [MenuItem(lesson.title, lesson.about, partial(start, lesson)) for lesson in lessons]
    return state.with_dialog(Menu("Lessons", items))


def _place(state: State) -> LessonPlace:
    assert state.lesson is not None
    return state.lesson


def _progress_in(lesson: Lesson, state: State) -> Progress:
    for progress in state.lessons_played:
        if progress.lesson.key == lesson.key:
            return replace(progress, lesson=lesson)
    return bookmarks.saved_progress(lesson)


def _at_step(progress: Progress, state: State) -> State:
    scene = progress.step.scene()
    own_work = replace(state.own_work, dialog=None, grabbed=None)
    others = tuple(each for each in state.lessons_played if each.lesson.key != progress.lesson.key)
    place = LessonPlace(progress=progress, start=scene, own_work=own_work)
    return history.unrecorded(State(scene.doc, scene.view, size=state.size, lesson=place, lessons_left=others))


def _continued(following: State, earlier: State) -> State:
    """The student's own line, edits and samples go on into the next step, unless they would show what it hides."""
    place = _place(following)
    step = place.progress.step
    if step.best_line != "shown" and (earlier.view.show_best or earlier.doc.line is None):
        return following
    view = following.view
    if step.picture == _place(earlier).progress.step.picture and earlier.view.page == view.page:
        view = replace(view, focus=earlier.view.focus, show_map=earlier.view.show_map)
    return replace(following, doc=earlier.doc, view=view, lesson=place._replace(start=Scene(earlier.doc, view)))


def _leave(state: State) -> State:
    own_work = replace(state.own_work, size=state.size, lessons_left=state.lessons_played)
    return history.unrecorded(own_work).saying("Your own work is back. Q returns to the lesson.")


def _with_progress(state: State, progress: Progress) -> State:
    return replace(state, lesson=_place(state)._replace(progress=progress))


def _with_result(state: State, result: StepResult) -> State:
    progress = _place(state).progress
    if result == progress.result:
        return state
    return _with_progress(state, replace(progress, results={**progress.results, progress.number: result}))


def _ask(question: Question, state: State) -> State:
    """The question stays in the strip, and the dialog docks under it so as not to cover the picture."""
    title = record.YOUR_PREDICTION
    if not question.choices:
        return state.with_dialog(Prompt(title, "Type a number, or nothing to pass.", _predict_number, docked=True))
    items = [MenuItem(choice, "", partial(_predict, choice)) for choice in question.choices]
    items.append(MenuItem("Pass", "", partial(_predict, "")))
    # The cursor starts on Pass, so that skipping along with Enter records no answer that was not meant.
    menu: Menu[State] = Menu(title, items, searchable=False, docked=True, cursor=len(items) - 1)
    return state.with_dialog(menu)


def _predict(prediction: str, state: State) -> State:
    return _with_result(state, StepResult(prediction=prediction))


def _predict_number(state: State, text: str) -> State:
    text = text.strip()
    if text and (len(text) > LONGEST_PREDICTION or not _is_number(text)):
        raise InputError("Type one number, such as 0.5")
    return _predict(text, state)


def _is_number(text: str) -> bool:
    """It is kept as it was typed, so a decimal comma or a percent sign does no harm."""
    try:
        return math.isfinite(float(text.removesuffix("%").replace(",", ".")))
    except ValueError:
        return False


def _record_items(progress: Progress) -> list[MenuItem[State]]:
    return [
        MenuItem("Save your answers…", record.score(progress), partial(_ask_where_to_save, progress)),
        MenuItem("Start again", "forgets your answers", partial(_confirm_starting_again, progress)),
    ]


def _confirm_starting_again(progress: Progress, state: State) -> State:
    start_again = partial(_at_step, Progress(lesson=progress.lesson))
    if not any(result.prediction for result in progress.results.values()):
        return start_again(state)
    items = [MenuItem("Keep my answers", "", lambda now: now), MenuItem("Forget them, and start", "", start_again)]
    return state.with_dialog(Menu("Start again?", items, searchable=False))


def _with_ending_menu(state: State) -> State:
    progress = _place(state).progress
    items = [
        MenuItem("Leave the lesson", "back to your own work", _leave),
        MenuItem("Other lessons…", "", choose_lesson),
        *_record_items(progress),
    ]
    about = "You have finished the lesson. Your answers are also printed when you quit."
    return state.with_dialog(Menu("The end", items, about=about, searchable=False))


def _ask_where_to_save(progress: Progress, state: State) -> State:
    prompt = Prompt(
        title="Your answers",
        about="Save as",
        submit=partial(_save_record, progress),
        text=_RECORD_FILE,
        complete=complete_path,
        text_is_suggestion=True,
    )
    return state.with_dialog(prompt)


def _save_record(progress: Progress, state: State, text: str) -> State:
    path = Path(os.path.expanduser(text.strip()))
    if not path.name or "\0" in text:
        raise InputError("Give a name for the file.")
    if os.path.lexists(path):
        raise InputError(f"{path.name} exists. Give another name.")

    def write() -> Action:
        try:
            with path.open("x", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in record.record_lines(progress))
        except OSError as error:
            raise InputError(f"could not write {path}: {error.strerror}") from None
        return lambda now: now.saying(f"Saved your answers in {path}.")

    return state.with_effect(Task(record.SAVING_ANSWERS, write))
