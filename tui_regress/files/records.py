"""JSON Lines, and a JSON array of records. Values go through the same rules as cells of text."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans, tick
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.account import EMPTY, Account
from tui_regress.files.columns import read_columns
from tui_regress.files.decoding import count_of
from tui_regress.files.grid import HEAD_ROWS, Block, spelled
from tui_regress.files.separators import split_lines

_COMMENT = ("//", "#", "```")
_START = re.compile(rb'(?:\s*(?://|#|```)[^\n]*\n){0,100}\s*(\[\s*)?\{\s*["}]')
_PIECE_RECORDS = 20_000


def is_json(first: bytes) -> bool:
    return bool(_START.match(first))


def read_json(first: bytes, rest: Iterator[bytes], account: Account) -> Table:
    keys: dict[str, None] = {}
    if (start := _START.match(first)) and start[1]:
        account.unit = "record"
        account.tell("format", "JSON array")
        records = _parse(
            b"".join([first[start.start(1) :], *rest]).decode(), first.count(b"\n", 0, start.start(1)) + 1, account
        )
        numbered = list(enumerate(records, 1))
        blocks = [_block(numbered[span], keys, account) for span in spans(len(numbered), _PIECE_RECORDS)]
    else:
        account.tell("format", "JSON Lines")
        after = first.split(b"\n", HEAD_ROWS)[-1]
        blocks = list(_blocks(chain([first[: len(first) - len(after)], after], rest), keys, account))
    if not keys:
        raise InputError("the file has no rows of data")
    return read_columns(list(keys), _widened(blocks, len(keys)), account)


def _widened(blocks: list[Block], width: int) -> Iterator[Block]:
    """A key may first appear in any record. Each block is let go once it is read."""
    while blocks:
        tick(1)
        lines, cells = blocks.pop(0)
        lacking = [
            pl.Series(str(j), dtype=pl.String).extend_constant(None, len(lines)) for j in range(cells.width, width)
        ]
        yield Block(lines, pl.DataFrame(cells.get_columns() + lacking))


def _blocks(pieces: Iterable[bytes], keys: dict[str, None], account: Account) -> Iterator[Block]:
    line, numeric = 1, set[str]()
    for piece in filter(None, pieces):
        count, cells = count_of(piece, "\n"), None
        if keys and not account.to_skip and account.options.decimal != ",":
            cells = _regular(piece, count, keys, numeric)
            if cells is None and numeric:
                cells = _regular(piece, count, keys, numeric := set())
        if cells is None:
            records = list(_records(split_lines(piece), line, account))
            yield _block(records, keys, account)
            if line == 1 and not account.options.text:
                numeric = _numeric_keys([record for _, record in records if isinstance(record, dict)])
        else:
            yield Block(np.arange(line, line + count), cells)
        line += count
        limits.check_shape(line, len(keys))


def _numeric_keys(records: list[dict[str, object]]) -> set[str]:
    """Those that have held nothing but numbers. Parsing them as such takes half the time."""
    return {key for key in records[0] if all(type(r.get(key)) in (int, float) for r in records)} if records else set()


def _regular(piece: bytes, count: int, keys: dict[str, None], numeric: set[str]) -> pl.DataFrame | None:
    """The cells, if each line is a flat record with no new key."""
    codes = np.frombuffer(piece, np.uint8)
    if b"[" in piece or count_of(piece, "{") != count:
        return None
    if numeric and (b"true" in piece or b"false" in piece):  # polars would take them for 1 and 0
        return None
    schema = {key: pl.Float64 if key in numeric else pl.String for key in keys}
    try:
        cells = pl.read_ndjson(piece, schema=schema) if piece.startswith(b"{") else None
    except pl.exceptions.PolarsError:
        return None
    if cells is None or len(cells) != count:
        return None
    # Polars passes over keys that it was not told of, so every key in the text must be accounted for.
    unmatched = np.count_nonzero((codes[:-1] == ord('"')) & (codes[1:] == ord(":"))) - sum(cells.count().row(0))
    if unmatched and unmatched != piece.count(b'":null') + piece.count(b'": null'):
        return None
    return cells.select(pl.nth(j).alias(str(j)) for j in range(cells.width))


def _records(lines: list[str], first: int, account: Account) -> Iterator[tuple[int, object]]:
    for line, text in enumerate(map(str.strip, lines), first):
        if not text or text.startswith(_COMMENT) or line in account.to_skip:
            account.skip("--skip" if line in account.to_skip else "comment" if text else EMPTY, line, [text])
        else:
            yield line, _parse(text.removesuffix(","), line, account)


def _parse(text: str, line: int, account: Account) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line, cause = line + error.lineno - 1, f"{error.msg.removesuffix(' at').lower()} at character {error.colno}"
    except (RecursionError, ValueError):
        cause = "a value is too deep or too long"
    if account.unit == "record":
        raise InputError(f"line {line} is not valid JSON: {cause}")
    raise InputError(
        f"line {line} is not one whole JSON record ({cause}); mend it, or leave it out with --skip {line}",
        [account.skipping(line)],
    )


def _block(records: list[tuple[int, object]], keys: dict[str, None], account: Account) -> Block:
    lines, rows = [], []
    for line, record in records:
        if line in account.to_skip:
            account.skip("--skip", line)
            continue
        if not isinstance(record, dict):
            raise InputError(
                f"{account.unit} {line} is not a JSON object; give --skip {line}", [account.skipping(line)]
            )
        lines.append(line)
        rows.append(dict(_flat(record, "", account.options.decimal)))
        keys |= dict.fromkeys(rows[-1])
    limits.check_shape(lines[-1] if lines else 0, len(keys))
    cells = [pl.Series(str(j), [row.get(key) for row in rows], pl.String) for j, key in enumerate(keys)]
    return Block(np.array(lines, np.intp), pl.DataFrame(cells))


def _flat(record: dict[str, object], prefix: str, mark: str | None) -> Iterator[tuple[str, str]]:
    """Nested objects give names such as `size.width`."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 10:
            yield from _flat(value, f"{prefix}{key}.", mark)
        else:
            # JSON can spell half of a surrogate pair, which is not text.
            yield (
                (prefix + key).encode(errors="replace").decode(),
                spelled(value, mark).encode(errors="replace").decode(),
            )
