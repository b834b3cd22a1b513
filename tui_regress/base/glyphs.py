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
    "B": "β",
    "[": "⎡⎢⎣",
    "]": "⎤⎥⎦",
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
    """A mark at the height of the dots, or with their slant."""
    places = [divmod(index, 2) for index, bit in enumerate((0, 3, 1, 4, 2, 5, 6, 7)) if dots >> bit & 1]
    if not places:
        return " "
    rows, (left, right) = [row for row, _ in places], ([row for row, side in places if side == s] for s in (0, 1))
    if rows[-1] - rows[0] < 2:
        return "'--._"[round(sum(rows) / len(rows) * 4 / 3)]
    if not (left and right):
        return "|"
    fall = sum(right) / len(right) - sum(left) / len(left)
    return "\\" if fall > 1 else "/" if fall < -1 else ":"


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
    """For running text, in which a letter with no stand-in can be spelled out and so told from others."""
    if text.isascii():
        return text
    plain = {char: stand_in(char, "ascii") for char in set(text)}
    return text.translate(
        {ord(c): p if p and "?" not in p else ascii(c)[1:-1] for c, p in plain.items() if not c.isascii()}
    )
