"""Term tests, means, predictions and tables of models, from the command line and from Python."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from tests.regression.trial import trial_frame
from tui_regress import InputError, ReadOptions, fit

FRAME = trial_frame()
PROJECT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    FRAME.assign(z=FRAME.z.mask(FRAME.index < 10), code=FRAME.g.map({"a": "007", "b": "08", "c": "x9"})).to_csv(
        tmp_path / "trial.csv", index=False
    )

    def run_on_trial(*words):
        command = [sys.executable, "-m", "tui_regress", str(tmp_path / "trial.csv"), *map(str, words)]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, cwd=PROJECT, capture_output=True, text=True, check=False
        )

    return run_on_trial


def test_json_has_a_test_for_each_term_and_the_means_asked_for(run):
    report = json.loads(run("y ~ g * x", "--means", "g", "--report", "json").stdout)
    expected = anova_lm(smf.ols("y ~ g * x", FRAME).fit(), typ=2).dropna()
    assert {term["term"]: term["f_statistic"] for term in report["terms"]} == pytest.approx(expected.F.to_dict())
    assert [level["n"] for level in report["means"]] == FRAME.g.value_counts().sort_index().tolist()
    assert [pair["levels"] for pair in report["differences"]] == ["b - a", "c - a", "c - b"]
    assert fit(FRAME, "y ~ g * x").terms["g:x"].p_value == pytest.approx(expected["PR(>F)"]["g:x"])


def test_text_and_markdown_show_means_and_escape_their_levels():
    result = fit(FRAME.assign(g=FRAME.g.replace("b", "b|*")), "y ~ g")
    assert "Adjusted means of y by g:" in result.report(means="g")
    assert r"| b\|\* - a |" in result.report("markdown", means="g")
    assert "Tests of terms" not in fit(FRAME, "y ~ x + h").report()


def test_new_rows_keep_their_cells_and_gain_predictions(run, tmp_path):
    new = tmp_path / "new.csv"
    new.write_text("code,x,fit\n08,1.50,=1+1\n007,NA,b\n")
    done = run("log(y) ~ x + code", "--text", "code", "--predict", new)
    first, second = csv.DictReader(done.stdout.splitlines())
    expected = np.exp(smf.ols("np.log(y) ~ x + g", FRAME).fit().predict(pd.DataFrame({"x": [1.5], "g": ["b"]}))[0])
    assert list(first)[:4] == ["code", "x", "fit_", "fit"]
    assert (first["code"], first["x"], first["fit_"], second["fit"]) == ("08", "1.50", "'=1+1", "")
    assert float(first["fit"]) == pytest.approx(expected)
    assert "median of y" in done.stderr
    result = fit(tmp_path / "trial.csv", "log(y) ~ x + code", options=ReadOptions(text=("code",)))
    assert result.predict(new)["fit"][0] == pytest.approx(expected)


def test_python_names_an_unseen_level():
    with pytest.raises(InputError, match="g is 'd' in new row 1"):
        fit(FRAME, "y ~ g").predict({"g": ["d"]})


def test_models_whose_rows_differ_are_offered_their_shared_rows(run):
    def counts(done):
        return next(line.split()[1:] for line in done.stdout.splitlines() if line.startswith("n "))

    apart = run("y ~ x", "y ~ x + z")
    assert counts(apart) == ["150", "140"]
    assert "--shared-rows" in apart.stderr
    shared = run("y ~ x", "y ~ x + z", "--shared-rows")
    assert counts(shared) == ["140", "140"]
    assert f"{smf.ols('y ~ x', FRAME[10:]).fit().params['x']:.4g}" in shared.stdout


def test_a_table_of_models_names_its_errors_and_effects(run):
    table = run("y ~ x", "y ~ x | site", "--cluster", "site", "--report", "markdown").stdout
    assert "| site effects | no | yes |" in table
    assert "| Errors | clustered by site | clustered by site |" in table


def test_users_text_stays_text_in_latex():
    table = fit(FRAME.assign(g=FRAME.g.replace("b", r"b\input{a_b}&50%$")), "y ~ g").report("latex")
    assert r"gb\textbackslash{}input\{a\_b\}\&50\%\$ & $" in table


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["y ~ x", "y ~ z", "--report", "json"], "text, markdown or latex"),
        (["y ~ g", "y ~ z", "--means", "g"], "one formula"),
        (["y ~ g", "--means", "g", "--report", "rows"], "--means goes with"),
        (["y ~ x", "--shared-rows"], "several formulas"),
        (["y ~ x", "y ~ nothing"], "no column is named"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(run, words, said):
    done = run(*words)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr
