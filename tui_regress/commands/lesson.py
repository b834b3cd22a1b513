"""Plays the lesson in `lesson.toml`: sets each scene, and notices when its task is done."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from tui_regress.commands.history import fresh_gesture
from tui_regress.model import layout
from tui_regress.model.derived import if_ready
from tui_regress.model.dialogs import Item, Menu
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.opening import begin
from tui_regress.model.source import load, sample_source
from tui_regress.model.state import Document, LessonPlace, State
from tui_regress.stats.line import Line


class LessonStep(NamedTuple):
    part: str
    title: str
    scene: dict[str, Any]
    sets: str  # the scene, in words
    ask: str
    goal: dict[str, Any]
    shows: str
    solution: str  # keys that do the task
    continues: bool = False  # from where the step before left off, if that was done


@cache
def steps() -> list[LessonStep]:
    import tomllib

    text = Path(__file__).with_name("lesson.toml").read_text(encoding="utf-8")
    return [LessonStep(**step) for step in tomllib.loads(text)["step"]]


def _of_line(measure: Callable[[HandFit], float]) -> Callable[[State, Document], float]:
    return lambda state, _: measure(hand) if (hand := hand_fit(state)) else math.nan


def _farthest_move(state: State, start: Document) -> float:
    stored = start.table.column("y").values
    moved = state.doc.edits.by_column.get("y", {})
    return max((abs(value - stored[row]) for row, value in moved.items() if row < len(stored)), default=0.0)


def _true_slope(state: State, _: Document) -> float:
    simulation = state.doc.data.source.simulation
    return simulation.coefficients[1] if simulation else math.nan


_MEASURES: dict[str, Callable[[State, Document], Any]] = {
    "mse": _of_line(lambda hand: hand.bowl.rms_of(hand.yours) ** 2),
    "excess": _of_line(lambda hand: (hand.bowl.rms_of(hand.yours) / (hand.bowl.residual_size or math.nan)) ** 2 - 1),
    "your_r_squared": _of_line(lambda hand: hand.bowl.r_squared(hand.yours)),
    "r_squared": lambda state, _: state.doc.model.fit.r_squared,
    "farthest_move": _farthest_move,
    "true_slope": _true_slope,
    "gradient_steps": lambda state, _: len(state.doc.trail),
    "samples": lambda state, _: len(state.doc.draws),
    "loss": lambda state, _: state.doc.loss,
    "terms": lambda state, _: len(state.doc.formula.terms),
    "predictors": lambda state, _: state.doc.formula.predictors,
    "pane": lambda state, _: layout.focused(state),
    "turned": lambda state, _: abs((state.view.yaw - type(state.view)().yaw + 180) % 360 - 180),
}


def _is_met(state: State, start: Document, name: str, wanted: Any) -> bool:
    """A goal names a measure above or a field of the view, and gives a value, or `above`, `below` or `has`."""
    value = _MEASURES[name](state, start) if name in _MEASURES else getattr(state.view, name)
    if not isinstance(wanted, dict):
        return bool(value == wanted)
    if "has" in wanted:
        return wanted["has"] in value
    return bool(wanted.get("above", -math.inf) < value < wanted.get("below", math.inf))


def noticed(state: State) -> State:
    place = state.lesson
    if not place or place.done:
        return state
    goal = steps()[place.step].goal.items()
    done = if_ready(lambda: all(_is_met(state, place.start, name, wanted) for name, wanted in goal))
    return replace(state, lesson=place._replace(done=True)) if done else state


def _staged(scene: dict[str, Any]) -> State:
    state = begin(load(sample_source(scene.get("sample", "classroom"))), scene.get("formula"))
    edits = state.doc.edits
    for row, y in scene.get("moved", ()):
        edits = edits.with_cells(row - 1, {"y": y})
    line = scene.get("line")
    yours = state.doc.line if line is None else None if line == "fitted" else Line(line[0], 0.0, line[1])
    return state.with_doc(edits=edits, line=yours, loss=scene.get("loss", "squared")).with_view(**scene.get("view", {}))


def go_to(number: int, state: State) -> State:
    number %= len(steps())
    step, place = steps()[number], state.lesson
    if not (step.continues and place and place.done and place.step == number - 1):
        own = replace(state.own_work, dialog=None, grabbed=None)
        state = replace(_staged(step.scene), size=state.size, message="", gesture=fresh_gesture())
    else:
        own = place.own
    return replace(state, lesson=LessonPlace(number, False, state.doc, own), grabbed=None)


def _leave(state: State, step: int) -> State:
    own = replace(state.own_work, size=state.size, gesture=fresh_gesture(), lesson_bookmark=step)
    return own.saying("Your own work is back. Q returns to the lesson.")


def turn_page(state: State, count: int) -> State:
    number = max((state.lesson.step if state.lesson else 0) + count, 0)
    return go_to(number, state) if number < len(steps()) else _leave(state, 0)


def toggle(state: State) -> State:
    return _leave(state, state.lesson.step) if state.lesson else go_to(state.lesson_bookmark, state)


def choose_step(state: State) -> State:
    items = [Item(f"{n + 1:>2} {step.title}", step.part, partial(go_to, n)) for n, step in enumerate(steps())]
    cursor = state.lesson.step if state.lesson else state.lesson_bookmark
    return replace(state, dialog=Menu("Lesson", lambda _: items, cursor=cursor))
