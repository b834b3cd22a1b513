"""How numbers and missing values are spelled. The patterns suit both Python and polars."""

import re
from functools import lru_cache

from tui_regress.files.dates import date_format

MARKS = (".", ",")
EITHER_MARK = "".join(MARKS)
CURRENCY = r"(?:US|[RAC])?\$|[€£¥₹₩₽₪₺¢]|USD|EUR|GBP|CHF|kr|zł|Kč"
SIGN = rf"{CURRENCY}|%"
DASHES = ("-", "--", "---", "–", "—")
ACCOUNTING_ZERO = rf"^(?:(?:{CURRENCY})\s*[-–—]\?*|[-–—]\?*\s*(?:{CURRENCY}))$"
LOOKALIKES = dict(zip("−–‐\xa0\u202f\u2009’０１２３４５６７８９．，－％", "---   '0123456789.,-%", strict=True))

# "None" or "-" can be a category, so text has the shorter list, and is matched in its exact case.
MISSING_TEXT = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N")
_MISSING_ABBREVIATIONS = ("n.a.", "n.a", "n.d.", "nd", "n/d", "k.a.", "nat", "-nan", "(na)")
_MISSING_WORDS = ("none", "nil", "missing", "unknown", "(null)", "(blank)")
_MISSING_MARKS = (".", "..", "...", "…", "?", ":", *DASHES)
_SPREADSHEET_ERRORS = ("#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
LONGEST_MISSING = 9  # bytes
MISSING = frozenset(
    [
        *(word.lower() for word in MISSING_TEXT),
        *_MISSING_ABBREVIATIONS,
        *_MISSING_WORDS,
        *_MISSING_MARKS,
        *_SPREADSHEET_ERRORS,
        *("*" * length for length in range(1, LONGEST_MISSING + 1)),
    ]
)

_LONGEST_NUMBER = 400  # characters


def number_pattern(mark: str, sign: str = SIGN) -> str:
    """A number with this decimal mark, and any grouping, currency sign or accountant's minus."""
    point = re.escape(mark)
    group_mark = "," if mark == "." else r"\."
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group_mark}' ][0-9]{{3}})+"
    if mark == ".":
        whole += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # Indian grouping: 12,34,567
    digits = rf"(?:(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    sign_before = f"(?:(?:{sign}) ?)?"
    size = f"{digits}(?: ?(?:{sign}))?"
    leading_minus = f"(?:[-+]?{sign_before}|{sign_before}-){size}"
    trailing_minus = f"{sign_before}{size}-"
    in_brackets = rf"{sign_before}\({sign_before}{size}\)"
    return f"^(?:{leading_minus}|{trailing_minus}|{in_brackets})$"


# Each sign is first turned into this one, since a pattern that lists them all is slow to compile.
_ANY_SIGN = "%"
_SIGN = re.compile(SIGN)
_NUMBER = {mark: re.compile(number_pattern(mark, _ANY_SIGN)) for mark in MARKS}
_ZERO = re.compile(ACCOUNTING_ZERO)
# Digits other than zero are alike to the patterns, so cells have few shapes, and the answers for those are kept.
_TO_SHAPE = str.maketrans(dict.fromkeys("23456789", "1"))
_TO_ASCII = str.maketrans(LOOKALIKES)


def marks_of(cell: str) -> str:
    """The decimal marks under which the cell is a number: none, one or both."""
    return _marks_of_shape(cell[:_LONGEST_NUMBER].translate(_TO_SHAPE))


@lru_cache(maxsize=4096)
def _marks_of_shape(shape: str) -> str:
    if shape.lower().lstrip("+-") in ("inf", "infinity") or _ZERO.match(shape):
        return EITHER_MARK
    plain = _SIGN.sub(_ANY_SIGN, shape.translate(_TO_ASCII))
    return "".join(mark for mark in MARKS if _NUMBER[mark].match(plain))


def is_number(cell: str) -> bool:
    return bool(marks_of(cell))


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    return is_number(cell) or date_format(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_word(cell: str) -> bool:
    """Whether the cell is text: neither a number, a date nor missing."""
    return not is_missing(cell) and not is_value(cell)
