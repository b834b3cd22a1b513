"""A file that is refused at launch is offered the menu that O shows."""

import pytest

from tests.terminal_driver import APP, CTRL_C, DOWN, ESCAPE, READY, Terminal, shell

QUESTION = "How should this be read?"


@pytest.fixture(autouse=True)
def ambiguous_dates(tmp_path):
    (tmp_path / "days.csv").write_text("when,y\n01/02/2024,1\n02/03/2024,4\n03/04/2024,2\n")


def test_the_menu_is_the_one_that_opening_from_the_app_shows():
    with Terminal([*APP, "days.csv"]) as terminal:
        at_launch = terminal.sees(QUESTION).settle().screen.splitlines()
    with Terminal() as terminal:
        in_app = terminal.sees(READY).send("O\rdays.csv\r").sees(QUESTION).settle().screen.splitlines()
    drawn_rows = [row for row, line in enumerate(at_launch) if line.strip()]
    assert len(drawn_rows) > 5
    assert [at_launch[row] for row in drawn_rows] == [in_app[row] for row in drawn_rows]


@pytest.mark.parametrize("script", ["APP days.csv", "cat days.csv | APP"])
def test_the_chosen_remedy_opens_the_data(script):
    flags = set()
    for keys in ("\r", DOWN + "\r"):
        with shell(script) as terminal:
            assert terminal.sees(QUESTION).send(keys).sees(READY).send("q").ends() == 0 and terminal.is_restored
            flags |= {word for word in terminal.last_words.split() if word.startswith("--")}
    assert len(flags) == 2


@pytest.mark.parametrize("key", [ESCAPE, CTRL_C, ESCAPE + "\r"])
def test_cancelling_leaves_the_refusal(key):
    with Terminal([*APP, "days.csv"]) as terminal:
        terminal.sees(QUESTION).resize(30, 8)
        assert terminal.settle().send(key).ends() == 1 and terminal.is_restored
        assert "days.csv" in terminal.last_words
