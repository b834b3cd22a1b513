"""A teacher's own lesson file: playing it, its mistakes, and what it may read."""

import random
import re

import pytest

from tests.driving import Player
from tests.states import from_file, from_sample
from tui_regress.base.errors import InputError
from tui_regress.commands import lesson_player
from tui_regress.lessons import record
from tui_regress.lessons.catalogue import template
from tui_regress.lessons.checking import load_lesson_file
from tui_regress.lessons.goals import GOAL_NAMES
from tui_regress.lessons.scenes import SCENE_FIELDS
from tui_regress.lessons.wrong_turns import CHANGES
from tui_regress.storage.saved import encode

PUPILS = "name,span,height\nA,150,152\nB,155,154\nC,160,163\nD,166,165\nE,171,173\nF,180,176\n"
HEADING = 'title = "Arms"\nfile = "class.csv"\nmodel = "height ~ span"\n[[step]]\ntitle = "Look"\ntext = "Here."\n'
TASK = 'task = "Do it."\n'


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "class.csv").write_text(PUPILS)
    return folder


def loaded(folder, text):
    path = folder / "lesson.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_lesson_file(str(path))


def playing(folder, text):
    return Player(lesson_player.start(loaded(folder, text), from_sample()))


@pytest.mark.parametrize("on_own_data", [False, True])
def test_the_template_plays_as_it_is_and_on_other_data(folder, on_own_data):
    text = template().decode()
    if on_own_data:
        text = text.replace('sample = "cars"', 'file = "class.csv"').replace("dist ~ speed", "height ~ span")
    player = playing(folder, text)
    best = player.hand.place_of(player.hand.bowl.best)
    player.press("=").enter(f"{best.slope * 1.01} {best.height}").press(
        "enter enter 3 enter o enter enter down enter i x"
    )
    lines = record.record_lines(player.state.lesson.progress)
    assert "3 of 3 tasks done" in lines[0]
    assert lines[2] == f"   You said: 3. It was: {best.slope:#.4g}."
    assert lines[4] == "   You said: Yes. So it was."


def test_the_app_opens_a_lesson_file(folder):
    loaded(folder, HEADING)
    player = Player().press("O enter").enter(str(folder / "lesson.toml"))
    assert "1/1 Look" in player.screen and "✓" not in player.screen and "enter next" in player.screen
    assert "1/1 Look" in player.press("Q Q").screen


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('veiw = "plot"', 'Did you mean "view"? The choices are: title, file,'),
        ('view = "graph"', 'view cannot be "graph". The choices are: fit, model,'),
        ('sample = "car"', 'Did you mean "cars"?'),
        ('sample = "cars"\nfile = "class.csv"', "give file or sample, not both"),
        ('file = "none.csv"', 'there is no file "none.csv" beside the lesson'),
        ('file = "clas.csv"', 'Did you mean "class.csv"?'),
        ('select = "Jo"', "select takes a row's number"),
        (TASK + 'goal = { your_mse = "< 3" }', "a limit such as { below = 3 }"),
        ('model = "height ~ spam"', "span"),
        ('simulate = "n=1000000"', "at most 100,000 values"),
        ("select = 7", "select names row 7, but the rows run from 1 to 6"),
        ("exclude = [0]", "counted from 1"),
        ("move = { row = 1 }", "move needs a row and its new y"),
        (
            'model = "lag(height) ~ span"\nmove = { row = 2, y = 1 }',
            "move needs a response that is a column of numbers",
        ),
        ("line = [1, nan]", "the intercept must be a number"),
        ('line = "mine"', 'line must be "best", "flat", or [slope, intercept]'),
        ('model = "height ~ poly(span, 2)"\nbest_line = "hidden"', "needs a model that is a straight line"),
        ('view = "model"\nbest_line = "hidden"', "would give the best line away"),
        ("continues = true", "needs a step before it"),
        (TASK, "task and goal go together"),
        (TASK + 'goal = "mse < 3"', "goal must be a table"),
        (TASK + "goal = { mse = { below = 3 } }", "The choices are: your_slope, your_intercept, your_mse,"),
        (TASK + "goal = { your_mse = { under = 3 } }", "The choices are: above, below, at_least, at_most, equals"),
        (TASK + "goal = { your_mse = { above = 5, below = 3 } }", "can never be both"),
        (TASK + "goal = { your_mse = { below = 300 } }", "met before the student does anything"),
        (TASK + "goal = { best_slope = { below = 0 } }", "can only change if the step allows it"),
        (TASK + "goal = { true_slope = 2 }", "true_slope has no value for this data"),
        (TASK + 'goal = { predictor = "age" }', "The choices are: name, span, height"),
        (TASK + 'goal = { your_line = "best" }\nbest_line = "hidden"', 'Give best_line = "on request"'),
        (TASK + 'goal = { view = "model" }\nconclusion = "{slope}"', 'a name in braces cannot be "slope"'),
        (TASK + 'goal = { view = "model" }\nconclusion = "{shuffle_p}"', "needs a goal such as shuffles"),
        (TASK + f'goal = {{ view = "model" }}\nconclusion = "{"word " * 150}"', "2 lines too long"),
        ('question = "Which?"\nchoices = ["a", "b"]\nanswer = "c"', "The choices are: a, b"),
        ('choices = ["a", "b"]', "question is missing"),
        ('hints = [{ say = "No." }]', "a hint needs a condition"),
    ],
)
def test_a_mistake_gets_its_step_its_cause_and_the_choices(folder, lines, message):
    with pytest.raises(InputError) as refusal:
        loaded(folder, HEADING + lines)
    assert "lesson.toml: step 1 (Look): " in str(refusal.value) and message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "title is missing"),
        ('title = "A"', "from 1 to 100 steps"),
        ('title = "A"\n\ntext = here', "line 3"),
        (b'title = "\xe9"', "UTF-8"),
        ("a = " + "[" * 5000, "straight quotes"),
        ("#" * 300_000, "at most 200,000 bytes"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_lesson(folder, text, message):
    with pytest.raises(InputError, match=message):
        loaded(folder, text)


def test_long_text_gets_more_rows_and_shows_whole(folder):
    text = " ".join(f"word{number}" for number in range(85))
    assert text in playing(folder, HEADING.replace("Here.", text)).words


def test_text_stays_text(folder):
    text = r"\u001b[2J [bold] {0.__class__} { } %s $(ls)"
    player = playing(folder, HEADING.replace("Here.", text) + f'question = "{text}"').press("enter 1 enter")
    assert r"\x1b[2J [bold] {0.__class__} { } %s $(ls)" in player.screen
    assert "\x1b" not in "".join(record.record_lines(player.state.lesson.progress))


def test_a_saved_exploration_brings_its_model_and_edits_to_each_step(folder):
    state = Player(from_file(folder / "class.csv", "span ~ height")).press("x").state
    (folder / "work.json").write_bytes(encode(state, folder))
    step = '[[step]]\ntitle = "Look"\ntext = "Here."\n'
    for each in loaded(folder, f'title = "A"\nfile = "work.json"\n{step}{step}').steps:
        request = each.scene().doc.request
        assert request.formula.text == "span ~ height" and request.edited_rows.excluded == [1]


def test_only_the_lessons_own_folder_is_read(folder):
    outside = folder.parent / "private.csv"
    outside.write_text(PUPILS)
    (folder / "link.csv").symlink_to(outside)
    (folder / "work.json").write_bytes(encode(from_file(outside), folder))
    for name in ("../private.csv", outside.as_posix(), "link.csv", "work.json"):
        with pytest.raises(InputError, match="outside the lesson's folder"):
            loaded(folder, HEADING.replace("class.csv", name))


def test_the_guide_names_every_field_goal_and_change(request):
    guide = (request.config.rootpath / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert not [name for name in (*SCENE_FIELDS, *GOAL_NAMES, *CHANGES) if f"`{name}`" not in guide]


VALUES = [
    *("0", "-1", "2", "2.5", "1e99", "nan", "inf", "9" * 400, "true", "2020-01-01", "[]", "[[1]]", "[1, 2]", "{}"),
    *(
        '""',
        '"best"',
        '"hidden"',
        '"map"',
        '"3d"',
        '"span"',
        '"name"',
        '"height ~ 1"',
        '"height ~ name"',
        '"span > 999"',
    ),
    *('"\\u0000"', '"{t}"', '"n=1"', '"absolute"', '"-span"', "{ below = 1 }", "{ row = 2, y = 1e99 }"),
]


def mutated(draw):
    lines = (
        template().decode().replace('sample = "cars"', 'file = "class.csv"').replace("dist ~ speed", "height ~ span")
    )
    lines = [line for line in lines.splitlines() if line and not line.startswith("#")]
    for _ in range(draw.randint(1, 2)):
        at = draw.randrange(len(lines))
        value = draw.choice(VALUES)
        match draw.randrange(4):
            case 0:
                del lines[at]
            case 1:
                lines[at] = re.sub("=.*", lambda _, value=value: f"= {value}", lines[at], count=1)
            case 2:
                lines.insert(at + 1, f"{draw.choice(SCENE_FIELDS)} = {value}")
            case _:
                lines[-2] = f"goal = {{ {draw.choice(GOAL_NAMES)} = {value} }}"
    return "\n".join(lines)


def test_a_damaged_lesson_is_refused_in_one_line_or_plays(folder):
    draw = random.Random(3)
    played = 0
    for _ in range(150):
        try:
            player = playing(folder, mutated(draw))
        except InputError as error:
            assert "\n" not in str(error)
            continue
        played += 1
        for keys in ("w enter", "enter enter o enter", "enter enter x"):
            assert player.press(keys).screen
    assert played >= 5
