"""Reading the lines that are typed or pasted into a typed table."""

import csv
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.base.text import listed, printable, shorten
from tui_regress.base.window import LARGEST_VALUE
from tui_regress.data.table import loosely
from tui_regress.data.typed_rows import LONGEST_NAME, NAME_COLUMN, TypedRow

MISSING = "NA"

_LONGEST_QUOTED = 16
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NUMBER_WITH_COMMA = re.compile(r"[-+]?[\d.]*(,[\d.]+)+")
_BETWEEN_WORDS = re.compile(r"\s*;\s*|,?\s+")
_UNIT = re.compile(r"[(\[].*")
_SPACE_BETWEEN_DIGITS = re.compile(r"\d +[-+]?\d")


class PastedRows(NamedTuple):
    rows: list[TypedRow]
    faulty_lines: list[str]  # each as it would have been typed, to be corrected
    had_heading: bool


def parse_row(text: str, columns: Sequence[str]) -> TypedRow:
    """The numbers come last, and whatever is before them is the name."""
    words = [word for word in _BETWEEN_WORDS.split(text.strip()) if word]
    for word in words:
        _refuse_comma(word)
    starts_with_name = bool(words) and words[0][0].isalpha() and words[0].upper() != MISSING
    if len(words) < len(columns) or (len(words) == len(columns) and starts_with_name):
        raise InputError(f"Type {len(columns)} numbers, or {MISSING} for one that is missing: {listed(columns)}.")
    name_words = words[: -len(columns)]
    values = tuple(parse_value(word) for word in words[-len(columns) :])
    if name_words and _is_number(name_words[-1]):
        raise InputError(f"That is more than {len(columns)} numbers. If one ends the name, put : after it.")
    return TypedRow(parse_name(" ".join(name_words).removesuffix(":")), values)


def parse_value(text: str) -> float | None:
    """None for a missing one."""
    text = text.strip()
    if text.upper() in ("", MISSING):
        return None
    _refuse_comma(text)
    value = float(text.replace("−", "-")) if _is_number(text) else math.nan
    if not abs(value) < LARGEST_VALUE:
        raise InputError(f"{_quoted(text)} is not a number. Leave units out, and put any name first.")
    return value


def parse_name(text: str) -> str:
    name = printable(" ".join(text.split()))
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters.")
    return name


def value_text(value: float | None) -> str:
    return MISSING if value is None else repr(value).removesuffix(".0")


def row_text(row: TypedRow) -> str:
    """What `parse_row` reads."""
    return _line_of(row.name, [value_text(value) for value in row.values])


def is_heading(text: str, columns: Sequence[str]) -> bool:
    """Whether a typed line is just the columns' names, in their order."""
    names = loosely(" ".join(columns))
    return loosely(text) in (names, f"{NAME_COLUMN} {names}")


def parse_paste(text: str, columns: Sequence[str]) -> PastedRows:
    """A first line with no number in it is a heading. If it names the columns, they may come in any order."""
    lines = [line for line in text.splitlines() if line.strip()]
    had_heading = bool(lines) and _has_no_value(lines[0])
    separator = _separator(text)
    if separator:
        lines = _as_typed(_cells(lines, separator), columns, had_heading)
    elif had_heading:
        lines = _in_order_of_heading(lines, columns)
    rows = []
    faulty_lines = []
    for line in lines:
        try:
            rows.append(parse_row(line, columns))
        except InputError:
            faulty_lines.append(line)
    return PastedRows(rows, faulty_lines, had_heading)


def _separator(text: str) -> str:
    """Empty for spaces. Where numbers have spaces between them, a comma may be a decimal mark."""
    for mark in "\t;":
        if mark in text:
            return mark
    return "," if "," in text and not _SPACE_BETWEEN_DIGITS.search(text) else ""


def _cells(lines: list[str], separator: str) -> list[list[str]]:
    """A line at a time, so that a stray quotation mark cannot swallow the next."""
    try:
        return [[cell.strip() for cell in next(csv.reader([line], delimiter=separator))] for line in lines]
    except csv.Error as error:
        raise InputError(f"That paste is not a table: {error}.") from None


def _has_no_value(line: str) -> bool:
    words = re.split(r"[\s,;]+", line)
    return not any(word[:1].isdigit() or _is_number(word) or word.upper() == MISSING for word in words)


def _in_order_of_heading(lines: list[str], columns: Sequence[str]) -> list[str]:
    """For lines whose cells have only spaces between them: the numbers are their last words."""
    count = len(columns)
    cells = [line.rsplit(maxsplit=count) for line in lines]
    places = _places_named(cells[0][-count:], columns)
    if places is None:
        return lines[1:]
    return [
        " ".join([*words[:-count], *(words[-count:][place] for place in places)]) if len(words) >= count else line
        for line, words in zip(lines[1:], cells[1:], strict=True)
    ]


def _as_typed(lines: list[list[str]], columns: Sequence[str], had_heading: bool) -> list[str]:
    """Lines of cells, as the lines that one would type for them."""
    heading = lines.pop(0) if had_heading else []
    places = _places_named(heading, columns)
    if places is None:
        return [_line_in_given_order(cells, len(columns)) for cells in lines]
    name_place = _place_of_names(heading, places)
    typed = []
    for cells in lines:
        if len(cells) > len(heading):  # such as from a decimal comma in a file of commas
            typed.append(" ".join(cells))
            continue
        cells = cells + [""] * (len(heading) - len(cells))
        typed.append(_line_of("" if name_place is None else cells[name_place], [cells[place] for place in places]))
    return typed


def _places_named(heading: Sequence[str], columns: Sequence[str]) -> list[int] | None:
    """Of each column in the heading, where a unit may follow its name. None unless all are there, each once."""
    names = [loosely(_UNIT.sub("", cell)) for cell in heading]
    wanted = [loosely(_UNIT.sub("", name)) for name in columns]
    if all(names.count(name) == 1 and wanted.count(name) == 1 for name in wanted):
        return [names.index(name) for name in wanted]
    for name, expected in zip(reversed(names), reversed(wanted), strict=False):
        if name in wanted and name != expected:
            raise InputError(f"Head the columns {listed(columns)}, or paste them in that order.")
    return None


def _place_of_names(heading: Sequence[str], taken: Sequence[int]) -> int | None:
    """The column that is called so, or else a first column that is not one of the table's."""
    names = [loosely(cell) for cell in heading]
    if NAME_COLUMN in names:
        return names.index(NAME_COLUMN)
    return None if 0 in taken else 0


def _line_in_given_order(cells: list[str], count: int) -> str:
    if len(cells) < count:
        return " ".join(cells)
    names = cells[:-count]
    if names and _is_number(names[-1]):  # it may be a number too many, so the user is asked
        return " ".join(cell or MISSING for cell in cells)
    return _line_of(" ".join(names), cells[-count:])


def _line_of(name: str, values: Sequence[str]) -> str:
    """A space in a value is kept in sight, so that `1 500` is refused and not taken for a name and a number."""
    name_words = name.split()
    if name_words and (_is_number(name_words[-1]) or name.endswith(":")):
        name += ":"
    return " ".join([name, *("_".join(value.split()) or MISSING for value in values)]).strip()


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text.replace("−", "-")) is not None


def _refuse_comma(word: str) -> None:
    if _NUMBER_WITH_COMMA.fullmatch(word):
        raise InputError(f"{_quoted(word)}: use a point for decimals, and a space between numbers.")


def _quoted(text: str) -> str:
    return shorten(text, _LONGEST_QUOTED)
