"""Other samples and shuffles agree with the theory that they illustrate."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.base.records import replace
from tui_regress.commands import sampling
from tui_regress.draw.figure.choice import current_pictures
from tui_regress.regression.options import ModelOptions
from tui_regress.storage.restoring import restore
from tui_regress.storage.saved import decode, encode
from tui_regress.views.draw_summary import sample_summary, shuffle_summary
from tui_regress.views.marks import Bars
from tui_regress.views.model_slice import slice_of
from tui_regress.views.resampling import drawn_points


def panel(formula, **options):
    """Sixty firms of five rows. z is confounded with x, and x has a weak effect."""
    random = np.random.default_rng(4)
    firm = np.repeat(np.arange(60), 5)
    z = random.normal(size=300)
    x = z + random.normal(size=300)
    w = random.uniform(0.2, 5, 300)
    errors = random.normal(size=300)
    if "weights" in options:
        errors /= np.sqrt(w)
    if "errors" in options:
        errors *= np.abs(x - z)
    if "cluster" in options:
        x += 2 * random.normal(size=60)[firm]
        errors += random.normal(size=60)[firm]
    y = 0.03 * x + 3 * z + errors
    state = from_columns(formula, x=x, z=z, y=y, w=w, firm=firm, year=np.arange(300) % 5)
    return state.with_request(ModelOptions(**options).applied_to(state.request))


MODELS = [
    ("y ~ x + z", {}),
    ("y ~ x + z", {"weights": "w"}),
    ("y ~ x + z", {"errors": "hc3"}),
    ("y ~ x + z", {"cluster": ["firm"]}),
    ("y ~ x + z | firm", {}),
    ("y ~ x + z | firm + year", {"cluster": ["firm"]}),
    ("y ~ x + poly(z, 2)", {"where": "year > 0"}),
]


def test_samples_from_the_true_model_have_the_exact_sd_and_95_per_cent_coverage():
    state = sampling.draw(from_sample(), 2000)
    summary = sample_summary(state)
    x = state.request.table.column("x").values
    assert (summary.truth, summary.truth_is_known) == (0.8, True)
    assert summary.sd == pytest.approx(1.5 / np.linalg.norm(x - x.mean()), 0.05)
    assert summary.sd == pytest.approx(summary.std_error, 0.1)
    assert summary.coverage == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(("formula", "options"), [*MODELS, ("y ~ x + z", {"lags": 3})])
def test_a_bootstrap_agrees_with_the_standard_error(formula, options):
    state = sampling.draw(panel(formula, **options), 400)
    summary = sample_summary(state)
    assert (summary.truth, summary.truth_is_known) == (slice_of(state).bowl.best.slope, False)
    assert summary.sd == pytest.approx(summary.std_error, 0.15)
    assert summary.coverage == pytest.approx(0.95, abs=0.04)


@pytest.mark.parametrize(("formula", "options"), MODELS)
def test_a_shuffles_p_agrees_with_the_t_test(formula, options):
    summary = shuffle_summary(sampling.draw(sampling.shuffle(panel(formula, **options)), 600))
    assert 0.01 < summary.t_test_p_value < 0.99
    assert summary.p_value == pytest.approx(summary.t_test_p_value, abs=0.06)


def test_a_shuffle_deals_out_y_itself_and_its_p_is_that_of_all_orders():
    x = np.arange(6.0)
    y = np.array([2, 1, 4, 7, 3, 6.0])
    state = sampling.draw(sampling.shuffle(from_columns("y ~ x", x=x, y=y)), 1500)
    latest = state.doc.draws[-1]
    points = drawn_points(slice_of(state), True, latest)
    assert np.sort(points.y) == pytest.approx(np.sort(y))
    assert np.polyfit(points.x, points.y, 1)[0] == pytest.approx(latest.line.slope)
    products = np.abs(np.array(list(itertools.permutations(y))) @ (x - x.mean()))
    assert shuffle_summary(state).p_value == pytest.approx(np.mean(products >= products[0]), abs=0.03)


def test_a_bootstraps_points_are_those_of_its_line():
    state = sampling.draw(from_sample("cars"), 3)
    latest = state.doc.draws[-1]
    x, y, times = drawn_points(slice_of(state), False, latest)
    slope, intercept = np.polyfit(np.repeat(x, times), np.repeat(y, times), 1)
    assert (slope, intercept) == pytest.approx((latest.line.slope, latest.line.at(0.0)))


@pytest.mark.parametrize("formula", ["y ~ x1 * x2", "I(y^2) ~ x1", "y ~ x1 + offset(x2)", "y ~ log(x1)"])
def test_a_simulations_slope_is_not_the_truth_of_another_model(formula):
    player = Player(from_sample("plane", formula)).press("N")
    assert "true slope" not in player.screen
    assert not player.doc.draws or not sample_summary(player.state).truth_is_known


@pytest.mark.parametrize(
    ("options", "keys", "said"),
    [({"cluster": ["firm", "year"]}, "N", "two kinds of cluster"), ({"lags": 2}, "N y", "order in time")],
)
def test_what_has_no_valid_method_is_refused(options, keys, said):
    player = Player(panel("y ~ x", **options)).press(keys)
    assert said in player.state.message
    assert not player.doc.draws_are_shuffles


def test_the_screen_reads_at_80_columns_and_follows_undo():
    player = Player(from_sample("cars")).press("N enter")
    for text in ("Sample 101", "Slopes of 101 samples", "standing in for the truth", "standard error 0.4155"):
        assert text in player.words
    assert "t test's p 1.5e-12" in player.press("y").words
    assert "Slopes of 101 samples" in player.press("u").words
    assert "Loss map" in player.press("escape").words
    assert "Slopes of 102 samples" in player.press("N").words
    assert "dist against speed" in player.press("u u u").words


def test_other_errors_clear_the_draws():
    state = sampling.draw(from_sample("cars"))
    request = ModelOptions(robust=True).applied_to(state.request)
    assert not state.with_request(request).doc.draws


@pytest.mark.parametrize("keys", ["N*3", "N y N"])
def test_saved_draws_come_back_and_go_on_as_they_would_have(keys):
    player = Player().press(keys)
    saved = decode(encode(player.state), Path("work.json"))
    resumed = Player(restore(saved, player.request.data))
    assert resumed.screen == player.screen
    assert resumed.press("N").doc.draws == player.press("N").doc.draws


def test_lines_saved_without_intervals_still_show():
    state = sampling.draw(from_sample(), 2)
    bare = tuple(replace(draw, margin=None, seed=None) for draw in state.doc.draws)
    player = Player(state.with_doc(state.doc.with_draws(bare, are_shuffles=False)), size=(140, 42))
    assert "0 of 0" in player.words
    assert "1 of 1" in player.press("N").words


def test_the_figure_is_the_histogram_of_every_slope():
    (picture,) = current_pictures(Player().press("N space").state)
    assert next(mark for mark in picture.marks if isinstance(mark, Bars)).heights.sum() == 101
