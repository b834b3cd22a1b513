"""Plays a lesson: moves between its steps, by key and by menu.

It is imported late, so that only those who start a lesson wait for it.
"""

from functools import partial

from tui_regress.base.background import if_ready
from tui_regress.base.records import replace
from tui_regress.commands import history
from tui_regress.commands.lesson_answers import ask_for_prediction, ask_where_to_save
from tui_regress.lessons import record
from tui_regress.lessons.catalogue import BUILT_IN, built_in_lesson
from tui_regress.lessons.measures import filled_in
from tui_regress.lessons.verdict import verdict_on
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.lesson import Lesson, Progress, Scene, StepResult
from tui_regress.state.state import LessonPlace, State
from tui_regress.storage import bookmarks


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
        return ask_for_prediction(question, state)
    if progress.number + 1 == len(progress.lesson.steps):
        return _with_ending_menu(state.with_progress(replace(progress, is_finished=True)))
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
        state = replace(state, lesson=replace(place, done=is_done))
    if not is_done:
        return state
    question = place.progress.step.question
    outcome = if_ready(lambda: filled_in(question.answer, state, place.start)) if question else ""
    result = place.progress.result._replace(was_done=True, outcome=outcome or "")
    return state.with_progress(place.progress.with_result(result))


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
    return replace(following, doc=earlier.doc, view=view, lesson=replace(place, start=Scene(earlier.doc, view)))


def _leave(state: State) -> State:
    own_work = replace(state.own_work, size=state.size, lessons_left=state.lessons_played)
    return history.unrecorded(own_work).saying("Your own work is back. Q returns to the lesson.")


def _record_items(progress: Progress) -> list[MenuItem[State]]:
    return [
        MenuItem("Save your answers…", record.score(progress), partial(ask_where_to_save, progress)),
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
