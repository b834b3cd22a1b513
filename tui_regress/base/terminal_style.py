"""What the terminal can show."""

import codecs
import locale
import os
import sys
from typing import Literal, NamedTuple

from tui_regress.base.glyphs import Glyphs

Depth = Literal[256, 16, 8, 0]


class TerminalStyle(NamedTuple):
    depth: Depth = 256
    glyphs: Glyphs = "unicode"


def _locale_is_utf8() -> bool:
    if sys.platform == "win32":
        return True
    # In the C locale Python turns on its own UTF-8 mode and rewrites LC_CTYPE, which says nothing of the terminal.
    if (
        sys.flags.utf8_mode
        and "PYTHONUTF8" not in os.environ
        and "utf8" not in sys._xoptions
        and sys.version_info < (3, 15)
    ):
        named = os.environ.get("LC_ALL") or os.environ.get("LANG") or ""
        return "utf8" in named.lower().replace("-", "")
    return codecs.lookup(locale.getencoding()).name == "utf-8"


def has_screen() -> bool:
    return os.isatty(1) and os.environ.get("TERM") not in ("dumb", "unknown")


def terminal_style(ascii_only: bool = False) -> TerminalStyle:
    term = os.environ.get("TERM", "")
    glyphs: Glyphs = "ascii" if ascii_only or not _locale_is_utf8() else "console" if term == "linux" else "unicode"
    if os.environ.get("NO_COLOR") or term.startswith(("vt", "dumb")) or term.endswith(("-mono", "-m")):
        return TerminalStyle(0, glyphs)
    if term in ("linux", "ansi", "cons25", "xterm-color") or term.endswith("-8color"):
        return TerminalStyle(8, glyphs)
    rich = any(word in term for word in ("256", "direct", "kitty", "alacritty", "ghostty", "foot", "wezterm"))
    return TerminalStyle(
        256 if rich or os.environ.get("COLORTERM") in ("truecolor", "24bit") or not term else 16, glyphs
    )
