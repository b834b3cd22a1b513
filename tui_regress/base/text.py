"""Users' text made safe for a terminal, and measured in cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from msgspec import Struct

ELLIPSIS = "…"

# Direction overrides would reorder the rest of the line; joiners are part of ordinary scripts and stay.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Co", "Zl", "Zp"}
_DIRECTION_CONTROLS = set("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_PLANE_SIZE = 0x10000

# Latin, Greek and Cyrillic letters, punctuation, arrows, mathematics and boxes. They can be measured without Rich.
_ONE_CELL_EACH = re.compile("[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u22ff\u2500-\u25fc]*")
# Rich joins any character to a zero-width joiner, even a space. Terminals join only pictographs.
_AFTER_IDLE_JOINER = "(?<=\u200d)(?![\u2190-\u2bff\U0001f000-\U0001faff])"
_FIRST_FLAG_LETTER = "\U0001f1e6"
_LAST_FLAG_LETTER = "\U0001f1ff"


class Cluster(Struct, frozen=True):
    """What a reader sees as one character: a letter with its accents, or the parts of one emoji."""

    text: str
    width: int


def printable(text: str) -> str:
    """Spells out control characters (as `\\x1b`), so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(escaped(char) if _is_unsafe(char) else char for char in text)


def escaped(char: str) -> str:
    """As Python would write it in ASCII, such as `\\t` or `\\u4e16`."""
    return ascii(char)[1:-1]


def _is_unsafe(char: str) -> bool:
    return char in _DIRECTION_CONTROLS or unicodedata.category(char) in _UNSAFE_CATEGORIES or _is_noncharacter(char)


def _is_noncharacter(char: str) -> bool:
    """Unicode reserves one block, and the last two places of each plane. XML forbids some of them."""
    return "\ufdd0" <= char <= "\ufdef" or ord(char) % _PLANE_SIZE >= _PLANE_SIZE - 2


def is_simple(text: str) -> bool:
    """Whether each character is known to be printable and to take one cell. Most text is."""
    if text.isascii():
        return text.isprintable()
    return _ONE_CELL_EACH.fullmatch(text) is not None


def clusters(text: str) -> list[Cluster]:
    """Of printable text."""
    if is_simple(text):
        return [Cluster(char, 1) for char in text]
    from rich.cells import split_graphemes  # late, since most reports never need it

    found: list[Cluster] = []
    for piece in re.split(_AFTER_IDLE_JOINER, text):
        spans, _ = split_graphemes(piece)
        for start, stop, cells in spans:
            if found and _is_flag_letter(found[-1].text) and _is_flag_letter(piece[start]):
                found[-1] = Cluster(found[-1].text + piece[start:stop], 2)
            else:
                found.append(Cluster(piece[start:stop], cells))
    return found


def _is_flag_letter(text: str) -> bool:
    """Two regional indicator letters make one flag. Rich keeps them apart."""
    return len(text) == 1 and _FIRST_FLAG_LETTER <= text <= _LAST_FLAG_LETTER


def width(text: str) -> int:
    """In cells, once it is made printable."""
    if is_simple(text):
        return len(text)
    return sum(cluster.width for cluster in clusters(printable(text)))


def _leading(parts: Iterable[Cluster], cells: int) -> list[str]:
    """As many of the first parts as fit."""
    kept = []
    for part in parts:
        cells -= part.width
        if cells < 0:
            break
        kept.append(part.text)
    return kept


def shorten(text: str, cells: int) -> str:
    """`text`, made printable and ended with an ellipsis if it is wider than `cells`."""
    text = printable(text)
    if width(text) <= cells:
        return text
    if cells <= 0:
        return ""
    if is_simple(text):
        return text[: cells - 1] + ELLIPSIS
    return "".join(_leading(clusters(text), cells - 1)) + ELLIPSIS


def shorten_middle(text: str, cells: int) -> str:
    """For names that differ at their ends, as the terms of an interaction do."""
    text = printable(text)
    if width(text) <= cells:
        return text
    from_the_end = _leading(reversed(clusters(text)), cells // 2)
    end = "".join(reversed(from_the_end))
    return shorten(text, cells - width(end)) + end


def pad(text: str, cells: int, right: bool = False) -> str:
    """Fills to `cells` with spaces, aligning left unless `right`."""
    gap = " " * (cells - width(text))
    return gap + text if right else text + gap


def wrap(text: str, cells: int) -> list[str]:
    """Breaks at spaces, by width on screen. A word longer than a line is shortened."""
    return _filled_lines(printable(text).split(" "), cells)


def wrap_whole(text: str, cells: int) -> list[str]:
    """As `wrap`, but a word longer than a line goes on in the next one."""
    pieces = []
    for word in printable(text).split(" "):
        while width(word) > cells:
            start = "".join(_leading(clusters(word), cells)) or word[0]
            pieces.append(start)
            word = word.removeprefix(start)
        pieces.append(word)
    return _filled_lines(pieces, cells)


def _filled_lines(words: Iterable[str], cells: int) -> list[str]:
    lines = [""]
    taken = 0
    for word in words:
        word_width = width(word)
        if lines[-1] and taken + 1 + word_width <= cells:
            lines[-1] += f" {word}"
            taken += 1 + word_width
            continue
        if lines[-1]:
            lines.append("")
        lines[-1] = shorten(word, cells)
        taken = width(lines[-1])
    return lines


def aligned(rows: Sequence[Sequence[str]], gap: int = 1, left: Sequence[int] = (0,)) -> list[str]:
    """Lines of a table whose columns align right, except those numbered in `left`."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    separator = " " * gap
    lines = []
    for row in rows:
        padded = [pad(cell, widths[column], right=column not in left) for column, cell in enumerate(row)]
        lines.append(separator.join(padded))
    return lines


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Iterable[object], total: int | None = None, most: int = 12) -> str:
    """A list with commas that names at most `most` items and counts the rest."""
    names = [str(item) for item in items]
    if total is None:
        total = len(names)
    named = names[:most]
    text = ", ".join(named)
    if total > len(named):
        text += f" and {total - len(named):,} more"
    return text
