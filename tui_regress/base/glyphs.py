"""Stand-ins for the characters that a terminal or a locale lacks. Each takes one cell, as its original does."""

import unicodedata
from typing import Literal

from tui_regress.base.text import escaped, width

Glyphs = Literal["unicode", "console", "ascii"]

_ASCII = {
    "|": "│╎┃┆",
    "-": "─╌–−",
    "=": "━",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼✚",
    "o": "●°",
    "@": "◉",
    "%": "✥▓",
    "x": "×",
    ".": "·░…∙◦",
    ":": "▒⋮",
    "#": "█■▀▄▅▆▇",
    "*": "•◆✓",
    "^": "▲↑",
    "v": "▼↓√",
    "c": "○◦",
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
    "~": "±≈",
    "T": "⊥",
    "d": "∂",
    "$": "★",
    "_": "▁▂▃",
}
_TO_ASCII = {char: plain for plain, chars in _ASCII.items() for char in chars}
# What the Linux console's stock fonts all have, and their nearest to the rest.
_CONSOLE_HAS = "│─┌┐└┘├┤┬┴┼░▒█■·°±²×↑↓←→▲▼"
_TO_CONSOLE = {"╭": "┌", "╮": "┐", "╰": "└", "╯": "┘", "╎": "│", "▓": "▒", "━": "="}

BLANK_BRAILLE = 0x2800
_LAST_BRAILLE = 0x28FF
# The bit of each dot of a braille character, from the top down.
_LEFT_DOT_BITS = (0, 1, 2, 6)
_RIGHT_DOT_BITS = (3, 4, 5, 7)
DOT_BITS = tuple((1 << left, 1 << right) for left, right in zip(_LEFT_DOT_BITS, _RIGHT_DOT_BITS, strict=True))
_LOWEST_DOT_ROW = 3
_LEVEL_MARKS = "'--._"  # from the top of a cell to its bottom


def is_braille(code: int) -> bool:
    return BLANK_BRAILLE <= code <= _LAST_BRAILLE


def _dot_rows(dots: int, bits: tuple[int, ...]) -> list[int]:
    return [row for row, bit in enumerate(bits) if dots & (1 << bit)]


def _mean(rows: list[int]) -> float:
    return sum(rows) / len(rows)


def _for_braille(dots: int) -> str:
    """A mark at the height of the dots, or with their slant."""
    left = _dot_rows(dots, _LEFT_DOT_BITS)
    right = _dot_rows(dots, _RIGHT_DOT_BITS)
    rows = left + right
    if not rows:
        return " "
    if max(rows) - min(rows) <= 1:
        return _LEVEL_MARKS[round(_mean(rows) * (len(_LEVEL_MARKS) - 1) / _LOWEST_DOT_ROW)]
    if not left or not right:
        return "|"
    fall = _mean(right) - _mean(left)
    if fall > 1:
        return "\\"
    if fall < -1:
        return "/"
    return ":"


def stand_in(cluster: str, glyphs: Glyphs) -> str:
    """For one character, with any accents or joined parts that follow it."""
    if glyphs == "unicode" or cluster.isascii():
        return cluster
    if glyphs == "console":
        is_latin_1_letter = len(cluster) == 1 and "À" <= cluster <= "ÿ"
        if is_latin_1_letter or cluster in _CONSOLE_HAS:
            return cluster
        if cluster in _TO_CONSOLE:
            return _TO_CONSOLE[cluster]
    if is_braille(ord(cluster[0])):
        return _for_braille(ord(cluster[0]) - BLANK_BRAILLE)
    return _nearest_ascii(cluster) * width(cluster)


def _nearest_ascii(cluster: str) -> str:
    if cluster in _TO_ASCII:
        return _TO_ASCII[cluster]
    without_accents = unicodedata.normalize("NFKD", cluster).replace("−", "-")[0]
    return without_accents if without_accents.isascii() else "?"


def in_ascii(text: str) -> str:
    """For running text, in which a letter with no stand-in can be spelled out and so told from others."""
    if text.isascii():
        return text
    replacements = {ord(char): _stand_in_or_escape(char) for char in set(text) if not char.isascii()}
    return text.translate(replacements)


def _stand_in_or_escape(char: str) -> str:
    plain = stand_in(char, "ascii")
    return plain if plain and "?" not in plain else escaped(char)
