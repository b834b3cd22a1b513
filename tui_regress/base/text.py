"""Users' text made safe for a terminal, and measured in cells."""

import unicodedata
from collections.abc import Iterable, Sequence

# Direction overrides would reorder the rest of the line; joiners are part of ordinary scripts and stay.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Co", "Zl", "Zp"}
_DIRECTION_CONTROLS = set("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """Spell out control characters (as `\\x1b`), so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if char in _DIRECTION_CONTROLS or unicodedata.category(char) in _UNSAFE_CATEGORIES else char
        for char in text
    )


def char_width(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(char_width, printable(text)))


def shorten(text: str, cells: int) -> str:
    """`text`, made printable and ended with an ellipsis if it is wider than `cells`."""
    text = printable(text)
    if width(text) <= cells:
        return text
    kept, room = [], cells - 1
    for char in text:
        room -= char_width(char)
        if room < 0:
            break
        kept.append(char)
    return "".join(kept) + "…" if cells > 0 else ""


def shorten_middle(text: str, cells: int) -> str:
    """For names that differ at their ends, as the terms of an interaction do."""
    text = printable(text)
    if width(text) <= cells:
        return text
    end = shorten(text[::-1], cells // 2 + 1)[-2::-1]
    return shorten(text, cells - width(end)) + end


def pad(text: str, cells: int, right: bool = False) -> str:
    """Fill to `cells` with spaces, aligning left unless `right`."""
    gap = " " * (cells - width(text))
    return gap + text if right else text + gap


def wrap(text: str, cells: int) -> list[str]:
    """Break at spaces, by width on screen. A word longer than a line is shortened."""
    lines = [""]
    for word in printable(text).split(" "):
        if lines[-1] and width(lines[-1]) + 1 + width(word) > cells:
            lines.append("")
        lines[-1] += (" " if lines[-1] else "") + shorten(word, cells)
    return lines


def aligned(rows: Sequence[Sequence[str]], gap: int = 1, left: Sequence[int] = (0,)) -> list[str]:
    """Lines of a table whose columns align right, except those numbered in `left`."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [(" " * gap).join(pad(cell, widths[j], j not in left) for j, cell in enumerate(row)) for row in rows]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], total: int | None = None, most: int = 12) -> str:
    """A list with commas that names at most `most` items and counts the rest."""
    names = [str(item) for item in items]
    rest = (len(names) if total is None else total) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
