"""The escape sequence, OSC 52, that puts text on the terminal's clipboard."""

import base64
import os
from typing import NamedTuple

_SCREEN_PIECE = 500  # characters; GNU screen cuts a string at 768 bytes, and older releases at 512


class ClipboardRequest(NamedTuple):
    sequence: str
    may_leave_marks: bool = False  # so the screen needs painting again


def clipboard_request(text: str) -> ClipboardRequest:
    sequence = f"\x1b]52;c;{base64.b64encode(text.encode(errors='replace')).decode()}\a"
    has_screen_session = "STY" in os.environ
    has_screen_term = os.environ.get("TERM", "").startswith("screen")
    if "TMUX" in os.environ or not (has_screen_session or has_screen_term):
        return ClipboardRequest(sequence)
    if has_screen_session and has_screen_term:
        return ClipboardRequest(_through_gnu_screen(sequence))
    # One sign alone proves nothing: after ssh, tmux and screen look alike. So both forms go.
    return ClipboardRequest(_through_gnu_screen(sequence) + sequence, may_leave_marks=True)


def _through_gnu_screen(sequence: str) -> str:
    """It drops a bare OSC 52, but hands the content of each DCS string to the terminal outside."""
    pieces = (sequence[start : start + _SCREEN_PIECE] for start in range(0, len(sequence), _SCREEN_PIECE))
    return "".join(f"\x1bP{piece}\x1b\\" for piece in pieces)
