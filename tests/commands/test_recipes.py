"""The manual's recipes, replayed from its own tables on made-up data with the same column names."""

import csv
import re
import shlex
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.driving import Player
from tests.states import from_file, from_sample
from tui_regress.storage.first_state import for_the_app

MANUAL = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = {part.partition("\n")[0]: part for part in MANUAL.split("\n## ") if "| Keys |" in part}
KEY_NAMES = {"↑": "up", "↓": "down", "←": "left", "→": "right", "Esc": "escape"}
MOST_KEYS = 40


def boston(draw):
    names = ["crim", "zn", "indus", "chas", "nox", "rm", "age", "dis", "rad", "tax", "ptratio"]
    columns = {name: draw.uniform(1, 9, 80) for name in names}
    lstat = draw.uniform(2, 38, 80)
    medv = 50 - 12 * np.log(lstat) + 1.5 * columns["rm"] - 0.7 * columns["ptratio"] + draw.normal(size=80)
    return {**columns, "lstat": lstat, "medv": medv}


def anorexia(draw):
    before = draw.normal(82, 5, 45)
    after = 45 + before / 2 + np.tile([4, 0, 8], 15) + draw.normal(0, 3, 45)
    return {"Treat": ["CBT", "Cont", "FT"] * 15, "Prewt": before, "Postwt": after}


def grunfeld(draw):
    firm, year = np.divmod(np.arange(60), 10)
    value, capital = draw.uniform(10, 900, (2, 60))
    invest = value / 10 + capital / 3 + 20 * firm + draw.normal(0, 9, 60)
    names = [f"firm {number}" for number in firm]
    return {"invest": invest, "value": value, "capital": capital, "firm": names, "year": 1935 + year}


def menarche(draw):
    age = np.linspace(10, 18, 25)
    total = draw.integers(200, 400, 25)
    return {"Age": age, "Total": total, "Menarche": draw.binomial(total, 1 / (1 + np.exp(1.6 * (13 - age))))}


def air(draw):
    months = np.arange(96)
    drift = np.convolve(draw.normal(0, 0.01, 101), np.ones(6), "valid")
    passengers = 100 * np.exp(0.01 * months + 0.2 * np.sin(months * np.pi / 6) + drift)
    return {"date": (np.datetime64("1949-01") + months).astype("datetime64[D]"), "passengers": passengers}


def formaldehyde(draw):
    carb = np.array([0.1, 0.2, 0.4, 0.6, 0.7, 0.9])
    return {"carb": carb, "optden": 0.9 * carb + draw.normal(0, 0.01, 6)}


def mammals(draw):
    body = np.exp(draw.uniform(-3, 8, 60))
    return {"body": body, "brain": 8 * body**0.6 * np.exp(draw.normal(0, 0.15, 60))}


def latency(draw):
    load = draw.uniform(10, 900, 200)
    ms = 40 + load / 10 + draw.normal(0, 8, 200)
    ms[::40] = 30000
    return {"load": load, "ms": ms}


def trees(draw):
    girth = draw.uniform(6, 22, 40)
    height = draw.uniform(70, 80, 40)
    return {"Girth": girth, "Height": height, "Volume": girth**2 * height / 450 * np.exp(draw.normal(0, 0.03, 40))}


def mtcars(draw):
    columns = {name: draw.uniform(1, 6, 32) for name in ("cyl", "disp", "hp", "drat", "wt", "qsec", "am", "carb")}
    return {"mpg": 37 - 4 * columns["wt"] - columns["hp"] + draw.normal(size=32), **columns}


MAKERS = [boston, anorexia, grunfeld, menarche, air, formaldehyde, mammals, latency, trees, mtcars]

# For each recipe: the formula that it ends with, and what the screen or each saved file then holds.
ENDINGS = {
    "Find what predicts a response": ("medv ~ log(lstat) + rm + ptratio", {"boston-fit.txt": "HC3"}),
    "Compare the arms of a trial": (
        'Postwt ~ Prewt + relevel(Treat, ref = "Cont")',
        {"anorexia-fit.txt": "FT - Cont", "screen": "mean Cont"},
    ),
    "Fit a panel of firms and years": (
        "invest ~ value + capital | year + firm",
        {"grunfeld-fit.R": "fixest", "screen": "clusters firm (too few)"},
    ),
    "Weight rates by the number surveyed": (
        "I(Menarche/Total) ~ ns(Age, 5)",
        {"menarche-fit.txt": "weighted by Total", "screen": "errors HC3"},
    ),
    "Separate a trend from its seasons": (
        "log(passengers) ~ date + factor(month(date))",
        {"air-fit.txt": "Adjusted means of log(passengers) by month", "screen": "Newey-West"},
    ),
    "Read a calibration backwards": ("optden ~ carb", {"formaldehyde-fit.txt": "optden = 0.5 at carb = 0.55"}),
    "Fit a power law": ("log(brain) ~ log(body)", {"mammals-figure.png": "PNG"}),
    "Leave the timeouts out of a latency log": ("ms ~ load", {"latency-fit.txt": "ms < 30000", "screen": "195 of 200"}),
    "Score new rows": ("log(Volume) ~ log(Girth) + log(Height)", {"standing-predictions.csv": "Height,fit,conf_low"}),
    "Make a table of three models, and a figure": (
        "mpg ~ wt + hp + am",
        {"mtcars-models.tex": r" & (1) & (2) & (3) \\", "mtcars-figure.png": "PNG", "screen": "Standardised effects"},
    ),
    "Find the row that drives a fit": ("prestige ~ income + education", {"duncan-fit.txt": "excluded"}),
    "Ask how fragile a coefficient is": ("prestige ~ income + education", {"screen": "1 of 8: row 27"}),
    "Fit a line by hand": ("y ~ x", {"screen": "yours = best"}),
    "See what one point does": ("y ~ x", {"screen": "1 moved"}),
}


def write_made_up_data():
    for maker in MAKERS:
        pl.DataFrame(maker(np.random.default_rng(3))).write_csv(f"{maker.__name__}.csv", float_precision=3)
    with Path("standing.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Girth", "Height"], [10, 72], [15, 78]])


def launched(recipe):
    arguments = shlex.split(re.search(r"^tui-regress(.*)$", recipe, re.MULTILINE)[1])
    if not arguments:
        return Player()
    if arguments[0] == "--sample":
        return Player(from_sample(*arguments[1:]))
    return Player(for_the_app(from_file(*arguments)))


def replay(recipe):
    """Returns the player, and the number of keys beyond typed text."""
    player = launched(recipe)
    key_count = 0
    for cell in re.findall(r"^\| ([^|]*)\|", recipe, re.MULTILINE)[1:]:
        for typed, name in re.findall(r"`([^`]+)`|(\S+)", cell):
            if name:
                player.key(KEY_NAMES.get(name, name.lower()))
            for character in typed:
                player.key("space" if character == " " else character)
            if len(typed) <= 1:
                key_count += 1
    return player, key_count


def test_every_table_of_keys_is_replayed():
    assert list(RECIPES) == list(ENDINGS)


@pytest.mark.parametrize("title", ENDINGS)
def test_a_recipe_ends_where_it_says(title):
    write_made_up_data()
    player, key_count = replay(RECIPES[title])
    formula, contents = ENDINGS[title]
    assert key_count <= MOST_KEYS
    assert (player.request.formula.text, player.state.dialog) == (formula, None)
    for place, wanted in contents.items():
        if place == "screen":
            assert wanted in player.words
        else:
            assert f"`{place}`" in RECIPES[title]
            assert wanted.encode() in Path(place).read_bytes()
