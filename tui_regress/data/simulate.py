"""Data from a known model, drawn from R's random stream: a seed gives the same numbers as `set.seed`."""

import math
from dataclasses import dataclass

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.data.table import NumberColumn, Table
from tui_regress.stats.distributions import normal_quantiles

MOST_CELLS = 200_000_000
MOST_PREDICTORS = 1000


class RStream:
    def __init__(self, seed: int) -> None:
        words = []
        for _ in range(51 + 624):
            seed = (69069 * seed + 1) % 2**32
            words.append(seed)
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(words[51:], "u4"), "pos": 624}}

    def runif(self, count: int) -> Floats:
        return np.maximum(self._twister.random_raw(count), 0.5) / 2.0**32  # never exactly 0

    def rnorm(self, count: int) -> Floats:
        normals = np.empty(count)
        for span in spans(count):
            coarse, fine = self.runif(2 * len(normals[span])).reshape(-1, 2).T
            normals[span] = normal_quantiles((np.floor(2.0**27 * coarse) + fine) / 2.0**27)
        return normals


@dataclass(frozen=True)
class Simulation:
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
        if not all(abs(v) < 1e100 for v in (*self.coefficients, *self.means, *self.spreads, self.sigma)):
            raise InputError("the values of a simulation must be numbers smaller than 1e100")
        if min(self.sigma, *self.spreads) < 0:
            raise InputError("sd and sigma cannot be negative")

    @property
    def predictors(self) -> tuple[str, ...]:
        return ("x",) if len(self.means) == 1 else tuple(f"x{j + 1}" for j in range(len(self.means)))

    @property
    def truth(self) -> dict[str, float]:
        return dict(zip(("(Intercept)", *self.predictors), self.coefficients, strict=True))

    @property
    def text(self) -> str:
        """What `parse_simulation` reads."""
        lists = {"beta": self.coefficients, "mean": self.means, "sd": self.spreads, "sigma": (self.sigma,)}
        parts = [f"{name}={','.join(repr(float(v)).removesuffix('.0') for v in vs)}" for name, vs in lists.items()]
        return " ".join([f"n={self.n}", *parts, f"seed={self.seed}", *["x=even"] * self.even])

    def draw(self) -> Table:
        stream, columns = RStream(self.seed), []
        y = np.full(self.n, float(self.coefficients[0]))
        for name, slope, mean, spread in zip(
            self.predictors, self.coefficients[1:], self.means, self.spreads, strict=True
        ):
            unit = self._evenly(stream) if self.even else stream.rnorm(self.n)
            columns.append(NumberColumn(name, mean + spread * unit))
            y += slope * columns[-1].values
        return Table((*columns, NumberColumn("y", y + self.sigma * stream.rnorm(self.n))))

    def _evenly(self, stream: RStream) -> Floats:
        return np.clip(np.linspace(-1, 1, self.n) + (stream.runif(self.n) - 0.5) * 1.2 / self.n, -1, 1)


CLASSROOM = Simulation(20, (1.0, 0.8), (5.0,), (4.5,), 1.5, 36, even=True)
PLANE = Simulation(100, (3.0, 1.5, -2.0), (10.0, 5.0), (2.0, 1.0), 2.0, 123)


def parse_simulation(text: str) -> Simulation:
    """Reads settings such as `n=100 beta=3,1.5,-2 mean=10,5 sd=2,1 sigma=2 seed=123`. Each has a default."""
    settings = {"n": "100", "beta": "0,1", "mean": "0", "sd": "1", "sigma": "1", "seed": "1", "x": "normal"}
    for part in " ".join(text.split()).replace(", ", ",").replace(" =", "=").replace("= ", "=").split():
        name, _, value = part.partition("=")
        if name not in settings or (name == "x" and value not in ("normal", "even")):
            raise InputError(f"{part!r} is not a setting; give n=, beta=, mean=, sd=, sigma=, seed= or x=even")
        settings[name] = value

    def numbers(name: str) -> tuple[float, ...]:
        try:
            return tuple(map(float, settings[name].split(",")))
        except ValueError:
            raise InputError(f"{name}={settings[name]} is not a number, or numbers with commas between") from None

    def single(name: str, whole: bool = False) -> float:
        value, *more = numbers(name)
        if more or not math.isfinite(value) or (whole and not value.is_integer()):
            raise InputError(f"{name} must be one {'whole ' * whole}number")
        return value

    beta = numbers("beta")
    means, spreads = (v * (len(beta) - 1) if len(v) == 1 else v for v in (numbers("mean"), numbers("sd")))
    n, seed = int(single("n", whole=True)), int(single("seed", whole=True))
    return Simulation(n, beta, means, spreads, single("sigma"), seed, settings["x"] == "even")
