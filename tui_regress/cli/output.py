"""Writing to standard output and standard error, in characters that the terminal can show."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from tui_regress.base.errors import InputError
from tui_regress.base.glyphs import in_ascii
from tui_regress.base.terminal_style import TerminalStyle


def print_error_line(line: str, style: TerminalStyle) -> None:
    print(_showable(line, style), file=sys.stderr)


def print_pieces(pieces: Iterable[bytes], style: TerminalStyle) -> None:
    if sys.stdout is None:
        raise InputError("standard output is closed")
    for piece in pieces:
        sys.stdout.buffer.write(in_ascii(piece.decode()).encode() if style.glyphs == "ascii" else piece)
    sys.stdout.buffer.flush()


def print_after_app(text: str, is_error: bool, style: TerminalStyle) -> None:
    """The terminal may be gone. So this is unbuffered, and leaves nothing for Python to fail on at exit."""
    stream = sys.stderr if is_error else sys.stdout
    encoded = _showable(f"{text}\n", style).encode(errors="replace")
    with suppress(OSError):
        if sys.platform == "win32":  # only Python's own stream turns UTF-8 into what the console takes
            stream.buffer.write(encoded)
            stream.buffer.flush()
        else:
            os.write(2 if is_error else 1, encoded)


def _showable(text: str, style: TerminalStyle) -> str:
    return in_ascii(text) if style.glyphs == "ascii" else text
