"""A lesson of random steps is refused in one line, or can be played with any keys."""

import json
import random
from pathlib import Path

import pytest

from tests.driving import Player
from tests.random_use.seeds import seeds
from tests.random_use.user import RandomUser, commands_of
from tests.report.mixes import FILTERS, FORMULAS, WEIGHTS, write_panel
from tests.states import from_sample
from tui_regress.base.errors import InputError
from tui_regress.commands import lesson_player
from tui_regress.commands.table import COMMANDS
from tui_regress.lessons import record
from tui_regress.lessons.checking import load_lesson_file
from tui_regress.lessons.measures import MEASURES
from tui_regress.lessons.pictures import PICTURES
from tui_regress.lessons.wrong_turns import CHANGES

DATA = [
    {},
    {"sample": "plane"},
    {"sample": "anscombe4"},
    {"sample": "penguins", "model": "body_mass_g ~ bill_length_mm * species"},
    {"sample": "penguins", "model": "sex ~ body_mass_g"},
    {"simulate": "n=2 beta=1,2 sigma=0"},
    {"file": "panel.csv", "model": "y ~ 1"},
    {"file": "panel.csv", "model": "lag(y) ~ x"},
    {"file": "panel.csv", "model": "y ~ arm"},
    *({"file": "panel.csv", "model": formula} for formula in FORMULAS[::2]),
]
SCENE = {
    "view": list(PICTURES),
    "line": ["best", "flat", [0, 0], [1e99, -1e99]],
    "best_line": ["shown", "hidden", "on request"],
    "filter": [*FILTERS[1:3], "row < 3", "row > 999"],
    "weights": [*WEIGHTS[2:4], "row"],
    "errors": ["hc1", "hc3", "newey-west"],
    "exclude": [1, [1, 2], list(range(1, 21))],
    "move": [{"row": 1, "y": 7.5}, {"row": 2, "y": 1e99}],
    "select": [1, 2, 11],
    "residuals": ["squares", "off"],
    "loss": ["absolute", "Huber", "perpendicular"],
    "pivot": ["zero", "mean"],
    "learning_rate": ["low", "high"],
    "continues": [True],
}
SETTINGS = {
    "view": list(PICTURES),
    "your_line": ["best", "not best"],
    "best_line": ["shown", "hidden"],
    "bands": ["shown"],
    "pivot": ["mean"],
    "loss": ["Huber"],
    "errors": ["hc3", "cluster"],
    "model": ["y ~ 1", "y ~ log(x)"],
    "predictor": ["x", "z"],
    "x_axis": ["z"],
    "selected": [2],
    "excluded": [2],
}
ODD_VALUES = ["", "\0\x1b[2J", "{nothing}", "世界 " * 200, -1, 0.5, 10**18, True, [], {}, [[1]], {"below": "x"}]


def in_toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {in_toml(each)}" for name, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(in_toml, value)) + "]"
    return json.dumps(value)


def condition(chance):
    if chance.random() < 0.3:
        name = chance.choice(list(SETTINGS))
        return {name: chance.choice(SETTINGS[name])}
    limit = {chance.choice(["above", "below", "at_least"]): chance.choice([-1, 0, 1, 3, 100])}
    return {chance.choice(list(MEASURES)): limit}


def random_step(data, chance):
    def words():
        return f"It is {{{chance.choice(['', 'first_'])}{chance.choice(list(MEASURES))}}}."

    step = {"title": "Look", "text": chance.choice(["Here.", words()]), **data}
    step |= {name: chance.choice(values) for name, values in SCENE.items() if chance.random() < 0.15}
    step["watch"] = chance.sample(list(MEASURES), 3)
    if chance.random() < 0.8:
        step |= {"task": "Do it.", "goal": condition(chance), "allow": chance.sample(list(CHANGES), 4)}
        step |= {"hints": [{"when": condition(chance), "say": words()}], "conclusion": words()}
    if chance.random() < 0.3:
        step |= {"question": "What?", **chance.choice([{"answer": words()}, {"choices": ["a", 2], "answer": 2}, {}])}
    if chance.random() < 0.1:
        step[chance.choice(list(step))] = chance.choice(ODD_VALUES)
    return step


def lesson_of(steps):
    """None if it is refused."""
    lines = ['title = "Random"']
    for step in steps:
        lines += ["[[step]]", *(f"{name} = {in_toml(value)}" for name, value in step.items())]
    Path("lesson.toml").write_text("\n".join(lines))
    try:
        return load_lesson_file("lesson.toml")
    except InputError as error:
        assert "\n" not in str(error)
        return None


@pytest.mark.parametrize("seed", seeds(9))
def test_a_random_lesson(seed):
    chance = random.Random(seed)
    write_panel()
    data = DATA[seed % len(DATA)]
    steps = [{"title": "First", "text": "Here.", **data}]
    for _ in range(8):
        step = random_step(data, chance)
        if lesson_of([steps[-1] | {"continues": False}, step]):
            steps.append(step)

    lesson = lesson_of(steps)
    player = Player(lesson_player.start(lesson, from_sample()))
    user = RandomUser(player, chance)
    for number in range(len(steps)):
        player.state = lesson_player.go_to(lesson, number, player.state)
        for command in [*commands_of("enter")[-1:], *chance.choices(COMMANDS, k=4), *commands_of("enter")[-1:]]:
            assert "\x1b" not in player.screen
            user.run(command)
    assert record.record_lines(player.state.lessons_played[-1])
