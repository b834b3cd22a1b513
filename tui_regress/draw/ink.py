"""What each thing is drawn with, at each depth of colour.

The colours are mid-tones on the terminal's own background, so that they read on dark and on light.
"""

from tui_regress.base.look import Depth

DEPTHS: tuple[Depth, ...] = (256, 16, 8, 0)

STYLES: list[dict[Depth, str]] = []


def _ink(*styles: str) -> int:
    """Takes a Rich style for 256 colours, 16, 8 and none."""
    STYLES.append(dict(zip(DEPTHS, styles, strict=True)))
    return len(STYLES) - 1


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
CURSOR = FIRST_FILLED = _ink("reverse", "reverse", "reverse", "reverse")
CHOSEN_POINT = _ink("bold color(208)", "bold bright_magenta", "bold magenta", "bold reverse")
TAB = _ink("bold color(16) on color(38)", "black on cyan", "black on cyan", "bold reverse")
SELECTED = _ink("bold color(16) on color(214)", "black on bright_yellow", "black on yellow", "bold reverse")


def _on_map(*colours: str) -> int:
    """The map brings its own dark ground, so that its white shows on a light terminal."""
    full, sixteen, eight, none = colours
    return _ink(f"{full} on color(16)", f"{sixteen} on black", f"{eight} on black", none)


MAP = (
    *(_on_map(f"color({code})", "bright_blue", "blue", "") for code in (27, 33, 75)),
    *(_on_map(f"color({code})", "bright_white", "white", "") for code in (153, 231, 224)),
    *(_on_map(f"color({code})", "red", "red", "") for code in (210, 203, 196)),
)
MAP_YOURS = _ink("bold color(196) on color(231)", "bright_red on bright_white", "red on white", "bold reverse")
MAP_BEST = _on_map("bold color(46)", "bold bright_green", "bold green", "bold")
MAP_BOTH = _ink("bold color(196) on color(46)", "bright_red on bright_green", "red on green", "bold reverse")


def _over_map(*colours: str) -> tuple[int, ...]:
    """An ink for each of the map's levels, on about the colour that the level's shade gives, so as to leave no hole."""
    full, sixteen, eight, none = colours
    grounds = zip((27, 33, 68, 67, 244, 138, 131, 88, 52), ("blue",) * 3 + ("black",) * 3 + ("red",) * 3, strict=True)
    return tuple(
        _ink(f"{full} on color({c})", f"{sixteen} on {near}", f"{eight} on {near}", none) for c, near in grounds
    )


MAP_TRAIL = _over_map("bold color(226)", "bold bright_yellow", "bold yellow", "bold")
MAP_CONTOUR = _over_map("bold color(82)", "bold bright_green", "bold green", "bold")
MAP_DRAW = _over_map("color(231)", "bright_white", "white", "")
