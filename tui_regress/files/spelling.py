"""How numbers and missing values are spelled. The patterns suit both Python and polars."""

import re
from functools import lru_cache

from tui_regress.files.dates import date_format

MARKS = (".", ",")
SIGN = r"(?:US|[RAC])?\$|[€£¥₹₩₽₪₺¢%]|USD|EUR|GBP|CHF|kr|zł|Kč"
LOOKALIKES = dict(zip("−–‐\xa0\u202f\u2009’０１２３４５６７８９．，－％", "---   '0123456789.,-%", strict=True))

# "None" or "-" can be a category, so text has the shorter list, and is matched in its exact case.
MISSING_TEXT = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N")
MISSING = frozenset(word.lower() for word in MISSING_TEXT) | {
    *(
        "n.a.",
        "n.a",
        "n.d.",
        "nd",
        "n/d",
        "k.a.",
        "nat",
        "-nan",
        "none",
        "nil",
        "missing",
        "unknown",
        "(null)",
        "(blank)",
    ),
    *(".", "..", "...", "…", "-", "--", "---", "–", "—", "?"),
    *("#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}


def number_pattern(mark: str) -> str:
    """A number with this decimal mark, and any grouping, currency sign or accountant's minus."""
    point, group = re.escape(mark), "," if mark == "." else r"\."
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+{indian}"
    digits = rf"(?:(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    before, after = f"(?:(?:{SIGN}) ?)?", f"(?: ?(?:{SIGN}))?"
    size = digits + after
    return rf"^(?:(?:[-+]?{before}|{before}-){size}|{before}{size}-|{before}\({before}{size}\))$"


_NUMBER = {mark: re.compile(number_pattern(mark)) for mark in MARKS}
_TO_ASCII = str.maketrans(LOOKALIKES)


@lru_cache(maxsize=4096)
def marks_of(cell: str) -> str:
    """The decimal marks under which the cell is a number: none, one or both."""
    if cell.lower().lstrip("+-") in ("inf", "infinity"):
        return "".join(MARKS)
    plain = cell[:400].translate(_TO_ASCII)
    return "".join(mark for mark in MARKS if _NUMBER[mark].match(plain))


def is_value(cell: str) -> bool:
    return bool(marks_of(cell) or date_format(cell))


def is_word(cell: str) -> bool:
    """Whether the cell is text: neither a number, a date nor missing."""
    return cell.lower() not in MISSING and not is_value(cell)
