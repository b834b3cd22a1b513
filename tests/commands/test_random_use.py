"""Random commands, with random answers to their dialogs, on random and degenerate data.

Nothing crashes, the fit is a fresh fit, the screen does not depend on the cache, and undo restores the start.
"""

import random
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from tests.driving import Player
from tests.lesson_keys import at_step
from tests.random_use.seeds import seeds
from tests.random_use.starts import messy_file, odd_data, real_data
from tests.random_use.user import RandomUser, commands_of
from tests.report.mixes import mixed_state
from tui_regress.base.cache import Cache
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import Depth, Glyphs, TerminalStyle
from tui_regress.commands.table import COMMANDS
from tui_regress.data.typed_rows import empty_table
from tui_regress.draw.encode import printed
from tui_regress.draw.screen import compose
from tui_regress.files.source import Source
from tui_regress.lessons.catalogue import BUILT_IN, built_in_lesson
from tui_regress.regression.fitting import fit_afresh
from tui_regress.regression.refusals import check_request
from tui_regress.storage.first_state import begin
from tui_regress.storage.loading import load
from tui_regress.storage.restoring import restore
from tui_regress.storage.saved import decode, encode
from tui_regress.views.panes import PaneKind

USUAL_SIZES = [(80, 24), (80, 24), (140, 42), (72, 20)]
SIZES = [*USUAL_SIZES, (40, 12), (200, 60), (13, 6), (5, 3), (1, 1)]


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
        size = np.abs(rows.response).max() or 1.0
        # Huge terms that cancel leave their rounding errors behind.
        largest_term = np.nanmax(np.abs(rows.design * shown.fit.coefficients), initial=0.0)
        tolerance = 1e-7 * size + 1e-14 * largest_term
        predicted = shown.fit.predict(rows.design)
        np.testing.assert_allclose(predicted, fresh.fit.predict(rows.design), rtol=0, atol=tolerance)


def assert_drawn_in(style, player):
    with np.errstate(all="ignore"):
        screen = printed(compose(player.state, style=style), style._replace(depth=0))
    assert "\x1b" not in screen
    assert screen.isascii() or style.glyphs != "ascii"


def use_at_random(state, seed, steps, favourite_keys, route_share=0.1):
    """Half of the commands are among the favourites, so that a short run goes deep."""
    chance = random.Random(seed)
    player = Player(state, chance.choice(USUAL_SIZES))
    style = TerminalStyle(depth=chance.choice(get_args(Depth)), glyphs=chance.choice(get_args(Glyphs)))
    user = RandomUser(player, chance, look=partial(assert_drawn_in, style))
    for _ in range(steps):
        roll = chance.random()
        if roll < 0.1:
            user.press_any_key()
        elif roll < 0.1 + route_share:
            user.follow_a_route()
        else:
            user.run(chance.choice(chance.choice([COMMANDS, commands_of(favourite_keys)])))
        if player.state.lesson and not state.lesson and chance.random() < 0.5:
            player.press("escape escape Q")
        if chance.random() < 0.05:
            player.state = replace(player.state, size=Size(*chance.choice(SIZES)))
        assert_drawn_cleanly(player)
        with np.errstate(all="ignore"):
            assert_fresh(player.doc)
            check_request(player.request)

    player.press("escape escape")
    back = restore(decode(encode(player.state), Path("work.json")), player.request.data)
    assert (back.doc, back.view) == (player.doc, player.state.view)
    if player.state.lesson:
        player.press("Q")
    assert_undo_goes_back_to(state.own_work.doc, player)


def assert_undo_goes_back_to(start, player):
    end = player.doc
    steps = len(player.state.past)
    assert player.press(f"u*{steps}").doc == start
    assert player.press(f"U*{steps}").doc == end


@pytest.mark.parametrize("seed", seeds(18))
def test_odd_data(seed):
    use_at_random(odd_data(seed), seed, steps=30, favourite_keys="up space x a n w L g")


@pytest.mark.parametrize("seed", seeds(10))
def test_filters_weights_errors_and_cells(seed):
    use_at_random(real_data(seed), seed, steps=25, favourite_keys="F & H v t = a x", route_share=0.25)


@pytest.mark.parametrize("seed", seeds(8))
def test_answers_and_exports_from_a_file(seed):
    use_at_random(mixed_state(seed), seed, steps=16, favourite_keys="enter space b = e s O K", route_share=0.4)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_file_with_misread_columns(seed):
    use_at_random(messy_file(seed), seed, steps=20, favourite_keys="v y x F a", route_share=0.5)


@pytest.mark.parametrize("seed", seeds(5))
def test_every_view_at_odd_held_values(seed):
    chance = random.Random(seed)
    player = Player(real_data(seed), chance.choice(USUAL_SIZES))
    user = RandomUser(player, chance)
    in_predict = [command for command in COMMANDS if PaneKind.PREDICT in command.scopes]
    for command in [*commands_of("F") * 2, *chance.choices(in_predict, k=8)]:
        user.run(command)
    for page in "1234567":
        assert_drawn_cleanly(player.press(f"escape {page}"))
        user.run(chance.choice(COMMANDS))
        assert_drawn_cleanly(player)


@pytest.mark.parametrize("seed", seeds(6))
def test_a_typed_table(seed):
    state = begin(load(Source("typed", typed=empty_table("t,w,x,y"))))
    use_at_random(state, seed, steps=30, favourite_keys="a D = F", route_share=0.2)


@pytest.mark.parametrize("seed", seeds(9))
def test_samples_and_shuffles(seed):
    use_at_random(real_data(seed) if seed % 3 == 0 else odd_data(seed), seed, steps=12, favourite_keys="N y z")


@pytest.mark.parametrize("seed", seeds(6))
def test_lessons(seed):
    name = BUILT_IN[seed % len(BUILT_IN)]
    number = random.Random(seed).randrange(len(built_in_lesson(name).steps))
    use_at_random(at_step(name, number + 1).state, seed, steps=20, favourite_keys="enter J R w space")
