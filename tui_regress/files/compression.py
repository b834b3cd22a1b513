"""Expanding gzip, bzip2, xz and zip files, within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.content import START_BYTES, Content, ContentFile, Stream
from tui_regress.files.damage import refusing_damage
from tui_regress.files.decoding import JSON_START, count_of
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.separators import estimate_width
from tui_regress.files.signatures import Format, format_of

_MODULES = {"gzip": gzip, "bzip2": bz2, "xz": lzma}
_WORKBOOK_PARTS = ("xl/workbook.xml", "xl/workbook.bin", "content.xml")
_NOT_DATA = re.compile(r"(?i)\..*|(?:readme|licen[sc]e)(?:\..*)?")
_MOST_MEMBERS_OFFERED = 20

# A file that expands by more than this is measured in full before it is kept.
_ORDINARY_RATIO = 20
_ORDINARY_BYTES = 64 * limits.MIB


def is_workbook(zip_data: Content) -> bool:
    with refusing_damage(_damaged("zip or workbook")):
        names = _archive(zip_data).namelist()
    if "word/document.xml" in names or "ppt/presentation.xml" in names:
        raise InputError("the file is a Word or PowerPoint document; copy the table to a spreadsheet, and save it")
    return any(name.lower().replace("\\", "/") in _WORKBOOK_PARTS for name in names)


class CompressedFile:
    """It is expanded afresh each time that it is gone through, so it is never held whole."""

    def __init__(self, data: Content, compression: Format, log: ReadLog) -> None:
        log.record_choice("compression", compression)
        self._data = data
        self._compression = compression
        self._member = None
        self._stored_size = len(data)
        self.is_checked = False  # whether it is known to be sound and within the limits
        if compression == "zip":
            with refusing_damage(_damaged(compression)):
                self._member = _choose_member(_archive(data), log)
            limits.check_expanded_bytes(self._member.file_size)
            self._stored_size = self._member.compress_size

    def stream(self) -> Stream:
        file = ContentFile(self._data).buffered()
        with refusing_damage(_damaged(self._compression)), self._open(file) as expanded:
            sample = expanded.read(limits.PIECE_BYTES)
            size = self._member.file_size if self._member else len(sample) * len(self._data) // max(file.tell(), 1)
        limits.check_expanded_bytes(len(sample))
        self.is_checked = len(sample) < limits.PIECE_BYTES
        return Stream(sample[:START_BYTES], sample, size, self._parts)

    def check_whole(self) -> None:
        """The checksum comes last, so only the end of the file shows that its start was sound."""
        if not self.is_checked:
            for _ in self._parts(is_kept=False):
                pass

    def _open(self, file: IO[bytes]) -> IO[bytes] | io.BufferedIOBase:
        if self._member:
            return zipfile.ZipFile(file).open(self._member)
        expanded: io.BufferedIOBase = _MODULES[self._compression].open(file)
        return expanded

    def _parts(self, is_kept: bool = True) -> Iterator[bytes]:
        size = 0
        text_meter = None
        file = ContentFile(self._data).buffered()
        with refusing_damage(_damaged(self._compression)), self._open(file) as expanded:
            while part := expanded.read(limits.part_bytes()):
                tick(file.tell() / len(self._data) if is_kept else 0)
                if size == 0 and format_of(part) == "text":
                    text_meter = _TextMeter(part)
                size += len(part)
                limits.check_expanded_bytes(size)
                if text_meter:
                    text_meter.add(part)
                if is_kept and size > max(_ORDINARY_BYTES, _ORDINARY_RATIO * min(file.tell(), self._stored_size)):
                    self.check_whole()  # so that a file past the limits is refused before it fills memory
                yield part
        self.is_checked = True


def _archive(data: Content) -> zipfile.ZipFile:
    return zipfile.ZipFile(ContentFile(data).buffered())


def _damaged(kind: str) -> str:
    return f"the {kind} file is damaged or cut short"


def _choose_member(archive: zipfile.ZipFile, log: ReadLog) -> zipfile.ZipInfo:
    files = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    candidates = [name for name in files if not _NOT_DATA.fullmatch(PurePosixPath(name).name)]
    if not candidates:
        raise InputError("the zip archive holds no data file")
    name = log.options.member
    if name is None and len(candidates) == 1:
        name = candidates[0]
    if name not in files:
        found = f"{len(candidates):,} files" if name is None else f"no file named {quoted(name)}"
        offered = candidates[:_MOST_MEMBERS_OFFERED]
        advice = [Advice(f"Read {quoted(each)}", ReadOptions(member=each)) for each in offered]
        raise refusal(f"the zip archive holds {found}", log.options, advice)
    if files[name].flag_bits & 1:
        raise InputError("the zip archive has a password; unpack it first")
    log.record_choice("member", quoted(name))
    return files[name]


class _TextMeter:
    """Holds text to the limits as it is expanded."""

    def __init__(self, start: bytes) -> None:
        self._is_json = bool(JSON_START.match(start[:START_BYTES].decode("utf-8-sig", "replace")))
        self._width = 1 if self._is_json else estimate_width(start)
        self._line_count = 0
        self._bytes_without_line_end = 0

    def add(self, piece: bytes) -> None:
        line_ends = count_of(piece, "\n") or count_of(piece, "\r")
        self._line_count += line_ends
        if line_ends:
            self._bytes_without_line_end = 0
        else:
            self._bytes_without_line_end += len(piece)
        if not self._is_json:
            limits.check_line_bytes(self._bytes_without_line_end)
        limits.check_shape(self._line_count - 1, self._width)
