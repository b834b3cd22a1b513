"""The filter, weights and errors by flag and from Python."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

from tests.report.mixes import mixed_state, write_panel
from tui_regress import InputError, fit
from tui_regress.cli.arguments import run
from tui_regress.report.exit_summary import reproducing_command
from tui_regress.report.json_report import json_report
from tui_regress.report.summary import Summary

needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


@pytest.fixture
def pasted(monkeypatch, capsys):
    """Runs a command in this process, with the arguments that a real shell makes of it."""

    def run_command(command):
        words = subprocess.run(["sh", "-c", f"printf '%s\\0' {command}"], capture_output=True, check=True).stdout
        monkeypatch.setattr(sys, "argv", words.decode().split("\0")[:-1])
        with pytest.raises(SystemExit):
            run()
        return capsys.readouterr()

    return run_command


@needs_a_shell
@pytest.mark.parametrize("seed", range(0, 112, 3))
def test_the_reproducing_command_gives_the_same_json(seed, pasted):
    doc = mixed_state(seed).doc
    command = reproducing_command(doc, None).splitlines()[1]
    assert pasted(f"{command} --report json").out == json_report(Summary(doc))


@needs_a_shell
def test_python_and_flags_give_the_same_result(pasted):
    result = fit(write_panel(), "y ~ x | firm", where="z < 1", weights="1/size", cluster=("firm", "year"))
    flags = "--where 'z<1' --weights 1/size --cluster firm --cluster year"
    report = json.loads(pasted(f"tui-regress panel.csv 'y~x|firm' {flags} --report json").out)
    fields = {name: value for name, value in vars(result).items() if name[0] != "_" and name != "coefficients"}
    fields["terms"] = [vars(term) for term in result.terms.values()]
    assert fields == {name: report[name] for name in fields}
    assert 0 < result.within_r_squared < result.r_squared and result.clusters["year"] == 6


@needs_a_shell
def test_the_rows_report_says_the_rest_on_standard_error(pasted):
    write_panel()
    said = pasted("tui-regress panel.csv 'y ~ x + founded | firm' --errors hc1 --weights size --report rows").err
    for words in ("weighted by size", "absorbed effects: firm", "within R", "singletons", "swallowed", "errors: HC1"):
        assert words in said


@needs_a_shell
@pytest.mark.parametrize("name", ["x", "it's a $name that is far too long to be shown whole in a refusal"])
def test_the_formula_offered_for_a_large_category_works_when_pasted(name, pasted, tmp_path):
    rows = "".join(f"{np.sin(row)},{np.cos(row * row)},f{row % 150}\n" for row in range(450))
    (tmp_path / "in.csv").write_text(f"y,{name},firm\n{rows}")
    refusal = pasted(f"tui-regress in.csv {shlex.quote(f'y ~ `{name}` + firm')} --report json").err
    offered = refusal[refusal.index("'y ~") :].strip()
    assert json.loads(pasted(f"tui-regress in.csv {offered} --report json").out)["absorbed"] == {"firm": 150}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("where", np.ones(3, bool)),
        ("where", True),
        ("weights", [1, 2, 3]),
        ("weights", np.ones(3)),
        ("errors", True),
        ("errors", ["hc1"]),
        ("errors", "hc9"),
        ("cluster", 1),
        ("cluster", [1, 2]),
        ("cluster", np.ones(3)),
        ("lags", True),
        ("lags", 1.5),
        ("lags", "2"),
        ("lags", -1),
        ("robust", "hc1"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name} "):
        fit({"x": [1, 2, 4], "y": [2, 1, 5]}, "y ~ x", **{name: value})
