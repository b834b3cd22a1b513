"""Findings in reports."""

import json
import shlex

import polars as pl
import pytest

from tests.cli.test_command_line import run
from tests.regression.test_findings import firms


@pytest.fixture
def report(tmp_path):
    data = firms()
    path = tmp_path / "firms.csv"
    pl.DataFrame({"y": data["y"] + data["x"] ** 2, "x": data["x"], "firm's id": data["firm"]}).write_csv(path)

    return lambda kind, *arguments: run(str(path), *arguments, "--report", kind).stdout


def test_the_caution_is_under_the_coefficients_and_its_flag_can_be_pasted(report):
    lines = report("text", "y ~ x").splitlines()
    (place,) = [place for place, line in enumerate(lines) if line.startswith("Caution: p-values in doubt (groups)")]
    assert lines[place - 1].startswith("Signif. codes")
    flags = shlex.split(lines[place].rpartition(" (")[2].removesuffix(")"))
    clustered = report("text", "y ~ x", *flags)
    assert "clustered by firm's id" in clustered and "in doubt" not in clustered
    assert "|\n\n> Caution: p-values in doubt" in report("markdown", "y ~ x")


def test_json_gives_each_remedy_as_a_formula_or_flags(report):
    curvature, groups = json.loads(report("json", "y ~ x"))["findings"]
    assert groups["undermines_p_values"] and not curvature["undermines_p_values"]
    assert groups["remedy"] == "cluster by firm's id, or absorb firm's id"
    arguments = [curvature["remedies"][0]["formula"], *groups["remedies"][0]["flags"]]
    assert json.loads(report("json", *arguments))["findings"] == []
