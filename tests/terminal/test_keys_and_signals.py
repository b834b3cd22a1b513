"""In a real pseudo-terminal: bunched keys, prompt quitting, and giving the terminal back as it was."""

import base64
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import termios
import threading
import tty

import numpy as np
import polars as pl
import pytest

from tests.terminal_driver import APP, CTRL_C, CTRL_Z, DOWN, ESCAPE, READY, Terminal, autosaved_files, environment

# Keeps every fit of an interaction inside LAPACK for good. It can be cancelled only if `reports_progress` is set.
ENDLESS_FIT = """
import numpy as np
from tui_regress.base.progress import tick
from tui_regress.regression import fitting
prepare = fitting.prepare
reports_progress = False
def held_up(table, recipe, rows):
    while "*" in recipe.formula.text:
        np.linalg.qr(np.random.default_rng(0).normal(size=(1500, 600)))
        if reports_progress:
            tick(0.5)
    return prepare(table, recipe, rows)
fitting.prepare = held_up
"""
MAIN = "import tui_regress.cli\ntui_regress.cli.main()"


@pytest.fixture
def large_file(tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 40_000))
    pl.DataFrame({"a": a, "b": b, "y": a + noise}).write_csv(tmp_path / "large.csv")
    return "large.csv"


def test_esc_then_enter_never_confirms_overwriting(tmp_path):
    (tmp_path / "mine.txt").write_text("precious")
    with Terminal() as terminal:
        terminal.sees(READY).send("e\r\x05\x15mine.txt\r").sees("Overwrite it").send(DOWN).settle()
        assert terminal.send(ESCAPE + "\r").settle().send(CTRL_C).ends() == 0
    assert (tmp_path / "mine.txt").read_text() == "precious"


def test_keys_bunched_behind_esc_all_arrive():
    with Terminal() as terminal:
        terminal.sees(READY).send("?").sees("Keys").send(ESCAPE + ESCAPE + "w").sees("0.3500")
        terminal.send(" " + ESCAPE + DOWN).settle().send(ESCAPE + "O").sees("Open a file")
        terminal.send(ESCAPE + "[").settle(0.1).send("2").sees("Models tried")


def test_unknown_sequences_run_no_command():
    unknown = ["\x1b[27u", "\x1b[27;2;13~", "\x1b[117u", "\x1bOq", "\x1b]11;rgb:00/00/00\x07", "\x1bP>|xterm(3)\x1b\\"]
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        before = terminal.sees(READY).send("x").sees("row 1 excluded").settle().screen.splitlines()[:-1]
        assert terminal.send("".join(unknown)).settle().screen.splitlines()[:-1] == before
        assert terminal.send("q").ends() == 0 and "--exclude 1" in terminal.last_words


@pytest.mark.parametrize(("pause", "key"), [(0.0, CTRL_C), (1.3, "q")])
def test_quitting_after_a_paste_with_no_end_mark(pause, key):
    with Terminal() as terminal:
        assert terminal.sees(READY).send("\x1b[200~nRx").settle(pause).send(key).ends() == 0
        assert terminal.is_restored and "noise" not in terminal.last_words


@pytest.mark.parametrize("keys", [CTRL_C, "qq"])
def test_quitting_does_not_wait_for_a_slow_fit(keys, large_file, tmp_path):
    with Terminal([sys.executable, "-c", ENDLESS_FIT + MAIN, large_file, "y ~ a"]) as terminal:
        terminal.sees(READY).send("x").sees("row 1 excluded").send("F\x05\x15y ~ a * b\r").sees("Working")
        assert terminal.send(keys).ends() == 0 and terminal.is_restored
        assert "--exclude 1" in terminal.last_words
    (path,) = autosaved_files(tmp_path)
    assert '"formula": "y ~ a"' in path.read_text()


def test_quitting_does_not_wait_for_the_first_fit(large_file):
    with Terminal([sys.executable, "-c", ENDLESS_FIT + MAIN, large_file, "y ~ a * b"]) as terminal:
        assert terminal.sees("Working").send(CTRL_C).ends() == 0
        assert "had not finished" in terminal.last_words and "tui-regress large.csv 'y ~ a" in terminal.last_words


def test_explore_says_that_it_is_finishing_a_slow_fit_and_can_be_interrupted(large_file):
    script = ENDLESS_FIT + "reports_progress = True\nimport tui_regress\ntui_regress.explore('large.csv', 'y ~ a * b')"
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.sees("Working").send(CTRL_C).sees("Ctrl+C cancels").settle()
        assert terminal.send(CTRL_C).ends() == -signal.SIGINT and "KeyboardInterrupt" in terminal.last_words


def test_ctrl_c_cuts_a_slow_export_short_and_leaves_no_draft(tmp_path):
    script = (
        "import time, tui_regress.exports as exports, tui_regress.base.progress as progress\n"
        "def endless():\n"
        "    while True:\n"
        "        progress.tick(0.5)\n"
        "        time.sleep(0.01)\n"
        "        yield b'row'\n"
        "write = exports.write_atomically\n"
        "exports.write_atomically = lambda path, _, *more, **named: write(path, endless(), *more, **named)\n"
    )
    with Terminal([sys.executable, "-c", script + MAIN]) as terminal:
        assert terminal.sees(READY).send("e\r\r").sees("Writing").send(CTRL_C).ends() == 0
        assert "export had not finished" in terminal.last_words
    assert not [path for path in tmp_path.iterdir() if path.is_file()]


def test_explore_leaves_the_process_as_it_found_it():
    script = """
import os, signal, sys, tui_regress
for number in (signal.SIGWINCH, signal.SIGTTOU, signal.SIGTERM):
    signal.signal(number, lambda *_: None)
def settings():
    return [signal.getsignal(number) for number in signal.valid_signals()], os.environ["LINES"], sys.getswitchinterval()
before = settings()
tui_regress.explore({"x": [1, 2, 3, 4], "y": [2, 1, 5, 4]})
print()  # the emulator has no second screen, so its cursor is where the app left it
print("same:", settings() == before)
print("heard", input())
"""
    with Terminal(["bash", "--norc", "-i"], PS1="ready> ", SCRIPT=script) as terminal:
        terminal.sees("ready> ").send(f'LINES=9 {sys.executable} -c "$SCRIPT"\n').sees(READY).send("q")
        terminal.sees("same: True").send(CTRL_Z).sees("Stopped").send("fg\n").settle().send("you\n").sees("heard you")
        assert "Traceback" not in terminal.last_words


def answer_late(terminal, seconds):
    """As over a slow link. Returns the timers, one for each answer."""
    timers = []

    def answer(text):
        timers.append(threading.Timer(seconds, terminal.send, [text]))
        timers[-1].start()

    terminal.emulator.write_process_input = answer
    return timers


def unread_input(terminal):
    tty.setraw(terminal.tty, termios.TCSANOW)
    os.set_blocking(terminal.tty, False)
    try:
        return os.read(terminal.tty, 1000)
    except BlockingIOError:
        return b""


@pytest.mark.parametrize("ending", ["q", "3q", signal.SIGTERM])
def test_no_answer_reaches_the_shell_after_an_early_end_on_a_slow_link(ending):
    with Terminal(size=(120, 40)) as terminal:
        answers = answer_late(terminal, 1.2)
        terminal.sees(READY)
        terminal.send(ending) if isinstance(ending, str) else terminal.process.send_signal(ending)
        terminal.ends()
        for answer in answers:
            answer.join()
        assert answers and unread_input(terminal) == b""


def test_no_answer_reaches_the_shell_after_ctrl_z_on_a_slow_link():
    with Terminal(["bash", "--norc", "-i"], size=(120, 40), PS1="ready> ") as terminal:
        answers = answer_late(terminal, 1.2)
        terminal.sees("ready> ").send(f"{shlex.join(APP)}\n").sees(READY).send("3" + CTRL_Z)
        terminal.until(lambda: b"Stopped" in terminal.output, "the shell")
        for answer in answers:
            answer.join()
        left_by_shell = terminal.settle().output.rpartition(b"ready> ")[2]
        terminal.send("\x15kill -9 %1\n").settle()
        assert answers and left_by_shell == b""


def test_an_exported_size_does_not_defeat_resizing():
    with Terminal(size=(100, 30), COLUMNS="80", LINES="24") as terminal:
        assert READY in terminal.sees(READY).settle().screen.splitlines()[29]
        terminal.resize(120, 40)
        terminal.until(lambda: READY in terminal.screen.splitlines()[39], "the hints on the last line")


@pytest.mark.skipif(not shutil.which("screen"), reason="GNU screen is not installed")
@pytest.mark.parametrize("wrapper", [[], ["env", "-u", "STY"], ["env", "TERM=xterm-256color"]])
def test_copying_inside_gnu_screen(wrapper, tmp_path_factory):
    sockets = tmp_path_factory.mktemp("s")
    sockets.chmod(0o700)
    report = subprocess.run([*APP, "--sample", "cars", "--report", "text"], env=environment(), capture_output=True)
    screen = ["screen", "-c", os.devnull, "-S", "copy"]
    try:
        with Terminal([*screen, *wrapper, *APP, "--sample", "cars"], SCREENDIR=str(sockets)) as terminal:
            terminal.sees(READY).send("e\t").until(lambda: b"\x1b]52;" in terminal.output, "the request").settle()
            copied = base64.b64decode(re.search(rb"\x1b]52;c;([^\a]*)\a", terminal.output)[1], validate=True)
            assert len(copied) > 768 and copied == report.stdout
            assert "clipboard: Text" in terminal.screen and not re.search("[A-Za-z0-9]{40}", terminal.screen)
    finally:
        subprocess.run([*screen, "-X", "quit"], env=environment(SCREENDIR=str(sockets)), capture_output=True)
