"""What the terminal can show."""

import codecs
import locale
import os
import re
import sys
from typing import Literal, NamedTuple

from tui_regress.base.glyphs import Glyphs

Depth = Literal[256, 16, 8, 0]

# These match the value of TERM.
_WITHOUT_COLOUR = re.compile(r"vt\d.*|dumb.*|.*-mono|.*-m")
_WITH_8_COLOURS = re.compile(r"linux|ansi|cons25|xterm-color|.*-8color")
_WITH_256_COLOURS = re.compile(r".*(256|direct|kitty|alacritty|ghostty|foot|wezterm).*")


class TerminalStyle(NamedTuple):
    depth: Depth = 256
    glyphs: Glyphs = "unicode"


def has_screen() -> bool:
    return os.isatty(1) and os.environ.get("TERM") not in ("dumb", "unknown")


def terminal_style(ascii_only: bool = False) -> TerminalStyle:
    term = os.environ.get("TERM", "")
    return TerminalStyle(depth=_colour_depth(term), glyphs="ascii" if ascii_only else _glyphs(term))


def _colour_depth(term: str) -> Depth:
    if os.environ.get("NO_COLOR") or _WITHOUT_COLOUR.fullmatch(term):
        return 0
    if _WITH_8_COLOURS.fullmatch(term):
        return 8
    has_true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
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
