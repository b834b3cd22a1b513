"""From what the user names to the first state: the command line, the app and Python all come through here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.data.catalogue import SAMPLES
from tui_regress.files.options import ReadOptions
from tui_regress.formula.choose import default_formula
from tui_regress.formula.parse import parse
from tui_regress.formula.terms import Formula
from tui_regress.model.source import Dataset, Source, file_source, load
from tui_regress.model.state import Document, State, View
from tui_regress.stats.line import Line

_CLASSROOM_LINE = Line(0.3, 0.0, 3.2)
_SAVED_MARK = b'"tui-regress exploration"'
_MOST_LISTED = 10_000_000


def _formula(data: Dataset, text: str | None, y: str | None, xs: Sequence[str]) -> Formula:
    if text is None and y is None and not xs:
        if data.source.kind == "sample":
            text = SAMPLES[data.source.name].formula
        elif data.source.simulation:
            text = "y ~ ."
    try:
        return default_formula(data.table, y, xs) if text is None else parse(text, data.table)
    except InputError as error:
        if text is not None and not error.remedies:
            raise
        raise InputError(f"{data.source.title}: {error}", error.remedies) from None


def begin(data: Dataset, formula: str | None = None, y: str | None = None, xs: Sequence[str] = ()) -> State:
    chosen = _formula(data, formula, y, xs)
    line = _CLASSROOM_LINE if data.source.is_classroom and chosen.text == "y ~ x" else None
    message = f"Data: {re.split('[,;]', data.source.credit)[0]}; d says more." if data.source.credit else ""
    if formula is None and (y is None or not xs) and data.source.kind in ("file", "pipe", "memory"):
        message = f"Chose {chosen.text}; v picks others."
    return State(Document(data, chosen, line=line), View(tried=(chosen.text,)), message=message)


def remodelled(state: State, formula: str | None, y: str | None, xs: Sequence[str]) -> State:
    """A saved exploration under another model, if one is given."""
    if formula is None and y is None and not xs:
        return state
    fresh = begin(state.doc.data, formula, y, xs)
    return fresh.with_doc(edits=state.doc.edits, robust=state.doc.robust).with_view(tried=state.tried)


def read_named(path: str) -> bytes:
    from tui_regress.files.read import read_bytes

    try:
        return read_bytes(path)
    except InputError as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error}") from None


def is_exploration(content: bytes) -> bool:
    head = content[:4096].lstrip(b"\xef\xbb\xbf \r\n\t")
    return head.startswith(b"{") and (_SAVED_MARK in head or _SAVED_MARK in content[-4096:])


def open_file(path: str, options: ReadOptions) -> State:
    content = read_named(path)
    if is_exploration(content):
        from tui_regress.model.saved import decode, restore

        saved = decode(content, Path(path))
        return restore(saved, load(saved.source))
    return begin(load(file_source(path, options), content))


def reread(data: Dataset, source: Source) -> Dataset:
    return replace(load(source, data.piped), opening=data.opening)


def parse_numbers(text: str, what: str) -> list[int]:
    """Reads `6,16,20-25`."""
    numbers: list[int] = []
    for part in filter(None, re.split(r"[,\s]+", text)):
        match = re.fullmatch(r"([0-9]{1,12})(?:[-:]([0-9]{1,12}))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (1, 0)
        if last < first or len(numbers) + last - first > _MOST_LISTED:
            raise InputError(f"{what} takes numbers such as 6,16,20-25, not {part!r}")
        numbers += range(first, last + 1)
    return numbers


def excluding(state: State, rows: Iterable[int]) -> State:
    """`rows` are numbered from 1."""
    rows, edits = list(rows), state.doc.edits
    for row in rows:
        if not isinstance(row, Integral) or isinstance(row, bool):
            raise InputError(f"exclude takes row numbers, from 1, not {row!r}")
        if not 1 <= row <= state.doc.row_count:
            raise InputError(f"there is no row {row} to exclude: the rows run from 1 to {state.doc.row_count}")
    return state.with_doc(edits=replace(edits, excluded=edits.excluded | {int(row) - 1 for row in rows}))
