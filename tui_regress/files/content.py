"""The bytes of a file or a pipe. A large file stays on disk, and is read a slice at a time."""

import io
import os
import stat
import sys
from collections.abc import Callable

from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.files import limits


class StoredFile:
    """It is opened for each slice, so that it is never held open against a program that would save over it."""

    def __init__(self, path: str, status: os.stat_result) -> None:
        self._path = os.path.abspath(path)
        self._status = status

    def __len__(self) -> int:
        return self._status.st_size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        try:
            with open(self._path, "rb") as file:
                file.seek(start)
                part = file.read(stop - start)
                status = os.fstat(file.fileno())
        except OSError as error:
            raise _unreadable(self._path, error) from None
        if not self._is_same_or_longer(status):
            raise InputError("the file changed while it was being read; try again")
        return part

    def _is_same_or_longer(self, status: os.stat_result) -> bool:
        """A log may grow meanwhile. It is read as far as it went when it was opened."""
        if not os.path.samestat(status, self._status):
            return False
        if status.st_size == len(self):
            return status.st_mtime_ns == self._status.st_mtime_ns
        return status.st_size > len(self)


# Either kind has a length and can be sliced, so `content[:]` is all of it as bytes.
Content = bytes | StoredFile


def content_of(path: str) -> Content:
    """Of a file or a pipe, or of standard input for "-"."""
    try:
        if path == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed")
            return _read_to_end(sys.stdin.buffer.read)
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            limits.check_stored_bytes(status.st_size)
            if stat.S_ISREG(status.st_mode) and status.st_size > limits.PIECE_BYTES:
                return StoredFile(path, status)
            return _read_to_end(file.read)
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError("no such file")
    if os.path.isdir(path):
        return InputError("is a folder, not a file")
    return InputError(f"cannot be read: {error.strerror}")


def _read_to_end(read: Callable[[int], bytes]) -> bytes:
    whole = io.BytesIO()  # grows in place, and hands over its bytes without a copy
    while piece := read(limits.PIECE_BYTES):
        tick(0)
        limits.check_stored_bytes(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getvalue()
