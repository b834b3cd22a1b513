"""Results that are gathered a batch of rows at a time, on several threads."""

import json

import numpy as np
import pytest

from tui_regress import fit
from tui_regress.base import parallel
from tui_regress.regression import results
from tui_regress.stats import block, quartiles, row_summary
from tui_regress.stats.influence import largest
from tui_regress.stats.row_summary import MOST_RANKED_ROWS
from tui_regress.stats.triangle import triangle_of

N = 3000

MODELS = {
    "plain": {},
    "filtered, weighted": {"where": "z > -1 & (row < 700 | row > 1700)", "weights": "w", "exclude": [3, 2999]},
    "hc1": {"errors": "hc1", "where": "z > 0"},
    "hc3": {"errors": "hc3", "weights": "w"},
    "clustered": {"cluster": ["firm", "year"], "where": "z > -1"},
    "newey-west": {"lags": 7, "where": "z > -1"},
    "newey-west, beyond a batch": {"lags": 900},
    "absorbed": {"formula": "y ~ x + z | firm + year", "errors": "hc3", "weights": "w", "where": "z > -1"},
}


def fitted(name, row_count=N):
    draw = np.random.default_rng(0)
    x, z = draw.normal(size=(2, row_count))
    data = {"x": x, "z": z, "y": x + draw.standard_t(3, row_count), "w": draw.uniform(0.2, 5, row_count)}
    data["x"][5::97] = np.nan
    if "newey" not in name:
        data |= {"firm": draw.integers(500, size=row_count), "year": draw.integers(40, size=row_count)}
    return fit(data, **{"formula": "y ~ x + z", **MODELS[name]})


def use_small_batches(monkeypatch, cores):
    monkeypatch.setattr(block, "_CELLS_PER_BATCH", 0)
    monkeypatch.setattr(block, "_FEWEST_ROWS_PER_BLOCK", 450)
    monkeypatch.setattr(parallel, "core_count", lambda: cores)


@pytest.mark.parametrize("name", MODELS)
def test_no_digit_depends_on_the_number_of_threads(name, monkeypatch):
    reports = set()
    for cores in (1, 2, 4):
        use_small_batches(monkeypatch, cores)
        result = fitted(name)
        reports.add((result.report("json"), result.report("rows"), result.report("text")))
    assert len(reports) == 1


@pytest.mark.parametrize("name", MODELS)
def test_many_batches_give_what_one_does(name, monkeypatch):
    whole = json.loads(fitted(name).report("json"))
    use_small_batches(monkeypatch, 2)
    in_batches = json.loads(fitted(name).report("json"))
    for table, key in (("coefficients", "estimate"), ("coefficients", "std_error"), ("influential_rows", "leverage")):
        wanted = [entry[key] for entry in whole[table]]
        assert [entry[key] for entry in in_batches[table]] == pytest.approx(wanted, rel=1e-10)
    assert in_batches["findings"] == whole["findings"]


@pytest.mark.parametrize("name", ["plain", "filtered, weighted", "absorbed"])
def test_the_summary_agrees_with_the_table_of_every_row(name, monkeypatch):
    use_small_batches(monkeypatch, 2)
    model = fitted(name)._summary.model
    table = results.all_row_results(model)
    residuals = results.weighted_residuals(model, slice(None))[model.used]
    assert results.residual_quantiles(model) == pytest.approx(np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]))
    assert results.influence_ranking(model).tolist() == table.most_influential(MOST_RANKED_ROWS).tolist()
    notable = results.notable_rows(model)
    assert {np.nanargmax(np.abs(table.std_residual)), *largest(table.leverage, MOST_RANKED_ROWS)} <= set(notable.rows)
    assert notable.table.leverage.tolist() == table.leverage[notable.rows].tolist()


@pytest.mark.parametrize("count", range(1, 12))
def test_the_quartiles_of_a_few_residuals(count):
    y = np.random.default_rng(count).normal(size=count)
    model = fit({"y": y}, "y ~ 1")._summary.model
    assert results.residual_quantiles(model) == pytest.approx(np.quantile(y - y.mean(), [0, 0.25, 0.5, 0.75, 1]))


@pytest.mark.parametrize("ties", [0, 2, 5])
@pytest.mark.parametrize("half_width", [2.5, 0])
def test_the_quartiles_of_many_residuals_are_exact_even_if_the_sample_misleads(ties, half_width, monkeypatch):
    monkeypatch.setattr(quartiles, "_HALF_WIDTH", half_width)
    monkeypatch.setattr(row_summary, "_ROWS_FOR_EACH_SAMPLED", 10)
    use_small_batches(monkeypatch, 2)
    draw = np.random.default_rng(ties)
    y = draw.integers(ties, size=20_002) * 1.0 if ties else draw.lognormal(size=20_002)
    model = fit({"y": y}, "y ~ 1")._summary.model
    wanted = np.quantile(results.all_row_results(model).residual, [0, 0.25, 0.5, 0.75, 1])
    assert results.residual_quantiles(model) == pytest.approx(wanted, rel=1e-14, abs=0)


@pytest.mark.parametrize("size", [0, 5, 513, 5000, 40_000])
@pytest.mark.parametrize("count", [1, 200, 6000])
def test_the_largest_scores_come_in_order_with_ties_by_place(size, count):
    draw = np.random.default_rng(size)
    scores = draw.normal(size=size).round(2)
    scores[draw.random(size) < 0.3] = np.nan
    wanted = np.argsort(-scores, kind="stable")[: min(count, np.isfinite(scores).sum())]
    assert largest(scores, count).tolist() == wanted.tolist()


@pytest.mark.parametrize("shape", [(50_003, 3), (20_000, 7), (1501, 101), (1300, 260)])
@pytest.mark.parametrize("order", "CF")
def test_many_rows_factorised_in_pieces_have_the_same_triangle(shape, order):
    rows = np.random.default_rng(1).normal(size=shape).copy(order)
    assert np.abs(triangle_of(rows)) == pytest.approx(np.abs(np.linalg.qr(rows, mode="r")), abs=1e-10)
