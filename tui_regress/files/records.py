"""JSON Lines and JSON documents. Values go through the same rules as cells of text."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

import numpy as np
import polars as pl

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans, tick
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.advice import refusal
from tui_regress.files.ahead import map_ahead
from tui_regress.files.columns import read_columns
from tui_regress.files.decoding import JSON_START, Piece, TextFile, count_of
from tui_regress.files.grid import HEAD_ROWS, Block, spell_for_reading
from tui_regress.files.json_documents import records_of
from tui_regress.files.log import EMPTY, ReadLog
from tui_regress.files.names import ROW_NAMES

_COMMENT_MARKS = ("//", "#", "```")
_PIECE_RECORDS = 20_000
_DEEPEST_NESTING = 10
_NUMBER_TYPES = {int, float, type(None)}

_Schema = dict[str, type[pl.DataType]]
_Numbered = list[tuple[int, object]]  # records, each with its line or its number


class _FloatAsWritten(float):
    """A number that remembers its own text, such as 1.50."""

    def __init__(self, text: str) -> None:
        self.text = text


def read_json(text: TextFile, log: ReadLog) -> Table:
    reader = _RecordReader(log, as_written=False)
    blocks = reader.blocks(text)
    if not reader.keys:
        log.raise_if_broken()
        raise InputError("the file has no rows of data")
    log.file.has_typed_cells = True
    log.file.expected_rows = sum(map(len, blocks))
    log.file.text_positions = reader.text_positions()
    log.origin.cells_of_lines = partial(_cells_as_written, text, log)
    return read_columns([_valid_text(key) for key in reader.keys], _widened(blocks, len(reader.keys)), log)


def _cells_as_written(text: TextFile, log: ReadLog, lines: Ints) -> list[pl.Series]:
    reader = _RecordReader(log, as_written=True)
    blocks = _widened(reader.blocks(text), len(reader.keys))
    return pl.concat([block.where(np.isin(block.lines, lines)).cells for block in blocks]).get_columns()


def _widened(blocks: list[Block], width: int) -> Iterator[Block]:
    """A key may first appear in any record. Each block is let go once it is read."""
    while blocks:
        tick(1)
        block = blocks.pop(0)
        nothing = pl.Series(dtype=pl.String).extend_constant(None, len(block))
        lacking = [nothing.alias(str(position)) for position in range(block.cells.width, width)]
        yield Block(block.lines, pl.DataFrame(block.cells.get_columns() + lacking))


class _RecordReader:
    def __init__(self, log: ReadLog, as_written: bool) -> None:
        self.keys: dict[str, None] = {}  # in the order in which they appear
        self._log = log
        self._as_written = as_written
        self._spell: Callable[[object], str] = partial(spell_for_reading, decimal_mark=log.options.decimal)
        if as_written:
            self._spell = _spell_as_written
        self._first_records: list[dict[str, object]] = []
        self._numeric_keys: set[str] = set()
        self._row_count = 0
        self._filled_count = 0

    def blocks(self, text: TextFile) -> list[Block]:
        if _is_line_by_line(text):
            self._log.record_choice("format", "JSON Lines")
            return list(self._blocks_of_lines(text.pieces()))
        whole = b"".join(piece.text for piece in text.pieces()).decode()
        # Comments above the document give way to empty lines, so that an error has the right line number.
        start = JSON_START.match(whole)
        position = start.start("json") if start else 0
        document = whole[position:].rstrip().removesuffix("```")
        return self._blocks_of_document("\n" * whole.count("\n", 0, position) + document)

    def text_positions(self) -> set[int]:
        """Keys that hold only strings. They say nothing in a file that writes all its numbers so."""
        if not any(type(value) in (int, float) for record in self._first_records for value in record.values()):
            return set()
        return {
            position
            for position, key in enumerate(self.keys)
            if key != ROW_NAMES and {type(record.get(key)) for record in self._first_records} - {type(None)} == {str}
        }

    def _parse(self, text: str) -> object:
        return json.loads(text, strict=False, parse_float=_FloatAsWritten if self._as_written else None)

    def _blocks_of_document(self, text: str) -> list[Block]:
        log = self._log
        try:
            records, layout = records_of(self._parse(text))
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno} is not valid JSON: {_describe(error)}"
            raise refusal(cause, log.options, lines=[error.lineno]) from None
        except InputError:
            raise
        except (RecursionError, ValueError):
            raise InputError("the file is not valid JSON: a value is too deep or too long") from None
        log.file.unit = "record"
        log.record_choice("format", layout)
        log.origin.texts_of_lines = lambda wanted: {n: json.dumps(records[n - 1], ensure_ascii=False) for n in wanted}
        numbered = enumerate(records, 1)
        blocks = [self._block_of(list(islice(numbered, HEAD_ROWS)))]
        self._numeric_keys = self._keys_of_numbers()
        for _ in spans(len(records) - HEAD_ROWS, _PIECE_RECORDS):
            blocks.append(self._block_of(list(islice(numbered, _PIECE_RECORDS))))
        return blocks

    def _blocks_of_lines(self, pieces: Iterator[Piece]) -> Iterator[Block]:
        head, after_head = next(pieces).split(HEAD_ROWS)
        yield self._block_of(self._records_of(head))
        self._numeric_keys = self._keys_of_numbers()
        for piece, cells in map_ahead(_parse_if_flat, map(self._with_schema, chain([after_head], pieces))):
            if cells is None:
                yield self._block_of(self._records_of(piece))
            else:
                self._count(len(cells), filled_count=sum(cells.count().row(0)))
                if pl.Float64 not in cells.dtypes:
                    self._numeric_keys = set()
                yield Block(np.arange(piece.numbers.start, piece.numbers.stop), cells)

    def _with_schema(self, piece: Piece) -> tuple[Piece, _Schema]:
        """The schema is empty if polars is not to be tried."""
        log = self._log
        if self._as_written or log.options.decimal == "," or not piece.text:
            return piece, {}
        if log.skips_any_of(piece.numbers) or log.is_past_last(piece.numbers[-1]):
            return piece, {}
        self._check_room_for(len(piece.numbers), filled_count=count_of(piece.text, ":"))
        return piece, {key: pl.Float64 if key in self._numeric_keys else pl.String for key in self.keys}

    def _keys_of_numbers(self) -> set[str]:
        """Those that have held nothing but numbers and gaps. Reading them as such takes half the time."""
        options = self._log.options
        if self._as_written or options.text or options.decimal == ",":
            return set()
        types = {key: {type(record.get(key)) for record in self._first_records} for key in self.keys}
        return {key for key in self.keys if types[key] & {int, float} and types[key] <= _NUMBER_TYPES}

    def _records_of(self, piece: Piece) -> _Numbered:
        log = self._log
        records = []
        for line, text in zip(piece.numbers, map(str.strip, piece.lines()), strict=True):
            if line in log.to_skip:
                log.skip("--skip", line, [text])
            elif not text:
                log.skip(EMPTY, line)
            elif text.startswith(_COMMENT_MARKS):
                log.skip("comment", line, [text])
            else:
                try:
                    records.append((line, self._parse(text.removesuffix(","))))
                except json.JSONDecodeError as error:
                    log.reject(line, f"is not one whole JSON record ({_describe(error)})")
                except (RecursionError, ValueError):
                    log.reject(line, "is not one whole JSON record (a value is too deep or too long)")
        return records

    def _block_of(self, records: _Numbered) -> Block:
        log = self._log
        lines = []
        rows = []
        for line, record in records:
            if line in log.to_skip:
                log.skip("--skip", line)
            elif not isinstance(record, dict):
                log.reject(line, "is not a JSON object")
            elif not log.is_past_last(line):
                lines.append(line)
                rows.append(dict(_flattened(record, "")) if dict in map(type, record.values()) else record)
                if len(self._first_records) < HEAD_ROWS:
                    self._first_records.append(record)
        self.keys |= dict.fromkeys(chain.from_iterable(rows))
        self._count(len(rows), filled_count=sum(map(len, rows)))
        columns = {str(position): self._cells_of(key, rows) for position, key in enumerate(self.keys)}
        return Block(np.array(lines, np.intp), pl.DataFrame(columns))

    def _cells_of(self, key: str, rows: list[dict[str, object]]) -> pl.Series:
        values = [row.get(key) for row in rows]
        if key in self._numeric_keys and set(map(type, values)) <= _NUMBER_TYPES:
            with suppress(OverflowError):  # as text, a whole number of any length can be read
                return pl.Series(np.array(values, np.float64), nan_to_null=True)
        texts = [None if value is None else self._spell(value) for value in values]
        try:
            return pl.Series(texts, dtype=pl.String)
        except UnicodeEncodeError:
            return pl.Series([text and _valid_text(text) for text in texts], dtype=pl.String)

    def _check_room_for(self, row_count: int, filled_count: int) -> None:
        rows = self._row_count + row_count
        limits.check_shape(rows, len(self.keys))
        cause = "most of its keys are in only a few records"
        limits.check_sparseness(rows * len(self.keys), self._filled_count + filled_count, cause)

    def _count(self, row_count: int, filled_count: int) -> None:
        self._check_room_for(row_count, filled_count)
        self._row_count += row_count
        self._filled_count += filled_count


def _flattened(record: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    """Nested objects give names such as `size.width`."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < _DEEPEST_NESTING:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _is_line_by_line(text: TextFile) -> bool:
    """Whether text that starts as JSON has a record on each line, and is not one document."""
    lines = (line.strip() for piece in text.pieces() for line in io.BytesIO(piece.text))
    marks = tuple(mark.encode() for mark in _COMMENT_MARKS)
    filled_lines = (line for line in lines if line and not line.startswith(marks))
    first = next(filled_lines, b"")
    if first.startswith(b"[") or first.endswith((b"{", b"[")):
        return False
    second = next(filled_lines, b"")
    is_whole_record = first.count(b"{") == first.count(b"}")
    return second.startswith(b"{") or (is_whole_record and bool(second))


def _parse_if_flat(task: tuple[Piece, _Schema]) -> tuple[Piece, pl.DataFrame | None]:
    piece, schema = task
    text = piece.text
    if not schema or b"[" in text or not text.startswith(b"{") or count_of(text, "{") != len(piece.numbers):
        return piece, None
    cells = None
    # Polars would take true and false for 1 and 0.
    if pl.Float64 in schema.values() and b"true" not in text and b"false" not in text:
        cells = _parse_flat_records(piece, schema)
    if cells is None:
        cells = _parse_flat_records(piece, dict.fromkeys(schema, pl.String))
    return piece, cells


def _parse_flat_records(piece: Piece, schema: _Schema) -> pl.DataFrame | None:
    """The cells, if each line is a record with no new key."""
    text = piece.text
    try:
        cells = pl.read_ndjson(text, schema=schema)
    except (pl.exceptions.PolarsError, UnicodeEncodeError):
        return None
    if len(cells) != len(piece.numbers):
        return None
    # Polars passes over keys that it was not told of, so every key in the text must be accounted for.
    codes = np.frombuffer(text, np.uint8)
    key_count = np.count_nonzero((codes[:-1] == ord('"')) & (codes[1:] == ord(":")))
    unmatched = key_count - sum(cells.count().row(0))
    if unmatched and unmatched != text.count(b'":null') + text.count(b'": null'):
        return None
    return cells.select(pl.nth(position).alias(str(position)) for position in range(cells.width))


def _describe(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at').lower()} at character {error.colno}"


def _spell_as_written(value: object) -> str:
    if isinstance(value, _FloatAsWritten):
        return value.text
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _valid_text(text: str) -> str:
    """JSON can spell half of a surrogate pair, which is not text."""
    return text.encode(errors="replace").decode()
