"""What lies under a cell's character: a tint, or a level of the loss map.

A ground shows as the cell's background where there are 256 colours or more. In a blank cell it may show as a shade
character instead, so a painter need not know what the terminal can do.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from tui_regress.base.terminal_style import Rgb
from tui_regress.draw import ink
from tui_regress.draw.palette import DARK, DENSITY_TINTS, SQUARE_TINTS, Colour, Palette, mixed

Ground = int  # a place in STYLES

_RAMP_SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}  # and how much of a cell each covers
_MAP_WITHOUT_COLOUR = " ░▒▓"  # the valley is clear, for the marks in it
_MAP_IN_BASIC_COLOURS = "▓▓▒░ ░░▒▓"
_BOWL_WITHOUT_TINTS = "█▓▒░"
_GREYS = range(232, 256)  # of 256, from the darkest
_GREY_STEP = 10
_DENSITY_WITHOUT_TINTS = "░░▒▒▓█"


class Background(NamedTuple):
    rgb: Rgb
    code: int  # of 256
    basic: str = ""  # of 16; empty for none


class Blank(NamedTuple):
    """How a cell is drawn that has this ground and no character."""

    char: str
    style: ink.Ink = ink.PLAIN
    ground: Ground = 0


class GroundStyle(NamedTuple):
    background: Callable[[Palette, Rgb], Background] | None  # given the page's colour
    blank: Blank | None = None  # with 256 colours or more; None for a space on the background
    blank_in_basic_colours: Blank | None = None
    blank_without_colour: Blank | None = None


STYLES = [GroundStyle(background=None)]
NONE: Ground = 0


def _registered(style: GroundStyle) -> Ground:
    STYLES.append(style)
    return len(STYLES) - 1


def _tint(colour: ink.ColourChoice, share: float, code: Callable[[Palette], int], shade: Blank | None) -> Ground:
    def background(palette: Palette, page: Rgb) -> Background:
        return Background(mixed(page, colour(palette).rgb, share), _code_on_page(code(palette), palette, page))

    return _registered(GroundStyle(background, blank_in_basic_colours=shade, blank_without_colour=shade))


def _code_on_page(code: int, palette: Palette, page: Rgb) -> int:
    """A grey keeps its distance from the terminal's background, or it might be that very grey."""
    if code not in _GREYS:
        return code
    steps = round((page.brightness - palette.page.rgb.brightness) / _GREY_STEP)
    return min(code + max(steps, 0), _GREYS[-1])


def _square(level: int) -> Ground:
    shade = Blank("░" if level == 0 else "▒", ink.SQUARE)
    return _tint(lambda palette: palette.yours, SQUARE_TINTS[level], lambda palette: palette.square_codes[level], shade)


def _density(level: int) -> Ground:
    shade = Blank(_DENSITY_WITHOUT_TINTS[level], ink.POINT)
    share = DENSITY_TINTS[level]
    return _tint(lambda palette: palette.point, share, lambda palette: palette.density_codes[level], shade)


def _strip(group: int) -> Ground:
    return _tint(lambda palette: palette.groups[group], SQUARE_TINTS[0], lambda palette: palette.strip_code, None)


def _solid(colour: Colour) -> Background:
    return Background(colour.rgb, colour.code, colour.basic)


def _map_levels(place: int) -> list[Ground]:
    """From one colour of the ramp towards the next, which is the shade character's own colour."""
    solid = _registered(GroundStyle(lambda palette, _: _solid(palette.ramp[place])))
    levels = []
    for char, cover in _RAMP_SHADES.items():
        share = (place + cover) / (len(DARK.ramp) - 1)
        shade = Blank(char, ink.RAMP[place + 1], solid)
        style = GroundStyle(
            background=_between_ramp_colours(place, cover),
            blank=shade,
            blank_in_basic_colours=_map_shade_in_basic_colours(share),
            blank_without_colour=Blank(_MAP_WITHOUT_COLOUR[int(share * len(_MAP_WITHOUT_COLOUR))], ink.FAINT),
        )
        levels.append(_registered(style))
    return levels


def _map_shade_in_basic_colours(share: float) -> Blank:
    """Blue fades into the page, and red comes out of it: cells filled with these colours would outshout the data."""
    char = _MAP_IN_BASIC_COLOURS[int(share * len(_MAP_IN_BASIC_COLOURS))]
    return Blank(char, ink.RAMP[0] if share < 1 / 2 else ink.RAMP[-1])


def _between_ramp_colours(place: int, share: float) -> Callable[[Palette, Rgb], Background]:
    """What a shaded cell looks like from afar, so that a mark on the map leaves no hole."""

    def background(palette: Palette, _: Rgb) -> Background:
        rgb = mixed(palette.ramp[place].rgb, palette.ramp[place + 1].rgb, share)
        return Background(rgb, palette.ramp[place + round(share)].code)

    return background


def _bowl_bands(styles: tuple[ink.Ink, ...]) -> tuple[Ground, ...]:
    return tuple(_bowl_band(place / (len(styles) - 1), style) for place, style in enumerate(styles))


def _bowl_band(share: float, style: ink.Ink) -> Ground:
    """In the colour of that ink, so that half a cell can be drawn to match."""
    colour = ink.STYLES[style].colour
    assert colour is not None

    def background(palette: Palette, _: Rgb) -> Background:
        return Background(colour(palette).rgb, colour(palette).code)

    char = _BOWL_WITHOUT_TINTS[math.ceil(share * (len(_BOWL_WITHOUT_TINTS) - 1))]
    shade = Blank(char, style)
    return _registered(GroundStyle(background, blank_in_basic_colours=shade, blank_without_colour=shade))


SURFACE = _tint(lambda palette: palette.yours, SQUARE_TINTS[0], lambda palette: palette.square_codes[0], None)
STRIPS = tuple(map(_strip, range(len(DARK.groups))))  # the surface, for each group
BOWL = _bowl_bands(ink.RAMP)  # from the bottom up, each in one colour of the ramp
BOWL_IN_SHADOW = _bowl_bands(ink.SHADOW_RAMP)
SQUARES = tuple(map(_square, range(len(SQUARE_TINTS))))  # under one square, two, and more
DENSITY = tuple(map(_density, range(len(DENSITY_TINTS))))  # from few rows to many
MAP = tuple(level for place in range(len(DARK.ramp) - 1) for level in _map_levels(place))  # from the lowest loss
