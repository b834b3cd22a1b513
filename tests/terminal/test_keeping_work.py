"""Autosaving, and what happens when the disk or the memory runs out."""

import re
import sys

import numpy as np
import pytest

from tests.live import Live
from tests.states import from_columns, from_sample
from tests.terminal_driver import APP, READY, Terminal, autosaved_files, resumed_report, shell
from tui_regress.base.errors import InputError
from tui_regress.base.paste import PASTE
from tui_regress.base.records import replace
from tui_regress.commands import dispatch
from tui_regress.regression import fitting
from tui_regress.state.effects import Task
from tui_regress.ui import session

DATA = "a,b,y\n" + "".join(f"{k},{k * k % 7},{k * 5 % 11}\n" for k in range(20))
# The app, in which a fit that uses the column b runs out of memory.
SHORT_OF_MEMORY = """
from tui_regress import cli
from tui_regress.regression import fitting
prepare = fitting.prepare
def greedy(table, recipe, rows):
    if "b" in recipe.columns:
        raise MemoryError
    return prepare(table, recipe, rows)
fitting.prepare = greedy
cli.main()
"""


def formula_keys(text):
    return ["F", "end", "ctrl+u", PASTE + text, "enter"]


@pytest.fixture
def data_file(tmp_path):
    (tmp_path / "data.csv").write_text(DATA)
    return "data.csv"


@pytest.fixture(params=[50, 60_000], ids=["small", "in the background"])
def state(request):
    a, b, noise = np.random.default_rng(0).normal(size=(3, request.param))
    return from_columns("y ~ a", a=a, b=b, y=a + noise)


@pytest.fixture
def no_memory_for_b(monkeypatch):
    prepare = fitting.prepare

    def greedy(table, recipe, rows):
        if "b" in recipe.columns:
            raise MemoryError
        return prepare(table, recipe, rows)

    monkeypatch.setattr(fitting, "prepare", greedy)


@pytest.mark.parametrize("glance", ["q", "3q"])
def test_a_formula_survives_opening_the_file_and_quitting_untouched(glance, data_file):
    with Terminal([*APP, data_file]) as terminal:
        assert terminal.sees(READY).send("F\x05\x15a ~ b + y\r").sees("a ~ b + y").send("q").ends() == 0
    with Terminal([*APP, data_file]) as terminal:
        assert terminal.sees(READY).send(glance).ends() == 0
    assert "a ~ b + y" in resumed_report()


def test_work_survives_opening_its_data_again_from_inside_the_app():
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        terminal.sees(READY).send("x").sees("row 1 excluded").send("Osample cars\r").sees("50 rows").settle(1.0)
        assert terminal.send("q").ends() == 0
    assert "1 row excluded" in resumed_report()


def test_taking_back_resumed_work_is_kept_too():
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        terminal.sees(READY).send("xq").ends()
    with Terminal([*APP, "--resume"]) as terminal:
        terminal.sees("row 1 excluded").send("xq").ends()
    report = resumed_report()
    assert "dist ~ speed" in report and "excluded" not in report


def test_a_failed_autosave_is_retried_and_its_warning_stays_until_then(tmp_path):
    (tmp_path / "state").write_text("a file where the folder should be")
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        terminal.sees(READY).send("x").sees("not being kept")
        assert "not being kept" in terminal.send("f").sees("least-squares").screen
        assert "not being kept" in terminal.send("3").sees("Findings").screen
        (tmp_path / "state").unlink()
        terminal.until(lambda: "not being kept" not in terminal.screen, "the warning go")
        assert len(autosaved_files(tmp_path)) == 1
    assert "1 row excluded" in resumed_report()


def test_the_exit_text_says_what_is_unsaved(tmp_path):
    (tmp_path / "state").write_text("a file where the folder should be")
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        assert terminal.sees(READY).send("x. \x1b[A q").ends() == 0
        assert "Your work was not kept" in terminal.last_words and "--resume" not in terminal.last_words
        assert "Unsaved in cars: excluded rows, moved points" in terminal.last_words


def test_the_command_printed_after_a_hang_up_on_piped_data_works(data_file, tmp_path):
    with shell(f"exec APP 2>errors < <(cat {data_file})") as terminal:
        terminal.sees(READY).send("x").sees("row 1 excluded").hang_up()
        assert terminal.process.wait(30) == 129
    command = (tmp_path / "errors").read_text().splitlines()[-1]
    with shell(command.replace("COMMAND", f"cat {data_file}").replace("tui-regress", "APP")) as terminal:
        assert "piped data" in terminal.sees("row 1 excluded").screen


def test_a_model_that_runs_out_of_memory_gives_way_to_the_previous_one(state, no_memory_for_b):
    live = Live(state).settle().turn("x", *formula_keys("y ~ a + b"))
    assert "b" not in live.session.work_to_save(live.state).request.formula.columns
    live.settle()
    assert "not enough memory" in live.screen
    assert live.state.request.formula.text == "y ~ a" and len(live.state.request.edits.excluded) == 1
    assert "Models tried" in live.turn("2").settle().screen and live.state.tried == ("y ~ a",)


def test_a_first_state_that_cannot_be_fitted_names_the_way_out(state, no_memory_for_b):
    doomed = from_columns("y ~ b", b=state.doc.table.column("b").values, y=state.doc.table.column("y").values)
    with pytest.raises(InputError, match=r"^y ~ b cannot be fitted \(not enough memory\).*another formula$"):
        Live(doomed).settle()


def test_an_opened_state_that_cannot_be_fitted_leaves_the_previous_one(state, no_memory_for_b, monkeypatch):
    doomed = from_columns("y ~ b", b=state.doc.table.column("b").values, y=state.doc.table.column("y").values)
    opening = Task("Opening", lambda: lambda _: doomed)
    monkeypatch.setattr(dispatch, "action_for", lambda *_: lambda now: replace(now, effect=opening))
    live = Live(state).settle().turn("O").settle()
    assert live.state.request == state.request and "another formula" in live.screen


@pytest.mark.parametrize("in_task", [False, True])
def test_a_command_that_runs_out_of_memory_changes_nothing(in_task, monkeypatch):
    def greedy(*_):
        raise MemoryError

    live = Live(from_sample("cars")).turn("x")
    doc = live.state.doc
    command = (lambda now: replace(now, effect=Task("Opening", greedy))) if in_task else greedy
    monkeypatch.setattr(dispatch, "action_for", lambda *_: command)
    assert "not enough memory" in live.turn("w").settle().screen and live.state.doc == doc


def test_a_frame_that_runs_out_of_memory_goes_back_to_one_that_did_not(monkeypatch):
    compose = session.compose

    def greedy(state, *rest):
        if state.view.page == "Check" or state.doc.loss != "squared":
            raise MemoryError
        return compose(state, *rest)

    monkeypatch.setattr(session, "compose", greedy)
    live = Live(from_sample("cars")).settle().turn("x", "3").settle()
    assert "not enough memory for the Check view" in live.screen and "row 1 excluded" in live.screen
    assert "not enough memory" in live.turn("L").settle().screen and "row 1 excluded" in live.screen
    assert live.state.doc.loss == "squared"


def test_resuming_works_after_running_out_of_memory(data_file):
    command = [sys.executable, "-c", SHORT_OF_MEMORY]
    with Terminal([*command, data_file, "y ~ a"]) as terminal:
        terminal.sees(READY).send("xF\x05\x15y ~ a + b\r").sees("not enough memory")
        assert terminal.send("q").ends() == 0
    with Terminal([*command, "--resume"], size=(120, 24)) as terminal:
        assert "y against a" in terminal.sees("row 1 excluded").screen


def test_a_resumed_state_that_cannot_be_fitted_is_refused_in_a_line_and_its_way_out_works(data_file):
    with Terminal([*APP, data_file, "y ~ b"]) as terminal:
        terminal.sees(READY).send("xq").ends()
    command = [sys.executable, "-c", SHORT_OF_MEMORY, "--resume"]
    with Terminal(command) as terminal:
        assert terminal.ends() == 1 and terminal.is_restored
        (line,) = re.sub(r"\x1b\[[?\d]*[hl]", "", terminal.last_words).splitlines()
        assert "not enough memory" in line and "another formula" in line
    with Terminal([*command, "y ~ a"], size=(120, 24)) as terminal:
        assert "y against a" in terminal.sees("row 1 excluded").screen
