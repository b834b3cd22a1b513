import os
import re
import stat
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import tui_regress
from tests.driving import Player
from tests.states import from_columns, from_file, from_sample
from tui_regress.base.errors import InputError
from tui_regress.draw.figure import lettering, panel
from tui_regress.draw.figure.choice import named_pictures, picture_names
from tui_regress.exports import save_figure
from tui_regress.stats.line import Line
from tui_regress.views import marks
from tui_regress.views.canvas import Canvas
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.loss_levels import loss_shares

ROOT = Path(__file__).parents[2]
SMALL = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 5, 4, 7, 6]}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts_in(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def texts_of(state, picture="fit"):
    save_figure(state, "figure.svg", picture)
    return texts_in("figure.svg")


def choose_figure(player):
    return player.press("e f i g u r e")


def exported_texts(player):
    Path("shown.svg").unlink(missing_ok=True)
    choose_figure(player).press("enter").enter("shown.svg")
    return texts_in("shown.svg")


def drawn_panel(state):
    return panel.draw_panel(Figure(), named_pictures(state, "fit")[0], 5, 3)


def run(*arguments):
    command = [sys.executable, "-m", "tui_regress", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, env=environment)


def test_every_kind_of_mark_has_a_painter():
    kinds = {each for each in vars(marks).values() if isinstance(each, type) and issubclass(each, marks.Mark)}
    assert set(panel.PAINTERS) == kinds - {marks.Mark, marks.Stroke}


def test_the_manual_lists_every_picture():
    listed = re.findall(r"^\| `([^`]+)` \|", (ROOT / "docs" / "figures.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(picture_names())


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_the_ending_chooses_the_format_and_a_figure_is_the_same_each_time(name, start):
    result = tui_regress.fit(SMALL, "y ~ x")
    result.figure(name)
    first = Path(name).read_bytes()
    result.figure(Path(name))
    assert first.startswith(start) and Path(name).read_bytes() == first


def test_the_caption_says_how_the_model_was_fitted():
    data = SMALL | {"w": [1, 2, 1, 3, 1, 2]}
    tui_regress.fit(data, "y ~ x", exclude=[3], where="x > 1", weights="w", errors="hc1").figure("a.svg")
    words = " ".join(texts_in("a.svg"))
    for part in ("y ~ x, n = 4", "HC1", "where x > 1", "weighted by w", "1 row excluded: 3", "weight 3"):
        assert part in words


def test_points_and_the_line_are_where_the_data_puts_them():
    plot = drawn_panel(from_columns("y ~ x", **SMALL))
    across, up = plot.axes.collections[0].get_offsets().T
    assert np.allclose(plot.window.x.value(across), SMALL["x"]) and np.allclose(plot.window.y.value(up), SMALL["y"])
    across, up = plot.axes.lines[-1].get_xydata()[1:3].T
    expected = np.polyval(np.polyfit(SMALL["x"], SMALL["y"], 1), plot.window.x.value(across))
    assert np.allclose(plot.window.y.value(up), expected)


def test_squares_are_square_on_the_page():
    plot = drawn_panel(from_sample())
    boxes = [square.get_window_extent() for square in plot.axes.patches]
    assert len(boxes) == 20
    assert np.allclose([abs(box.width) for box in boxes], [abs(box.height) for box in boxes])


def test_your_line_shows_only_off_the_fit_and_the_selection_never():
    player = Player(from_sample("duncan"))
    words = " ".join(exported_texts(player))
    assert "least squares: prestige = 1.0804 income + 2.4566" in words
    assert "your" not in words and "accountant" not in words
    for picture in ("map", "3d"):
        texts = texts_of(player.state, picture)
        assert "best" in texts and "your" not in " ".join(texts)
    assert any(text.startswith("your line: prestige") for text in exported_texts(player.press("w")))


def test_the_figure_is_of_the_focused_plot_or_of_all_the_checks_on_screen():
    player = Player(from_sample("duncan"), size=(140, 42))
    assert "Loss of every line" in exported_texts(player.press("tab tab"))
    assert {"(a) Residuals against fitted", "(b) Normal Q-Q", "smoother"} <= set(exported_texts(player.press("3")))
    assert "Residuals against fitted" in exported_texts(player.press("z"))
    assert "prestige against income" in exported_texts(player.press("z 6"))


def test_ticks_are_in_the_pictures_own_terms():
    assert {"Adelie", "Chinstrap", "n = 123"} <= set(texts_of(from_sample("penguins", "body_mass_g ~ species")))
    x = np.geomspace(0.5, 2000, 9)
    assert {"1", "10", "100", "1000"} <= set(texts_of(from_columns("y ~ log(x)", x=x, y=np.sin(x) / 2)))
    Path("days.csv").write_text("day,y\n" + "".join(f"{2001 + year}-03-04,{year % 3}\n" for year in range(9)))
    assert "2006" in texts_of(from_file("days.csv", "y ~ day"))


def many_levels(count):
    draw = np.random.default_rng(count)
    levels = [f"level {row % count}" for row in range(5 * count)]
    return from_columns("y ~ g", g=levels, y=draw.normal(size=len(levels)))


@pytest.mark.parametrize(("levels", "shown"), [(3, 3), (12, 12), (30, 30), (60, 0)])
def test_counts_never_overlap(levels, shown):
    boxes = [text.get_window_extent() for text in drawn_panel(many_levels(levels)).axes.texts]
    assert len(boxes) == shown
    assert not any(one.overlaps(other) for one, other in pairwise(boxes))


def test_every_effect_keeps_its_name():
    assert sum(text.startswith("glevel") for text in texts_of(many_levels(41), "effects")) == 40


def test_the_bands_figure_holds_the_prediction_band():
    (picture,) = named_pictures(from_sample("cars"), "bands")
    lowest = min(mark.low.min() for mark in picture.marks if isinstance(mark, marks.Band))
    assert picture.window.y.low < lowest < -30


def test_the_maps_colour_bar_gives_the_loss_between_its_ends():
    hand = hand_fit(from_sample("cars"))
    canvas = Canvas(hand.map_window, 40, 20)
    scale = loss_shares(hand.surface, canvas, hand.pivot)
    line = Line(canvas.window.x.value(15.5 / 40), hand.pivot, canvas.window.y.value(1 - 12.5 / 20))
    assert 0 < scale.shares[12, 15] < 1
    assert scale.loss_at(scale.shares[12, 15]) == pytest.approx(hand.surface.mean_loss(line))
    texts = texts_of(from_sample("cars"), "map")
    low, _, middle, _, high = texts[texts.index("227") :][:5]
    assert float(middle) == pytest.approx(float(low) + (float(high.rstrip("+")) - float(low)) / 4, rel=0.05)


def test_density_and_contours_are_named():
    x, y = np.random.default_rng(2).normal(size=(2, 20_000))
    state = from_columns("y ~ x", x=x, y=y)
    assert "rows in a bin" in texts_of(state)
    assert sum(text.endswith("rows in a bin") for text in texts_of(state, "check")) == 3
    assert "equal MSE" in texts_of(state, "map")


@pytest.mark.parametrize("picture", picture_names())
@pytest.mark.parametrize("formula", ["bill_depth_mm ~ bill_length_mm", "body_mass_g ~ bill_length_mm + year + species"])
def test_every_picture_is_drawn_or_plainly_refused(formula, picture):
    state = from_sample("penguins", formula)
    try:
        assert "n = 342" in " ".join(texts_of(state, picture))
    except InputError as refusal:
        assert picture not in ("fit", "bands", "check", "added", "3d") and "\n" not in str(refusal)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("picture", ["fit", "check"])
@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1.0], "y": [2.0]},
        {"x": [3, 3, 3], "y": [1, 2, 4]},
        {"x": [1, 2, 3], "y": [5, 5, 5]},
        {"x": [1e150, 2e150, 4e150, 5e150], "y": [-1e150, 3e150, 2e150, 9e150]},
        {"x": 1e15 + np.arange(4.0), "y": [1e-150, 3e-150, 2e-150, 5e-150]},
    ],
)
def test_degenerate_data_still_gives_a_figure(columns, picture):
    assert f"n = {len(columns['x'])}" in " ".join(texts_of(from_columns("y ~ x", **columns), picture))


@pytest.mark.parametrize(("formula", "picture"), [("y ~ x", "fit"), ("y ~ x", "check"), ("y ~ x + factor(g)", "fit")])
def test_many_rows_make_a_small_file(formula, picture):
    draw = np.random.default_rng(1)
    x, noise = draw.normal(size=(2, 100_000))
    tui_regress.fit({"x": x, "y": x + noise, "g": draw.integers(3, size=len(x))}, formula).figure("a.pdf", picture)
    assert Path("a.pdf").stat().st_size < 700_000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ["svg", "pdf", "png"])
def test_names_stay_text(ending):
    levels = ["$\\frac{$", "_<b>&", "a\x1b[31m", "世界\U00013000"] * 3
    result = tui_regress.fit({"$x_1$": np.arange(12), "y": np.arange(12) % 5, "g": levels}, "y ~ `$x_1$` + g")
    result.figure(f"a.{ending}")
    assert Path(f"a.{ending}").stat().st_size
    if ending == "svg":
        assert {"$x_1$", "$\\frac{$", "_<b>&", "a\\x1b[31m"} <= set(texts_in("a.svg"))


def test_a_character_that_no_font_has_is_spelled_out():
    assert lettering.legible("é\U00013000") == "é\\U00013000"


def test_the_callers_matplotlib_settings_neither_count_nor_change():
    result = tui_regress.fit(SMALL, "y ~ x")
    result.figure("plain.svg")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black", "svg.fonttype": "path"}):
        before = matplotlib.rcParams.copy()
        result.figure("styled.svg")
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert Path("styled.svg").read_bytes() == Path("plain.svg").read_bytes()


def test_the_menu_refuses_the_clipboard_and_other_endings():
    assert "cannot go to a terminal's clipboard" in choose_figure(Player()).press("tab").words
    assert ".png, .svg or .pdf" in choose_figure(Player()).press("enter").enter("a.jpg").words
    assert not list(Path().iterdir())


def test_the_input_is_never_written_and_private_data_gives_a_private_figure():
    data = Path("data.csv")
    data.write_text("x,y\n1,2\n2,1\n3,5\n")
    data.chmod(0o600)
    Path("link.png").symlink_to(data)
    result = tui_regress.fit(data, "y ~ x")
    with pytest.raises(InputError, match="input file"):
        result.figure("link.png")
    result.figure("a.svg")
    assert stat.S_IMODE(Path("a.svg").stat().st_mode) == 0o600 and data.read_text().startswith("x,y")


def test_the_flag_writes_quietly_and_exits():
    done = run("--sample", "cars", "--figure", "a.svg", "--picture", "map")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "Loss of every line" in texts_in("a.svg")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--figure", "a.jpg"], ".png, .svg or .pdf"),
        (["--picture", "map"], "goes with --figure"),
        (["--figure", "a.png", "--picture", "pie"], "choose from fit"),
        (["--figure", "absent/a.png"], "could not write"),
    ],
)
def test_bad_flags_get_one_line(arguments, message):
    done = run(*arguments)
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1
    assert not list(Path().glob("*a.*"))


def test_matplotlib_is_imported_only_for_a_figure_and_pyplot_never():
    program = (
        "import sys, tui_regress, tui_regress.draw.screen as screen\n"
        "screen.load_all_pages()\n"
        f"result = tui_regress.fit({SMALL}, 'y ~ x')\n"
        "result.report('plot')\n"
        "assert 'matplotlib' not in sys.modules\n"
        "result.figure('a.png')\n"
        "assert 'matplotlib.pyplot' not in sys.modules\n"
    )
    assert subprocess.run([sys.executable, "-c", program], env={**os.environ, "PYTHONPATH": str(ROOT)}).returncode == 0
