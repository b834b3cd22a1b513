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
from tui_regress.regression.fitting import fit_afresh
from tui_regress.storage.restoring import restore
from tui_regress.storage.saved import decode, encode

# Those left out end the program, write files or replace the history.
KEYS = [
    binding.key
    for command in COMMANDS
    for binding in command.bindings
    if binding.key not in ["q", "ctrl+z", "s", "e", "O", "S", "Q", "J", ":"]
]
OFTEN = ["up", "down", "left", "right", "space", "x", "1", "tab", "escape", "enter"]
SIZES = [(80, 24), (80, 24), (140, 42), (72, 20), (40, 12), (200, 60), (13, 6), (5, 3), (1, 1)]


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


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_SEEDS", "36"))))
def test_random_keys(seed):
    chance = random.Random(seed)
    try:
        player = Player(odd_data(seed), chance.choice(SIZES[:4]))
    except ValueError as error:  # a text column whose few values all differ is taken for labels
        assert "label" in str(error)
        return
    start = player.doc
    for _ in range(70):
        key = chance.choice(OFTEN if chance.random() < 0.45 else KEYS)
        for _ in range(chance.choice([1, 1, 1, 2, 6])):
            player.key(key, gap=chance.choice([0.03, 0.4, 1.0]))
        if chance.random() < 0.05:
            player.state = replace(player.state, size=Size(*chance.choice(SIZES)))
        screen = player.screen
        with Cache().in_use():
            assert player.screen == screen
        words = screen.split()
        assert "nan" not in words and "inf" not in words and "\x1b" not in screen
        with np.errstate(all="ignore"):
            assert_fresh(player.doc)
        if player.state.dialog and chance.random() < 0.3:
            player.key("escape")

    player.press("escape escape")
    back = restore(decode(encode(player.state), Path("work.json")), player.request.data)
    assert (back.doc, back.view) == (player.doc, player.state.view)

    end = player.doc
    steps = len(player.state.past)
    assert player.press(f"u*{steps}").doc == start
    assert player.press(f"U*{steps}").doc == end
