"""A small panel, and seeded mixes of formula, filter, weights, errors and exclusions to fit to it."""

import random

import numpy as np
import polars as pl

from tests.states import from_file
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.regression.options import ModelOptions

ROW_COUNT = 160

FORMULAS = [
    "y ~ x + z",
    "y ~ x * arm + offset(z/2)",
    "y ~ arm + x - 1",
    "log(size) ~ poly(x, 2) + gaps",
    "scale(y) ~ ns(x, 3) + log(count) + I(z - mean(z))",
    "y ~ lag(y) + x + lag(arm, 2)",
    "I(y > 1) ~ cut(z, 3) + x + I(2 * x)",
    "y ~ `it's $odd` + factor(quarter(day)) + ifelse(is.na(gaps), 0, gaps)",
    "y ~ x + gaps | firm",
    "y ~ x + founded + I(z^2) | firm + year",
    "y ~ x * arm + offset(z) | firm + year",
    "log(size) ~ poly(x, 2) + scale(gaps) + lag(z) | firm + `the region`",
    "y ~ bs(x, df = 4) + `it's $odd` | firm + `the region`^year",
    'I(y > 1) ~ relevel(arm, ref = "sham") + cut(z, 3) + x | firm + year + `the region`',
]
FILTERS = [
    None,
    "x > -1 & !(size > 45 | z < -2)",
    'arm %in% c("placebo", "sham")',
    'arm == "sham" | year < 0',
    "gaps < median(gaps) + 1",
    'day >= "2020-01-20" & `it\'s $odd` != 0',
    '!is.na(lag(gaps)) & `the region` != "no\\"rth"',
]
WEIGHTS = [None, None, "size", "1/size^2", "count", "exp(gaps)/mean(size)"]
ERRORS = [
    {},
    {"errors": "hc1"},
    {"errors": "hc3"},
    {"errors": "newey-west"},
    {"lags": 2},
    {"cluster": ["firm"]},
    {"cluster": ["the region"]},
    {"cluster": ["firm", "year"]},
]


def write_panel(path="panel.csv"):
    draw = np.random.default_rng(11)
    x, z, gaps, odd, noise = draw.normal(size=(5, ROW_COUNT)).round(4)
    gaps[::13] = np.nan
    firm = draw.integers(32, size=ROW_COUNT)
    firm[-1] = 99  # a singleton
    regions = np.array(['no"rth', "south", "east", "west", "-centre", "$HOME"])
    columns = {
        "day": np.datetime64("2020-01-01") + 3 * np.arange(ROW_COUNT),
        "firm": [f"f{number}" for number in firm],
        "founded": 1900 + 3 * firm,
        "the region": regions[firm % len(regions)],
        "year": draw.integers(2010, 2016, size=ROW_COUNT),
        "arm": draw.choice(["drug", "placebo", "sham"], ROW_COUNT),
        "size": draw.integers(1, 50, size=ROW_COUNT),
        "count": draw.integers(9, size=ROW_COUNT),
        "x": x,
        "z": z,
        "gaps": gaps,
        "it's $odd": odd,
        "y": (x + np.sin(firm) + noise * np.exp(z / 3)).round(4),
    }
    pl.DataFrame(columns).fill_nan(None).write_csv(path)
    return path


def panel_state(formula, exclude=(), cells=(), **options):
    """`cells` are retyped: each is a row from 0, a column and a value."""
    state = from_file(write_panel(), formula)
    request = state.request.excluding(exclude)
    for row, column, value in cells:
        request = replace(request, edits=request.edits.with_cells(row, {column: value}))
    return state.with_request(ModelOptions(**options).applied_to(request))


def mixed_state(seed, with_retyped_cells=False):
    """Seeds take the formulas and the kinds of errors in turn. A mix that is refused is drawn again."""
    draw = random.Random(seed)
    errors = ERRORS[seed // len(FORMULAS) % len(ERRORS)]
    for _ in range(20):
        cells = [
            (draw.randrange(ROW_COUNT), column, value) for column, value in (("x", 2.5), ("arm", 0), ("z", np.nan))
        ]
        try:
            return panel_state(
                FORMULAS[seed % len(FORMULAS)],
                exclude=draw.sample(range(1, ROW_COUNT + 1), draw.choice([0, 3])),
                cells=cells if with_retyped_cells and draw.random() < 0.5 else (),
                where=draw.choice(FILTERS),
                weights=draw.choice(WEIGHTS),
                **errors,
            )
        except InputError:
            errors = draw.choice(ERRORS)
    raise AssertionError("every mix was refused")
