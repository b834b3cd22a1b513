"""Expanding gzip, bzip2, xz and zip files, within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.damage import refusing_damage
from tui_regress.files.decoding import count_of
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.separators import estimate_width
from tui_regress.files.signatures import Format, format_of

_Opener = Callable[[], IO[bytes] | io.BufferedIOBase]

_MODULES = {"gzip": gzip, "bzip2": bz2, "xz": lzma}
_WORKBOOK_PARTS = ("xl/workbook.xml", "xl/workbook.bin", "content.xml")
_NOT_DATA = re.compile(r"(?i)\..*|(?:readme|licen[sc]e)(?:\..*)?")
_MOST_MEMBERS_OFFERED = 20

# A file that expands by more than this is measured in full before it is kept.
_ORDINARY_RATIO = 20
_ORDINARY_BYTES = 64 * limits.MIB


def is_workbook(zip_data: bytes) -> bool:
    with refusing_damage(_damaged("zip or workbook")):
        names = zipfile.ZipFile(io.BytesIO(zip_data)).namelist()
    if "word/document.xml" in names or "ppt/presentation.xml" in names:
        raise InputError("the file is a Word or PowerPoint document; copy the table to a spreadsheet, and save it")
    return any(name.lower().replace("\\", "/") in _WORKBOOK_PARTS for name in names)


def expand(data: bytes, compression: Format, log: ReadLog) -> bytes:
    log.record_choice("compression", compression)
    with refusing_damage(_damaged(compression)):
        if compression == "zip":
            archive = zipfile.ZipFile(io.BytesIO(data))
            member = _choose_member(archive, log)
            limits.check_expanded_bytes(member.file_size)
            return _read_whole(partial(archive.open, member), member.compress_size)
        return _read_whole(lambda: _MODULES[compression].open(io.BytesIO(data)), len(data))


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


def _read_whole(open_stream: _Opener, stored_size: int) -> bytes:
    ordinary_size = max(_ORDINARY_BYTES, _ORDINARY_RATIO * stored_size)
    kept = io.BytesIO()
    pieces = _checked_pieces(open_stream)
    for piece in pieces:
        kept.write(piece)
        if kept.tell() > ordinary_size:
            break
    else:
        return kept.getvalue()

    # Going through the rest without keeping it refuses a file past the limits before it fills memory.
    for _ in pieces:
        pass
    kept.seek(0)
    for piece in _checked_pieces(open_stream):
        kept.write(piece)
    return kept.getvalue()


def _checked_pieces(open_stream: _Opener) -> Iterator[bytes]:
    size = 0
    text_meter = None
    with open_stream() as stream:
        while piece := stream.read(limits.PIECE_BYTES):
            tick(0)
            # A file of one piece is small, so its reader can be left to check the limits.
            if size == 0 and format_of(piece) == "text" and len(piece) == limits.PIECE_BYTES:
                text_meter = _TextMeter(estimate_width(piece))
            size += len(piece)
            limits.check_expanded_bytes(size)
            if text_meter:
                text_meter.add(piece)
            yield piece


class _TextMeter:
    """Holds text to the limits as it is expanded."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._line_count = 0
        self._bytes_without_line_end = 0

    def add(self, piece: bytes) -> None:
        line_ends = count_of(piece, "\n") or count_of(piece, "\r")
        self._line_count += line_ends
        if line_ends:
            self._bytes_without_line_end = 0
        else:
            self._bytes_without_line_end += len(piece)
        limits.check_line_bytes(self._bytes_without_line_end)
        limits.check_shape(self._line_count - 1, self._width)
