"""A step of undo costs what it changed."""

import pickle
import tracemalloc

import numpy as np

from tests.driving import Player
from tests.states import from_columns

MIB = 2**20


def random_points(count):
    x, y = np.random.default_rng(0).normal(size=(2, count))
    return from_columns("y ~ x", x=x, y=y)


def test_excluding_after_many_exclusions_holds_little_memory(result_cache):
    state = random_points(110_000)
    player = Player(state.with_request(state.request.excluding(range(1, 100_001))))
    player.press("x x")  # so that what is allocated only once is not counted
    tracemalloc.start()
    try:
        player.press("x . " * 100)
        result_cache.clear()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(player.state.past) == 102 and len(player.request.edits.excluded) == 99_900
    assert held < 3 * MIB
    assert len(player.press("u*100").request.edits.excluded) == 100_000


def test_the_history_of_moved_points_grows_linearly():
    player = Player(random_points(1024)).press("space up . " * 1024)
    edits = [step.doc.request.edits for step in player.state.past]
    assert len(edits) == player.request.edits.moved_count == 1024
    # A pickle holds each shared object once. Were each step a copy, twice the steps would take four times the room.
    assert len(pickle.dumps(edits)) < 2.3 * len(pickle.dumps(edits[:512]))


def test_undo_ends_a_run_of_repeats():
    player = Player().press("w w u w", gap=0.03)
    assert len(player.state.past) == 1 and not player.state.future


def test_cancelling_the_variables_menu_leaves_the_history_as_it_was():
    player = Player().press("w b u")
    before = player.state
    after = player.press("v right left escape").state
    assert (after.doc, after.past, after.future) == (before.doc, before.past, before.future)
    assert len(player.press("w").state.past) == len(before.past) + 1
