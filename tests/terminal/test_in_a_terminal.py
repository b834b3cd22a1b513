"""What only a real pseudo-terminal shows: pipes, signals, colours and bytes."""

import base64
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from tests.terminal_driver import (
    APP,
    DOWN,
    ESCAPE,
    LEFT,
    READY,
    RIGHT,
    UP,
    Terminal,
    autosaved_files,
    environment,
    resumed_report,
    shell,
)
from tui_regress.storage import autosave

MESSY = "Field notes;;\n\nplot;rain;yield\n" + "".join(f"p{k};{k},5;{k * 7 % 11},25\n" for k in range(12))


def test_a_key_sends_few_bytes_and_an_idle_app_sends_none():
    with Terminal(size=(120, 40)) as terminal:
        before = len(terminal.sees(READY).settle().output)
        assert len(terminal.send("w").sees("0.3500").settle().output) - before < 2000
        assert not terminal.read(1.5)
        assert b"\x1b[?1000h" not in terminal.output  # the mouse stays the terminal's


@pytest.mark.parametrize(("ending", "status"), [("q", 0), ("\x03", 0), ("F\x03", 0), (signal.SIGTERM, 143)])
def test_every_ending_restores_the_terminal_and_keeps_the_work(ending, status, tmp_path):
    with Terminal([*APP, "--sample", "cars"]) as terminal:
        terminal.sees(READY).send("ix").sees("row 49 excluded")
        terminal.send(ending) if isinstance(ending, str) else terminal.process.send_signal(ending)
        assert terminal.ends() == status and terminal.is_restored
        assert (
            "--resume" if status else "tui-regress --sample cars 'dist ~ speed' --exclude 49"
        ) in terminal.output.decode()
    (path,) = autosaved_files(tmp_path)
    assert (path.stat().st_mode & 0o77, path.parent.stat().st_mode & 0o77) == (0, 0)


def test_a_crash_keeps_the_work_and_prints_none_of_the_data(tmp_path):
    (tmp_path / "data.csv").write_text("name,x,y\nsecret1,1,2\nsecret2,2,7\nsecret3,3,5\n")
    script = (
        "import tui_regress.ui.session as session, tui_regress.cli as cli\n"
        "compose = session.compose\n"
        "def faulty(state, *rest):\n"
        "    return {}[state.doc.table.label(0)] if state.view.page == 'Rows' else compose(state, *rest)\n"
        "session.compose = faulty\n"
        "cli.main()"
    )
    with Terminal([sys.executable, "-c", script, "data.csv"]) as terminal:
        terminal.sees(READY).send("x6")
        assert terminal.ends() == 1 and terminal.is_restored
        assert "KeyError" in terminal.last_words and "secret" not in terminal.last_words
    assert next(autosave.copies()).saved.view.page == "Fit"
    assert "1 row excluded" in resumed_report()


@pytest.mark.parametrize("prelude", ["", "trap '' HUP;"])
def test_piped_work_survives_a_hang_up(prelude, tmp_path):
    (tmp_path / "messy.csv").write_text(MESSY)
    with shell(f"{prelude} exec APP < <(cat messy.csv)") as terminal:
        terminal.sees(READY).send(f"ix {UP} ").sees("1 moved").send("e\x1b[B\r\r").sees("Saved piped_data-fit.md")
        before = terminal.settle().screen.splitlines()[:-1]
        terminal.hang_up()
        assert terminal.process.wait(30) == 129
    with shell("cat messy.csv | APP --resume") as terminal:
        assert terminal.sees(READY).settle().screen.splitlines()[:-1] == before
    with shell("APP --resume") as terminal:
        assert terminal.ends() == 1 and "pipe the same data in again" in terminal.output.decode()


def test_a_killed_app_has_kept_its_edits_and_two_copies_keep_their_own(tmp_path):
    with Terminal([*APP, "--sample", "cars"]) as one, Terminal([*APP, "--sample", "cars"]) as other:
        one.sees(READY).send("x")
        other.sees(READY).send(".x").until(lambda: len(autosaved_files(tmp_path)) == 2, "two copies")
    assert {re.search(r'"excluded": \[\s*(\d)', path.read_text())[1] for path in autosaved_files(tmp_path)} == {
        "1",
        "2",
    }


def test_a_glance_at_the_classroom_hides_no_earlier_work(tmp_path):
    with Terminal() as terminal:
        assert terminal.sees(READY).send("q").ends() == 0
    assert not autosaved_files(tmp_path)


def test_the_lesson_resumes_in_another_run():
    with Terminal([*APP, "--lesson"]) as terminal:
        terminal.sees("1/25").send("\r\r").sees("3/25").send("q").ends()
    with Terminal([*APP, "--lesson"]) as terminal:
        assert "Walk downhill" in terminal.sees("3/25").screen


def test_a_teachers_lesson_runs_and_leaves_its_answers_in_the_terminal(tmp_path):
    step = '[[step]]\ntitle = "Guess"\nquestion = "The slope?"\nanswer = "{best_slope}"\n'
    (tmp_path / "own.toml").write_text(f'title = "Mine"\nsample = "cars"\n{step}')
    with Terminal([*APP, "own.toml"]) as terminal:
        terminal.sees("1/1 Guess").send("\r4\r").sees("It was: 3.932").send("q")
        assert terminal.sees("tui-regress own.toml goes on from step 1.").sees("You said: 4.").ends() == 0


def test_quitting_straight_after_an_export_finishes_it(tmp_path):
    with Terminal([*APP, "--simulate", "n=300000"]) as terminal:
        assert terminal.sees(READY).send("erows\r\rq").ends() == 0
    assert (tmp_path / "simulation-rows.csv").read_text().count("\n") == 300_001


def test_the_clipboard_is_reached_by_osc_52():
    with Terminal() as terminal:
        terminal.sees(READY).send("e\t").sees("clipboard: Text").settle()
        assert b"Coefficients:" in base64.b64decode(re.search(rb"\x1b]52;c;([^\a]*)", terminal.output)[1])


@pytest.mark.parametrize(
    ("settings", "allowed"),
    [
        ({"NO_COLOR": "1"}, r"[0127;]*"),
        ({"TERM": "linux"}, r"([0127]|[34][0-7]|;)*"),
        ({"TERM": "xterm"}, r"([0127]|(3|4|9|10)[0-7]|;)*"),
    ],
)
def test_only_colours_that_the_terminal_has_are_used(settings, allowed):
    with Terminal(**settings) as terminal:
        terminal.sees(READY).send("w23456?").sees("Keys")
        assert all(re.fullmatch(allowed, codes) for codes in re.findall(r"\x1b\[([\d;]*)m", terminal.output.decode()))
        assert settings.get("TERM") != "linux" or not re.search("[\u2800-\u28ff╭◉]", terminal.output.decode())


@pytest.mark.parametrize(
    ("flags", "settings"), [(["--ascii"], {}), ([], {"LANG": "C"}), ([], {"LANG": None}), ([], {"LC_ALL": "POSIX"})]
)
def test_every_byte_is_ascii_when_it_must_be(flags, settings, tmp_path):
    (tmp_path / "data.csv").write_text("größe,重さ\n1,2\n2,7\n3,5\n4,9\n", encoding="utf-8")
    with Terminal([*APP, "data.csv", *flags], **settings) as terminal:
        terminal.sees(READY)
        for key in "234561?":
            terminal.send(key).settle(0.1)
        assert terminal.send("qq").ends() == 0 and terminal.output.isascii()


def test_a_dumb_terminal_gets_the_report():
    with Terminal(TERM="dumb") as terminal:
        assert terminal.ends() == 0 and b"Coefficients" in terminal.output and b"\x1b" not in terminal.output


def test_stray_bytes_pastes_and_a_torn_arrow_run_no_command():
    with Terminal() as terminal:
        terminal.sees(READY).send(b"\xff\xc3w").sees("0.3500").send("\x1b[200~nRq\x1b[201~")
        for pieces in ((ESCAPE, "[", "B"), (ESCAPE + "[", "B"), (ESCAPE, "[C")):
            for piece in pieces:
                terminal.send(piece).settle(0.25)
        assert "y = 0.35 x + 3.2 " in terminal.sees("row 2").screen and "noise ×" not in terminal.screen


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; true', "sh"]])
def test_suspend_and_come_back(wrapper):
    with Terminal(["bash", "--norc", "-i"], PS1="ready> ") as terminal:
        terminal.sees("ready> ").send(f"{shlex.join([*wrapper, *APP])}\n").sees(READY).send("w").sees("0.3500")
        terminal.send("\x1a").until(lambda: b"Stopped" in terminal.output, "the shell")
        terminal.emulator.reset()
        terminal.send("fg\n").sees("Loss of every line").send("w").sees("0.4000").send("q")
        terminal.until(lambda: b"To reproduce" in terminal.output, "the end")
        assert terminal.settle().send("exit\n").ends() == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_inside_tmux(tmp_path):
    tmux = ["tmux", "-S", str(tmp_path / "socket"), "-f", os.devnull]
    try:
        with Terminal([*tmux, "new-session", shlex.join(APP)], size=(100, 30)) as terminal:
            assert "y = 0.78556 x + 1.2927" in terminal.sees(READY).send("f").sees("least-squares").screen
    finally:
        subprocess.run([*tmux, "kill-server"], env=environment(), capture_output=True)


def test_explore_from_python_returns_the_edited_fit():
    script = "import tui_regress; print('n is', tui_regress.explore({'x': [1, 2, 3, 4], 'y': [2, 1, 5, 4]}).n)"
    with Terminal([sys.executable, "-c", script]) as terminal:
        assert terminal.sees(READY).send("xq").ends() == 0 and b"n is 3" in terminal.output


@pytest.mark.parametrize("seed", range(3))
def test_random_keys_and_resizes(seed):
    chance = random.Random(seed)
    keys = [*"123456wWbBfgLnNaRiIxrmoc+-0zuUpt,.<>ydKHP \t", UP, DOWN, LEFT, RIGHT] * 3 + [*"vF?/="]
    with Terminal([*APP, "--sample", ["classroom", "duncan", "penguins"][seed]]) as terminal:
        terminal.sees(READY)
        for _ in range(40):
            terminal.send("".join(chance.choices(keys, k=6))).read(0.01)
            if chance.random() < 0.3:
                terminal.resize(*chance.choice([(1, 1), (7, 3), (30, 10), (80, 24), (150, 50)]))
            if chance.random() < 0.3:
                terminal.send(ESCAPE).settle(0.15)
        terminal.resize(90, 30)
        built_up = terminal.settle(0.5).send(ESCAPE).settle(0.5).screen
        terminal.emulator.reset()
        assert terminal.send("\x0c").sees(READY).settle().screen == built_up
        assert terminal.send("\x03").ends() == 0 and terminal.is_restored
