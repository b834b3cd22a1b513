"""Inks and grounds as one terminal shows them. A pen is an ink on a ground, as one number."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.style import Style

from tui_regress.base.terminal_style import TRUE_COLOUR, Rgb, TerminalStyle
from tui_regress.draw import ground, ink
from tui_regress.draw.cell_codes import SPACE, Codes
from tui_regress.draw.palette import PALETTES

PenNumbers = NDArray[np.uint16]

_INKS_PER_GROUND = 256
_ATTRIBUTE_CODES = {"bold": "1", "dim": "2", "reverse": "7"}
_SQUARE_IN_ASCII = ":"  # the shades' stand-ins would be taken for a line


class Escape(NamedTuple):
    """The parameters that select a pen. Empty for the terminal's own."""

    attributes: str = ""
    foreground: str = ""
    background: str = ""


class Pens:
    def __init__(self, style: TerminalStyle) -> None:
        self._style = style
        self._palette = PALETTES[style.theme]
        self._rich_styles: dict[int, Style] = {}
        self._escapes: dict[int, Escape] = {}
        blanks = [self._blank(number) for number in range(len(ground.STYLES))]
        self._blank_chars = np.array([ord(blank.char) for blank in blanks], np.uint32)
        self._blank_pens = np.array([blank.ground * _INKS_PER_GROUND + blank.style for blank in blanks], np.uint16)

    def shown(self, chars: Codes, inks: NDArray[np.uint8], grounds: NDArray[np.uint8]) -> tuple[Codes, PenNumbers]:
        """What is sent for these cells."""
        pens = grounds.astype(np.uint16) * _INKS_PER_GROUND + inks
        is_bare_ground = (chars == SPACE) & (grounds != ground.NONE) & (inks < ink.FIRST_FILLED)
        shown_chars = np.where(is_bare_ground, self._blank_chars[grounds], chars)
        return shown_chars, np.where(is_bare_ground, self._blank_pens[grounds], pens)

    def rich_style(self, pen: int) -> Style:
        if pen not in self._rich_styles:
            self._rich_styles[pen] = self._made_style(*divmod(pen, _INKS_PER_GROUND))
        return self._rich_styles[pen]

    def escape(self, pen: int) -> Escape:
        if pen not in self._escapes:
            style = self.rich_style(pen)
            self._escapes[pen] = Escape(
                attributes=";".join(code for name, code in _ATTRIBUTE_CODES.items() if getattr(style, name)),
                foreground=";".join(style.color.get_ansi_codes()) if style.color else "",
                background=";".join(style.bgcolor.get_ansi_codes(foreground=False)) if style.bgcolor else "",
            )
        return self._escapes[pen]

    def _blank(self, number: ground.Ground) -> ground.Blank:
        ground_style = ground.STYLES[number]
        if self._style.has_tints:
            blank = ground_style.blank
        elif self._style.depth:
            blank = ground_style.blank_in_basic_colours
        else:
            blank = ground_style.blank_without_colour
        if blank is None:
            return ground.Blank(" ", ground=number)
        if self._style.glyphs == "ascii" and number in ground.SQUARES:
            return blank._replace(char=_SQUARE_IN_ASCII)
        return blank

    def _made_style(self, ground_number: ground.Ground, ink_number: ink.Ink) -> Style:
        ink_style = ink.STYLES[ink_number]
        if not self._style.depth:
            return Style.parse(ink_style.without_colour)
        foreground = self._colour(*self._chosen(ink_style.colour)) if ink_style.colour else None
        background = None
        ground_background = ground.STYLES[ground_number].background
        if ink_style.fill:
            background = self._colour(*self._chosen(ink_style.fill))
        elif ground_background:
            page = self._style.background or self._palette.page.rgb
            background = self._colour(*ground_background(self._palette, page))
        return Style.parse(ink_style.attributes) + Style(color=foreground, bgcolor=background)

    def _chosen(self, choice: ink.ColourChoice) -> ground.Background:
        colour = choice(self._palette)
        return ground.Background(colour.rgb, colour.code, colour.basic)

    def _colour(self, rgb: Rgb, code: int, basic: str) -> Color | None:
        if self._style.depth == TRUE_COLOUR:
            return Color.from_rgb(*rgb)
        if self._style.has_tints:
            return Color.from_ansi(code)
        if self._style.depth == 8:
            basic = "" if basic == "bright_black" else basic.removeprefix("bright_")
        return Color.parse(basic) if basic else None


@cache
def pens_for(style: TerminalStyle) -> Pens:
    return Pens(style)
