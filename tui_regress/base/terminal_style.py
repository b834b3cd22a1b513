"""What the terminal can show."""

import codecs
import locale
import os
import re
import sys
from typing import Final, Literal, NamedTuple

from tui_regress.base.glyphs import Glyphs

Depth = Literal[16_777_216, 256, 16, 8, 0]
Theme = Literal["dark", "light"]

TRUE_COLOUR: Final = 16_777_216

_LIGHT_BASIC_COLOURS = ("7", "9", "10", "11", "12", "13", "14", "15")  # as COLORFGBG numbers them
_DARKEST_LIGHT_BACKGROUND = 128

# These match the value of TERM.
_WITHOUT_COLOUR = re.compile(r"vt\d.*|dumb.*|.*-mono|.*-m")
_WITH_8_COLOURS = re.compile(r"linux|ansi|cons25|xterm-color|.*-8color")
_WITH_256_COLOURS = re.compile(r".*(256|direct|kitty|alacritty|ghostty|foot|wezterm).*")


class Rgb(NamedTuple):
    """Each from 0 to 255."""

    red: int
    green: int
    blue: int

    @property
    def brightness(self) -> float:
        return 0.299 * self.red + 0.587 * self.green + 0.114 * self.blue


class TerminalStyle(NamedTuple):
    depth: Depth = 256
    glyphs: Glyphs = "unicode"
    theme: Theme = "dark"
    theme_is_forced: bool = False
    background: Rgb | None = None  # the terminal's, if it has said

    @property
    def has_tints(self) -> bool:
        return self.depth >= 256

    def on_background(self, background: Rgb) -> "TerminalStyle":
        """A forced theme stays, and ignores a background that it does not suit."""
        theme: Theme = "light" if background.brightness >= _DARKEST_LIGHT_BACKGROUND else "dark"
        if self.theme_is_forced and theme != self.theme:
            return self
        return self._replace(theme=theme, background=background)


def has_screen() -> bool:
    return os.isatty(1) and os.environ.get("TERM") not in ("dumb", "unknown")


def terminal_style(ascii_only: bool = False, theme: Theme | None = None) -> TerminalStyle:
    term = os.environ.get("TERM", "")
    return TerminalStyle(
        depth=_colour_depth(term),
        glyphs="ascii" if ascii_only else _glyphs(term),
        theme=theme or _hinted_theme(),
        theme_is_forced=theme is not None,
    )


def may_be_asked_for_background() -> bool:
    """A console or an old terminal might print the question."""
    return _colour_depth(os.environ.get("TERM", "")) >= 16


def _hinted_theme() -> Theme:
    """Dark without a hint: so are most terminals that do not tell their background."""
    background = os.environ.get("COLORFGBG", "").rpartition(";")[2]
    return "light" if background in _LIGHT_BASIC_COLOURS else "dark"


def _colour_depth(term: str) -> Depth:
    if os.environ.get("NO_COLOR") or _WITHOUT_COLOUR.fullmatch(term):
        return 0
    if _WITH_8_COLOURS.fullmatch(term):
        return 8
    has_true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    is_in_gnu_screen = "STY" in os.environ  # which inherits COLORTERM, but garbles true colour
    if has_true_colour and not is_in_gnu_screen:
        return TRUE_COLOUR
    # Windows sets no TERM.
    if not term or has_true_colour or _WITH_256_COLOURS.fullmatch(term):
        return 256
    return 16


def _glyphs(term: str) -> Glyphs:
    if not _locale_is_utf8():
        return "ascii"
    return "console" if term == "linux" else "unicode"


def _locale_is_utf8() -> bool:
    if sys.platform == "win32":
        return True
    if _python_overrode_c_locale():
        name = os.environ.get("LC_ALL") or os.environ.get("LANG") or ""
        return "utf8" in name.lower().replace("-", "")
    return codecs.lookup(locale.getencoding()).name == "utf-8"


def _python_overrode_c_locale() -> bool:
    """In the C locale Python turns on its own UTF-8 mode and rewrites LC_CTYPE, which says nothing of the terminal."""
    was_asked_for = "PYTHONUTF8" in os.environ or "utf8" in sys._xoptions
    is_default = sys.version_info >= (3, 15)
    return bool(sys.flags.utf8_mode) and not was_asked_for and not is_default
