"""Ticks are round and a whole number of cells apart, and the axes hold still."""

from decimal import Decimal

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.base.rect import Rect
from tui_regress.base.window import Span, Window
from tui_regress.views import layout, panes
from tui_regress.views.canvas import canvas_in, canvas_with_equal_scales
from tui_regress.views.model_slice import slice_of
from tui_regress.views.rulers import ruler
from tui_regress.views.scatter import data_scatter
from tui_regress.views.ticks import Axis

PLAIN = Axis("")
SIZES = [(80, 24), (100, 30), (140, 42), (211, 57)]


def random_span(draw, length=None):
    length = length or 10 ** draw.uniform(-12, 14)
    low = length * draw.choice([0, -0.5, draw.uniform(-3, 3), draw.uniform(-1000, 1000)])
    return Span(low, low + length)


def assert_even(span, ticks, cells):
    places = np.array([span.share(value) * cells for value, _ in ticks])
    assert len(ticks) >= 2
    assert places % 1 == pytest.approx(0.5, abs=1e-6)
    assert len(set(np.diff(places.astype(int)))) == 1


def assert_even_canvas(canvas):
    assert_even(canvas.window.x, canvas.x_ticks, canvas.columns)
    assert_even(canvas.window.y, canvas.y_ticks, canvas.rows)


def assert_covers(shown, wanted):
    slack = 1e-9 * wanted.length
    assert shown.low <= wanted.low + slack and shown.high >= wanted.high - slack


@pytest.mark.parametrize("seed", range(4))
def test_ticks_are_even_round_and_true_for_any_range_and_size(seed):
    draw = np.random.default_rng(seed)
    widenings = []
    for _ in range(150):
        window = Window(random_span(draw), random_span(draw))
        canvas = canvas_in(Rect(0, 0, int(draw.integers(45, 250)), int(draw.integers(9, 70))), window, PLAIN, PLAIN)
        assert_even_canvas(canvas)
        for shown, wanted, ticks in (
            (canvas.window.x, window.x, canvas.x_ticks),
            (canvas.window.y, window.y, canvas.y_ticks),
        ):
            assert_covers(shown, wanted)
            widenings.append(shown.length / wanted.length)
            labels = [Decimal(label) for _, label in ticks]
            assert [float(label) for label in labels] == pytest.approx([value for value, _ in ticks], rel=1e-12, abs=0)
            [step] = set(np.diff(labels))
            assert step.normalize().as_tuple().digits in [(1,), (2,), (5,), (2, 5)]
    assert np.median(widenings) < 1.1 and np.quantile(widenings, 0.95) < 1.35


@pytest.mark.parametrize("cells", range(1, 8))
@pytest.mark.parametrize("horizontal", [False, True])
@pytest.mark.parametrize("span", [Span(0, 1), Span(-1e300, 1e300), Span(1e-300, 3e-300), Span(1e15, 1e15 + 2)])
def test_the_smallest_and_most_extreme_axes_still_cover_their_range(cells, horizontal, span):
    assert_covers(ruler(PLAIN, span, cells, horizontal).span, span)


def test_equal_scales_keep_even_ticks():
    draw = np.random.default_rng(0)
    for _ in range(200):
        x = Span.centred(draw.uniform(-20, 20), draw.uniform(1, 30))
        y = Span.centred(draw.uniform(-20, 20), x.length * draw.uniform(0.1, 1))
        area = Rect(0, 0, int(draw.integers(45, 150)), int(draw.integers(12, 50)))
        canvas = canvas_with_equal_scales(area, Window(x, y), PLAIN, PLAIN)
        assert canvas.stretch == pytest.approx(1)
        assert_even_canvas(canvas)
        assert_covers(canvas.window.x, x)
        assert_covers(canvas.window.y, y)


@pytest.mark.parametrize(("days", "labels_hold"), [(0.5, ":00"), (40, "2024-0"), (4000, "20")])
def test_dates_are_evenly_spaced_too(days, labels_hold):
    span, ticks = ruler(Axis("", is_date=True), Span(19730, 19730 + days), 60, True)
    assert len(set(np.diff([int(span.share(value) * 60) for value, _ in ticks]))) == 1
    assert all(labels_hold in label for _, label in ticks)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("keys", ["", "+", "- - shift+up shift+left", "L L L", "space up*50"])
def test_the_plot_and_the_map_are_even(size, keys):
    player = Player(size=size).press(keys)
    assert_even_canvas(data_scatter(player.state).canvas)
    assert_even_canvas(player.hand.map_canvas(layout.map_area(player.state)))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("key", ["up", "down", "left", "right"])
@pytest.mark.parametrize("loss_keys", ["", "L L L"])
def test_the_axes_change_only_when_a_dragged_point_would_leave_them(size, key, loss_keys):
    player = Player(size=size).press(f"{loss_keys} .*9 space")
    for _ in range(40):
        before = data_scatter(player.state).canvas
        x, y = slice_of(player.key(key).state).points.position(9)
        after = data_scatter(player.state).canvas
        assert after.window.x.holds(x) and after.window.y.holds(y)
        assert after == before or not (before.window.x.holds(x, 1e-9) and before.window.y.holds(y, 1e-9))


def test_moving_the_line_zooming_back_and_panning_back_leave_the_axes_as_they_were():
    player = Player(from_sample("cars"))
    start = data_scatter(player.state).canvas
    assert data_scatter(player.press("w*30 B*30 f").state).canvas == start
    for there, back in (("+ + +", "- - -"), ("shift+right*7", "shift+left*7")):
        assert data_scatter(player.press(there).state).canvas.window.x != start.window.x
        window = data_scatter(player.press(back).state).canvas.window
        assert (window.x.low, window.y.high) == pytest.approx((start.window.x.low, start.window.y.high))


def test_panning_keeps_the_size_of_a_cell():
    player = Player(from_sample("cars"))
    widths = [data_scatter(player.key("shift+right").state).canvas.cell_width for _ in range(12)]
    assert widths == pytest.approx([widths[0]] * 12)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("key", ["down", "right"])
def test_steps_on_the_map_are_all_one_length_and_a_cell_until_it_grows(size, key):
    player = Player(size=size)
    while layout.focused_pane(player.state) != panes.LOSS_MAP:
        player.key("tab")
    pane = layout.map_area(player.state)
    first = player.hand.map_canvas(pane)
    start = player.hand.place_of(player.hand.yours)
    step = np.array([0, -first.cell_height] if key == "down" else [first.cell_width, 0])
    for count in range(1, 90):
        place = player.key(key).hand.place_of(player.hand.yours)
        canvas = player.hand.map_canvas(pane)
        assert place == pytest.approx(start + count * step)
        assert canvas.window.x.holds(place.slope) and canvas.window.y.holds(place.height)
        if first.window.x.holds(place.slope, 1e-5) and first.window.y.holds(place.height, 1e-5):
            assert canvas == first
    assert canvas != first
