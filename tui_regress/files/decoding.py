"""Bytes to text, a piece at a time."""

import io
from collections.abc import Iterator

import numpy as np
import webencodings

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.progress import spans
from tui_regress.files import limits
from tui_regress.files.account import Account, quoted

_CACHED = 1 << 18
_COMMON = {"windows-1252": "Western European", "windows-1250": "Central European", "windows-1251": "Cyrillic"}


def count_of(text: bytes, char: str) -> int:
    """As `bytes.count`, but several times faster."""
    codes = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + _CACHED] == ord(char))) for at in range(0, len(codes), _CACHED))


def decoded(data: bytes, account: Account) -> Iterator[bytes]:
    """Pieces of UTF-8 that each hold whole lines, ended by line feeds."""
    account.expected_rows = count_of(data, "\n")
    limits.check_shape(account.expected_rows - 1, 1)
    unfinished = b""
    for text in _texts(data, account):
        piece = unfinished + text.encode()
        end = piece.rfind(b"\n") + 1
        unfinished = piece[end:]
        if len(unfinished) > limits.MAX_LINE_BYTES:
            raise InputError(f"a line is longer than the limit of {limits.MAX_LINE_BYTES >> 20} MiB")
        if end:
            yield piece[:end]
    if unfinished:
        yield unfinished + b"\n"


def _texts(data: bytes, account: Account) -> Iterator[str]:
    label = account.options.encoding or "utf-8"
    if not label.isascii() or webencodings.lookup(label) is None:
        raise InputError(f"--encoding {quoted(label)} is not known; try utf-8, utf-16le, windows-1252 or shift_jis")
    decoder = webencodings.IncrementalDecoder(label, errors="strict")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for span in spans(len(data), limits.PIECE_BYTES):
        last = span.stop == len(data)
        try:
            text = newlines.decode(decoder.decode(data[span], last), last)
        except UnicodeDecodeError as error:
            raise _undecodable(data[: span.stop - len(error.object) + error.start], label) from None
        account.tell("encoding", decoder.encoding.name)
        if span.start == 0 and text.count("\0", 0, 1000) > len(text[:1000]) / 4:
            raise InputError(
                "line 1 is binary, not text; if the file is UTF-16, give --encoding utf-16le",
                [Remedy("Read as UTF-16", {"encoding": "utf-16le"})],
            )
        yield text.replace("\0", "") if "\0" in text else text


def _undecodable(before: bytes, label: str) -> InputError:
    text, encoding = webencodings.decode(before, label)
    line = 1 + max(text.count("\n"), text.count("\r"))
    return InputError(
        f"line {line} is not {encoding.name.upper()} text; name the file's encoding, such as --encoding windows-1252",
        [Remedy(f"Read as {name} ({script})", {"encoding": name}) for name, script in _COMMON.items()],
    )
