"""Seeded first states: degenerate data, and small tables with columns of every kind."""

import numpy as np
import polars as pl

from tests.states import from_columns, from_file, from_sample
from tui_regress.base.errors import InputError
from tui_regress.regression.options import ModelOptions

FORMULAS = [
    "y ~ x",
    "y ~ x + lag(x)",
    "y ~ lag(y)",
    "y ~ x | g",
    "y ~ x + z | g + k",
    "y ~ 1 | k",
    "y ~ x + k | k",
    "y ~ x + offset(z)",
    "y > 0 ~ x + g",
    "log(w) ~ t + z",
]


def odd_data(seed):
    draw = np.random.default_rng(seed)
    n = int(draw.choice([1, 2, 3, 5, 12, 40, 1500]))
    x, z, e = draw.normal(size=(3, n))
    groups = ["a", "a", *draw.choice(["a", "b [c]", "世界", "e\u0301\x1b[2J"], n)][:n]
    category = "g" if n > 1 else "x"  # text that differs in every row is refused, as a label
    scale = 10.0 ** draw.choice([-150, -12, 0, 14, 150])
    gaps = np.where(draw.random(n) < 0.3, np.nan, x)
    return [
        lambda: from_sample(),
        lambda: from_sample("duncan", "prestige ~ income * type + education"),
        lambda: from_sample("penguins", "log(body_mass_g) ~ bill_length_mm + species + sex"),
        lambda: from_sample("anscombe4"),
        lambda: from_sample("plane"),
        lambda: from_columns("y ~ x", x=x * scale, y=e / scale),
        lambda: from_columns("y ~ x", x=x * scale, y=e * scale),
        lambda: from_columns("y ~ x", x=np.full(n, 0.1), y=e),
        lambda: from_columns("y ~ x", x=x, y=np.full(n, 0.7)),
        lambda: from_columns("y ~ x", x=x, y=3 * x + 1),
        lambda: from_columns("y ~ x", x=1.8e9 + np.arange(n), y=e),
        lambda: from_columns("y ~ x + z", x=x, z=2 * x, y=e),
        lambda: from_columns("sqrt(y) ~ log(x) + z", x=gaps, z=z, y=e),
        lambda: from_columns(f"y ~ poly(x, 2) + {category}", x=x, g=groups, y=e),
        lambda: from_columns(f"y ~ {category} + factor(k)", x=x, k=np.round(z), g=groups, y=e),
        lambda: from_columns("y ~ x - 1", x=x, z=z, y=e),
        lambda: from_columns("y ~ 1", x=x, y=gaps),
        lambda: from_columns("y ~ x", x=np.full(n, np.nan), y=e),
    ][seed % 18]()


def real_data(seed):
    draw = np.random.default_rng(seed)
    n = int(draw.choice([4, 12, 40, 300]))
    x, z, e = draw.normal(size=(3, n))
    state = from_columns(
        FORMULAS[seed % len(FORMULAS)],
        t=np.arange(n),
        day=[f"{np.datetime64('2020-01-01') + day}" for day in range(n)],
        g=["a", "a", *draw.choice(["a", "b [c]", "世界"], n - 2)],
        k=draw.integers(0, n // 3 + 1, n),
        w=[1, 2, 1, *draw.integers(0, 4, n - 3)],
        x=x,
        z=np.where(draw.random(n) < 0.1, np.nan, z),
        y=x + e,
    )
    options = [ModelOptions(), ModelOptions(weights="w"), ModelOptions(cluster=["t"], where="t > 0")][seed % 3]
    try:
        return state.with_request(options.applied_to(state.request))
    except InputError:  # too few rows are left for clusters
        return state


def messy_file(seed):
    """Most of its columns are refused until the file is read in another way."""
    draw = np.random.default_rng(seed)
    n = 240
    x, e = draw.normal(size=(2, n)).round(3)
    rows = np.arange(n)
    columns = {
        "when": [f"{np.datetime64('2020-01-01T00:00') + 317 * row}" for row in rows],
        "either order": [f"{row % 12 + 1:02}/{row // 20 + 1:02}/2031" for row in rows],
        "coded": np.where(rows % 40 == 7, 999, draw.integers(20, 60, n)),
        "slip": np.where(rows == 9, "19..4", e.astype(str)),
        "sex": np.where(rows == 5, "Male", draw.choice(["male", "female"], n)),
        "site": [f"site {row // 2}" for row in rows],
        "x": x,
        "y": (np.exp(x) + e * (1 + np.abs(x))).round(3),
    }
    pl.DataFrame(columns).write_csv("messy.csv")
    return from_file("messy.csv", "y ~ x")
