"""From the text of a lesson file to a `Lesson`. Its data is not read until a scene is wanted."""

import hashlib
import tomllib
from functools import cache, partial
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.base.text import counted, shorten, width
from tui_regress.lessons import measures, record
from tui_regress.lessons.data_sources import CLASSROOM, DATA_FIELDS, DataFolder, data_named_in
from tui_regress.lessons.fields import Fields, mistakes_in, number_from, one_of, text_from
from tui_regress.lessons.goals import conditions_from, wanted_for
from tui_regress.lessons.measures import MEASURES
from tui_regress.lessons.pictures import PICTURES
from tui_regress.lessons.scenes import SCENE_FIELDS, build_scene, recipe_from
from tui_regress.lessons.wrong_turns import CHANGES, changes_asked_for
from tui_regress.state.lesson import Lesson, Question, Step, StepHint
from tui_regress.views.lesson_layout import text_rows

LONGEST_PREDICTION = 20  # characters of a typed number

_LESSON_FIELDS = ("title", "about", *DATA_FIELDS, "model", "step")
_STEP_FIELDS = (
    "title",
    *SCENE_FIELDS,
    "continues",
    "watch",
    "text",
    "question",
    "choices",
    "answer",
    "task",
    "goal",
    "allow",
    "hints",
    "conclusion",
)

_LARGEST_FILE = 200_000  # bytes
_MOST_STEPS = 100
_MOST_CHOICES = 9
_WIDEST_TITLE = 40
_WIDEST_CHOICE = 60
_USUAL_WIDTH = 80
_MOST_TEXT_ROWS = 8  # which leaves 13 of 24 for the picture
_ROOM_FOR_WRONG_TURN = "word " * 22


def read_lesson(path: Path, key: str = "") -> Lesson:
    """Without a `key`, it is a teacher's lesson, whose bookmark lapses when its text changes."""
    content = _content_of(path)
    fields = Fields(_parsed(content), _LESSON_FIELDS, "the lesson's heading")
    title = _title(fields)
    tables = fields.items("step")
    if not 1 <= len(tables) <= _MOST_STEPS:
        raise InputError(f"a lesson has from 1 to {_MOST_STEPS} steps, each under a line [[step]]")
    data_named_in(fields)
    fields.text("model")
    folder = DataFolder(path.parent)
    steps = []
    for number, table in enumerate(tables):
        with mistakes_in(step_name(number, table.get("title") if isinstance(table, dict) else None)):
            steps.append(_step_from(Fields(table, _STEP_FIELDS, "a step"), fields, folder))
    return Lesson(
        key=key or hashlib.sha256(content).hexdigest(),
        title=title,
        about=fields.text("about"),
        steps=tuple(steps),
        path="" if key else str(path),
    )


def step_name(number: int, title: object) -> str:
    if isinstance(title, str) and title:
        return f"step {number + 1} ({shorten(title, _WIDEST_TITLE)})"
    return f"step {number + 1}"


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"could not be read: {error.strerror}") from None
    if len(content) > _LARGEST_FILE:
        raise InputError(f"a lesson can be at most {_LARGEST_FILE:,} bytes long")
    return content


def _parsed(content: bytes) -> object:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("a lesson must be saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{error}. Text goes in straight quotes, and each step begins with [[step]]") from None


def _title(fields: Fields) -> str:
    title = fields.required_text("title")
    if width(title) > _WIDEST_TITLE:
        raise InputError(f"a title can be at most {_WIDEST_TITLE} characters long")
    return title


def _step_from(fields: Fields, heading: Fields, folder: DataFolder) -> Step:
    own_data = data_named_in(fields)
    model = fields.text("model")
    if not model and not own_data:
        model = heading.text("model")
    recipe = recipe_from(fields, own_data or data_named_in(heading) or CLASSROOM, model)
    goal = conditions_from(fields.given.get("goal", {}), "goal")
    question = _question_from(fields)
    hints = tuple(map(_hint_from, fields.items("hints")))
    allowed = {one_of(kind, CHANGES, "allow") for kind in fields.items("allow")}
    watched = tuple(one_of(name, MEASURES, "watch") for name in fields.items("watch"))
    if bool(goal) != bool(fields.text("task")):
        raise InputError("task and goal go together: the task says what to do, and the goal says when it is done")
    if not (goal or question) and fields.text("conclusion"):
        raise InputError("a conclusion needs a task or a question before it")
    if not (goal or question):
        fields.required_text("text")
    step = Step(
        title=_title(fields),
        scene=cache(partial(build_scene, recipe, folder)),
        picture=recipe.picture,
        best_line=recipe.best_line,
        continues=fields.flag("continues"),
        text=fields.text("text"),
        question=question,
        task=fields.text("task"),
        goal=goal,
        goal_fills_page=PICTURES[wanted_for("view", goal) or "plot"].fills_page,
        allowed=changes_asked_for(goal) | allowed,
        hints=hints,
        conclusion=fields.text("conclusion"),
        watched=watched,
        screens=_screens(fields, question, hints),
    )
    extra_rows = text_rows(step, _USUAL_WIDTH) - _MOST_TEXT_ROWS
    if extra_rows > 0:
        raise InputError(
            f"its words are {counted(extra_rows, 'line')} too long for a screen of 80x24, which has room for "
            f"{_MOST_TEXT_ROWS} at a time. Shorten them, or make two steps"
        )
    return step


def _question_from(fields: Fields) -> Question | None:
    if not {"question", "choices", "answer"} & fields.given.keys():
        return None
    text = fields.required_text("question")
    if measures.names_in(text):
        raise InputError("a question cannot quote a number in braces: put that in the step's text")
    choices = tuple(dict.fromkeys(_as_text(choice, "a choice") for choice in fields.items("choices")))
    if "choices" in fields.given and not (2 <= len(choices) <= _MOST_CHOICES and all(choices)):
        raise InputError(f'choices must list from 2 to {_MOST_CHOICES} answers, such as ["It rises", "It falls"]')
    if any(width(choice) > _WIDEST_CHOICE for choice in choices):
        raise InputError(f"a choice can be at most {_WIDEST_CHOICE} characters long")
    answer = _as_text(fields.given.get("answer", ""), "answer")
    return Question(text, choices, one_of(answer, choices, "answer") if answer and choices else answer)


def _as_text(value: object, what: str) -> str:
    if isinstance(value, int | float):
        return brief(number_from(value, what), 12)
    return text_from(value, what)


def _hint_from(table: object) -> StepHint:
    fields = Fields(table, ("when", "say"), "a hint")
    when = conditions_from(fields.given.get("when", {}), "when")
    if not when:
        raise InputError('a hint needs a condition, such as { when = { your_slope = { below = 0 } }, say = "…" }')
    return StepHint(when, fields.required_text("say"))


def _screens(fields: Fields, question: Question | None, hints: tuple[StepHint, ...]) -> tuple[tuple[str, ...], ...]:
    """Also checks the names that the texts quote."""
    text = fields.text("text")
    task = fields.text("task")
    screens = [(text, task), (_ROOM_FOR_WRONG_TURN, task), *((hint.text, task) for hint in hints)]
    longest_comparison = ""
    if question:
        screens.append((text, question.text))
        wrong_choices = [choice for choice in question.choices if choice != question.answer]
        prediction = max(wrong_choices, key=width, default="0" * LONGEST_PREDICTION)
        longest_comparison = record.comparison(prediction, question.answer)
    screens.append((longest_comparison, fields.text("conclusion") or text))
    for screen in screens:
        measures.names_in(" ".join(screen))
    return tuple(tuple(map(measures.with_room_for_numbers, screen)) for screen in screens)
