"""How the present step stands. It is judged afresh from each state, so a tick goes when it stops being true."""

from typing import NamedTuple

from tui_regress.lessons import pictures
from tui_regress.lessons.goals import all_hold, wanted_for
from tui_regress.lessons.wrong_turns import wrong_turn
from tui_regress.state.lesson import Step
from tui_regress.state.state import LessonPlace, State
from tui_regress.views.pages import page_of


class Verdict(NamedTuple):
    is_done: bool = False
    wrong_turn: str = ""  # what is amiss, and how to mend it
    hint: str = ""  # the step's own


def verdict_on(state: State, place: LessonPlace) -> Verdict:
    """May raise `Pending`."""
    step = place.progress.step
    if place.progress.awaits_prediction:
        return Verdict()
    complaint = wrong_turn(state, step, place.start) or _out_of_sight(state, step)
    if complaint:
        return Verdict(wrong_turn=complaint)
    if all_hold(step.goal, state):
        return Verdict(is_done=True)
    return Verdict(hint=next((hint.text for hint in step.hints if all_hold(hint.when, state)), ""))


def _out_of_sight(state: State, step: Step) -> str:
    """On the way to another picture, the student may be anywhere on its page or on the step's own."""
    destination = wanted_for("view", step.goal)
    if not destination:
        return "" if pictures.is_on_screen(state, step.picture) else pictures.way_back(state, step.picture)
    if page_of(state) in (pictures.PICTURES[step.picture].page, pictures.PICTURES[destination].page):
        return ""
    return pictures.way_back(state, destination)
