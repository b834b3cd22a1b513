"""Plays the lesson in `lesson.toml`: sets each step's scene, and notices when its task is done."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from tui_regress.base.background import if_ready
from tui_regress.commands import history
from tui_regress.commands.lesson_goals import Goal, is_met
from tui_regress.data.edits import Edits
from tui_regress.state.dialogs import Menu, MenuItem
from tui_regress.state.state import LessonPlace, State
from tui_regress.state.view import ViewChanges
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import load, sample_source


@dataclass(frozen=True, kw_only=True)
class Scene:
    sample: str = "classroom"
    formula: str | None = None
    line: Sequence[float] | Literal["fitted"] | None = None  # w and b; None for the sample's own starting line
    loss: Loss = "squared"
    moved: Sequence[tuple[int, float]] = ()  # a row, numbered from 1, and its y
    view: ViewChanges = field(default_factory=ViewChanges)


@dataclass(frozen=True, kw_only=True)
class LessonStep:
    part: str
    title: str
    scene: Scene
    sets: str  # the scene, in words
    ask: str
    goal: Goal
    shows: str  # said once the goal is met
    solution: str  # keys that do the task
    continues: bool = False  # from where the step before left off, if that was done


@cache
def steps() -> list[LessonStep]:
    import tomllib

    text = Path(__file__).with_name("lesson.toml").read_text(encoding="utf-8")
    loaded = []
    for fields in tomllib.loads(text)["step"]:
        scene = Scene(**fields.pop("scene"))
        loaded.append(LessonStep(scene=scene, **fields))
    return loaded


def go_to(number: int, state: State) -> State:
    number %= len(steps())
    step = steps()[number]
    place = state.lesson
    if step.continues and place and place.done and place.step == number - 1:
        return replace(state, lesson=place._replace(step=number, done=False), grabbed=None)
    own_work = replace(state.own_work, dialog=None, grabbed=None)
    place = LessonPlace(step=number, done=False, own_work=own_work)
    return history.unrecorded(replace(_state_of(step.scene), size=state.size, message="", lesson=place))


def move_by(state: State, count: int) -> State:
    current = state.lesson.step if state.lesson else 0
    number = max(current + count, 0)
    if number < len(steps()):
        return go_to(number, state)
    return _leave(state, bookmark=0)


def start_or_leave(state: State) -> State:
    if state.lesson:
        return _leave(state, bookmark=state.lesson.step)
    return go_to(state.lesson_bookmark, state)


def choose_step(state: State) -> State:
    items = [
        MenuItem(f"{number + 1:>2} {step.title}", step.part, partial(go_to, number))
        for number, step in enumerate(steps())
    ]
    cursor = state.lesson.step if state.lesson else state.lesson_bookmark
    return state.with_dialog(Menu("Lesson", lambda _: items, cursor=cursor))


def with_goal_checked(state: State) -> State:
    place = state.lesson
    if place is None or place.done:
        return state
    if if_ready(lambda: is_met(steps()[place.step].goal, state)):
        return replace(state, lesson=place._replace(done=True))
    return state


def _leave(state: State, bookmark: int) -> State:
    own_work = replace(state.own_work, size=state.size, lesson_bookmark=bookmark)
    return history.unrecorded(own_work).saying("Your own work is back. Q returns to the lesson.")


def _state_of(scene: Scene) -> State:
    state = begin(load(sample_source(scene.sample)), FormulaChoice(scene.formula))
    edits = Edits.of_cells((number - 1, "y", y) for number, y in scene.moved)
    doc = state.doc.with_request(replace(state.request, edits=edits)).with_loss(scene.loss)
    if scene.line == "fitted":
        doc = doc.with_line_released()
    elif scene.line is not None:
        slope, intercept = scene.line
        doc = doc.with_line(Line(slope=slope, x=0.0, y=intercept))
    return state.with_doc(doc).with_view(**scene.view)
