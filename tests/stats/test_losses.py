from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.regression.options import ModelOptions
from tui_regress.stats import least_absolute, losses
from tui_regress.stats.line import Line
from tui_regress.stats.medians import median


def under(loss, x, y, weights=None):
    state = from_columns("y ~ x", x=x, y=y, w=np.ones(len(x)) if weights is None else weights)
    if weights is not None:
        state = state.with_request(ModelOptions(weights="w").applied_to(state.request))
    return Player(state.with_doc(state.doc.with_loss(loss))).hand


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loss", ["squared", "absolute", "Huber", "perpendicular"])
def test_under_each_loss_a_whole_weight_counts_as_so_many_rows(loss, seed):
    draw = np.random.default_rng(seed)
    x = draw.normal(size=30)
    y = x + draw.standard_t(2, 30)
    weights = draw.integers(0, 5, 30)
    weighted = under(loss, x, y, weights).surface
    repeated = under(loss, x.repeat(weights), y.repeat(weights)).surface
    elsewhere = Line(2.0, 0.0, 1.0)
    assert weighted.mean_loss(weighted.best) == pytest.approx(repeated.mean_loss(repeated.best))
    assert weighted.mean_loss(elsewhere) == pytest.approx(repeated.mean_loss(elsewhere))
    assert weighted.downhill(elsewhere, 0.5) == pytest.approx(repeated.downhill(elsewhere, 0.5))
    grid = np.array([[0.0, 1.0]])
    assert weighted.mean_losses(grid, grid, 0.0) == pytest.approx(repeated.mean_losses(grid, grid, 0.0))


def test_duncan_has_the_published_slope_under_each_loss():
    player, slopes = Player(from_sample("duncan")), []
    for _ in range(4):
        slopes.append(round(player.hand.surface.best.slope, 4))
        player.press("L")
    assert slopes == [1.0804, 1.1875, 1.1957, 1.3528]  # R's lm, quantreg's rq, MASS's rlm, prcomp


@pytest.mark.parametrize("seed", range(30))
def test_absolute_loss_is_as_low_as_the_best_line_through_two_points(seed):
    draw = np.random.default_rng(seed)
    n = int(draw.integers(3, 25))
    x, y = draw.normal(size=(2, n)) * 3
    x, y = (np.append(np.round(x), [0, 1]), np.append(np.round(y), [0, 0])) if seed % 2 else (x, y)  # with ties
    pairs = [(i, j) for i, j in combinations(range(len(x)), 2) if x[i] != x[j]]
    least = min(np.abs(y - y[i] - (y[j] - y[i]) / (x[j] - x[i]) * (x - x[i])).mean() for i, j in pairs)
    surface = under("absolute", x, y).surface
    assert surface.mean_loss(surface.best) == pytest.approx(least, 1e-11)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("shape", ["plain", "tied", "skewed", "rare x"])
def test_pooling_far_points_leaves_the_least_absolute_loss_the_same(shape, is_weighted, monkeypatch):
    x, e, w = np.random.default_rng(1).normal(size=(3, 60_000))
    x, y = {
        "plain": (x, x + e),
        "tied": (np.round(x), np.round(x + e)),
        "skewed": (np.exp(2 * x), np.exp(2 * x) * e),
        "rare x": (1.0 * (x > 3.9), x + e),
    }[shape]
    weights = np.exp(w) if is_weighted else None

    def least_loss():
        line = least_absolute.least_absolute(x, y, Line(0.0, x.mean(), 0.0), weights)
        return np.average(np.abs(y - line.at(x)), weights=weights)

    pooled = least_loss()
    monkeypatch.setattr(least_absolute, "_MOST_POINTS_SOLVED_DIRECTLY", len(x))
    assert pooled == pytest.approx(least_loss(), rel=1e-12)


@pytest.mark.parametrize("count", [1, 2, 7, 60_000, 60_001])
@pytest.mark.parametrize("shape", ["plain", "tied", "seasonal"])
def test_a_median_is_numpys_with_each_value_repeated_by_its_weight(shape, count):
    draw = np.random.default_rng(count)
    values = draw.normal(size=count)
    values = {"plain": values, "tied": np.round(values), "seasonal": values + 9 * (np.arange(count) % 3)}[shape]
    weights = draw.integers(1, 4, count)
    assert median(values) == pytest.approx(np.median(values), rel=1e-15)
    assert median(values, 1.0 * weights) == pytest.approx(np.median(values.repeat(weights)), rel=1e-15)


def test_huber_agrees_with_statsmodels_on_many_sorted_points():
    x = np.arange(50_000.0)
    y = x / 9000 + np.random.default_rng(0).standard_t(2, len(x))
    wanted = sm.RLM(y, sm.add_constant(x), M=sm.robust.norms.HuberT()).fit(conv="coefs", tol=1e-12).params
    best, _ = losses.huber(x, y, Line(0.0, x.mean(), 0.0))
    assert [best.at(0.0), best.slope] == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_huber_agrees_with_statsmodels(seed):
    draw = np.random.default_rng(seed)
    x = draw.uniform(0, 10, 80)
    y = 2 * x + draw.standard_t(2, 80)
    wanted = sm.RLM(y, sm.add_constant(x), M=sm.robust.norms.HuberT()).fit(conv="coefs", tol=1e-12, maxiter=500).params
    best = under("Huber", x, y).surface.best
    assert [best.at(0.0), best.slope] == pytest.approx(wanted, abs=1e-4)


def test_huber_on_points_that_mostly_lie_on_one_line_finds_that_line():
    x = np.arange(9.0)
    best = under("Huber", x, np.where(x == 7, 50, 2 * x + 1)).surface.best
    assert (best.slope, best.at(0.0)) == pytest.approx((2, 1))


@pytest.mark.parametrize("slope", [-30, -0.5, 0.01, 4])
def test_perpendicular_loss_gives_the_first_principal_axis(slope):
    x, e = np.random.default_rng(0).normal(size=(2, 50))
    points = np.column_stack([x, slope * x + e])
    axis = np.linalg.svd(points - points.mean(axis=0))[2][0]
    assert under("perpendicular", *points.T).surface.best.slope == pytest.approx(axis[1] / axis[0])


def test_a_vertical_principal_axis_is_said_to_be_so():
    assert "vertical" in under("perpendicular", [1, -1, 1, -1], [5, 5, -5, -5]).surface.why_no_best


@pytest.mark.parametrize("loss", ["squared", "absolute", "Huber", "perpendicular"])
def test_the_map_and_the_gradient_belong_to_the_same_loss(loss):
    state = from_sample()
    hand = Player(state.with_doc(state.doc.with_loss(loss))).hand
    w, b = hand.place_of(hand.yours)
    nudges = np.array([-1e-6, 0, 1e-6])
    grid = hand.surface.mean_losses(w + nudges, b + nudges[:, None], 0.0)
    assert grid[1, 1] == pytest.approx(hand.surface.mean_loss(hand.yours))
    numeric = np.array([grid[1, 0] - grid[1, 2], grid[0, 1] - grid[2, 1]])
    downhill = hand.surface.downhill(hand.yours, 0.0)
    assert numeric / np.hypot(*numeric) == pytest.approx(downhill / np.hypot(*downhill), abs=1e-5)
