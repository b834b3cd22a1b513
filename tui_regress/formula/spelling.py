"""Names, numbers and operators, written as R writes them."""

import math
import re
import sys
from collections.abc import Iterable

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
_RESERVED |= {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_", ".", "..."}
_UNSPACED_OPERATORS = {"/", ":", "^", "%%", "%/%"}

_CONTROLS_BY_LETTER = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LETTER_ESCAPES = {ord(control): "\\" + letter for letter, control in _CONTROLS_BY_LETTER.items()}
_OCTAL_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)}
_NAME_ESCAPES = _OCTAL_ESCAPES | _LETTER_ESCAPES | {ord("\\"): "\\\\", ord("`"): "\\`"}
_NAME_ESCAPE = r"\\(?:(?P<octal>[0-7]{3})|(?P<character>[abfnrtv\\`]))"
_STRING_ESCAPES = _LETTER_ESCAPES | {ord("\\"): "\\\\", ord('"'): '\\"'}
_STRING_ESCAPE = (
    r"\\(?:(?P<octal>[0-7]{3})|(?P<character>[abfnrtv\\`'\"])|[uU](?P<hex>[0-9a-fA-F]{4}|\{[0-9a-fA-F]{1,8}\}))"
)


def quoted(name: str) -> str:
    """A column's name as written in a formula."""
    return name if _is_syntactic(name) else f"`{name.translate(_NAME_ESCAPES)}`"


def unquoted(written: str) -> str:
    """The name between backticks. A backslash that starts no escape stands for itself."""
    return re.sub(_NAME_ESCAPE, _escaped_character, written[1:-1])


def quoted_string(text: str) -> str:
    escaped = text.translate(_STRING_ESCAPES)
    characters = (character if character.isprintable() else f"\\U{{{ord(character):x}}}" for character in escaped)
    return f'"{"".join(characters)}"'


def unquoted_string(written: str) -> str:
    """The text between quotes. A backslash that starts no escape stands for itself."""
    return re.sub(_STRING_ESCAPE, _escaped_character, written[1:-1])


def _escaped_character(escape: re.Match[str]) -> str:
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    if not escape["character"]:
        code = int(escape["hex"].strip("{}"), 16)
        return chr(code) if code <= sys.maxunicode else escape[0]
    return _CONTROLS_BY_LETTER.get(escape["character"], escape["character"])


def _is_syntactic(name: str) -> bool:
    """Whether R takes the name without backticks."""
    if name in _RESERVED:
        return False
    if name.isascii() and name.isalnum():  # the usual case, which is quick to settle
        return name[0].isalpha()
    if name.startswith("."):
        if name.lstrip(".")[:1].isdigit():
            return False
    elif not name[:1].isalpha():
        return False
    return all(character.isalpha() for character in name if character not in "0123456789._")


def spaced(operator: str) -> str:
    """An operator with the spaces that R puts around it."""
    return operator if operator in _UNSPACED_OPERATORS else f" {operator} "


def rounded_number(value: float) -> str:
    """Up to 15 significant digits, in fixed notation unless scientific is shorter."""
    value += 0.0  # turns -0.0 into 0.0
    mantissa, exponent = f"{value:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    fixed = f"{value:.{decimals}f}"
    scientific = f"{mantissa}e{exponent}"
    return scientific if len(scientific) < len(fixed) else fixed


def exact_number(value: float) -> str:
    """As `rounded_number`, but with more digits where those would read back as another number."""
    text = rounded_number(value)
    return text if float(text) == value else repr(value)


def r_number(value: float) -> str:
    if math.isnan(value):
        return "NA"
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return exact_number(float(value))


def r_numbers(values: Iterable[float]) -> str:
    return f"c({', '.join(map(r_number, values))})"


def r_flag(flag: bool) -> str:
    return "TRUE" if flag else "FALSE"


def r_string(text: str) -> str:
    return quoted_string(text.replace("\0", ""))  # R cannot hold a NUL


def r_strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(r_string, texts))})"
