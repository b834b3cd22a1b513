"""The theme follows what the terminal says of its background."""

import pytest

from tests.terminal_driver import APP, READY, Terminal
from tui_regress.base.terminal_style import Rgb
from tui_regress.draw.palette import DARK, LIGHT
from tui_regress.ui.background import QUESTION
from tui_regress.ui.input_parser import BACKGROUND_ANSWER, InputParser

WHITE = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"


def your_colour(palette):
    return "38;2;{};{};{}".format(*palette.yours.rgb).encode()


@pytest.mark.parametrize(
    ("answer", "colour"),
    [
        (WHITE, Rgb(255, 255, 255)),
        ("\x1b]11;rgb:1E/20/f\x07", Rgb(30, 32, 255)),
        ("\x1b]11;rgba:0000/8080/0000/ffff\x07", Rgb(0, 128, 0)),
    ],
)
def test_an_answer_is_read_however_it_is_torn_and_is_never_taken_for_keys(answer, colour):
    for cut in range(2, len(answer)):
        parser = InputParser()
        assert parser.feed(answer[:cut], 1.0) + parser.feed(answer[cut:] + "w", 1.2) == [BACKGROUND_ANSWER, "w"]
        assert parser.background == colour


def test_a_garbled_answer_is_ignored():
    assert InputParser().feed("\x1b]11;rgb:zz\x07w", 1.0) == ["w"]


def test_the_first_frame_does_not_wait_and_a_late_answer_repaints_it():
    with Terminal(COLORTERM="truecolor", COLORFGBG=None) as terminal:
        assert your_colour(DARK) in terminal.sees(READY).output and QUESTION.encode() in terminal.output
        terminal.send(WHITE).until(lambda: your_colour(LIGHT) in terminal.output, "the light theme")
        assert terminal.send("q").ends() == 0 and "rgb:" not in terminal.last_words


def test_a_forced_theme_stays():
    with Terminal([*APP, "--theme", "light"], COLORTERM="truecolor") as terminal:
        terminal.sees(READY).send("\x1b]11;rgb:0000/0000/0000\x07w").sees("0.3500")
        assert your_colour(LIGHT) in terminal.output and your_colour(DARK) not in terminal.output


def test_a_console_is_not_asked():
    with Terminal(TERM="linux") as terminal:
        assert QUESTION.encode() not in terminal.sees(READY).output


def test_the_slopes_error_follows_the_first_frame_with_no_key():
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        assert "3.097 to 4.768" in terminal.sees("se 0.4155").settle().screen
