"""Each column's figures, against refits and pandas."""

import numpy as np
import pandas as pd
import pytest

from tests.states import from_columns
from tui_regress.base.cache import forget_results
from tui_regress.base.records import replace
from tui_regress.formula import choose
from tui_regress.regression.columns import profile, sample
from tui_regress.regression.columns.gains import Obstacle, column_gains
from tui_regress.regression.columns.profile import Population, column_profile
from tui_regress.regression.columns.relations import column_associations, column_trend
from tui_regress.regression.fitting import model_of
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.results import model_result
from tui_regress.regression.shared_rows import on_shared_rows

COUNT = 240


def _columns():
    random = np.random.default_rng(3)
    x, z, gappy = random.normal(size=(3, COUNT))
    g = random.choice(list("abc"), COUNT)
    firm = np.arange(COUNT) % 20
    y = 5 + x + 0.5 * z + 0.7 * gappy + (g == "a") + np.sin(firm) + random.normal(size=COUNT)
    gappy[::7] = np.nan
    h = [None if row % 11 == 0 else level for row, level in enumerate(random.choice(list("pq"), COUNT).tolist())]
    return {
        "x": x,
        "z": z + 1e6,
        "gappy": gappy,
        "g": g.tolist(),
        "h": ["p", *h[1:]],
        "firm": [f"f{number}" for number in firm],
        "year": np.arange(COUNT) // 20,
        "size": random.uniform(1, 9, COUNT),
        "y": y,
    }


COLUMNS = _columns()


def request_for(formula, columns=COLUMNS, excluded=(), **options):
    return ModelOptions(**options).applied_to(from_columns(formula, **columns).request.excluding(excluded))


def gains_for(formula, **columns):
    return column_gains(from_columns(formula, **columns).model).by_column


@pytest.mark.parametrize("options", [{}, {"weights": "size"}, {"where": "x > -1", "excluded": [2, 3, 50]}])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ x + g",
        "y ~ x * g + poly(size, 2)",
        "y ~ x + gappy",
        "y ~ x + size - 1",
        "y ~ g + firm + x - 1",
        "y ~ x + I(2 * x + size) + size",
        "y ~ x + size + offset(year)",
        "y ~ x + g | firm",
        "y ~ x | firm + year",
    ],
)
def test_gains_and_losses_are_those_of_refits_on_the_shared_rows(formula, options):
    request = request_for(formula, **options)
    model = model_of(request)
    gains = column_gains(model).by_column
    assert set(gains) == set(COLUMNS) - {
        "y",
        *request.formula.absorbed_columns,
        *(["year"] if "offset" in formula else []),
    }
    for name, gain in gains.items():
        other = model_of(replace(request, formula=choose.toggle_predictor(request.formula, request.table, name)))
        before, after = (model_result(each).adj_r_squared for each in on_shared_rows([model, other]))
        is_predictor = name in request.formula.predictors
        assert gain.obstacle is None
        assert gain.value == pytest.approx(before - after if is_predictor else after - before, abs=1e-8), name
        assert gain.rows_lost == max(model.fit.n - other.fit.n, 0)


def test_a_category_of_many_levels_does_not_beat_a_weak_predictor():
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    noise = [f"n{level}" for level in random.integers(90, size=300)]
    gains = gains_for("y ~ 1", x=x, noise=noise, y=0.4 * x + random.normal(size=300))
    assert abs(gains["noise"].value) < 0.1 < gains["x"].value


def test_columns_that_are_no_candidates_say_why():
    x = np.sin(np.arange(30.0))
    gains = gains_for(
        "y ~ x",
        name=[f"n{row}" for row in range(30)],
        pair=[f"n{row % 25}" for row in range(30)],
        obs=np.arange(30),
        customer_id=np.arange(30) * 7 % 13,
        same=np.full(30, 0.1),
        twice=2 * x + 1,
        x=x,
        y=np.cos(np.arange(30.0)),
    )
    assert {name: gain.obstacle for name, gain in gains.items()} == {
        "name": Obstacle.LABEL,
        "pair": Obstacle.IDENTIFIER,
        "obs": Obstacle.IDENTIFIER,
        "customer_id": Obstacle.IDENTIFIER,
        "same": Obstacle.CONSTANT,
        "twice": Obstacle.REDUNDANT,
        "x": None,
    }


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_gains_do_not_depend_on_units(scale):
    plain = gains_for("y ~ x", x=COLUMNS["x"], size=COLUMNS["size"], y=COLUMNS["y"])
    scaled = gains_for("y ~ x", x=COLUMNS["x"] * scale, size=COLUMNS["size"] / scale, y=COLUMNS["y"] * scale)
    assert [gain.value for gain in scaled.values()] == pytest.approx([gain.value for gain in plain.values()])


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ 1 | firm"])
def test_a_sample_is_marked_and_near_the_whole(formula, monkeypatch):
    random = np.random.default_rng(1)
    firm = np.arange(40_000) // 4
    x = random.normal(size=len(firm))
    y = x + random.normal(size=10_000)[firm] + random.normal(size=len(firm))
    model = from_columns(formula, firm=firm, x=x, y=y).model
    whole = column_gains(model)
    monkeypatch.setattr(sample, "_MOST_ROWS", 4000)
    forget_results()
    sampled = column_gains(model)
    assert (whole.sample_size, sampled.sample_size) == (None, 4000)
    assert sampled.by_column["x"].value == pytest.approx(whole.by_column["x"].value, abs=0.03)


def test_profiles_follow_the_filter_and_exclusions_but_not_the_formula():
    population = Population.of(request_for("y ~ gappy", where="x > -1", excluded=[2, 3]))
    frame = pd.DataFrame(COLUMNS).drop([1, 2]).query("x > -1")
    found = column_profile(population, "gappy")
    wanted = frame.gappy
    assert (found.missing, found.distinct) == (wanted.isna().sum(), wanted.nunique())
    assert (found.low, found.high, found.mean, found.sd) == pytest.approx(
        wanted.agg(["min", "max", "mean", "std"]).tolist()
    )
    assert found.histogram(8).tolist() == np.histogram(wanted.dropna(), 8)[0].tolist()
    levels = column_profile(population, "h")
    assert dict(levels.commonest) == pytest.approx(frame.h.value_counts(normalize=True).to_dict())
    assert levels.missing == frame.h.isna().sum()


def test_profiles_are_weighted():
    found = column_profile(Population.of(request_for("y ~ 1", weights="size")), "x")
    assert found.mean == pytest.approx(np.average(COLUMNS["x"], weights=COLUMNS["size"]))
    assert found.histogram(10) == pytest.approx(np.histogram(COLUMNS["x"], 10, weights=COLUMNS["size"])[0])


def test_a_sampled_profile_keeps_its_range_and_mean_exact(monkeypatch):
    monkeypatch.setattr(profile, "_MOST_COUNTED_ROWS", 50)
    found = column_profile(Population.of(request_for("y ~ 1")), "x")
    assert (found.is_sampled, found.distinct, found.high) == (True, 50, COLUMNS["x"].max())
    assert found.mean == pytest.approx(COLUMNS["x"].mean())


def test_correlations_are_of_complete_pairs():
    frame = pd.DataFrame(COLUMNS)
    model = from_columns("y ~ x", **COLUMNS).model
    found = {each.name: each.strength for each in column_associations(model, "gappy").strongest_first}
    for name in ("x", "z", "y"):
        assert found[name] == pytest.approx(frame.gappy.corr(frame[name]))
    known = frame.dropna(subset="gappy")
    assert found["g"] == pytest.approx(known.gappy.corr(known.groupby("g").gappy.transform("mean")))

    from scipy.stats.contingency import association

    found = {each.name: each.strength for each in column_associations(model, "g").strongest_first}
    assert found["firm"] == pytest.approx(association(pd.crosstab(frame.g, frame.firm).to_numpy()))


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ x"])
@pytest.mark.parametrize(("shape", "curve"), [(np.log, "log"), (lambda x: (x - 8) ** 2 / 20, "square"), (abs, None)])
def test_the_better_curve_is_named(formula, shape, curve):
    random = np.random.default_rng(2)
    x = random.uniform(0.3, 20, 200)
    model = from_columns(formula, x=x, y=shape(x) + random.normal(0, 0.2, 200)).model
    assert column_trend(model, "x").curve == curve
