"""The Data page's plot: its room, and the names of its marks."""

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.views import layout, panes
from tui_regress.views.column_list import highlighted_column


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("sex", ["⠤⠤ mean", "⠒ ⠒ zero"]),
        ("flipper_length_mm", ["⠶⠶ best line", "⠒ ⠒ zero"]),
        ("bill_depth_mm", ["⠒ ⠒ perfect fit"]),
    ],
)
def test_every_mark_is_named(column, names, size):
    player = Player(from_sample("penguins", "bill_depth_mm ~ bill_length_mm + species"), size).press("7 home")
    for _ in range(8):
        if highlighted_column(player.state) != column:
            player.press("down")
    assert highlighted_column(player.state) == column
    x_axis_row = next(row for row, line in enumerate(player.lines) if "└" in line)
    for name in [*names, "◉ row 1"]:
        assert name in "".join(player.lines[x_axis_row:])


def test_a_predictor_has_no_best_line_to_hide_the_zero():
    screen = Player().press("7").screen
    assert "residuals against x" in screen and "zero" in screen and "best line" not in screen


@pytest.mark.parametrize(
    ("size", "column_count", "plot_size"),
    [((80, 24), 2, (54, 16)), ((80, 24), 8, (32, 22)), ((140, 42), 8, (140, 25)), ((120, 36), 13, (54, 30))],
)
def test_the_plot_takes_the_room_that_the_list_leaves(size, column_count, plot_size):
    values = np.random.default_rng(0).normal(size=(column_count, 30))
    columns = {f"col{number}x": column for number, column in enumerate(values)}
    player = Player(from_columns("col0x ~ col1x", **columns), size).press("7")
    assert layout.pane_areas(player.state)[panes.COLUMN_PLOT][2:] == plot_size
    assert all(name in player.screen for name in columns)
