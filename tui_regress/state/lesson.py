"""A lesson as its file declares it, and how far a student has come in one."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct, field

from tui_regress.base.records import replace
from tui_regress.state.document import Document
from tui_regress.state.view import View

BestLine = Literal["shown", "hidden", "on request"]


class Scene(Struct, frozen=True):
    """What a step starts from."""

    doc: Document
    view: View


class Condition(NamedTuple):
    name: str  # of a number or a setting in `lessons.measures`
    test: str  # a comparison in `lessons.goals`, for a number; empty for a setting
    wanted: float | str


class StepHint(Struct, frozen=True):
    when: tuple[Condition, ...]
    text: str


class Question(Struct, frozen=True):
    text: str
    choices: tuple[str, ...]  # with none, it asks for a number
    answer: str  # it may quote a measure; empty if there is no right one


class Step(Struct, frozen=True, eq=False, kw_only=True):
    title: str
    scene: Callable[[], Scene]  # its data is read on the first call
    picture: str  # a name in `lessons.pictures`
    best_line: BestLine
    continues: bool  # from where the step before left off, if that was done
    text: str
    question: Question | None
    task: str
    goal: tuple[Condition, ...]
    goal_fills_page: bool  # the goal is to reach a pane of another page, which then has that page to itself
    allowed: frozenset[str]  # kinds of change, from `lessons.wrong_turns`
    hints: tuple[StepHint, ...]
    conclusion: str
    watched: tuple[str, ...]  # measures shown above a plot that has the page to itself
    screens: tuple[tuple[str, ...], ...]  # the paragraphs of each thing that the strip may say, at their longest

    @property
    def enlarges_picture(self) -> bool:
        return self.picture in ("plot", "map")


class Lesson(Struct, frozen=True, eq=False, kw_only=True):
    key: str  # of its bookmark
    title: str
    about: str
    steps: tuple[Step, ...]
    path: str = ""  # empty for a built-in lesson


class StepResult(NamedTuple):
    was_done: bool = False
    prediction: str | None = None  # empty if the student passed
    outcome: str = ""  # the question's answer, as it was when the task was last done


class Progress(Struct, frozen=True, kw_only=True):
    lesson: Lesson
    number: int = 0  # of the present step, from 0
    results: Mapping[int, StepResult] = field(default_factory=dict)  # by step
    is_finished: bool = False

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]

    @property
    def result(self) -> StepResult:
        return self.results.get(self.number, StepResult())

    @property
    def awaits_prediction(self) -> bool:
        return self.step.question is not None and self.result.prediction is None

    def with_result(self, result: StepResult) -> "Progress":
        """Of the present step."""
        return self if result == self.result else replace(self, results={**self.results, self.number: result})
