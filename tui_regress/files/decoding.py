"""Bytes to lines of text, a piece at a time."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import webencodings

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.content import Content
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring

_CACHE_BYTES = 1 << 19  # few enough to stay in the processor's cache
_START_BYTES = 1 << 16
_SAMPLE_COUNT = 32
_SAMPLE_CHARACTERS = 1000
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")
# Fixed-width exports fill out a word with a few NUL bytes. Lost data leaves more, and anywhere.
_PADDING_AFTER_WORD = re.compile(rb'(?<=[A-Za-z])\0{1,16}(?=[,;|\t"\n])')
_COMMON_ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "shift_jis": "Japanese",
}


def count_of(text: bytes, char: str) -> int:
    """As `bytes.count`, but several times faster."""
    codes = np.frombuffer(text, np.uint8)
    count = 0
    for start in range(0, len(codes), _CACHE_BYTES):
        count += int(np.count_nonzero(codes[start : start + _CACHE_BYTES] == ord(char)))
    return count


class Piece(NamedTuple):
    """Whole lines of UTF-8, each ended by a line feed."""

    text: bytes
    numbers: range  # of the lines

    @classmethod
    def of(cls, text: bytes, first_line: int) -> "Piece":
        return cls(text, range(first_line, first_line + count_of(text, "\n")))

    def lines(self) -> list[str]:
        return self.text.decode().split("\n")[:-1]

    def split(self, line_count: int) -> tuple["Piece", "Piece"]:
        """The first lines, and the rest."""
        rest = self.text.split(b"\n", min(line_count, len(self.numbers)))[-1]
        first = self.text[: len(self.text) - len(rest)]
        return Piece(first, self.numbers[:line_count]), Piece(rest, self.numbers[line_count:])

    def split_at_byte(self, end: int) -> tuple["Piece", "Piece"]:
        """`end` is where a line starts."""
        line_count = len(self.numbers) - self.text.count(b"\n", end)
        return Piece(self.text[:end], self.numbers[:line_count]), Piece(self.text[end:], self.numbers[line_count:])

    def parts(self, size: int) -> Iterator["Piece"]:
        """Smaller pieces, of about `size` bytes."""
        start = 0
        line = self.numbers.start
        while start < len(self.text):
            end = self.text.find(b"\n", start + size) + 1 or len(self.text)
            part = Piece.of(self.text[start:end], line)
            yield part
            start = end
            line = part.numbers.stop


class TextFile:
    """A file's text, which can be gone through more than once."""

    def __init__(self, data: Content, log: ReadLog) -> None:
        self._data = data
        self._log = log
        self._encoding = log.options.encoding or "utf-8"
        if not self._encoding.isascii() or webencodings.lookup(self._encoding) is None:
            known = "utf-8, utf-16le, windows-1252 or shift_jis"
            raise InputError(f"--encoding {quoted(self._encoding)} is not known; try {known}")
        start, _ = webencodings.decode(data[:_START_BYTES], self._encoding)
        # Enough of the text to tell its format by.
        self.start = io.IncrementalNewlineDecoder(None, translate=True).decode(start, final=True)
        self._check_not_binary()
        self._line_end = "\n" if "\n" in start or "\r" not in start else "\r"
        log.file.expected_rows = self._estimate_line_count()
        log.file.count_lines = self._count_lines
        log.file.byte_count = len(data)
        log.check_size(width=1, first_line=2)

    def _estimate_line_count(self) -> int:
        """From samples all along the file. It is exact for a small one."""
        step = max(len(self._data) // _SAMPLE_COUNT, _START_BYTES)
        starts = range(0, len(self._data), step)
        sample = b"".join(self._data[start : start + _START_BYTES] for start in starts)
        return count_of(sample, self._line_end) * len(self._data) // max(len(sample), 1)

    def _count_lines(self) -> int:
        return sum(count_of(self._data[span], self._line_end) for span in spans(len(self._data), limits.PIECE_BYTES))

    def pieces(self) -> Iterator[Piece]:
        for piece in self._whole_lines(errors="strict"):
            yield self._without_nul(piece) if b"\0" in piece.text else piece

    def texts_of_lines(self, wanted: set[int]) -> dict[int, str]:
        texts: dict[int, str] = {}
        for piece in self._whole_lines(errors="replace"):
            here = [line for line in wanted if line in piece.numbers]
            if here:
                lines = piece.lines()
                texts |= {line: lines[line - piece.numbers.start] for line in here}
            if len(texts) == len(wanted):
                break
        return texts

    def _whole_lines(self, errors: str) -> Iterator[Piece]:
        lines = range(1, 1)  # those that have ended in `held`
        held: list[bytes] = []
        held_bytes = 0
        line_bytes = 0  # of the line that has not ended
        for text in self._decoded(errors):
            encoded = text.encode()
            end = encoded.rfind(b"\n") + 1
            limits.check_line_bytes(line_bytes + (encoded.find(b"\n") if end else len(encoded)))
            line_bytes = len(encoded) - end if end else line_bytes + len(encoded)
            lines = range(lines.start, lines.stop + count_of(encoded, "\n"))
            limits.check_shape(lines.stop - 2, 1)
            held_bytes += len(encoded)
            if end and held_bytes >= limits.PIECE_BYTES:
                yield Piece(b"".join([*held, encoded[:end]]), lines)
                lines = range(lines.stop, lines.stop)
                held = [encoded[end:]]
                held_bytes = 0
            else:
                held.append(encoded)
        if line_bytes:
            yield Piece(b"".join([*held, b"\n"]), range(lines.start, lines.stop + 1))
        elif lines:
            yield Piece(b"".join(held), lines)

    def _decoded(self, errors: str) -> Iterator[str]:
        decoder = webencodings.IncrementalDecoder(self._encoding, errors=errors)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for span in spans(len(self._data), min(_CACHE_BYTES, limits.PIECE_BYTES)):
            is_last = span.stop == len(self._data)
            try:
                text = decoder.decode(self._data[span], is_last)
            except UnicodeDecodeError as error:
                raise self._undecodable(span.stop - len(error.object) + error.start) from None
            self._log.record_choice("encoding", decoder.encoding.name)
            yield newlines.decode(text, is_last)

    def _undecodable(self, position: int) -> InputError:
        before, encoding = webencodings.decode(self._data[:position], self._encoding)
        line = 1 + max(before.count("\n"), before.count("\r"))
        advice = [
            Advice(f"Read it as {script}", ReadOptions(encoding=name))
            for name, script in _COMMON_ENCODINGS.items()
            if self._can_decode(name)
        ]
        cause = f"line {line} is not {encoding.name.upper()} text, so the file's encoding must be named"
        return refusal(cause, self._log.options, advice, [line])

    def _can_decode(self, encoding: str) -> bool:
        """So that the advice does not lead to the same refusal further down."""
        parts = (self._data[span] for span in spans(len(self._data), limits.PIECE_BYTES))
        try:
            for _ in webencodings.iter_decode(parts, encoding, errors="strict")[0]:
                pass
        except UnicodeDecodeError:
            return False
        return True

    def _check_not_binary(self) -> None:
        sample = self.start[:_SAMPLE_CHARACTERS]
        nul_count = sample.rstrip("\0").count("\0")
        is_binary = len(_CONTROL_CHARACTER.findall(sample)) > len(sample) / 20 and not self._log.options.separator
        if is_binary or (sample and not sample.strip("\0")):
            raise InputError("the file is binary, in a format that is not known; save the table as CSV")
        if nul_count > len(sample) / 4 and "\0\0\0\0" not in sample:
            name = "utf-16be" if sample[::2].count("\0") > nul_count / 2 else "utf-16le"
            advice = [Advice("Read it as UTF-16", ReadOptions(encoding=name))]
            raise refusal("line 1 is binary, or UTF-16 without a byte-order mark", self._log.options, advice, [1])

    def _without_nul(self, piece: Piece) -> Piece:
        """NUL bytes stand where data was lost, so the text on either side of them cannot be joined."""
        log = self._log
        if log.options.ignores("nul"):
            return Piece(piece.text.replace(b"\0", b""), piece.numbers)
        lines = _PADDING_AFTER_WORD.sub(b"", piece.text).split(b"\n")
        damaged = [index for index, line in enumerate(lines) if b"\0" in line and line.strip(b"\0 ")]
        if damaged:
            log.alternatives.append(ignoring("nul"))
        if piece.numbers.start == 1 and damaged and (damaged[0] == 0 or 2 * len(damaged) > len(piece.numbers)):
            # In the first line, or in most, they are more likely padding.
            advice = [Advice("Drop the NUL bytes", ignoring("nul"))]
            numbers = [index + 1 for index in damaged]
            raise refusal(f"line {numbers[0]} holds NUL bytes", log.options, advice, numbers)
        for index in damaged:
            if piece.numbers[index] not in log.to_skip:
                log.reject(piece.numbers[index], "holds NUL bytes, where part of it may have been lost")
                lines[index] = b""
        return Piece(b"\n".join(lines).replace(b"\0", b""), piece.numbers)
