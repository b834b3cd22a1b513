from dataclasses import replace

import numpy as np
import pytest

from tests.states import from_columns, from_sample
from tui_regress import fit
from tui_regress.regression.findings import findings
from tui_regress.regression.fitting import model_of
from tui_regress.regression.fragility import check_fragility
from tui_regress.regression.request import Errors


def kinds(state):
    return [finding.kind for finding in findings(state.doc.model)]


def false_alarm_rate(rows, predictors, trials, seed=0):
    """On data that meets every assumption of the model."""
    draw, alarms = np.random.default_rng(seed), 0
    for _ in range(trials):
        x = draw.normal(size=(predictors, rows))
        y = draw.normal(size=predictors) @ x + draw.normal(size=rows)
        alarms += bool(kinds(from_columns("y ~ .", y=y, **{f"x{j}": column for j, column in enumerate(x)})))
    return alarms / trials


@pytest.mark.parametrize(
    ("number", "wanted"), [(1, []), (2, ["Curvature"]), (3, ["A dominating row"]), (4, ["A dominating row"])]
)
def test_anscombe(number, wanted):
    assert kinds(from_sample(f"anscombe{number}")) == wanted


def test_each_fault_is_found_where_it_was_put():
    a, b, e = np.random.default_rng(0).normal(size=(3, 300))
    assert kinds(from_columns("y ~ a", a=a, y=a + e * np.exp(a / 3))) == ["Uneven spread"]
    assert kinds(from_columns("y ~ a + b", a=a, b=a + b / 10, y=a + e)) == ["Collinearity"]
    found = findings(from_columns("y ~ a + b", a=a, b=b, y=a + b + b * b / 2 + e).doc.model)
    assert any(finding.kind == "Curvature" and "I(b^2)" in finding.evidence for finding in found)


def test_a_column_and_its_square_are_not_called_collinear():
    assert "Collinearity" not in kinds(from_sample("cars", "dist ~ speed + I(speed^2)"))


@pytest.mark.parametrize(("rows", "predictors", "trials"), [(11, 1, 300), (30, 3, 300), (200, 2, 200), (50_000, 2, 10)])
def test_false_alarms_are_rare(rows, predictors, trials):
    assert false_alarm_rate(rows, predictors, trials) < 0.1


def test_four_rows_take_duncans_education_across_the_line():
    found = check_fragility(from_sample("duncan", "prestige ~ income + education").model, "education")
    assert (len(found.rows), round(found.significance.p_value, 3)) == (4, 0.096)
    assert "at most 4 of 45" in found.sentences()[0]


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize(("n", "slope"), [(60, 0.05), (60, 0.35), (20_000, 0.03)])
def test_what_the_fragility_search_reports_is_what_a_refit_gives(n, slope, robust):
    x, e = np.random.default_rng(3).normal(size=(2, n))
    data = {"x": x, "y": slope * x + e}
    request = replace(from_columns("y ~ x", **data).request, errors=Errors("hc3" if robust else "classical"))
    found = check_fragility(model_of(request), "x")
    before = fit(data, robust=robust)
    after = fit(data, exclude=np.add(found.significance.rows, 1), robust=robust).coefficients["x"]
    assert after.p_value == pytest.approx(found.significance.p_value)
    assert (after.p_value < 0.05) != (before.coefficients["x"].p_value < 0.05)
    if found.sign:
        flipped = fit(data, exclude=np.add(found.sign.rows, 1)).coefficients["x"].estimate
        assert flipped * before.coefficients["x"].estimate < 0


def test_a_sturdy_coefficient_is_reported_as_such():
    found = check_fragility(from_sample("plane").model, "x1")
    assert not found.rows and all("No set of up to 20 rows was found" in said for said in found.sentences())
