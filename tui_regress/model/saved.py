"""An exploration as a small JSON file. It holds where the data is and what was done to it, never the data."""

import hashlib
import json
import math
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from tui_regress.base.errors import InputError
from tui_regress.base.progress import spans
from tui_regress.base.text import listed
from tui_regress.data.edits import Edits, Noise
from tui_regress.data.table import Table, TextColumn
from tui_regress.formula.parse import parse
from tui_regress.model.derived import derived
from tui_regress.model.source import Dataset, Source
from tui_regress.model.state import Document, State, View
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss

FORMAT, VERSION = "tui-regress exploration", 1
_MOST_ROW_PRINTS = 2000
_MOST_PRINTED = 30  # columns


@dataclass(frozen=True)
class _Header:
    format: str
    version: int


@dataclass(frozen=True)
class Saved(_Header):
    source: Source
    fingerprint: str
    formula: str
    excluded: tuple[int, ...] = ()  # rows are numbered from 1, as on screen
    cells: tuple[tuple[int, str, float], ...] = ()
    added: int = 0
    noise: tuple[Noise, ...] = ()
    row_count: int = 0
    printed_columns: tuple[str, ...] = ()
    row_prints: dict[int, str] = field(default_factory=dict)  # to know an edited row again in a changed file
    robust: bool = False
    loss: Loss = "squared"
    predictor: str | None = None
    line: Line | None = None
    trail: tuple[Line, ...] = ()
    draws: tuple[Line, ...] = ()
    view: View = field(default_factory=View)
    relative_path: str = ""  # from the saved file to the data, so that the two can move together

    @property
    def has_edits(self) -> bool:
        return bool(self.excluded or self.cells or self.noise or self.line or self.loss != "squared")


@derived(keep=2)
def fingerprint(table: Table) -> str:
    """Of the values as read, so that saving the file again in another layout does not count as a change."""
    digest = hashlib.sha256()
    for column in table.columns:
        digest.update("\0".join([column.name, *getattr(column, "order", ()), ""]).encode(errors="replace"))
        for span in spans(len(table), 1 << 18):
            if isinstance(column, TextColumn):
                digest.update(column.cells[span].fill_null("\1").str.join("\0").item().encode())
            else:
                digest.update(column.values[span].astype("<f8").tobytes())
    return digest.hexdigest()[:32]


def _row_print(table: Table, names: tuple[str, ...], row: int) -> str:
    columns = (table.column(name) for name in names if _fits(table, name, 0))
    cells = [c.cells[row] if isinstance(c, TextColumn) else float(c.values[row]) for c in columns]
    # Short, so that a row's values cannot be found by trying them all.
    return hashlib.sha256(repr(cells).encode()).hexdigest()[:6]


def encode(state: State, beside: Path | None = None) -> bytes:
    doc, edits, source = state.doc, state.doc.edits, state.doc.data.source
    touched = sorted(row for row in edits.excluded | edits.changed if row < len(doc.table))[:_MOST_ROW_PRINTS]
    printed = tuple(dict.fromkeys([*(c.name for c in doc.table.columns[:_MOST_PRINTED]), *doc.formula.columns]))
    near = beside is not None and source.kind == "file" and Path(source.name).drive == beside.drive
    saved = Saved(
        FORMAT,
        VERSION,
        source,
        fingerprint(doc.table),
        doc.formula.text,
        tuple(sorted(row + 1 for row in edits.excluded)),
        tuple(sorted((row + 1, column, value) for row, column, value in edits.cells)),
        edits.added,
        edits.noise,
        len(doc.table),
        printed,
        {row + 1: _row_print(doc.table, printed, row) for row in touched},
        doc.robust,
        doc.loss,
        doc.predictor,
        doc.line,
        doc.trail,
        doc.draws,
        state.view,
        os.path.relpath(source.name, beside) if near else "",
    )
    # The standard encoder, since a file's name may hold bytes that are not text.
    return json.dumps(msgspec.to_builtins(saved), indent=1, default=float).encode() + b"\n"


def decode(content: bytes, path: Path) -> Saved:
    try:
        fields = json.loads(content, parse_constant=_refuse, parse_float=_finite)
        if msgspec.convert(fields, _Header).version > VERSION:
            raise InputError(f"{path.name} was saved by a newer tui-regress; upgrade to open it")
        saved = msgspec.convert(fields, Saved, str_keys=True)
        _check(saved)
    except InputError:
        raise
    except (ValueError, RecursionError, OverflowError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name} is a damaged exploration: {error}") from None
    moved = os.path.normpath(path.absolute().parent / saved.relative_path)
    if saved.relative_path and os.path.isfile(moved):
        return replace(saved, source=replace(saved.source, name=moved))
    return saved


def _refuse(text: str) -> float:
    raise ValueError(f"{text} is not a number")


def _finite(text: str) -> float:
    return float(text) if math.isfinite(float(text)) else _refuse(text)


def _check(saved: Saved) -> None:
    view, rows = saved.view, [*saved.excluded, *(row for row, _, _ in saved.cells)]
    if not 0 <= saved.added <= len(saved.cells) or len(saved.noise) > 10_000:
        raise ValueError("the edits do not add up")
    if not all(1 <= row <= saved.row_count + saved.added for row in rows):
        raise ValueError("an edit is for a row that the data did not have")
    if max(abs(view.step), abs(view.rate), abs(view.nearness), abs(view.yaw), abs(view.pitch)) > 360:
        raise ValueError("the view is out of range")
    if saved.version < 1 or (saved.source.kind == "simulation") != (saved.source.simulation is not None):
        raise ValueError("its version or source is not one that exists")


def _fits(table: Table, name: str, value: float) -> bool:
    try:
        column = table.column(name)
    except InputError:
        return False
    return column.name == name and (not isinstance(column, TextColumn) or value in range(len(column.levels)))


def restore(saved: Saved, data: Dataset) -> State:
    """If the data has changed, an edit is kept only where its row has not, and the state says so."""
    table, same = data.table, fingerprint(data.table) == saved.fingerprint and saved.row_count == len(data.table)
    formula = parse(saved.formula, table)

    def place(row: int) -> int | None:
        if same or row > saved.row_count:
            return row - 1 + (len(table) - saved.row_count) * (row > saved.row_count)
        unchanged = row <= len(table) and row in saved.row_prints
        return (
            row - 1
            if unchanged and saved.row_prints[row] == _row_print(table, saved.printed_columns, row - 1)
            else None
        )

    # A category is saved as the number of its level, which other data may number differently.
    cells = [c for c in saved.cells if _fits(table, *c[1:]) and (same or table.column(c[1]).kind != "text")]
    edits = Edits(
        frozenset(at for row in saved.excluded if (at := place(row)) is not None),
        frozenset((at, name, value) for row, name, value in cells if (at := place(row)) is not None),
        saved.added,
        tuple(noise for noise in saved.noise if _fits(table, noise.column, 0)),
    )
    doc = Document(
        data, formula, edits, saved.robust, saved.loss, saved.predictor, saved.line, saved.trail, saved.draws
    )
    view = replace(saved.view, selected=min(max(saved.view.selected, 0), max(doc.row_count - 1, 0)))
    if same:
        return State(doc, view)
    lost = {row for row in (*saved.excluded, *(cell[0] for cell in saved.cells)) if place(row) is None}
    lost |= {cell[0] for cell in set(saved.cells) - set(cells)}
    note = "the data has changed since saving"
    if lost:
        note += f"; edits not applied to rows {listed(sorted(lost))}"
    doc = replace(
        doc, data=replace(data, table=replace(table, notes=(*table.notes, note)), has_changed=True), trail=(), draws=()
    )
    return State(doc, replace(view, window=None, zoomed=False, map_window=None), message=note[0].upper() + note[1:])
