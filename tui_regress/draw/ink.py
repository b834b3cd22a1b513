"""What each thing is drawn with, at each depth of colour.

The colours are mid-tones on the terminal's own background, so that they read on dark and on light.
"""

from tui_regress.base.terminal_style import Depth

Ink = int  # a place in STYLES

STYLES: list[dict[Depth, str]] = []


def _ink(full: str, sixteen: str, eight: str, no_colour: str) -> Ink:
    """Takes a Rich style for each depth."""
    STYLES.append({256: full, 16: sixteen, 8: eight, 0: no_colour})
    return len(STYLES) - 1


def _on_map(full: str, sixteen: str, eight: str, no_colour: str) -> Ink:
    """The map brings its own dark ground, so that its white shows on a light terminal."""
    return _ink(f"{full} on color(16)", f"{sixteen} on black", f"{eight} on black", no_colour)


# For each of the map's levels, about the colour that its shade gives: of 256, and of 8.
_MAP_GROUNDS = (
    (27, "blue"),
    (33, "blue"),
    (68, "blue"),
    (67, "black"),
    (244, "black"),
    (138, "black"),
    (131, "red"),
    (88, "red"),
    (52, "red"),
)


def _over_map(full: str, sixteen: str, eight: str, no_colour: str) -> tuple[Ink, ...]:
    """An ink for each of the map's levels, with that level's colour behind it, so that a mark leaves no hole."""
    return tuple(
        _ink(f"{full} on color({code})", f"{sixteen} on {name}", f"{eight} on {name}", no_colour)
        for code, name in _MAP_GROUNDS
    )


PLAIN = _ink("", "", "", "")
STRONG = _ink("bold", "bold", "bold", "bold")
QUIET = _ink("color(244)", "bright_black", "", "")
FAINT = _ink("color(242)", "bright_black", "dim", "dim")
FOCUS = _ink("color(38)", "cyan", "cyan", "bold")
ACCENT = _ink("bold color(172)", "bold bright_magenta", "bold magenta", "bold")
WARNING = _ink("bold color(203)", "bold bright_red", "bold red", "bold")
POINT = _ink("color(33)", "bright_blue", "bold blue", "")
BEHIND = _ink("color(67)", "cyan", "cyan", "")
YOURS = _ink("bold color(196)", "bold bright_red", "bold red", "bold")
BEST = _ink("bold color(34)", "bold green", "bold green", "")
RESIDUAL = _ink("color(35)", "green", "green", "dim")
SQUARE = _ink("color(29)", "green", "green", "dim")
BAND = _ink("color(134)", "magenta", "magenta", "dim")
GROUPS = (
    POINT,
    _ink("color(166)", "yellow", "yellow", ""),
    _ink("color(36)", "cyan", "cyan", ""),
    _ink("color(170)", "bright_magenta", "magenta", ""),
    _ink("color(136)", "green", "green", ""),
    _ink("color(99)", "bright_red", "red", ""),
    _ink("color(64)", "", "", ""),
    QUIET,
)

# From here on an ink fills its cell, so it shows even on a space.
CURSOR = _ink("reverse", "reverse", "reverse", "reverse")
FIRST_FILLED = CURSOR
CHOSEN_POINT = _ink("bold color(208)", "bold bright_magenta", "bold magenta", "bold reverse")
TAB = _ink("bold color(16) on color(38)", "black on cyan", "black on cyan", "bold reverse")
SELECTED = _ink("bold color(16) on color(214)", "black on bright_yellow", "black on yellow", "bold reverse")

# From the lowest loss to the highest.
MAP = (
    *(_on_map(f"color({code})", "bright_blue", "blue", "") for code in (27, 33, 75)),
    *(_on_map(f"color({code})", "bright_white", "white", "") for code in (153, 231, 224)),
    *(_on_map(f"color({code})", "red", "red", "") for code in (210, 203, 196)),
)
MAP_YOURS = _ink("bold color(196) on color(231)", "bright_red on bright_white", "red on white", "bold reverse")
MAP_BEST = _on_map("bold color(46)", "bold bright_green", "bold green", "bold")
MAP_BOTH = _ink("bold color(196) on color(46)", "bright_red on bright_green", "red on green", "bold reverse")
MAP_TRAIL = _over_map("bold color(226)", "bold bright_yellow", "bold yellow", "bold")
MAP_CONTOUR = _over_map("bold color(82)", "bold bright_green", "bold green", "bold")
MAP_SAMPLE = _over_map("color(231)", "bright_white", "white", "")
