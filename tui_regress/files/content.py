"""The bytes of a file or a pipe. A large file stays on disk, and is read a slice at a time."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, BinaryIO

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans, tick
from tui_regress.files import limits

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

START_BYTES = 1 << 16  # that a format is told by
_SAMPLE_COUNT = 32
_SAMPLE_BYTES = 1 << 14


class StoredFile:
    """It is opened for each use, so that it is never held open against a program that would save over it."""

    def __init__(self, path: str, status: os.stat_result) -> None:
        self._path = os.path.abspath(path)
        self._status = status

    def __len__(self) -> int:
        return self._status.st_size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        with self.opened() as file:
            file.seek(start)
            return file.read(max(stop - start, 0))

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """If the file has changed by the end, that is the error, whatever else went wrong."""
        try:
            with open(self._path, "rb") as file:
                try:
                    yield file
                finally:
                    if not self._is_same_or_longer(os.fstat(file.fileno())):
                        raise InputError("the file changed while it was being read; try again")
        except OSError as error:
            raise _unreadable(self._path, error) from None

    def _is_same_or_longer(self, status: os.stat_result) -> bool:
        """A log may grow meanwhile. It is read as far as it went when it was opened."""
        if not os.path.samestat(status, self._status):
            return False
        if status.st_size == len(self):
            return status.st_mtime_ns == self._status.st_mtime_ns
        return status.st_size > len(self)


# Either kind has a length and can be sliced, so `content[:]` is all of it as bytes.
Content = bytes | StoredFile


def opened(content: Content) -> AbstractContextManager[BinaryIO]:
    """For polars, which copies all of any file object but the system's own."""
    return content.opened() if isinstance(content, StoredFile) else io.BytesIO(content)


class ContentFile(io.RawIOBase):
    """Content as a file, for libraries that read one."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: len(self._content)}
        self._position = max(origins[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        room = memoryview(buffer)
        part = self._content[self._position : self._position + len(room)]
        room[: len(part)] = part
        self._position += len(part)
        return len(part)

    def buffered(self) -> io.BufferedReader:
        return io.BufferedReader(self, limits.part_bytes())


class Stream(Struct, frozen=True):
    """Bytes that can be gone through in order, any number of times."""

    start: bytes
    sample: bytes  # as typical of the whole as can be had cheaply
    expected_size: int
    parts: Callable[[], Iterator[bytes]]  # which reports progress


def stream_of(content: Content) -> Stream:
    step = max(len(content) // _SAMPLE_COUNT, _SAMPLE_BYTES)
    samples = [content[start : start + _SAMPLE_BYTES] for start in range(0, len(content), step)]

    def parts() -> Iterator[bytes]:
        return (content[span] for span in spans(len(content), limits.part_bytes()))

    return Stream(content[:START_BYTES], b"".join(samples), len(content), parts)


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
    def checked_parts() -> Iterator[bytes]:
        size = 0
        while part := read(limits.part_bytes()):
            tick(0)
            size += len(part)
            limits.check_stored_bytes(size)
            yield part

    return joined(checked_parts())


def joined(parts: Iterable[bytes]) -> bytes:
    """As `b"".join`, in half the memory."""
    whole = io.BytesIO()  # grows in place, and hands over its bytes without a copy
    whole.writelines(parts)
    return whole.getvalue()
