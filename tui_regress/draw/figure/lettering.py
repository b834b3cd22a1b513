"""Fonts, and users' text in them."""

import re
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from tui_regress.base.text import escaped, shorten, width, wrap_whole

POINTS_PER_INCH = 72
TITLE_SIZE = 10
LABEL_SIZE = 9
SMALL_SIZE = 8
LINE_HEIGHT = 0.15  # in inches, of small text

_MAIN_FAMILY = "DejaVu Sans"  # it comes with matplotlib
_CJK_FAMILIES = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
)
_HYPHEN_AS_MINUS = re.compile(r"(?<!\S)-(?= ?\d)")
_WIDEST_TEXT = 2000
_NARROWEST_CHAR = 0.4  # on average, as a share of the font's size


@cache
def families() -> list[str]:
    """Those that are installed, in the order in which a character is looked for."""
    installed = set(font_manager.get_font_names())
    return [_MAIN_FAMILY, *(family for family in _CJK_FAMILIES if family in installed)]


def needs_other_fonts(text: str) -> bool:
    return not all(ord(char) in _codes_in(_MAIN_FAMILY) for char in text.replace("\n", ""))


def legible(text: str, most_cells: int = _WIDEST_TEXT) -> str:
    """Control characters are spelled out, and so are those that no font has, which would all print as one box."""
    return "".join(char if _is_in_a_font(char) else escaped(char) for char in shorten(text, most_cells))


def with_minus_signs(label: str) -> str:
    """In place of each hyphen that starts a negative number, or subtracts one."""
    return _HYPHEN_AS_MINUS.sub("−", label)


def inches_wide(text: str, size: float) -> float:
    font = FontProperties(family=families(), size=size)
    points, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return float(points) / POINTS_PER_INCH


def wrapped(text: str, size: float, inches: float) -> str:
    """Legible, and in lines of at most this width."""
    text = legible(text)
    cells = min(max(width(text), 2), int(inches * POINTS_PER_INCH / (size * _NARROWEST_CHAR)))
    while True:
        lines = wrap_whole(text, cells)
        widest = max(inches_wide(line, size) for line in lines)
        if widest <= inches or cells <= 2:
            return "\n".join(lines)
        cells = max(min(cells - 1, int(max(map(width, lines)) * inches / widest)), 2)


def _is_in_a_font(char: str) -> bool:
    return any(ord(char) in _codes_in(family) for family in families())


@cache
def _codes_in(family: str) -> frozenset[int]:
    return frozenset(FT2Font(font_manager.findfont(FontProperties(family=[family]))).get_charmap())
