"""Names and numbers, written as R writes them."""

import re

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
_RESERVED |= {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_", ".", "..."}
_UNESCAPED = dict(zip("\\`abfnrtv", "\\`\a\b\f\n\r\t\v", strict=True))
_ESCAPED = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {ord(c): "\\" + e for e, c in _UNESCAPED.items()}


def quoted(name: str) -> str:
    """A column's name as written in a formula."""
    return name if _is_syntactic(name) else f"`{name.translate(_ESCAPED)}`"


def unquoted(written: str) -> str:
    """The name between backticks. A backslash that starts no escape stands for itself."""

    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 8)) if escape[1] else _UNESCAPED.get(escape[2], escape[0])

    return re.sub(r"\\(?:([0-7]{3})|(.))", character, written[1:-1])


def _is_syntactic(name: str) -> bool:
    starts_well = name[:1].isalpha() or (name[:1] == "." and not name.lstrip(".")[:1].isdigit())
    return starts_well and name not in _RESERVED and all(c.isalpha() for c in name if c not in "0123456789._")


def rounded_number(value: float) -> str:
    """Up to 15 significant digits, in fixed notation unless scientific is shorter."""
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")  # adding zero unsigns -0.0
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{value + 0.0:.{decimals}f}", f"{mantissa}e{exponent}", key=len)


def exact_number(value: float) -> str:
    """As `rounded_number`, but with more digits where those would read back as another number."""
    text = rounded_number(value)
    return text if float(text) == value else repr(value)
