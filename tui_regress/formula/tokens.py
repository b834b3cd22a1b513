"""Splits typed text into names, numbers and symbols."""

import re
from typing import NamedTuple

# A bare name may hold anything but spaces and ASCII punctuation (other than . and _), so every script can be typed.
_NAME_CHARACTER = r"[^\s!-\-/:-@\[-^`{-~]"
_NUMBER = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+L?+"  # R marks an integer with L

# Each kind of token, in the order in which they are tried.
_PATTERNS = {
    "number": rf"{_NUMBER}(?!{_NAME_CHARACTER})",
    "name": rf"{_NAME_CHARACTER}+",
    "backticked": r"`(?:[^`\\]|\\.)*+`",
    "unclosed_backtick": r"`.*",
    "string": r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""",
    "unclosed_string": r"[\"'].*",
    "symbol": r"\*\*|%in%|%/%|%%|::|[<>=!]=|<>|=[<>]|&&|\|\||\S",
}
_TOKEN = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())


class Token(NamedTuple):
    kind: str  # a key of _PATTERNS, or "end"
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    return [Token(match.lastgroup or "", match[0], *match.span()) for match in re.finditer(_TOKEN, text, re.DOTALL)]
