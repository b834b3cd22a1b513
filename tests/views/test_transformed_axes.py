"""A model that is straight in log(x), or the like, is a straight line on such an axis."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from tests.driving import Player
from tests.states import from_columns
from tui_regress.base.scale import Scale
from tui_regress.regression.results import coefficient_table
from tui_regress.storage import version_1
from tui_regress.views.algebra import algebra_of
from tui_regress.views.model_slice import slice_of
from tui_regress.views.scatter import data_scatter

DRAW = np.random.default_rng(1)
X = np.exp(DRAW.uniform(0, 3, 40))
Z = DRAW.normal(size=40)
Y = 8 * X**0.75 * np.exp(0.3 * Z + DRAW.normal(0, 0.2, 40))

TRANSFORMS = {
    "log({})": np.log,
    "log({}, 2)": np.log2,
    "log1p({})": np.log1p,
    "sqrt({})": np.sqrt,
    "I(1/{})": lambda values: 1 / values,
    "I({}^2)": np.square,
    "I({} - 5)": lambda values: values - 5,
    "I(-{}/10)": lambda values: -values / 10,
    "exp({}/20)": lambda values: np.exp(values / 20),
}


def player_of(formula, size=(80, 24), **columns):
    return Player(from_columns(formula, **({"x": X, "y": Y, "z": Z} | columns)), size)


def point(player):
    return slice_of(player.state).points.position(player.state.view.selected)


def canvas_of(player):
    return data_scatter(player.state).canvas


@pytest.mark.parametrize("pattern", TRANSFORMS)
def test_the_line_its_loss_and_the_ticks_are_right_under_each_transform(pattern):
    transform = TRANSFORMS[pattern]
    player = player_of(f"{pattern.format('y')} ~ {pattern.format('x')}")
    x = transform(X)
    y = transform(Y)
    assert np.array(slice_of(player.state).points.at(slice(None))) == pytest.approx(np.array([x, y]))
    assert player.hand.bowl.best.slope == pytest.approx(np.polyfit(x, y, 1)[0])
    hand = player.press("w b").hand
    assert hand.surface.mean_loss(hand.yours) == pytest.approx(np.mean((y - hand.yours.at(x)) ** 2))
    canvas = canvas_of(player)
    for ticks in (canvas.x_ticks, canvas.y_ticks):
        assert len(ticks) >= 2
        assert [transform(float(label)) for _, label in ticks] == pytest.approx([value for value, _ in ticks])


@pytest.mark.parametrize("pattern", [*TRANSFORMS])
def test_a_point_is_dragged_by_a_cell_and_added_in_the_middle(pattern):
    player = player_of(f"{pattern.format('y')} ~ {pattern.format('x')}")
    canvas = canvas_of(player)
    x, y = point(player)
    assert point(player.press("space up right")) == pytest.approx((x + canvas.cell_width, y + canvas.cell_height))
    assert not player.press("left down space").request.edits.cells
    window = canvas_of(player).window
    assert point(player.press("a")) == pytest.approx((window.x.middle, window.y.middle))


def test_log_ticks_are_one_two_five_or_even_decades():
    assert [label for _, label in canvas_of(player_of("y ~ log(x)")).x_ticks] == ["1", "2", "5", "10", "20"]
    canvas = canvas_of(player_of("y ~ log(x)", size=(120, 36), x=np.geomspace(0.005, 6000, 40)))
    assert [label for _, label in canvas.x_ticks][:6] == ["0.01", "0.1", "1", "10", "100", "1000"]
    assert len(set(np.diff([int(canvas.place(value, 0)[0]) for value, _ in canvas.x_ticks]))) == 1


def test_a_short_range_on_a_log_scale_still_has_ticks():
    labels = [label for _, label in canvas_of(player_of("y ~ log(x)", x=np.linspace(101, 139, 40))).x_ticks]
    assert {"110", "120", "130"} <= set(labels)


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("log(x)", "x (log scale)"),
        ("sqrt(x)", "x (spaced as sqrt(x))"),
        ("scale(x)", "x (spaced as scale(x))"),
        ("I((x - 5)^2)", "I((x - 5)^2)"),
        ("I(1/(x - 5))", "I(1/(x - 5))"),
        ("pmin(x, 5)", "pmin(x, 5)"),
        ("x + I(x^2)", "x"),
        ("poly(x, 2)", "x"),
    ],
)
def test_the_axis_says_which_units_its_ticks_are_in(term, name):
    assert slice_of(player_of(f"y ~ {term}").state).points.x_axis.name == name


def test_a_point_typed_past_the_turn_of_a_square_takes_the_original_units_off_the_axis():
    player = player_of("y ~ I(x^2)").press("space =").enter("x=-3")
    assert slice_of(player.state).points.x_axis.name == "I(x^2)" and point(player)[0] == 9
    assert player.press("right").doc.model.data.cell("x", 0) < -3


def test_a_point_is_typed_in_the_columns_own_units():
    player = player_of("log(y) ~ log(x)").press("space =").enter("100 50")
    assert point(player) == pytest.approx(np.log([100, 50]))
    assert "log(x) is undefined" in player.press("=").enter("-1 50").state.dialog.error


def test_a_point_cannot_be_dragged_past_the_end_of_a_transform():
    player = player_of("y ~ sqrt(x)").press("space left*60")
    assert player.doc.model.fit.n == 40 and "no nearby x makes sqrt(x) -" in player.state.message


def test_other_predictors_are_held_and_bands_follow_the_transform():
    model_slice = slice_of(player_of("log(y) ~ log(x) + z").state)
    fit = sm.OLS(np.log(Y), np.column_stack([np.ones(40), np.log(X), Z])).fit()
    wanted = fit.get_prediction([[1, -2.0, np.median(Z)], [1, 4.0, np.median(Z)]])
    found = model_slice.predict_with_intervals(np.array([-2.0, 4.0]))
    assert found.value + found.mean_margin == pytest.approx(wanted.conf_int()[:, 1])
    assert np.polyfit(*model_slice.points.at(slice(None)), 1)[0] == pytest.approx(fit.params[1])


def test_each_level_has_a_straight_line_on_log_axes():
    groups = ["a", "b"] * 20
    model_slice = slice_of(player_of("log(y) ~ log(x) * g", g=groups).state)
    wanted = np.polyval(np.polyfit(np.log(X[1::2]), np.log(Y[1::2]), 1), [-1, 0, 2])
    assert model_slice.predict(np.array([-1.0, 0, 2]), level=1.0) == pytest.approx(wanted)


def test_losses_samples_and_algebra_work_in_the_transformed_units():
    player = player_of("log(y) ~ log(x)")
    design = sm.add_constant(np.log(X))
    algebra = algebra_of(player.press("w b").state)
    assert algebra.your_xte == pytest.approx(design.T @ (np.log(Y) - design @ algebra.your_beta))
    slopes = [line.slope for line in player.press("N*100").doc.sample_lines]
    assert np.std(slopes) == pytest.approx(coefficient_table(player.doc.model)[1].std_error, 0.3)
    assert np.mean(player.hand.confidence_contour()[0][:-1]) == pytest.approx(player.hand.bowl.best.slope)
    median_fit = sm.QuantReg(np.log(Y), design).fit()
    assert player.press("L").hand.surface.best.slope == pytest.approx(median_fit.params[1], abs=1e-3)


def test_the_equation_has_the_real_terms_where_there_is_room():
    hand = player_of("log(dist) ~ log(speed)", dist=Y, speed=X).press("=").enter("0.75 2.1").hand
    assert hand.equation(60) == "log(dist) = 0.75 log(speed) + 2.1"
    assert hand.equation(30) == "log(y) = 0.75 log(x) + 2.1"


@pytest.mark.parametrize(("formula", "keeps_window"), [("y ~ log(x)", False), ("log(y) ~ x", True)])
def test_a_version_1_window_is_dropped_where_x_may_be_transformed(formula, keeps_window):
    [path] = Path(__file__).parents[1].glob("storage/**/*1/exploration.json")
    old = json.loads(path.read_text()) | {"formula": formula}
    old["view"]["zoomed"] = True
    view = version_1.migrate(old).view
    assert (view.window is not None, view.zoomed) == (keeps_window, keeps_window)


@pytest.mark.parametrize(
    ("transform", "value", "target", "wanted"),
    [
        (np.log, 5.0, -30.0, np.exp(-30)),
        (np.log, 1e-200, -459.0, np.exp(-459)),
        (lambda values: 1 / values, 100.0, 50.0, 0.02),
        (lambda values: 1 / values, 100.0, -1.0, np.nan),
        (np.square, -2.0, 1e-4, -0.01),
        (np.square, 0.0, 9.0, 3.0),
        (np.sqrt, 3.0, 0.0, 0.0),
        (np.log1p, 0.0, -5.0, np.expm1(-5)),
        (np.sin, 3.0, 0.5, np.pi * 5 / 6),
    ],
)
def test_a_transform_is_inverted_on_the_side_that_it_starts_on(transform, value, target, wanted):
    def nan_where_undefined(values):
        with np.errstate(all="ignore"):
            return np.nan_to_num(transform(values), nan=np.nan, posinf=np.nan, neginf=np.nan)

    assert Scale.around(nan_where_undefined, value).original(target) == pytest.approx(
        wanted, rel=1e-9, abs=0, nan_ok=True
    )
