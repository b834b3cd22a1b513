"""Edits that are laid over a prepared table give what preparing the edited table gives, and pass over no rows."""

import random

import numpy as np
import pytest

from tests.states import from_columns
from tui_regress.base.cache import Cache
from tui_regress.base.records import replace
from tui_regress.regression import absorbed_edits, fitting, results
from tui_regress.regression.fitting import fit_afresh, fit_without_rows, model_of
from tui_regress.regression.notes import data_notes, fit_notes
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.reduced_table import ReducedTable

N = 120
SEEDS = range(4)

# With the columns in which a drag reaches only a few rows.
MODELS = {
    "y ~ poly(x, 3)": "xy",
    "log(w) ~ z + poly(x, 2) + g + poly(z^3, 1)": "xzw",
    "y ~ poly(x, 2) * g": "y",
    "y ~ 0 + poly(x, 2)": "y",
    "y ~ poly(x, 2) + ns(z, 3)": "xy",
    "y ~ poly(scale(x), 2) + z": "yz",
    "y ~ bs(x, 5) + cut(z, 3)": "y",
    "scale(y) ~ x": "x",
    "y ~ x + lag(x) + lag(y, 2)": "xy",
    "y ~ lag(x * z) + poly(lag(y), 2) + lag(g)": "xyz",
    "y ~ lag(lag(x)) + lag(scale(z))": "y",
    "y ~ x + z | firm": "xyz",
    "log(w) ~ x * g + offset(z) | firm + year": "xzw",
    "y ~ ns(x, 2) + lag(y) + year | firm + year": "y",
}
OPTIONS = {
    "plain": ModelOptions(),
    "weighted": ModelOptions(weights="size", where="size > quantile(size, 0.1)", errors="hc1"),
    "clustered": ModelOptions(cluster=["firm"], where="x < 4", weights="1 + z^2"),
}


def request_for(formula, options="plain", has_gaps=False):
    draw = np.random.default_rng(0)
    x, z, noise = draw.normal(size=(3, N))
    columns = {"x": x, "z": z, "y": x + z * x + noise, "w": draw.lognormal(size=N), "size": draw.uniform(1, 9, N)}
    columns |= {"g": list(draw.choice(["a", "b", "c"], N)), "firm": draw.integers(20, size=N)}
    if has_gaps:
        columns["y"][7::13] = np.nan
    request = from_columns(formula, year=draw.integers(4, size=N), **columns).request
    chosen = OPTIONS[options]
    # Lags are refused for a panel, which is beside the point here.
    checked = chosen.applied_to(replace(request, formula=from_columns("y ~ x", **columns).request.formula))
    return replace(checked, formula=request.formula)


def with_cell(request, row, column, value):
    return replace(request, edits=request.edits.with_cells(row, {column: value}))


def random_edit(request, chance):
    edits = request.edits
    row = chance.choice([0, 7, 20, 21, 22, request.row_count - 1, chance.randrange(N)])
    kind = chance.random()
    if kind < 0.15:
        return replace(request, edits=edits.with_exclusion_toggled(row))
    if kind < 0.19:
        cells = {column.name: 1.0 for column in request.table.columns}
        return replace(request, edits=edits.with_added_row(request.row_count, cells))
    if kind < 0.27:
        return with_cell(request, row, chance.choice(["g", "firm", "size"]), chance.choice([1.0, 2.0]))
    value = chance.choice([np.nan, 5.0, 0.5, *(chance.gauss(0, 1) for _ in range(9))])
    return with_cell(request, row, chance.choice("xyyzw"), value)


def results_of(model):
    """In a cache of their own, since models of one request are equal."""
    with Cache().in_use():
        whole = results.model_result(model)
        figures = [
            model.fit.coefficients,
            [row.std_error for row in results.coefficient_table(model)],
            [whole.n, whole.sigma, whole.r_squared],
            *results.all_row_results(model).columns().values(),
        ]
        return np.concatenate(figures), data_notes(model) + fit_notes(model)


def assert_same_results(model, wanted):
    figures, notes = results_of(model)
    wanted_figures, wanted_notes = results_of(wanted)
    np.testing.assert_allclose(figures, wanted_figures, rtol=1e-9, atol=1e-10)
    assert notes == wanted_notes


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("formula", MODELS)
def test_any_run_of_edits_gives_the_fit_of_the_edited_table(formula, options):
    for seed in SEEDS:
        chance = random.Random(f"{formula} {options} {seed}")
        request = request_for(formula, options, has_gaps=seed % 2)
        for _ in range(5):
            request = random_edit(request, chance)
            model = model_of(request)
            assert_same_results(model, fit_afresh(request))
        fewer = fit_without_rows(model, np.array([21, 50]))
        assert_same_results(fewer, fit_afresh(fewer.request))


def refuse_passes(monkeypatch):
    for owner, name in ((fitting, "prepare"), (ReducedTable, "without"), (absorbed_edits, "_echo_columns")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("it passed over the rows"))


@pytest.mark.parametrize(("formula", "column"), [(formula, each) for formula in MODELS for each in MODELS[formula]])
def test_a_drag_passes_over_the_rows_only_on_its_first_step(formula, column, monkeypatch):
    request = with_cell(request_for(formula).excluding([90]), 30, "x", 0.3)
    model_of(with_cell(request, 40, column, 0.1))
    refuse_passes(monkeypatch)
    steps = [model_of(with_cell(request, 40, column, value)) for value in (0.2, 0.6, 1.5)]
    assert len({step.fit.sigma for step in steps}) == 3


@pytest.mark.parametrize("formula", ["y ~ poly(x, 3)", "y ~ ns(x, 3)", "y ~ x + lag(y)", "y ~ x | firm + year"])
def test_so_does_an_added_points_drag_along_the_response(formula, monkeypatch):
    request = request_for(formula)
    cells = {"x": 0.5, "y": 0.0, "firm": 3.0, "year": 1.0}
    request = replace(request, edits=request.edits.with_added_row(N, cells))
    dragged = with_cell(request, N, "y", 2.0)
    wanted = fit_afresh(dragged)
    model_of(request)
    refuse_passes(monkeypatch)
    assert_same_results(model_of(dragged), wanted)


@pytest.mark.parametrize("formula", ["y ~ poly(x, 3)", "y ~ x | firm"])
@pytest.mark.parametrize("column", "xy")
def test_mending_a_wild_value_or_making_one_costs_no_digits(formula, column):
    draw = np.random.default_rng(1)
    columns = {"x": draw.normal(size=N), "y": draw.normal(size=N), "firm": np.arange(N) // 6}
    wild = {**columns, column: np.where(np.arange(N) == 9, 1e3 if "poly" in formula else 1e13, columns[column])}
    for before, after in ((wild, columns), (columns, wild)):
        edited = with_cell(from_columns(formula, **before).request, 9, column, after[column][9])
        wanted = model_of(from_columns(formula, **after).request).fit.coefficients
        assert model_of(edited).fit.coefficients == pytest.approx(wanted, rel=1e-11, abs=0)


def test_poly_says_so_when_an_edit_leaves_it_too_few_distinct_values():
    request = from_columns("y ~ poly(x, 2)", x=[1, 1, 2, 2, 3], y=[1, 2, 4, 3, 9]).request
    assert "needs 3 distinct values" in fit_notes(model_of(with_cell(request, 4, "x", 2.0)))[0]


def test_correcting_most_rows_from_huge_values_costs_no_digits():
    request = from_columns("y ~ x", x=[1.0, 2, 3], y=[1e99, 1e99, 7]).request
    edits = request.edits.with_cells(0, {"y": 3.0}).with_cells(1, {"y": 5.0})
    assert model_of(replace(request, edits=edits)).fit.coefficients == pytest.approx([1, 2])
