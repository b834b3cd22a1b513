"""Stand-ins for the characters that a terminal or a locale lacks. Each takes one cell, as its original does."""

import unicodedata
from typing import Literal

from tui_regress.base.text import width

Glyphs = Literal["unicode", "console", "ascii"]

_ASCII = {
    "|": "│╎┃┆",
    "-": "─╌–−",
    "=": "━≈",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼✚",
    "o": "●°",
    "@": "◉",
    "%": "✥▓",
    "x": "×",
    ".": "·░…∙",
    ":": "▒⋮",
    "#": "█■",
    "*": "•◆✓",
    "^": "▲↑",
    "v": "▼↓√",
    "c": "○",
    ">": "→▸►",
    "<": "←◄",
    "'": "‘’ᵀ",
    "L": "∟",
    "b": "β",
    "s": "σ",
    "e": "ε",
    "S": "Σ",
    "~": "±",
    "T": "⊥",
    "d": "∂",
    "$": "★",
}
_TO_ASCII = {char: plain for plain, chars in _ASCII.items() for char in chars}
# What the Linux console's stock fonts all have, and their nearest to the rest.
_CONSOLE_HAS = "│─┌┐└┘├┤┬┴┼░▒█■·°±²×↑↓←→▲▼"
_TO_CONSOLE = dict(zip("╭╮╰╯╎▓━", "┌┐└┘│▒=", strict=True))


def _for_braille(dots: int) -> str:
    """A mark at the height of the dots."""
    rows = [row for row, bits in enumerate((0x09, 0x12, 0x24, 0xC0)) for bit in range(8) if dots & bits & 1 << bit]
    if not rows:
        return " "
    if rows[-1] - rows[0] >= 2:
        left, right = dots & 0x47, dots & 0xB8
        return "|" if not (left and right) else "/" if dots & 0x18 and dots & 0x44 and not dots & 0x81 else "\\"
    return "'--._"[round(sum(rows) / len(rows) * 4 / 3)]


def stand_in(text: str, glyphs: Glyphs) -> str:
    """For one character, with any accents that follow it."""
    if glyphs == "unicode" or text.isascii():
        return text
    if glyphs == "console" and (text in _CONSOLE_HAS or (len(text) == 1 and "À" <= text <= "ÿ")):
        return text
    if glyphs == "console" and text in _TO_CONSOLE:
        return _TO_CONSOLE[text]
    if "\u2800" <= text[0] <= "\u28ff":
        return _for_braille(ord(text[0]) - 0x2800)
    base = unicodedata.normalize("NFKD", text).replace("−", "-")[0]
    return (_TO_ASCII.get(text) or (base if base.isascii() else "?")) * width(text)


def in_ascii(text: str) -> str:
    return text if text.isascii() else "".join(stand_in(char, "ascii") for char in text)
