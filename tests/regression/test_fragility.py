from dataclasses import replace

import numpy as np
import pytest

from tests.states import from_columns, from_sample
from tui_regress import fit
from tui_regress.regression.fitting import model_of
from tui_regress.regression.fragility import check_fragility
from tui_regress.regression.request import Errors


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
