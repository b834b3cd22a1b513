"""The Data page's plot names its marks."""

import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.views.column_list import highlighted_column


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("sex", ["⠤⠤ mean", "⠒ ⠒ zero"]),
        ("flipper_length_mm", ["⠶⠶ best line", "⠒ ⠒ zero"]),
        ("bill_depth_mm", ["⠶⠶ perfect fit"]),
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
