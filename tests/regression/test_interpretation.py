"""Each kind of sentence, with its numbers worked out from the model's predictions."""

import numpy as np
import pytest

from tests.regression.trial import model_from, trial_frame
from tui_regress.base.numbers import brief
from tui_regress.regression.interpretation import coefficient_sentence
from tui_regress.regression.own_units import forecast

FRAME = trial_frame()
HELD = {"x": 4.0, "z": 6.0, "g": 2.0, "h": 1.0}  # g is c, and h is v


class Reading:
    def __init__(self, formula, coefficient):
        self.model = model_from(FRAME, formula, weights="w")
        self.sentence = coefficient_sentence(self.model, self.model.spec.names.index(coefficient), tuple(HELD.items()))

    def at(self, **values):
        return forecast(self.model, {name: np.array([float(value)]) for name, value in (HELD | values).items()}).fit[0]

    def slope(self, **values):
        return self.at(x=5, **values) - self.at(x=4, **values)


def change(value):
    return f"{brief(abs(value))} {'higher' if value > 0 else 'lower'}"


def test_a_nested_slope_is_a_slope_and_not_an_increment():
    reading = Reading("y ~ g / x", "gb:x")
    assert reading.sentence == f"Where x is 1 higher, y averages {change(reading.slope(g=1))}, so long as g is b."


def test_a_level_is_compared_at_the_held_value():
    reading = Reading("y ~ g / x", "gb")
    difference = change(reading.at(g=1) - reading.at(g=0))
    expected = f"Where g is b, y averages {difference} than for a, so long as x is 4. The coefficient is for x = 0."
    assert reading.sentence == expected


@pytest.mark.parametrize("formula", ["y ~ x * z", "y ~ x * g", "y ~ x * poly(z, 2) * h", "y ~ x + x:g + x:z"])
def test_a_slope_is_read_at_the_held_values(formula):
    reading = Reading(formula, "x")
    assert f"y averages {change(reading.slope())}, so long as" in reading.sentence


def test_a_slope_in_two_groups():
    reading = Reading("y ~ g * x * z", "gb:x")
    slopes = f"{brief(reading.slope(g=1))} where g is b, against {brief(reading.slope(g=0))} for a"
    assert reading.sentence.startswith(f"The slope of x is {slopes}, so long as z is 6.")


def test_a_slope_that_depends_on_a_number():
    reading = Reading("y ~ x * z", "x:z")
    rise = change(reading.slope(z=7) - reading.slope())
    assert (
        reading.sentence == f"The slope of x is {brief(reading.slope())} where z is 6, and {rise} where z is 1 higher."
    )


def test_a_difference_in_two_groups():
    reading = Reading("y ~ g * h", "gb:hv")
    at_u, at_v = (brief(reading.at(g=1, h=level) - reading.at(g=0, h=level)) for level in (0, 1))
    assert reading.sentence == f"The difference b - a is {at_v} where h is v, against {at_u} for u."


def test_an_interaction_of_three():
    reading = Reading("y ~ x * g * h", "x:gb:hv")
    at_u, at_v = (brief(reading.slope(g=1, h=level) - reading.slope(g=0, h=level)) for level in (0, 1))
    assert reading.sentence == f"The interaction of x and b - a is {at_v} where h is v, against {at_u} for u."


def test_a_level_with_no_baseline_is_a_prediction():
    reading = Reading("y ~ 0 + g + x + offset(z)", "gb")
    assert reading.sentence.startswith(f"Where g is b and x is 4 and z is 6, y is put at {brief(reading.at(g=1))}.")


def test_logs_on_both_sides():
    reading = Reading("log(y) ~ log(z) * h", "log(z)")
    fall = brief(100 * (1 - reading.at(z=6.6) / reading.at()), 3)
    assert reading.sentence.startswith(f"Where z is 10% higher, y is typically {fall}% lower, so long as h is v.")


@pytest.mark.parametrize("formula", ["y ~ x + I(x^2)", "y ~ x + offset(x)", "y ~ x + I(x * z)"])
def test_no_slope_is_claimed_for_a_column_that_enters_twice(formula):
    assert "not alone" in Reading(formula, "x").sentence


def test_a_difference_in_differences_claims_no_effect_that_is_absorbed():
    frame = FRAME.assign(treated=(FRAME.site < "s07").astype(float), post=(FRAME.h == "v").astype(float))
    model = model_from(frame, "y ~ treated * post | site")
    rise = change(model.fit.coefficients[3])
    assert (
        coefficient_sentence(model, 3)
        == f"The slope of treated is {rise} where post is 1 higher, within the same site."
    )
