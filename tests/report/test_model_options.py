"""What reports say about the filter, the weights, the errors and the absorbed effects."""

import csv
import io
import json
import re
from collections import Counter

import numpy as np
import pytest

from tests.report.mixes import ROW_COUNT, panel_state
from tests.report.test_scripts import require_r, run_r
from tests.states import from_columns
from tui_regress.base.records import replace
from tui_regress.data.edits import Noise
from tui_regress.exports import content
from tui_regress.report.exit_summary import short_result
from tui_regress.report.summary import Summary


def export(kind, state):
    return b"".join(content(kind, state, Summary(state.doc))).decode()


def table(kind, state):
    return list(csv.DictReader(io.StringIO(export(kind, state))))


def with_everything():
    formula = "y ~ gaps + founded | firm + year"
    return panel_state(formula, exclude=[2], where="x > -1.5", weights="count", cluster=["firm"])


@pytest.mark.parametrize("kind", ["text", "markdown", "json", "plot", "r", "python", "exit"])
def test_every_result_says_how_it_was_fitted(kind):
    state = with_everything()
    text = short_result(state.doc) if kind == "exit" else export(kind, state)
    if kind == "json":
        text = " ".join(json.loads(text)["notes"])
    text = text.replace("\\", "")
    for said in ("where x > -1.5", "weighted by count", "clustered by firm", "singletons", "founded: swallowed"):
        assert said in text
    assert re.search(r"firm \(\d+ groups\), year \(6 groups\); within R² 0\.\d+", text)


def test_the_json_agrees_with_the_rows():
    state = with_everything()
    report = json.loads(export("json", state))
    rows = table("data", state)
    used = [row for row in rows if row["status"] == "used"]
    firms = len({row["firm"] for row in used})
    assert Counter(row["status"] for row in rows) == {**report["left_out"], "excluded": 1, "used": report["n"]}
    assert (report["absorbed"], report["clusters"]) == ({"firm": firms, "year": 6}, {"firm": firms})
    assert [report[key] for key in ("where", "weights", "errors", "robust")] == ["x > -1.5", "count", "cluster", False]
    assert (report["f_df_model"], report["df_tests"]) == (1, firms - 1)
    text = export("text", state)
    assert f"on 1 and {firms - 1} DF" in text and "(1 not defined because of singularities)" in text
    assert f"Within R-squared:  {report['within_r_squared']:.4g}" in text


def test_status_gives_the_first_reason():
    state = with_everything()
    rows = table("data", state)
    for row in rows[2:]:
        if float(row["x"]) <= -1.5:
            assert row["status"] == "filtered"
        elif row["count"] == "0":
            assert row["status"] == "zero weight"
        else:
            assert row["status"] in (("singleton", "used") if row["gaps"] else ("missing",))
    figures = table("rows", state)
    assert [row["status"] for row in figures] == [row["status"] for row in rows]
    assert [float(row["weight"]) for row in figures] == [float(row["count"]) for row in rows]


def test_the_json_gives_the_default_lags_and_keeps_robust():
    assert json.loads(export("json", panel_state("y ~ x", errors="newey-west")))["lags"] == 4
    report = json.loads(export("json", panel_state("y ~ x", errors="hc3")))
    assert (report["robust"], report["lags"], report["within_r_squared"], report["absorbed"]) == (True, None, None, {})


@pytest.mark.parametrize("weights", ["size", "1/size^2", "0 * size + 3"])
def test_a_weighted_summary_is_byte_for_byte_as_in_r(weights):
    require_r()
    state = panel_state("y ~ x + arm", where="z > -1", weights=weights)

    def summary_in(text):
        text = re.sub(r"^Caution: p-values in doubt.*\n", "", text, flags=re.MULTILINE)  # R has no findings
        return re.search(r"^[A-Za-z ]*Residuals:.*?p-value:[^\n]*", text, re.DOTALL | re.MULTILINE)[0]

    assert summary_in(export("text", state)) == summary_in(run_r(export("r", state)).stdout)


def test_approximate_row_figures_are_marked():
    draw = np.random.default_rng(0)
    x, y = draw.normal(size=(2, 12_000))
    first, second = draw.integers(2200, size=(2, 12_000))
    state = from_columns("y ~ x | a + b", x=x, y=y, a=first, b=second)
    assert re.search(r"Cook's distance about [\d.]+, leverage about", export("text", state))
    assert json.loads(export("json", state))["row_figures_approximate"]
    marks = {(row["status"], row["approximate"]) for row in table("rows", state)}
    assert marks == {("used", "true"), ("singleton", "false")}


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ lag(x) | firm"])
def test_retyped_cells_of_any_column_are_in_the_edited_data(formula):
    cells = [
        (3, "size", 7.5),
        (4, "size", np.nan),
        (5, "arm", 2),
        (6, "arm", np.nan),
        (13, "gaps", -1),
        (7, "z", np.nan),
    ]
    before = table("data", panel_state(formula))
    state = panel_state(formula, cells=cells)
    after = table("data", state)
    found = [after[row][column] for row, column, _ in cells]
    assert found == ["7.5", "", "sham", "", "-1", ""] and len(after) == ROW_COUNT
    assert {after[row]["status"] for row, _, _ in cells} == {"moved"}
    assert after[14:] == before[14:]
    edits = state.request.edits.with_noise(Noise("z", 1.0, relative=False))
    assert table("data", state.with_request(replace(state.request, edits=edits)))[7]["z"] == ""


@pytest.mark.parametrize("kind", ["text", "markdown", "json", "plot", "rows", "data"])
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x | firm"])
def test_a_filter_that_leaves_no_rows_is_reported(kind, formula):
    text = export(kind, panel_state(formula, where="x > 99", weights="size", cluster=["firm"]))
    assert ("filtered" if kind in ("rows", "data") else "no rows are left") in text
