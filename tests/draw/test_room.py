"""What gives way on a small screen, and what fills a large one."""

import numpy as np
import pytest

from tests.driving import Player
from tests.lesson_keys import at_step, predict
from tests.states import from_columns, from_sample
from tui_regress.base.glyphs import is_braille
from tui_regress.draw import ink
from tui_regress.views import layout, panes

DUNCAN = "prestige ~ income + education"


@pytest.mark.parametrize(
    ("sample", "formula", "size", "headings"),
    [
        ("cars", "dist ~ speed", (80, 24), "Estimate Std.Err t p 2.5% 97.5%"),
        ("duncan", DUNCAN, (80, 24), "Estimate Std.Err t p 2.5% 97.5% VIF"),
        ("duncan", DUNCAN, (140, 42), "Estimate Std.Err t F p 2.5% 97.5% VIF"),
        ("penguins", "bill_depth_mm ~ bill_length_mm + species", (80, 24), "Estimate Std.Err t df p 2.5% 97.5%"),
    ],
)
def test_the_summary_keeps_its_columns_apart(sample, formula, size, headings):
    line = Player(from_sample(sample, formula), size).press("2").lines[2].strip("│ ")
    assert [heading.strip() for heading in line.split("  ") if heading] == headings.split()


def test_the_findings_are_brief_until_they_have_the_focus():
    player = Player(from_sample("duncan", DUNCAN)).press("3")
    assert layout.pane_areas(player.state)[layout.focused_pane(player.state)].height == 16
    assert "check row 6" in player.screen and "Groups" in player.screen
    assert "add type" in player.press("shift+tab").screen
    assert layout.pane_areas(player.state)[panes.FINDINGS].height == 9


def test_beside_a_dialog_the_lesson_keeps_only_its_task():
    player = predict(at_step("uneven-spread", 3))
    assert "R reset" in player.screen
    lines = player.press("H").lines
    task_row = next(row for row, line in enumerate(lines) if line.startswith(" Press H"))
    assert lines[task_row - 1].startswith("╰") and lines[task_row + 1].startswith("╭─ Standard errors")


@pytest.mark.parametrize(
    ("sample", "size", "plot_count"),
    [("classroom", (80, 24), 0), ("classroom", (140, 24), 1), ("classroom", (140, 42), 2), ("penguins", (140, 42), 0)],
)
def test_plots_take_the_room_that_the_rows_leave(sample, size, plot_count):
    player = Player(from_sample(sample), size).press("6 down down")
    assert player.screen.count("◉") == player.screen.count("row 3") == plot_count
    assert not plot_count or "more column" not in player.screen


def test_the_figures_of_samples_keep_their_digits_and_many_points_are_fine():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    player = Player(from_columns("y ~ x", x=x, y=x + noise / 20)).press("N N N")
    assert "…" not in player.screen and "•" not in player.screen
    is_point = player.frame.inks[2:14, 5:39] == ink.POINT
    assert is_point.any() and all(map(is_braille, player.frame.chars[2:14, 5:39][is_point].tolist()))
