"""A request can be fitted by several routes, and their results share one cache. So the routes must agree in full."""

import random

import numpy as np
import pytest

from tests.driving import Player
from tests.random_use.seeds import seeds
from tests.regression.test_real_models import panel, request_for
from tests.states import from_columns
from tui_regress.base.cache import Cache
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.fitting import fit_afresh, fit_without_rows, model_of
from tui_regress.regression.results import coefficient_table

FORMULAS = ["y ~ x + z", "y ~ poly(x, 2) + z", "y ~ x + z | firm", "y ~ 0 + x * z", "y ~ x + I(2 * x) + z"]
ERRORS = [{"errors": "hc3"}, {"cluster": ("firm", "t")}, {"errors": "hc1", "weights": "w"}]


def errors_of(model):
    return [line.std_error for line in coefficient_table(model)]


@pytest.mark.parametrize("options", ERRORS)
@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("seed", range(3))
def test_one_routes_covariance_serves_another(seed, formula, options):
    moved = replace(request_for(panel(seed), formula, **options), edits=Edits.of_cells([(0, "x", 3.0), (1, "y", -9.0)]))
    request = moved.excluding((3,))
    with Cache().in_use():
        wanted = errors_of(model_of(request))
    for other_route in (fit_afresh(request), fit_without_rows(fit_afresh(moved), np.array([2]))):
        assert other_route.request == request
        with Cache().in_use():
            covariance_of(other_route)
            np.testing.assert_allclose(errors_of(model_of(request)), wanted, rtol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_going_back_to_a_model_tried_shows_its_own_robust_errors(seed):
    frame = panel(seed)
    state = from_columns("y ~ x + z | firm", **frame.to_dict("list"))
    player = Player(state.with_request(request_for(frame, "y ~ x + z | firm", cluster=("firm",))), (140, 42))
    player.press("F").enter("y ~ x | firm").press("space up up space 2")
    assert "Models tried" in player.screen
    player.press("F").enter("y ~ x + z | firm")
    shown = player.screen
    with Cache().in_use():
        assert player.screen == shown


JOURNEY_FORMULAS = [
    "y ~ x",
    "y ~ x + z",
    "y ~ x * g + z",
    "y ~ poly(x, 2) + gaps",
    "y ~ ns(x, 3) + g",
    "y ~ scale(x) + lag(z)",
    "y ~ x + gaps | firm",
    "y ~ x + z + g | firm + t",
]
JOURNEY_ERRORS = [{}, *ERRORS, {"cluster": ("firm",), "where": "z > -1"}]
# Each starts from any page.
JOURNEY_STEPS = [
    "1 space up up right space",
    "1 i space down*6 space",
    "1 i x",
    "1 . x",
    "1 t",
    "1 c",
    "1 N escape",
    "2 K escape",
    "2 K K x escape",
    "2 down space",
    "2 tab right down right",
    "2 shift+tab =",
    "2 shift+tab up enter",
    "3 down enter",
    "7 down down",
    "u",
    "u u U",
]


@pytest.mark.parametrize("seed", seeds(3))
def test_no_page_depends_on_what_was_worked_out_before(seed):
    chance = random.Random(seed)
    frame = panel(seed, firms=20)
    frame["g"] = chance.choices("abc", k=len(frame))
    frame["gaps"] = frame.w.where(frame.index % 9 != 0)
    request = request_for(frame, "y ~ x", **chance.choice(JOURNEY_ERRORS))
    player = Player(from_columns("y ~ x", **frame.to_dict("list")).with_request(request), (140, 42))
    formulas = chance.sample(JOURNEY_FORMULAS, 3)
    for _ in range(14):
        if chance.random() < 0.4:
            player.press("F").enter(chance.choice(formulas))
        else:
            player.press(chance.choice(JOURNEY_STEPS))
        player.press("escape")
        for page in [*chance.sample("13457", 2), "2"]:
            shown = player.press(page).screen
            with Cache().in_use():
                assert player.screen == shown
