"""Bytes to lines of text, a piece at a time."""

import io
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import webencodings
from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.content import Stream
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring

JSON_START = re.compile(r'(?:\s*(?://|#|```)[^\n]*\n){0,100}\s*(?P<json>(?:\[\s*)?\{\s*["}]|\[\s*\[\s*[-"\d])')

_CACHE_BYTES = 1 << 19
_FEW_LINES = 200
_FACTOR_FOR_FEW_LINES = 2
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


def has_quote_after(text: bytes, chars: str) -> bool:
    """Whether any of these characters stands before a double quote. `in` is several times slower at finding a pair."""
    codes = np.frombuffer(text, np.uint8)
    for start in range(1, len(codes), _CACHE_BYTES):
        is_quote = codes[start : start + _CACHE_BYTES] == ord('"')
        before = codes[start - 1 : start - 1 + len(is_quote)]
        if any((is_quote & (before == ord(char))).any() for char in chars):
            return True
    return False


class Piece(Struct, frozen=True):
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


def _is_enough_for_a_piece(byte_count: int, line_count: int) -> bool:
    """Each piece costs some time for each column, so a very wide table has larger pieces."""
    factor = _FACTOR_FOR_FEW_LINES if line_count < _FEW_LINES else 1
    return byte_count >= factor * limits.PIECE_BYTES


class TextFile:
    """A file's text, which can be gone through more than once."""

    def __init__(self, stream: Stream, log: ReadLog) -> None:
        self._stream = stream
        self._log = log
        self._encoding = log.options.encoding or "utf-8"
        if not self._encoding.isascii() or webencodings.lookup(self._encoding) is None:
            known = "utf-8, utf-16le, windows-1252 or shift_jis"
            raise InputError(f"--encoding {quoted(self._encoding)} is not known; try {known}")
        start, _ = webencodings.decode(stream.start, self._encoding)
        self.start = io.IncrementalNewlineDecoder(None, translate=True).decode(start, final=True)
        self.is_json = bool(JSON_START.match(self.start))
        self._check_not_binary()
        self._line_end = "\r" if b"\n" not in stream.sample and b"\r" in stream.sample else "\n"
        sample_lines = count_of(stream.sample, self._line_end)
        log.file.expected_rows = sample_lines * stream.expected_size // max(len(stream.sample), 1)
        log.file.count_lines = self._count_lines
        log.file.byte_count = stream.expected_size
        log.check_size(width=1, first_line=2)

    def _count_lines(self) -> int:
        return sum(count_of(part, self._line_end) for part in self._stream.parts())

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
        first_line = 1
        line_count = 0
        held: list[bytes] = []
        held_bytes = 0
        unended_bytes = 0  # of the last line so far
        for text, line_count in self._decoded(errors):
            end = text.rfind(b"\n") + 1
            if not self.is_json:  # a whole document is often one line
                limits.check_line_bytes(unended_bytes + (text.find(b"\n") if end else len(text)))
            unended_bytes = len(text) - end if end else unended_bytes + len(text)
            held_bytes += len(text)
            if end and _is_enough_for_a_piece(held_bytes, line_count - first_line):
                yield Piece(b"".join([*held, text[:end]]), range(first_line, line_count + 1))
                first_line = line_count + 1
                held = [text[end:]]
                held_bytes = 0
            else:
                held.append(text)
        if unended_bytes:
            held.append(b"\n")
            line_count += 1
        if line_count >= first_line:
            yield Piece(b"".join(held), range(first_line, line_count + 1))

    def _decoded(self, errors: str) -> Iterator[tuple[bytes, int]]:
        """Each part as UTF-8, with the number of lines that have ended so far."""
        decoder = webencodings.IncrementalDecoder(self._encoding, errors=errors)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line_count = 0
        for part in chain(self._stream.parts(), [b""]):
            try:
                text = decoder.decode(part, final=not part)
            except UnicodeDecodeError as error:
                before, _ = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")
                line = 1 + line_count + newlines.decode(before, final=True).count("\n")
                raise self._undecodable(line, decoder.encoding.name) from None
            if decoder.encoding:
                self._log.record_choice("encoding", decoder.encoding.name)
            encoded = newlines.decode(text, final=not part).encode()
            line_count += count_of(encoded, "\n")
            limits.check_shape(line_count - 1, 1)
            yield encoded, line_count

    def _undecodable(self, line: int, encoding: str) -> InputError:
        advice = [
            Advice(f"Read it as {script}", ReadOptions(encoding=name))
            for name, script in _COMMON_ENCODINGS.items()
            if self._can_decode(name)
        ]
        cause = f"line {line} is not {encoding.upper()} text, so the file's encoding must be named"
        return refusal(cause, self._log.options, advice, [line])

    def _can_decode(self, encoding: str) -> bool:
        """So that the advice does not lead to the same refusal further down."""
        try:
            for _ in webencodings.iter_decode(self._stream.parts(), encoding, errors="strict")[0]:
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
