"""From a path to bytes, and from bytes to a table. Libraries load late, when a format needs them."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable

from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.account import Account
from tui_regress.files.options import ReadOptions

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNSUPPORTED = {
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x1f\x8b|(?s:.{257})ustar[ \0]": "an archive; unpack it first",
    rb"%PDF-": "a PDF document; save the table as CSV",
    rb"SQLite format 3\0": "an SQLite database; export a table as CSV",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table)": "HTML or XML; save the table as CSV or xlsx",
}


def read_bytes(path: str) -> bytes:
    """The content of a file or a pipe, or of standard input for "-"."""
    try:
        if path == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed")
            return _drain(sys.stdin.buffer.read)
        with open(path, "rb") as file:
            limits.check_bytes(os.fstat(file.fileno()).st_size)
            return _drain(file.read)
    except FileNotFoundError:
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(
            "is a folder, not a file" if os.path.isdir(path) else f"cannot be read: {error.strerror}"
        ) from None


def _drain(read: Callable[[int], bytes]) -> bytes:
    whole = io.BytesIO()  # grows in place, and hands over its bytes without a copy
    while piece := read(limits.PIECE_BYTES):
        tick(0)
        limits.check_bytes(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getvalue()


def read_table(data: bytes, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008 (frozen)
    """The table that `data` holds. Its format is told from its content."""
    options.check()
    account = Account(options)
    if data.startswith(_GZIP):
        account.tell("compression", "gzip")
        data = _expand(data)
    if data.startswith(b"PAR1") and b"\0" in data:
        from tui_regress.files.parquet import read_parquet

        return read_parquet(data, account)
    if data.startswith(_WORKBOOKS):
        from tui_regress.files.workbook import read_workbook

        return read_workbook(data, account)
    for signature, what in _UNSUPPORTED.items():
        if re.match(signature, data[:512]):
            raise InputError(f"the file is {what}")
    return _read_text(data, account)


def _read_text(data: bytes, account: Account) -> Table:
    from tui_regress.files.decoding import decoded
    from tui_regress.files.delimited import read_delimited
    from tui_regress.files.records import is_json, read_json

    pieces = decoded(data, account)
    first = next(pieces, b"")
    return (read_json if is_json(first) else read_delimited)(first, pieces, account)


def _expand(data: bytes) -> bytes:
    source, kept, size = io.BytesIO(data), io.BytesIO(), 0
    try:
        with gzip.GzipFile(fileobj=source) as file:
            while piece := file.read(limits.PIECE_BYTES):
                tick(0)
                size += len(piece)
                limits.check_bytes(size, expanded=True)
                if size > limits.MAX_BYTES // 16:
                    # Far enough in to judge the whole by, with a margin: a bomb is refused before it fills memory.
                    limits.check_bytes(size * len(data) // source.tell() * 4 // 5, expanded=True)
                kept.write(piece)
    except (OSError, EOFError, zlib.error):
        raise InputError("the gzip file is damaged or cut short") from None
    return kept.getvalue()
