import numpy as np
import pytest

from tests.states import from_columns, from_sample
from tui_regress import fit
from tui_regress.base.records import replace
from tui_regress.regression import fragility
from tui_regress.regression.fitting import fit_without_rows, model_of
from tui_regress.regression.fragility import check_fragility
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.request import Errors
from tui_regress.regression.results import coefficient_table
from tui_regress.stats.removal import Removable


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


def test_removal_foresees_the_t_value_of_a_refit():
    x, z, e, w = np.random.default_rng(4).standard_t(3, size=(4, 80))
    state = from_columns("y ~ x + z", x=x, z=z, y=x + e, w=np.exp(np.sin(w)))
    model = model_of(ModelOptions(weights="w").applied_to(state.request))
    removable = Removable.of(model.fit, 1, model.read(np.arange(80), with_leverage=True))
    rest = removable.without(np.array([70, 71])).without(np.array([60, 61, 62]))

    def t_without(rows):
        return coefficient_table(fit_without_rows(model, np.array(rows)))[1].t_value

    assert rest.t_value == pytest.approx(t_without([60, 61, 62, 70, 71]))
    assert rest.t_value + rest.t_changes()[5] == pytest.approx(t_without([5, 60, 61, 62, 70, 71]))


def test_among_many_rows_each_answer_takes_one_refit_and_no_spare_row(monkeypatch):
    x, e = np.random.default_rng(5).normal(size=(2, 20_000))
    model = from_columns("y ~ x", x=x, y=0.05 * x + e).model
    refits = []

    def counted_refit(model, rows):
        refits.append(rows)
        return fit_without_rows(model, rows)

    monkeypatch.setattr(fragility, "fit_without_rows", counted_refit)
    found = check_fragility(model, "x")
    assert len(refits) == 2 and len(found.rows) > 50
    assert coefficient_table(fit_without_rows(model, np.array(found.significance.rows[:-1])))[1].p_value < 0.05
    assert fit_without_rows(model, np.array(found.sign.rows[:-1])).fit.coefficients[1] > 0
