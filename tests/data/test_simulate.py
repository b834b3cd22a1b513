import pytest

from tests.states import from_sample
from tui_regress import InputError
from tui_regress.data.r_random import RStream
from tui_regress.data.simulate import CLASSROOM, PLANE, parse_simulation


def test_the_stream_is_rs():
    # R: set.seed(123); rnorm(3), and set.seed(42); runif(2)
    assert RStream(123).rnorm(3) == pytest.approx([-0.560475646552213, -0.230177489483280, 1.558708314149124], 1e-14)
    assert RStream(42).runif(2) == pytest.approx([0.914806043496355, 0.937075413297862], 1e-14)


def test_a_long_stream_starts_as_a_short_one_does():
    assert RStream(7).rnorm(70_000)[:500] == pytest.approx(RStream(7).rnorm(500), abs=1e-14)


def test_the_classroom_is_the_same_every_time():
    x = from_sample().doc.table.column("x").values
    assert len(x) == 20 and 0.5 <= x.min() < 0.7 and 9.3 < x.max() <= 9.5
    assert from_sample().doc.model.fit.coefficients == pytest.approx([1.2926864823812945, 0.7855593243885842])


@pytest.mark.parametrize("simulation", [CLASSROOM, PLANE])
def test_settings_read_back(simulation):
    assert parse_simulation(simulation.text) == simulation


@pytest.mark.parametrize(
    "text", ["n=0", "n=1e12", "n=2.5", "beta=1", "beta=1,2 sd=1,2", "sigma=-1", "sigma=nan", "mean=x", "colour=red"]
)
def test_bad_settings_are_refused(text):
    with pytest.raises(InputError):
        parse_simulation(text)
