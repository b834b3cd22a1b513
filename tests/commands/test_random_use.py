"""Random keys on random and degenerate data.

Nothing crashes, the fit is a fresh fit, the screen does not depend on the cache, and undo restores the start.
"""

import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.base.cache import Cache
from tui_regress.base.rect import Size
from tui_regress.commands.table import COMMANDS
from tui_regress.data.typed_rows import empty_table
from tui_regress.files.source import Source
from tui_regress.regression.fitting import fit_afresh
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.refusals import check_request
from tui_regress.storage.first_state import begin
from tui_regress.storage.loading import load
from tui_regress.storage.restoring import restore
from tui_regress.storage.saved import decode, encode

# Those left out end the program, write files or replace the history.
KEYS = [
    binding.key
    for command in COMMANDS
    for binding in command.bindings
    if binding.key not in ["q", "ctrl+z", "s", "e", "O", "S", "Q", "J", ":"]
]
SEEDS = range(int(os.environ.get("RANDOM_USE_SEEDS", "36")))
OFTEN = ["up", "down", "left", "right", "space", "x", "1", "tab", "escape", "enter"]
SIZES = [(80, 24), (80, 24), (140, 42), (72, 20), (40, 12), (200, 60), (13, 6), (5, 3), (1, 1)]
CONDITIONS = [
    "x > 0",
    'g != "a"',
    "t > 3 & !is.na(z)",
    "x > mean(x)",
    "lag(x) < 1",
    "row < 9",
    "w == 1",
    "x > 99",
    "x >",
    "",
]
WEIGHTS = ["w", "w + 1", "1 / w", "x", "abs(x)", "0 * w", "lag(w)", "g", ""]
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
TYPED_LINES = [
    "1 2 3 4",
    "Ada 2 1 5 9",
    "世界 3\t1\t-2\t1e12",
    "e\u0301\x1b[2J 4 0 NA 2.5",
    "5 3 3 4",
    "1,5 2 3 4",
    "t w x y",
    "7",
]
CELLS = ["0", "-1", "2.5", "1e12", "NA", "", "a", "b [c]", "2020-01-05", "12:30", "?"]


def odd_data(seed):
    draw = np.random.default_rng(seed)
    n = int(draw.choice([1, 2, 3, 5, 12, 40, 1500]))
    x, z, e = draw.normal(size=(3, n))
    groups = list(draw.choice(["a", "b [c]", "世界", "e\u0301\x1b[2J"], n))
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
        lambda: from_columns("y ~ poly(x, 2) + g", x=x, g=groups, y=e),
        lambda: from_columns("y ~ g + factor(k)", k=np.round(z), g=groups, y=e),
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
    return state.with_request(options.applied_to(state.request))


def use_a_dialog(player, chance):
    player.press("escape escape")
    match chance.choice(["filter", "weights", "errors", "formula", "variables", "cell", "cell"]):
        case "filter":
            player.press("& ctrl+u").key(f"paste {chance.choice(CONDITIONS)}")
        case "weights":
            player.press("H end enter ctrl+u").key(f"paste {chance.choice(WEIGHTS)}")
        case "errors":
            player.press(f"H down*{chance.randrange(7)} enter down*{chance.randrange(4)}")
        case "formula":
            player.press("F ctrl+u").key(f"paste {chance.choice(FORMULAS)}")
        case "variables":
            player.press(f"v down*{chance.randrange(9)} {chance.choice(['|', 'space', 'tab', 'left', 'right'])}")
        case "cell":
            player.press(f"6 down*{chance.randrange(3)} right*{chance.randrange(5)} =")
            if player.state.dialog:
                player.press("ctrl+u").key(f"paste {chance.choice(CELLS)}")
    assert_drawn_cleanly(player)
    player.key("enter")


def assert_drawn_cleanly(player):
    screen = player.screen
    with Cache().in_use():
        assert player.screen == screen
    words = screen.split()
    assert "nan" not in words and "inf" not in words and "\x1b" not in screen


def assert_fresh(doc):
    shown = doc.model
    fresh = fit_afresh(doc.request)
    assert (shown.spec.names, shown.fit.n) == (fresh.spec.names, fresh.fit.n)
    assert shown.fit.kept.tolist() == fresh.fit.kept.tolist()
    if shown.fit.n:
        rows = shown.read(np.flatnonzero(shown.uses(np.arange(shown.row_count))))
        size = np.abs(rows.response).max()
        predicted = shown.fit.predict(rows.design)
        np.testing.assert_allclose(predicted, fresh.fit.predict(rows.design), rtol=0, atol=1e-7 * size)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_keys(seed):
    chance = random.Random(seed)
    try:
        player = Player(odd_data(seed), chance.choice(SIZES[:4]))
    except ValueError as error:  # a text column whose few values all differ is taken for labels
        assert "label" in str(error)
        return
    use_at_random(player, chance, steps=70, dialog_share=0.0)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_filters_weights_errors_and_cells(seed):
    chance = random.Random(seed)
    use_at_random(Player(real_data(seed), chance.choice(SIZES[:4])), chance, steps=30, dialog_share=0.3)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_random_keys_on_a_typed_table(seed):
    chance = random.Random(seed)
    player = Player(begin(load(Source("typed", typed=empty_table("t,w,x,y")))), chance.choice(SIZES[:4]))
    use_at_random(player, chance, steps=40, dialog_share=0.3, use_dialog=type_rows)


@pytest.mark.parametrize("seed", SEEDS[:14])
def test_random_samples_and_shuffles(seed):
    chance = random.Random(seed)
    player = Player(real_data(seed) if seed % 3 == 0 else odd_data(seed), chance.choice(SIZES[:4]))
    use_at_random(player, chance, steps=12, dialog_share=0.5, use_dialog=draw_samples)


def type_rows(player, chance):
    player.press(f"escape escape {chance.choice(['1 a', '6 a', '6 right ='])}")
    lines = chance.choices(TYPED_LINES, k=chance.choice([1, 1, 4]))
    player.key("paste " + "\n".join(lines)).key("enter")


def draw_samples(player, chance):
    for key in ["escape", "escape", "1", "N", *chance.choices(["N", "y", "z", "u", "t", "tab", "o"], k=3)]:
        assert_drawn_cleanly(player.key(key))


def use_at_random(player, chance, steps, dialog_share, use_dialog=use_a_dialog):
    start = player.doc
    for _ in range(steps):
        if chance.random() < dialog_share:
            use_dialog(player, chance)
            assert_drawn_cleanly(player)
            player.press(f"escape {chance.randint(1, 6)}")
        key = chance.choice(OFTEN if chance.random() < 0.45 else KEYS)
        for _ in range(chance.choice([1, 1, 1, 2, 6])):
            player.key(key, gap=chance.choice([0.03, 0.4, 1.0]))
        if chance.random() < 0.05:
            player.state = replace(player.state, size=Size(*chance.choice(SIZES)))
        assert_drawn_cleanly(player)
        with np.errstate(all="ignore"):
            assert_fresh(player.doc)
            check_request(player.request)
        if player.state.dialog and chance.random() < 0.3:
            player.key("escape")

    player.press("escape escape")
    back = restore(decode(encode(player.state), Path("work.json")), player.request.data)
    assert (back.doc, back.view) == (player.doc, player.state.view)

    end = player.doc
    steps = len(player.state.past)
    assert player.press(f"u*{steps}").doc == start
    assert player.press(f"U*{steps}").doc == end
