"""What each character is drawn with. `ground` has what lies under it, and `pens` turns the two into a style."""

from collections.abc import Callable
from typing import NamedTuple

from tui_regress.draw.palette import DARK, Colour, Palette
from tui_regress.views.marks import Role

Ink = int  # a place in STYLES
ColourChoice = Callable[[Palette], Colour]


class InkStyle(NamedTuple):
    colour: ColourChoice | None  # None for the terminal's own
    attributes: str  # as Rich spells them
    without_colour: str  # the attributes where there is none
    fill: ColourChoice | None


STYLES: list[InkStyle] = []


def _ink(
    colour: ColourChoice | None = None, attributes: str = "", without_colour: str = "", fill: ColourChoice | None = None
) -> Ink:
    STYLES.append(InkStyle(colour, attributes, without_colour or attributes, fill))
    return len(STYLES) - 1


def _group_ink(group: int, attributes: str = "") -> Ink:
    return _ink(lambda palette: palette.groups[group], attributes)


def _ramp_ink(place: int) -> Ink:
    return _ink(lambda palette: palette.ramp[place])


def _shadow_ink(place: int) -> Ink:
    return _ink(lambda palette: palette.shadow_ramp[place])


PLAIN = _ink()
STRONG = _ink(attributes="bold")
QUIET = _ink(lambda palette: palette.quiet)
FAINT = _ink(lambda palette: palette.faint, without_colour="dim")
FOCUS = _ink(lambda palette: palette.point, without_colour="bold")
ACCENT = _ink(lambda palette: palette.selected, without_colour="bold")
GOOD = _ink(lambda palette: palette.good, without_colour="bold")
WARNING = _ink(lambda palette: palette.warning, "bold")
POINT = _ink(lambda palette: palette.point)
BEHIND = _ink(lambda palette: palette.behind, without_colour="dim")
YOURS = _ink(lambda palette: palette.yours, without_colour="bold")
BEST = _ink()
RESIDUAL = _ink(lambda palette: palette.residual, without_colour="dim")
SQUARE = _ink(lambda palette: palette.residual, "dim")
BAND = _ink(lambda palette: palette.band, without_colour="dim")
GROUPS = (POINT, *map(_group_ink, range(1, len(DARK.groups))))
GROUPS_BEHIND = tuple(_group_ink(group, "dim") for group in range(len(DARK.groups)))
RAMP = tuple(map(_ramp_ink, range(len(DARK.ramp))))
SHADOW_RAMP = tuple(map(_shadow_ink, range(len(DARK.shadow_ramp))))
MAP_BEST = _ink(attributes="bold")

# From here on an ink may fill its cell, so it shows even on a space.
CURSOR = _ink(attributes="reverse")
FIRST_FILLED = CURSOR
CHOSEN_POINT = _ink(lambda palette: palette.selected, "bold", "bold reverse")
TAB = _ink(lambda palette: palette.page, without_colour="bold reverse", fill=lambda palette: palette.point)
SELECTED = _ink(lambda palette: palette.page, without_colour="bold reverse", fill=lambda palette: palette.selected)
MAP_YOURS = _ink(lambda palette: palette.yours, "bold", "bold reverse", fill=lambda palette: palette.page)
MAP_BOTH = _ink(lambda palette: palette.yours, "bold", "bold reverse", fill=lambda palette: palette.text)

_OF_ROLE = {
    Role.DATA: POINT,
    Role.YOURS: YOURS,
    Role.BEST: BEST,
    Role.MODEL: YOURS,
    Role.RESIDUAL: RESIDUAL,
    Role.BAND: BAND,
    Role.SAMPLE: FAINT,
    Role.TRUTH: GOOD,
    Role.TRAIL: YOURS,
    Role.GUIDE: YOURS,
    Role.REFERENCE: QUIET,
    Role.SELECTED: ACCENT,
    Role.EXCLUDED: QUIET,
}


def of_role(role: Role, group: int | None = None) -> Ink:
    return _OF_ROLE[role] if group is None else GROUPS[group]
