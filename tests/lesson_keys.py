"""The keys that do each step of the built-in lessons, and a player that starts at any step."""

from tests.driving import Player
from tests.states import from_sample
from tui_regress.commands import lesson_player
from tui_regress.lessons.catalogue import built_in_lesson


def formula(text):
    return "F ctrl+u " + " ".join("space" if char == " " else char for char in text) + " enter"


SOLUTIONS = {
    "least-squares": [
        "w*8 B*7",
        "m",
        "left*19",
        "o f",
        "r r b*5",
        "right*9",
        "g*45",
        "p g*12",
        "right",
        "w b f",
        "right right",
        "w*14",
        "space up*8",
        "space up*8",
        "n*30",
        "W*9",
        "}*5",
        "N*20",
        "L",
        "g*10",
        "L*3 f",
        "left*10",
        "3",
        "v right enter",
        "v s p e c i e s enter",
    ],
    "inference": ["N*5", "N space*5", "N space*10", "N y space*10", "N y space*10", "2", "v x 2 enter"],
    "uneven-spread": ["3", "c", "H down down enter", formula("log(spending) ~ log(income)")],
    "correlation": ["o", formula("I(dist/3) ~ speed"), formula("speed ~ dist"), "x"],
    "other-losses": ["left*18", "g*20", "L L", "L*3 f"],
    "symbols": ["}*5", "space up*8", "b*8", "w*5", "right", "right", "right"],
}
STEPS = [(name, number) for name, solutions in SOLUTIONS.items() for number in range(1, len(solutions) + 1)]


def predict(player):
    """The first choice, or 1, if the step asks."""
    progress = player.state.lesson.progress
    if progress.awaits_prediction:
        player.press("enter down enter" if progress.step.question.choices else "enter 1 enter")
    return player


def at_step(name, number, size=(80, 24)):
    """Steps are numbered from 1, as on screen."""
    return Player(lesson_player.go_to(built_in_lesson(name), number - 1, from_sample()), size)
