"""Curves as braille dots."""

import numpy as np
import pytest
from scipy import ndimage

from tui_regress.base.glyphs import DOT_BITS
from tui_regress.draw.tracing import traced

COLUMNS = 40
ROWS = 12


def dots_of(*paths):
    layer = traced(COLUMNS, ROWS, [(np.array(x, float), np.array(y, float)) for x, y in paths])
    is_set = layer[:, None, :, None] & np.array(DOT_BITS)[None, :, None, :] != 0
    return is_set.reshape(4 * ROWS, 2 * COLUMNS)


def piece_count(dots):
    return ndimage.label(dots, np.ones((3, 3)))[1]


@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 1e6, -1e300])
def test_a_wild_vertex_spoils_only_its_own_segments(wild):
    assert dots_of(([1, 9, wild, 3, 4], [1, 1, 2, wild, 4]))[4, 2:18].all()


@pytest.mark.parametrize("count", [2, 7, 1000])
def test_a_gentle_line_has_the_same_dots_however_many_vertices_it_has(count):
    x = np.linspace(0.25, 39.75, count)
    dots = dots_of((x, 1.03 + 0.21 * x))
    middles = (np.arange(2 * COLUMNS) + 0.5) / 2
    assert (dots.sum(axis=0) == 1).all()
    assert (dots.argmax(axis=0) == np.floor(4 * (1.03 + 0.21 * middles))).all()


@pytest.mark.parametrize("seed", range(30))
def test_any_path_is_unbroken_and_reaches_its_ends(seed):
    random = np.random.default_rng(seed)
    steps = random.normal(size=(2, 60)) * 10.0 ** random.uniform(-1.5, 0.5)
    x = (20 + steps[0].cumsum()).clip(0.1, COLUMNS - 0.1)
    y = (6 + steps[1].cumsum()).clip(0.1, ROWS - 0.1)
    dots = dots_of((x, y))
    assert piece_count(dots) == 1
    assert dots[int(4 * y[0]), int(2 * x[0])] and dots[int(4 * y[-1]), int(2 * x[-1])]


def test_paths_are_not_joined_and_one_of_no_length_is_a_dot():
    dots = dots_of(([1, 5], [1, 2]), ([9, 9], [3, 8]), ([30.2, 30.2], [5.1, 5.1]))
    assert piece_count(dots) == 3
    assert dots[:, 40:].sum() == 1


def test_nothing_is_drawn_of_a_path_outside_or_of_none():
    assert not dots_of(([-5, 50], [-1, -2])).any()
    assert not dots_of().any()
