"""A request can be fitted by several routes, and their results share one cache. So the routes must agree in full."""

import numpy as np
import pytest

from tests.driving import Player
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
