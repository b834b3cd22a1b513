"""Data from a known model, drawn from R's random stream: a seed gives the same numbers as `set.seed`."""

import math
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.data.r_random import RStream
from tui_regress.data.table import NumberColumn, Table

MOST_CELLS = 200_000_000
MOST_PREDICTORS = 1000

_LARGEST_SETTING = 1e100
_JITTER = 1.2  # of evenly spaced predictors, which lie 2/n apart, in units of 1/n
_DEFAULT_SETTINGS = {"n": "100", "beta": "0,1", "mean": "0", "sd": "1", "sigma": "1", "seed": "1", "x": "normal"}


class Simulation(Struct, frozen=True):
    """y = β0 + β1·x1 + … + ε, with normal predictors and errors."""

    n: int
    coefficients: tuple[float, ...]
    means: tuple[float, ...]
    spreads: tuple[float, ...]
    sigma: float
    seed: int
    even: bool = False  # predictors evenly spaced over mean ± spread, with a little jitter

    def __post_init__(self) -> None:
        count = len(self.coefficients) - 1
        if not 1 <= count <= MOST_PREDICTORS:
            raise InputError(f"beta needs the intercept and 1 to {MOST_PREDICTORS:,} slopes, such as beta=3,1.5,-2")
        if len(self.means) != count or len(self.spreads) != count:
            raise InputError(f"mean and sd need one value, or one for each of the {count} slopes")
        if not 1 <= self.n <= MOST_CELLS // (count + 1):
            raise InputError(f"n must be from 1 to {MOST_CELLS // (count + 1):,}")
        settings = (*self.coefficients, *self.means, *self.spreads, self.sigma)
        if not all(abs(value) < _LARGEST_SETTING for value in settings):
            raise InputError("the values of a simulation must be numbers smaller than 1e100")
        if min(self.sigma, *self.spreads) < 0:
            raise InputError("sd and sigma cannot be negative")

    @property
    def predictors(self) -> tuple[str, ...]:
        if len(self.means) == 1:
            return ("x",)
        return tuple(f"x{number}" for number in range(1, len(self.means) + 1))

    @property
    def true_coefficients(self) -> dict[str, float]:
        return dict(zip(("(Intercept)", *self.predictors), self.coefficients, strict=True))

    @property
    def text(self) -> str:
        """What `parse_simulation` reads."""
        parts = [
            f"n={self.n}",
            f"beta={_numbers_text(self.coefficients)}",
            f"mean={_numbers_text(self.means)}",
            f"sd={_numbers_text(self.spreads)}",
            f"sigma={_numbers_text([self.sigma])}",
            f"seed={self.seed}",
        ]
        if self.even:
            parts.append("x=even")
        return " ".join(parts)

    def draw(self) -> Table:
        stream = RStream(self.seed)
        intercept, *slopes = self.coefficients
        columns = []
        y = np.full(self.n, float(intercept))
        for name, slope, mean, spread in zip(self.predictors, slopes, self.means, self.spreads, strict=True):
            standard = self._evenly_spaced(stream) if self.even else stream.rnorm(self.n)
            x = mean + spread * standard
            columns.append(NumberColumn(name, x))
            y += slope * x
        y += self.sigma * stream.rnorm(self.n)
        return Table((*columns, NumberColumn("y", y)))

    def _evenly_spaced(self, stream: RStream) -> Floats:
        jitter = (stream.runif(self.n) - 0.5) * _JITTER / self.n
        return np.clip(np.linspace(-1, 1, self.n) + jitter, -1, 1)


CLASSROOM = Simulation(n=20, coefficients=(1.0, 0.8), means=(5.0,), spreads=(4.5,), sigma=1.5, seed=36, even=True)
PLANE = Simulation(n=100, coefficients=(3.0, 1.5, -2.0), means=(10.0, 5.0), spreads=(2.0, 1.0), sigma=2.0, seed=123)


def parse_simulation(text: str) -> Simulation:
    """Reads settings such as `n=100 beta=3,1.5,-2 mean=10,5 sd=2,1 sigma=2 seed=123`. Each has a default."""
    settings = _read_settings(text)
    coefficients = _numbers(settings, "beta")
    slope_count = len(coefficients) - 1
    return Simulation(
        coefficients=coefficients,
        means=_one_for_each(_numbers(settings, "mean"), slope_count),
        spreads=_one_for_each(_numbers(settings, "sd"), slope_count),
        n=_whole_number(settings, "n"),
        seed=_whole_number(settings, "seed"),
        sigma=_number(settings, "sigma"),
        even=settings["x"] == "even",
    )


def _read_settings(text: str) -> dict[str, str]:
    settings = dict(_DEFAULT_SETTINGS)
    single_spaced = " ".join(text.split())
    for part in single_spaced.replace(", ", ",").replace(" =", "=").replace("= ", "=").split():
        name, _, value = part.partition("=")
        if name not in settings or (name == "x" and value not in ("normal", "even")):
            raise InputError(f"{part!r} is not a setting; give n=, beta=, mean=, sd=, sigma=, seed= or x=even")
        settings[name] = value
    return settings


def _numbers_text(values: Iterable[float]) -> str:
    return ",".join(repr(float(value)).removesuffix(".0") for value in values)


def _numbers(settings: dict[str, str], name: str) -> tuple[float, ...]:
    try:
        return tuple(float(part) for part in settings[name].split(","))
    except ValueError:
        raise InputError(f"{name}={settings[name]} is not a number, or numbers with commas between") from None


def _number(settings: dict[str, str], name: str) -> float:
    values = _numbers(settings, name)
    if len(values) > 1 or not math.isfinite(values[0]):
        raise InputError(f"{name} must be one number")
    return values[0]


def _whole_number(settings: dict[str, str], name: str) -> int:
    values = _numbers(settings, name)
    if len(values) > 1 or not values[0].is_integer():
        raise InputError(f"{name} must be one whole number")
    return int(values[0])


def _one_for_each(values: tuple[float, ...], count: int) -> tuple[float, ...]:
    """A single value stands for all."""
    return values * count if len(values) == 1 else values
