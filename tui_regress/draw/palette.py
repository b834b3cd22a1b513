"""The colours, for a dark and for a light background.

The blue, orange and yellow are near to Okabe and Ito's, which stay apart under each kind of colour blindness.
"""

from typing import NamedTuple

from msgspec import Struct

from tui_regress.base.terminal_style import Rgb, Theme
from tui_regress.views.marks import Role

SQUARE_TINTS = (0.17, 0.30, 0.38)  # the share of your line's colour under one square, two, and more
DENSITY_TINTS = (0.22, 0.30, 0.38, 0.46, 0.54, 0.62)


class Colour(NamedTuple):
    hex: str
    code: int  # the one of 256 that stands for it
    basic: str  # and of 16, by Rich's name; empty for the terminal's own text colour

    @property
    def rgb(self) -> Rgb:
        return Rgb(*bytes.fromhex(self.hex.removeprefix("#")))


class Palette(Struct, frozen=True, kw_only=True):
    page: Colour  # a terminal keeps its own background, and its own colour of text
    text: Colour
    quiet: Colour
    faint: Colour
    point: Colour
    behind: Colour
    yours: Colour
    residual: Colour
    selected: Colour
    band: Colour
    good: Colour
    warning: Colour
    groups: tuple[Colour, ...]
    ramp: tuple[Colour, ...]  # of the loss map, from the lowest loss to the highest
    shadow_ramp: tuple[Colour, ...]  # in fewer steps, for the outside of the loss bowl
    # Of 256, for the tints above.
    square_codes: tuple[int, ...]
    density_codes: tuple[int, ...]
    strip_code: int  # a grey, since most of the groups' colours have no tint among the 256

    def colour_of(self, role: Role, group: int | None = None) -> Colour:
        if group is not None:
            return self.groups[group]
        return {
            Role.DATA: self.point,
            Role.YOURS: self.yours,
            Role.BEST: self.text,
            Role.MODEL: self.yours,
            Role.RESIDUAL: self.residual,
            Role.BAND: self.band,
            Role.SAMPLE: self.quiet,
            Role.TRUTH: self.good,
            Role.TRAIL: self.yours,
            Role.GUIDE: self.yours,
            Role.REFERENCE: self.quiet,
            Role.SELECTED: self.selected,
            Role.EXCLUDED: self.quiet,
        }[role]


DARK = Palette(
    page=Colour("#14151a", 233, "black"),
    text=Colour("#e6e8ee", 254, ""),
    quiet=Colour("#979dac", 247, ""),
    faint=Colour("#565b69", 240, "bright_black"),
    point=Colour("#56b4e9", 74, "bright_cyan"),
    behind=Colour("#4a84ad", 67, "cyan"),
    yours=Colour("#ff8a3d", 202, "bright_red"),
    residual=Colour("#c46f35", 130, "red"),
    selected=Colour("#f0e442", 220, "bright_yellow"),
    band=Colour("#b39df0", 141, "bright_magenta"),
    good=Colour("#4cd6a0", 79, "bright_green"),
    warning=Colour("#ff7b84", 210, "bright_red"),
    groups=(
        Colour("#56b4e9", 74, "bright_cyan"),
        Colour("#ff8a3d", 208, "bright_red"),
        Colour("#b8f0c8", 157, "bright_green"),
        Colour("#d77fb4", 175, "bright_magenta"),
        Colour("#d4b83c", 178, "yellow"),
        Colour("#8c86ff", 105, "bright_blue"),
        Colour("#22a884", 36, "green"),
        Colour("#b4b8c2", 249, ""),
    ),
    ramp=(
        Colour("#1b4aa0", 24, "blue"),
        Colour("#3470c4", 25, "blue"),
        Colour("#6f9fd6", 67, "blue"),
        Colour("#b4bcc9", 249, ""),
        Colour("#c48e80", 138, "red"),
        Colour("#a85749", 131, "red"),
        Colour("#7c2c2c", 95, "red"),
    ),
    shadow_ramp=(
        Colour("#1a3a72", 18, "blue"),
        Colour("#3d5068", 60, "blue"),
        Colour("#4f3c3c", 238, "red"),
        Colour("#432222", 236, "red"),
    ),
    square_codes=(236, 238, 239),
    density_codes=(237, 24, 24, 31, 31, 31),
    strip_code=236,
)

LIGHT = Palette(
    page=Colour("#ffffff", 231, "bright_white"),
    text=Colour("#1b1d23", 234, ""),
    quiet=Colour("#626875", 241, ""),
    faint=Colour("#b2b6bf", 249, "bright_black"),
    point=Colour("#0072b2", 25, "blue"),
    behind=Colour("#5b93b8", 67, "cyan"),
    yours=Colour("#c65200", 166, "red"),
    residual=Colour("#d98445", 173, "red"),
    selected=Colour("#8a0f6e", 89, "magenta"),
    band=Colour("#7654c4", 97, "magenta"),
    good=Colour("#007a58", 29, "green"),
    warning=Colour("#c01c28", 160, "red"),
    groups=(
        Colour("#0072b2", 25, "blue"),
        Colour("#c65200", 166, "red"),
        Colour("#00513a", 237, "green"),
        Colour("#bd5d98", 169, "magenta"),
        Colour("#8f7400", 136, "yellow"),
        Colour("#5a44c8", 56, "bright_blue"),
        Colour("#0d94a0", 30, "cyan"),
        Colour("#626875", 241, ""),
    ),
    ramp=(
        Colour("#6ea3dc", 74, "bright_blue"),
        Colour("#98bfe8", 110, "bright_blue"),
        Colour("#c5dbf2", 153, "bright_blue"),
        Colour("#f3f1f0", 255, ""),
        Colour("#f6d8cd", 224, "bright_red"),
        Colour("#eeb8aa", 181, "bright_red"),
        Colour("#e0968b", 174, "bright_red"),
    ),
    shadow_ramp=(
        Colour("#5f86b0", 67, "blue"),
        Colour("#9aa9b9", 103, "blue"),
        Colour("#bba8a1", 248, "red"),
        Colour("#ad7d74", 138, "red"),
    ),
    square_codes=(223, 216, 216),
    density_codes=(189, 153, 153, 111, 111, 75),
    strip_code=254,
)

PALETTES: dict[Theme, Palette] = {"dark": DARK, "light": LIGHT}


def mixed(base: Rgb, added: Rgb, share: float) -> Rgb:
    return Rgb(*(round(old + share * (new - old)) for old, new in zip(base, added, strict=True)))
