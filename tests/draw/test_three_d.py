"""The 3D page: the surface, the bowl, what they hide, and their labels."""

from itertools import pairwise

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_columns, from_sample
from tui_regress.base.cache import Cache
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TRUE_COLOUR, TerminalStyle
from tui_regress.base.text import width
from tui_regress.base.window import Span, Window
from tui_regress.draw import encode, ground, ink
from tui_regress.draw.changed_cells import difference
from tui_regress.draw.screen import compose
from tui_regress.regression.options import ModelOptions
from tui_regress.stats.line import Line
from tui_regress.views.canvas import Canvas
from tui_regress.views.marks import Curves, Dots, Label, Markers, Polygons, Role, Segments, Shape
from tui_regress.views.three_d.facets import NO_POLYGON, top_polygons
from tui_regress.views.three_d.picture import three_d_picture

PENGUINS = "body_mass_g ~ flipper_length_mm + species + sex"


def marks_of(picture, kind, role=None):
    return [mark for mark in picture.marks if isinstance(mark, kind) and role in (None, mark.role)]


def dot_count(picture):
    return sum(len(mark.x) for mark in marks_of(picture, Dots) if mark.rows_each == 1)


def around_level_plane():
    """Three rows lie above the middle of a level plane and one below it, among four on its corners."""
    return from_columns(
        "y ~ a + b", a=[-9, -9, 9, 9, 0, 0, 0, 0], b=[-9, 9, -9, 9, 0, 0, 0, 0], y=[0, 0, 0, 0, 1, 1, 1, -3]
    )


def crowd(count, y):
    a, b = np.random.default_rng(1).normal(size=(2, count))
    return from_columns("y ~ a + b", a=a, b=b, y=y)


def test_the_plane_is_tinted_and_every_mark_is_named():
    player = Player(from_sample("plane")).press("4")
    for wanted in ("plane", "● above", "○ below", "dim: behind", "◉ row 1", "x1", "x2"):
        assert wanted in player.screen
    assert np.count_nonzero(player.frame.grounds == ground.SURFACE) > 100
    assert player.screen != Player(player.state).press("right").screen


def test_a_cell_belongs_to_the_last_polygon_over_its_middle():
    x = np.array([[0, 4, 4, 0], [3, 5, 3, 1]], float).T
    y = np.array([[0, 0, 2, 2], [0.2, 2, 3.8, 2]]).T
    top = top_polygons(Polygons(role=Role.DATA, x=x, y=y), Canvas(Window(Span(0, 6), Span(0, 4)), columns=6, rows=4))
    assert ["".join(map(str, row)) for row in (top - NO_POLYGON).tolist()] == ["000000", "002200", "112200", "111100"]


@pytest.mark.parametrize(("pitch", "hollow_is_dimmed"), [(70, True), (-70, False)])
def test_rows_on_the_far_side_of_the_plane_are_dimmed(pitch, hollow_is_dimmed):
    picture = three_d_picture(around_level_plane().with_view(pitch=pitch))
    (plane,) = marks_of(picture, Polygons)
    for mark in marks_of(picture, Dots):
        in_middle = np.count_nonzero(np.abs(mark.x - plane.x.mean()) < 1e-6)
        is_expected = mark.dimmed == (mark.hollow == hollow_is_dimmed)
        assert in_middle == ((1 if mark.hollow else 3) if is_expected else 0)


def test_each_of_a_few_rows_has_a_stem_to_the_plane():
    picture = three_d_picture(around_level_plane().with_view(pitch=0))
    (plane,) = marks_of(picture, Polygons)
    (stems,) = marks_of(picture, Segments, Role.RESIDUAL)
    assert stems.end_y == pytest.approx(plane.y.mean())
    assert (stems.y - stems.end_y) / (stems.y - stems.end_y)[4] == pytest.approx([0, 0, 0, 0, 1, 1, 1, -3], abs=1e-9)


def test_the_names_on_the_bowl_never_touch():
    state = from_sample().with_view(page="3D")
    for yaw in range(0, 360, 15):
        scene = " ".join(line[:58] for line in Player(state.with_view(yaw=yaw)).lines)
        assert "yours" in scene and "best" in scene and "bestyours" not in scene and "yoursbest" not in scene


def test_the_plane_hides_the_box_behind_it():
    frame = Player(from_sample("plane")).press("4 up*8").frame
    assert not ((frame.grounds == ground.SURFACE) & (frame.inks == ink.FAINT) & (frame.chars != ord(" "))).any()


def test_a_hill_hides_the_mesh_behind_it():
    a, b = np.mgrid[-3:4, -3:4].reshape(2, -1)
    state = from_columns("y ~ poly(a, 2) + poly(b, 2)", a=a, b=b, y=-a * a - b * b)

    def places_shown(pitch):
        (mesh,) = marks_of(three_d_picture(state.with_view(pitch=pitch)), Curves, Role.RESIDUAL)
        return np.isfinite(mesh.paths[0][0]).sum()

    assert places_shown(85) == 80
    assert places_shown(5) < 65


@pytest.mark.parametrize("size", [Size(56, 20), Size(78, 19), Size(138, 38)])
@pytest.mark.parametrize(("sample", "formula"), [("classroom", None), ("penguins", PENGUINS)])
def test_labels_never_touch_and_every_axis_keeps_its_title(sample, formula, size):
    state = from_sample(sample, formula)
    with Cache().in_use():
        for pitch in (-85, -30, 0, 20, 55, 85):
            for yaw in range(0, 360, 15):
                picture = three_d_picture(state.with_view(yaw=yaw, pitch=pitch), size)
                assert len(marks_of(picture, Label, Role.BEST)) == 3
                cells = []
                for label in marks_of(picture, Label):
                    start = round(label.x - width(label.text) / 2)
                    assert 0 <= start <= size.width - width(label.text) and picture.window.y.holds(label.y)
                    cells += [(column, label.y // 2) for column in range(start, start + width(label.text) + 1)]
                assert len(cells) == len(set(cells))


@pytest.mark.parametrize("yaw", [0, 90, 180, 270])
def test_seen_from_the_side_a_row_lies_over_its_tick(yaw):
    state = from_columns("y ~ a + b", a=[10, 0, 40, 30], b=[700, 500, 900, 550], y=[-3, -1, -2, -4])
    picture = three_d_picture(state.with_view(yaw=yaw, pitch=0))
    (selected,) = marks_of(picture, Markers, Role.SELECTED)
    [(x, y)] = selected.places
    labels = {label.text: label for label in marks_of(picture, Label)}
    assert labels["700" if yaw % 180 else "10"].x == pytest.approx(x, abs=0.51)
    assert labels["-3"].y == pytest.approx(y, abs=1.01)


def test_categories_are_strips_and_what_is_held_is_stated():
    player = Player(from_sample("penguins", PENGUINS)).press("4")
    for wanted in ("sex at its commonest level, male", "Adelie", "Chinstrap", "Gentoo", "⠆ above", "⠂ below"):
        assert wanted in player.screen
    assert dot_count(three_d_picture(player.state)) == 333


SPECIES = ("Adelie", "Chinstrap", "Gentoo")


def by_species(response="bill_depth_mm"):
    return Player(from_sample("penguins", f"{response} ~ bill_length_mm + species")).press("4")


@pytest.mark.parametrize("keys", ["", "t"])
def test_each_level_has_its_colour_from_the_fit_view(keys):
    player = by_species().press(keys)
    picture = three_d_picture(player.state)
    counts = [sum(len(mark.x) for mark in marks_of(picture, Dots) if mark.group == group) for group in range(3)]
    assert counts == [151, 68, 123]
    ticks = {label.text: label.group for label in marks_of(picture, Label) if label.group is not None}
    assert ticks == {name: group for group, name in enumerate(SPECIES)}
    frame = player.frame
    for group, name in enumerate(SPECIES):
        assert frame.inks[-2, player.lines[-2].index(name)] == ink.GROUPS[group]
        assert (frame.grounds[2:-2] == ground.STRIPS[group]).any()


@pytest.mark.parametrize("response", ["bill_depth_mm", "flipper_length_mm"])
def test_strips_start_apart_whether_the_levels_fall_or_rise(response):
    frame = by_species(response).frame
    for strip, own in zip(ground.STRIPS[:3], ink.GROUPS[:3], strict=True):
        inks = frame.inks[(frame.grounds == strip) & (frame.chars != ord(" "))]
        assert np.mean(inks[np.isin(inks, ink.GROUPS)] == own) > 0.8


def test_levels_that_run_backwards_keep_their_rows_and_heights():
    state = from_columns("y ~ a + g", a=[0, 1, 0, 1, 0, 1], g=list("ppqqrr"), y=[30, 31, 20, 21, 10, 11])
    picture = three_d_picture(state.with_view(yaw=90, pitch=0))
    [(x, y)] = marks_of(picture, Markers, Role.SELECTED)[0].places
    labels = {label.text: label for label in marks_of(picture, Label)}
    assert min("pqr", key=lambda name: abs(labels[name].x - x)) == "p"
    assert labels["30"].y == pytest.approx(y, abs=1.01)


def test_more_levels_than_colours_share_one():
    a, y = np.random.default_rng(4).normal(size=(2, 36))
    picture = three_d_picture(from_columns("y ~ a + g", a=a, g=list("bcdefghij") * 4, y=y))
    assert all(mark.group is None for mark in picture.marks)


def test_a_model_in_logs_is_a_plane_on_log_axes():
    player = Player(from_sample("duncan", "log(prestige) ~ log(income) + education")).press("4")
    assert all(wanted in player.screen for wanted in ("income (log scale)", "prestige (log scale)", " plane "))


def test_absorbed_effects_are_taken_out_of_the_rows():
    a, b = np.random.default_rng(2).normal(size=(2, 30))
    group = np.arange(30) % 3
    state = from_columns("y ~ a + b | g", a=a + 50 * group, b=b, g=group, y=a - b + 100 * group)
    picture = three_d_picture(state)
    (stem,) = marks_of(picture, Segments, Role.SELECTED)
    assert picture.title == "Within g: y over a and b"
    assert stem.y == pytest.approx(stem.end_y)
    assert "49" in {label.text for label in marks_of(picture, Label)}  # near a's mean, where its range is 0 to 100


def test_a_crowd_is_its_density_and_an_outlier_keeps_its_mark():
    heights = np.random.default_rng(3).normal(size=20_000)
    heights[777] = 40
    player = Player(crowd(20_000, y=heights)).press("4")
    assert "rows in front" in player.screen and np.isin(player.frame.grounds, ground.DENSITY).any()
    picture = three_d_picture(player.state)
    assert sum(len(mark.x) for mark in marks_of(picture, Dots)) < 3100
    (outlier,) = marks_of(three_d_picture(player.state.with_view(selected=777)), Markers, Role.SELECTED)
    singles = [
        place for mark in marks_of(picture, Dots) if mark.rows_each == 1 for place in np.c_[mark.x, mark.y].tolist()
    ]
    assert any(place == pytest.approx(outlier.places[0]) for place in singles)


def test_a_crowd_in_groups_is_a_sample_in_their_colours():
    a, y = np.random.default_rng(5).normal(size=(2, 6000))
    picture = three_d_picture(from_columns("y ~ a + g", a=a, g=list("pqr") * 2000, y=y))
    counts = [sum(len(mark.x) for mark in marks_of(picture, Dots) if mark.group == group) for group in range(3)]
    assert all(300 < count < 400 for count in counts)
    assert picture.title == f"y over a and g: {sum(counts):,} of the rows"


def test_heavy_rows_are_large():
    state = from_columns("y ~ a + b", a=[0, 9, 0, 9, 4], b=[0, 0, 9, 9, 5], y=[1, 4, 2, 9, 3], w=[1, 1, 1, 1, 9])
    player = Player(state.with_request(ModelOptions(weights="w").applied_to(state.request))).press("4")
    scene = "".join(player.lines[3:-2])
    assert scene.count("●") + scene.count("○") == 1 and "weight over the mean" in player.screen


def test_an_excluded_row_is_a_cross():
    assert "× excluded" in Player(from_sample("plane"), (140, 42)).press("4 x .").screen


def bands_shown(frame):
    """The 7 of the inside and then the 4 in shadow, as a cell's ground or as the block that fills part of it."""
    grounds = frame.grounds[2:-2]
    inks = frame.inks[2:-2][frame.chars[2:-2] != ord(" ")]
    colours = zip(ground.BOWL + ground.BOWL_IN_SHADOW, ink.RAMP + ink.SHADOW_RAMP, strict=True)
    return {band for band, (its_ground, its_ink) in enumerate(colours) if its_ground in grounds or its_ink in inks}


@pytest.mark.parametrize("offset", [0, 5, 1e6])
def test_the_bowl_is_as_wide_however_far_x_is_from_zero(offset):
    x = np.arange(-4.0, 5)
    state = from_columns("y ~ x", x=x + offset, y=x + x % 2)
    for yaw in (0, 35, 135):
        (wall,) = marks_of(three_d_picture(state.with_view(yaw=yaw), Size(57, 20)), Polygons)
        assert np.ptp(wall.x) == pytest.approx(30.6, abs=0.1)


def test_the_bowl_holds_still_for_most_steps_of_your_line():
    player = Player().press("4")
    rims = [marks_of(three_d_picture(player.press("w").state), Polygons)[0].high for _ in range(20)]
    assert len(set(rims)) == 3


def test_a_loss_in_six_figures_keeps_its_ticks():
    assert "500000" in Player(from_sample("penguins", "body_mass_g ~ flipper_length_mm")).press("4").screen


@pytest.mark.parametrize("size", [(80, 24), (60, 20)])
def test_the_bowl_is_solid_and_gives_both_lines_figures(size):
    player = Player(size=size).press("4")
    assert {*range(4, 11)} <= bands_shown(player.frame)
    from_above = Player(player.state, size).press("up*12 + +")
    assert {*range(7)} <= bands_shown(from_above.frame)
    for wanted in ("✚", "●", "yours", "best", "slope w", "intercept b", "MSE", "0.7856", "1.293", "2.313", "4.294"):
        assert wanted in player.screen


def test_the_bowl_is_first_seen_from_above_with_its_outside_in_shadow():
    grounds = Player().press("4").frame.grounds[2:-2]
    inside_rows, _ = np.nonzero(np.isin(grounds, ground.BOWL))
    outside_rows, _ = np.nonzero(np.isin(grounds, ground.BOWL_IN_SHADOW))
    assert len(inside_rows) > len(outside_rows) / 2 > 20 and inside_rows.mean() < outside_rows.mean()


def test_the_table_gives_one_line_while_yours_is_the_best():
    assert Player().press("f 4").screen.count("0.7856") == 1


def test_the_bowl_rises_through_the_ramp():
    grounds = Player(size=(140, 42)).press("4 down*8").frame.grounds[2:-2]
    mean_rows = [np.nonzero(grounds == band)[0].mean() for band in ground.BOWL_IN_SHADOW]
    assert mean_rows == sorted(mean_rows, reverse=True)


def test_a_hidden_best_line_stays_hidden_on_the_bowl():
    screen = Player(from_sample().with_view(page="3D", show_best=False)).screen
    assert "yours" in screen
    assert not any(secret in screen for secret in ("✚", "best", "0.7856", "2.3"))


def test_your_line_is_hollow_behind_the_wall():
    state = from_sample()
    best = Player(state).hand.bowl.best
    state = state.with_doc(state.doc.with_line(Line(best.slope, best.x, best.y + 2)))

    def shape(yaw):
        return marks_of(three_d_picture(state.with_view(yaw=yaw, pitch=0)), Markers, Role.YOURS)[0].shape

    assert (shape(45), shape(225)) == (Shape.HOLLOW, Shape.DOT)


@pytest.mark.parametrize(("loss", "name"), [("absolute", "MAE"), ("Huber", "Huber"), ("perpendicular", "⊥ MSE")])
def test_each_loss_has_a_bowl(loss, name):
    state = from_sample().with_view(page="3D")
    player = Player(state.with_doc(state.doc.with_loss(loss)))
    assert f"{name} of every line" in player.screen and "✚" in player.screen
    assert f"{loss} loss ─── {name} " in player.lines[-2]
    assert np.isin(player.frame.grounds, ground.BOWL + ground.BOWL_IN_SHADOW).sum() > 100


def test_the_bowl_has_a_shape_in_plain_ascii():
    style = TerminalStyle(depth=0, glyphs="ascii")
    lines = encode.shown_lines(compose(Player().press("4").state, style=style), style)
    assert all(shade * 5 in "".join(lines[2:-2]) for shade in ".:%")


@pytest.mark.parametrize("size", [Size(80, 24), Size(140, 42)])
def test_turning_the_bowl_sends_under_2_kb_in_true_colour(size):
    style = TerminalStyle(depth=TRUE_COLOUR)
    state = replace(from_sample().with_view(page="3D"), size=size)
    with Cache().in_use():
        frames = [compose(state.with_view(yaw=yaw), style=style) for yaw in range(0, 365, 5)]
    assert max(len(difference(*pair, style).encode()) for pair in pairwise(frames)) < 2000


@pytest.mark.parametrize(("size", "key"), [((80, 24), "⠆ above"), ((140, 42), "● above")])
def test_hundreds_of_rows_get_full_marks_where_there_is_room(size, key):
    state = from_sample("penguins", "body_mass_g ~ flipper_length_mm + bill_depth_mm")
    assert key in Player(state, size).press("4").screen
