"""The colours stay apart for every kind of colour vision, and text can be read."""

from itertools import combinations

import numpy as np
import pytest
from rich.color import Color

from tui_regress.base.terminal_style import Rgb, TerminalStyle, terminal_style
from tui_regress.draw.palette import PALETTES, SQUARE_TINTS, mixed

# On linear RGB: the complete deficiencies in the model of Machado, Oliveira and Fernandes.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
CLEARLY_APART = 20  # in CIELAB, where 2 can just be seen

each_theme = pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
each_depth = pytest.mark.parametrize(
    "rgb_of",
    [lambda colour: colour.rgb, lambda colour: Color.from_ansi(colour.code).get_truecolor()],
    ids=["true", "256"],
)


def linear(rgb):
    shares = np.array(rgb) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def lab(rgb, vision):
    xyz = TO_XYZ @ (VISIONS[vision] @ linear(rgb)).clip(0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def distance(one, other, vision):
    return np.linalg.norm(lab(one, vision) - lab(other, vision))


def contrast(one, other):
    darker, lighter = sorted(TO_XYZ[1] @ linear(rgb) + 0.05 for rgb in (one, other))
    return lighter / darker


def test_the_simulation_confuses_red_and_green():
    red = (200, 80, 0)
    green = (90, 150, 0)
    assert distance(red, green, "deuteranopia") < CLEARLY_APART < distance(red, green, "typical") / 3


@each_theme
@each_depth
@pytest.mark.parametrize("vision", VISIONS)
def test_the_lines_the_points_and_the_selected_point_stay_apart(palette, rgb_of, vision):
    for one, other in combinations(["yours", "text", "point", "selected", "page"], 2):
        apart = distance(rgb_of(getattr(palette, one)), rgb_of(getattr(palette, other)), vision)
        assert apart > CLEARLY_APART, (one, other)


@each_theme
@each_depth
@pytest.mark.parametrize("vision", VISIONS)
def test_the_first_groups_and_the_ends_of_the_map_stay_apart(palette, rgb_of, vision):
    for one, other in [*combinations(palette.groups[:3], 2), (palette.ramp[0], palette.ramp[-1])]:
        assert distance(rgb_of(one), rgb_of(other), vision) > CLEARLY_APART, (one, other)


@each_theme
@each_depth
def test_text_has_enough_contrast(palette, rgb_of):
    for name in ("text", "quiet", "point", "selected", "band", "good", "warning"):
        assert contrast(rgb_of(getattr(palette, name)), palette.page.rgb) >= 4.5, name
    for colour in (palette.yours, *palette.groups):  # the least that is asked of graphics
        assert contrast(rgb_of(colour), palette.page.rgb) >= 3, colour


@each_theme
def test_points_and_the_best_line_show_on_the_deepest_square(palette):
    tint = mixed(palette.page.rgb, palette.yours.rgb, SQUARE_TINTS[-1])
    assert min(contrast(colour.rgb, tint) for colour in (palette.point, palette.text, palette.selected)) >= 3


@pytest.mark.parametrize(
    ("hint", "theme"), [("", "dark"), ("15;0", "dark"), ("0;15", "light"), ("0;default;7", "light")]
)
def test_colorfgbg_hints_at_the_theme(hint, theme, monkeypatch):
    monkeypatch.setenv("COLORFGBG", hint)
    assert terminal_style().theme == theme


def test_the_background_decides_the_theme_unless_one_is_forced():
    cream = Rgb(253, 246, 227)
    assert TerminalStyle().on_background(cream)[2:] == ("light", False, cream)
    assert TerminalStyle(theme="light").on_background(Rgb(0, 43, 54)).theme == "dark"
    forced = terminal_style(theme="dark")
    assert forced.on_background(cream) == forced
