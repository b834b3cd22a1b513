import shutil
import subprocess

import numpy as np
import pytest
import statsmodels.api as sm

from tui_regress.stats.smooth import lowess

SHAPES = {
    "even": lambda draw, n: draw.uniform(0, 6, n),
    "skewed": lambda draw, n: draw.lognormal(0, 1, n),
    "very skewed": lambda draw, n: draw.lognormal(0, 3, n),
    "tied": lambda draw, n: np.round(draw.exponential(2, n)),
    "mostly zero": lambda draw, n: np.where(draw.random(n) < 0.8, 0, draw.lognormal(0, 1, n)),
}


def points(shape, n):
    draw = np.random.default_rng(n)
    x = SHAPES[shape](draw, n)
    return x, np.sin(4 * x / x.max()) + 0.3 * draw.standard_t(3, n)


def curve_at_points(x, y):
    return np.interp(np.sort(x), *lowess(x, y))


def by_statsmodels(x, y):
    return sm.nonparametric.lowess(y, x, delta=0.01 * np.ptp(x))[:, 1]


def by_r(x, y):
    script = 'd <- matrix(scan("stdin", quiet = TRUE), ncol = 2); cat(sprintf("%.17g", lowess(d)$y))'
    numbers = " ".join(map(repr, [*x.tolist(), *y.tolist()]))
    done = subprocess.run(["Rscript", "-e", script], input=numbers, capture_output=True, text=True, check=True)
    return np.array(done.stdout.split(), dtype=float)


@pytest.mark.parametrize("shape", ["even", "skewed", "tied"])
@pytest.mark.parametrize(("n", "tolerance"), [(30, 1e-4), (400, 1e-4), (5000, 0.005), (100_000, 0.03)])
def test_the_smoother_agrees_with_statsmodels(shape, n, tolerance):
    x, y = points(shape, n)
    assert curve_at_points(x, y) == pytest.approx(by_statsmodels(x, y), abs=tolerance)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "tolerance"), [(62, 1e-9), (1000, 1e-9), (5000, 0.02)])
def test_the_smoother_agrees_with_r(shape, n, tolerance):
    # Unlike statsmodels, R fits a level line where the points span under a thousandth of the range.
    x, y = points(shape, n)
    assert curve_at_points(x, y) == pytest.approx(by_r(x, y), abs=tolerance)


def test_the_curve_spans_a_large_sample_and_follows_its_sparse_tail():
    x = np.random.default_rng(0).lognormal(0, 2, 300_000)
    xs, ys = lowess(x, 3 * x)
    assert (xs[0], xs[-1]) == (x.min(), x.max())
    assert ys[1:] == pytest.approx(3 * xs[1:])


def test_shifting_the_points_far_from_zero_shifts_the_curve():
    x, y = points("tied", 200)
    xs, ys = lowess(x + 1.7e9, y + 1e6)
    assert np.array([xs - 1.7e9, ys - 1e6]) == pytest.approx(np.array(lowess(x, y)), abs=1e-8)


def test_a_constant_response_gives_a_level_curve():
    assert set(lowess(np.arange(10.0), np.full(10, 0.1))[1]) == {0.1}


@pytest.mark.parametrize("x", [[], [1, 2, 3], [5, 5, 5, 5, 5]])
def test_too_few_points_or_a_constant_x_give_no_curve(x):
    xs, ys = lowess(np.array(x, dtype=float), np.arange(len(x), dtype=float))
    assert len(xs) == len(ys) == 0
