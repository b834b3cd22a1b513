"""Asks the terminal for the colour of its background (OSC 11), and reads the answer."""

import re

from tui_regress.base.terminal_style import Rgb

QUESTION = "\x1b]11;?\x1b\\"

# It matches what follows the Esc. rxvt adds an opacity.
_ANSWER = re.compile(r"\]11;rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})[/\x07\x1b]", re.IGNORECASE)
_HEXADECIMAL = 16
_BRIGHTEST = 255


def colour_in_answer(sequence: str) -> Rgb | None:
    """None for any other sequence."""
    answer = _ANSWER.match(sequence)
    return Rgb(*map(_channel, answer.groups())) if answer else None


def _channel(digits: str) -> int:
    """However many digits there are, all f is the brightest."""
    return round(_BRIGHTEST * int(digits, _HEXADECIMAL) / int("f" * len(digits), _HEXADECIMAL))
