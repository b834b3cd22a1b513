import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from msgspec.structs import fields

import tui_regress
from tests.driving import Player
from tests.states import from_file
from tui_regress.cli import arguments as command_line
from tui_regress.cli.flags import flags_from
from tui_regress.cli.number_lists import parse_numbers
from tui_regress.data.catalogue import sample_bytes
from tui_regress.files.options import ReadOptions
from tui_regress.report.exit_summary import reading_flags, reproducing_command, resume_command
from tui_regress.storage import autosave
from tui_regress.storage.opening import open_path

APP = [sys.executable, "-m", "tui_regress"]
ROOT = str(Path(tui_regress.__file__).parent.parent)  # so that a child process runs the code under test


def run(*arguments, piped=None, command=APP, **env):
    source = {"stdin": subprocess.DEVNULL} if piped is None else {"input": piped}
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "PYTHONPATH": ROOT, **env}
    return subprocess.run(
        [*command, *arguments], capture_output=True, encoding="utf-8", env=environment, timeout=120, **source
    )


def report(*arguments, **more):
    return json.loads(run(*arguments, "--report", "json", **more).stdout)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "duncan.csv").write_bytes(sample_bytes("duncan.csv"))
    (tmp_path / "empty.csv").write_text("")
    (tmp_path / "words.csv").write_text("a,b\nred,cat\nred,dog\n")
    (tmp_path / "typo.csv").write_text(
        "x,y,z\n" + "".join(f"{k},{k * k % 7},{k}\n" for k in range(2, 30)) + "4,5,6..1\n"
    )


def test_flags_and_a_formula_give_the_same_model():
    one = report("duncan.csv", "-y", "prestige", "-x", "income", "-x", "education", "--exclude", "6,16")
    assert one == report("duncan.csv", "prestige ~ income + education", "--exclude=6", "--exclude=16")
    assert [round(term["estimate"], 4) for term in one["coefficients"][1:]] == [0.8674, 0.3322]


def test_with_no_terminal_the_text_report_is_printed():
    assert "3.9324" in run("--sample", "cars").stdout


def test_piped_data_and_process_substitution():
    assert report("y ~ x", piped="x;y\n1;2,5\n2;4,5\n3;6,5\n")["coefficients"][1]["estimate"] == pytest.approx(2)
    script = f"{shlex.join(APP)} <(cat duncan.csv) --report json"
    assert json.loads(run("-c", script, command=["bash"]).stdout)["n"] == 45


def test_one_column_is_fitted_against_the_row_number():
    assert report(piped="v\n3\n5\n8\n")["formula"] == "v ~ row"


def test_a_seed_gives_other_points_and_a_simulation_shows_its_truth():
    assert report("--seed", "1")["sigma"] != report()["sigma"]
    terms = report("--simulate", "n=100 beta=3,1.5,-2 mean=10,5 sd=2,1 sigma=2", "--seed", "123")["coefficients"]
    assert [(round(t["estimate"], 4), t["true_value"]) for t in terms] == [(4.3637, 3), (1.3668, 1.5), (-1.9524, -2)]


def test_fragility_by_flag():
    (found,) = report("duncan.csv", "prestige ~ income + education", "--fragility", "education")["fragility"]
    assert len(found["crosses_0.05"]["rows"]) == 4


def test_a_fault_in_an_unused_column_does_not_block_the_model():
    assert report("typo.csv", "y ~ x")["n"] == 29
    assert report("typo.csv", "y ~ z", "--missing", "6..1")["n"] == 28


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nothing.csv"], "nothing.csv: no such file"),
        (["empty.csv"], "empty"),
        (["words.csv"], "numbers"),
        (["duncan.csv", "-x", "incme"], "did you mean 'income'"),
        (["duncan.csv", "prestige ~ income +"], "end of the formula"),
        (["typo.csv", "y ~ z"], "line 30"),
        (["duncan.csv", "--exclude", "46"], "no row 46"),
        (["duncan.csv", "--exclude", "1-99999999999"], "--exclude"),
        (["duncan.csv", "--sample", "cars"], "not both"),
        (["--sample", "iris"], "anscombe1"),
        (["--report", "pdf"], "markdown"),
        (["--resume"], "no earlier exploration"),
        (["no\x1b[2Jfile"], "\\x1b"),
    ],
)
def test_bad_input_gets_one_line(arguments, said):
    result = run(*arguments)
    assert result.returncode > 0 and not result.stdout
    assert said in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("kind", ["text", "markdown", "json", "rows"])
def test_reports_import_neither_textual_nor_plotext(kind):
    imported = run("duncan.csv", "--report", kind, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "numpy" in imported and "textual" not in imported and "plotext" not in imported


def test_the_plot_honours_pipes_and_the_locale():
    assert "\x1b" not in (plot := run("duncan.csv", "--report", "plot").stdout) and "●" in plot
    assert run("duncan.csv", "--report", "plot", LC_ALL="C").stdout.isascii()
    assert run("duncan.csv", "--ascii").stdout.isascii()


def test_a_reader_that_leaves_early_causes_no_traceback():
    script = f"{shlex.join(APP)} --simulate n=50000 --report rows | head -n 1"
    assert run("-c", script, command=["bash"]).stderr == ""


def test_the_command_left_on_quit_reproduces_the_fit_whatever_the_names(tmp_path):
    name = "-it's $(touch hit) [1].csv"
    (tmp_path / name).write_text("title\n`a` $b;y\n1;2\n2;?!\n3;5\n4;9\n5;3\n")
    doc = Player(from_file(tmp_path / name, missing=("?!",), header=2)).press("x H down*2 enter").doc
    command = reproducing_command(doc, None).splitlines()[1].replace("tui-regress", shlex.join(APP), 1)
    again = report("-c", f'{command} "$@"', "bash", command=["bash"])
    assert [term["estimate"] for term in again["coefficients"]] == pytest.approx(doc.model.fit.coefficients)
    assert again["robust"] and not (tmp_path / "hit").exists()


def test_the_python_api_takes_files_mappings_and_frames():
    frame = pd.read_csv("duncan.csv")
    results = [
        tui_regress.fit(data, "prestige ~ income + type", exclude=[6])
        for data in ("duncan.csv", frame, pl.read_csv("duncan.csv"), frame.to_dict("list"))
    ]
    assert all(result == results[0] for result in results) and results[0].n == 44
    assert str(results[0]) == run("duncan.csv", "prestige ~ income + type", "--exclude", "6").stdout
    with pytest.raises(tui_regress.InputError, match="terminal"):
        tui_regress.explore(frame)


def test_nothing_posix_only_is_imported_for_windows():
    script = """
import pkgutil, sys, importlib, tui_regress
import click, numpy, plotext, polars, textual.app
for name in ("termios", "tty", "fcntl", "pwd", "pty", "resource"):
    sys.modules[name] = None
for module in pkgutil.walk_packages(tui_regress.__path__, "tui_regress."):
    if not module.name.endswith(("__main__", "posix_driver", "windows_driver")):  # the last needs msvcrt
        importlib.import_module(module.name)
print("tui_regress.ui.posix_driver" in sys.modules)
"""
    assert run("-c", script, command=[sys.executable]).stdout == "False\n"


@pytest.mark.parametrize("exclude", [[True, False], [1.5], "1,2"])
def test_the_api_takes_only_row_numbers_to_exclude(exclude):
    with pytest.raises(tui_regress.InputError, match="row numbers"):
        tui_regress.fit("duncan.csv", exclude=exclude)


def test_the_api_keeps_a_given_order_of_levels():
    sizes = ["low", "high", "mid", "low", "mid", "high"]
    order = ["low", "mid", "high", "unused"]
    for column in (pd.Series(pd.Categorical(sizes, order)), pl.Series(sizes, dtype=pl.Enum(order))):
        result = tui_regress.fit({"g": column, "y": [1, 2, 3, 4, 5, 7]}, "y ~ g")
        assert list(result.coefficients) == ["(Intercept)", "gmid", "ghigh"]


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["1 kg", "2 kg", "2 kg", "1 kg", "3 kg"], "fitted as categories"),
        ([20240130, 20240131, 20240201, 20240202, 20240301], "if it holds dates"),
        ([f"2024-01-01 10:00:00.00000{k}" for k in (1, 2, 4, 6, 9)], "last digits"),
    ],
)
def test_a_column_that_may_surprise_gets_a_note(cells, note):
    result = report(
        "y ~ x", piped="x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(cells, (1, 2.2, 3.9, 6.1, 9), strict=True))
    )
    assert any(note in said for said in result["notes"]) and result["sigma"] > 0


def test_percentages_among_fractions_are_queried():
    assert "percentage" in run("y ~ x", piped="x,y\n10%,1\n20%,3\n0.3,2\n0.4,7\n50%,4\n").stderr


def test_flags_are_not_offered_for_a_file_that_has_changed_since_it_was_read(tmp_path):
    doc = Player(from_file("duncan.csv")).press("x").doc
    (tmp_path / "duncan.csv").write_text("x,y\n1,2\n")
    assert reproducing_command(doc, tmp_path / "kept.json").endswith("kept.json")


@pytest.mark.parametrize("slip", ["Prof", "prof.", "ｐｒｏｆ"])
def test_a_rare_other_spelling_of_a_level_is_queried(slip):
    data = sample_bytes("duncan.csv").decode().replace('"prof"', slip, 1)
    assert "line 2" in run("prestige ~ type", piped=data).stderr
    assert len(report("prestige ~ type", "--text", "type", piped=data)["coefficients"]) == 4
    assert report("prestige ~ income", piped=data)["n"] == 45


def test_the_rows_report_says_on_standard_error_what_was_skipped():
    result = run("--report", "rows", piped="Survey\n\nx,y\n1,2\n2,5\n4,6\n")
    assert "line 1" in result.stderr and len(result.stdout.splitlines()) == 4


def test_every_reading_option_has_a_flag():
    flags = {parameter.name: parameter.opts for parameter in command_line.command.params}
    for field in fields(ReadOptions):
        assert flags[field.name] == ["--" + field.name.replace("_", "-")]


def test_reading_options_come_back_from_their_flags():
    options = ReadOptions(sheet="-a b", decimal=",", header=0, missing=("-9", "", "1,2"), skip=(2, 3, 9), text=("7",))
    given = command_line.command.make_context("tui-regress", reading_flags(options)).params
    assert flags_from(given).read_options == options
    assert reading_flags(ReadOptions()) == []


def test_lists_of_numbers():
    assert parse_numbers(["6,16 20-22", "", "3:4"], "--exclude") == (6, 16, 20, 21, 22, 3, 4)
    for bad in ("5-4", "a", "1-", "-1", "1.5"):
        with pytest.raises(tui_regress.InputError, match="--skip takes"):
            parse_numbers([bad], "--skip")


def test_the_commands_left_for_piped_data_work_when_pasted(tmp_path):
    content = (tmp_path / "duncan.csv").read_bytes()
    state = Player(open_path("-", ReadOptions(), content=content)).press("x space up space").state
    copy = autosave.new_path()
    autosave.write_copy(state, copy)
    resuming = resume_command(state.doc).replace("COMMAND", "cat duncan.csv")
    reproducing = reproducing_command(state.doc, copy).replace("\n", "\ncat duncan.csv |")
    for text in (resuming, reproducing):
        sentence, pasted = text.splitlines()
        assert "same data" in sentence
        pasted = pasted.replace("tui-regress ", f"{shlex.join(APP)} ", 1)
        again = report("-c", f'{pasted} "$@"', "bash", command=["bash"])
        assert (again["excluded_rows"], again["moved_rows"]) == ([1], [1])


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_fit_that_is_inside_one_long_call():
    # The stand-in for the fit is a single call into C, which takes hours and never looks for signals.
    script = """
import hashlib, os, signal, threading
from tui_regress.cli import main, reporting

def endless_fit(*arguments):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1, 1024)

signal.signal(signal.SIGINT, signal.default_int_handler)
reporting.content = endless_fit
main()
"""
    result = run("-c", script, "duncan.csv", "--report", "json", command=[sys.executable])
    assert (result.returncode, result.stdout, result.stderr.strip()) == (130, "", "")
