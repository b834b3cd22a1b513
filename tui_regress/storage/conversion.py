"""Between the program's own classes and those of the saved format."""

import math
import os
from pathlib import Path
from typing import Any

from msgspec import structs
from msgspec.structs import asdict

from tui_regress.base.text import printable
from tui_regress.base.window import Span, Window
from tui_regress.data.simulate import Simulation
from tui_regress.data.table import TextColumn
from tui_regress.data.typed_rows import TypedRow, TypedRows
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source
from tui_regress.regression.request import ModelRequest
from tui_regress.state.changes import changes_in
from tui_regress.state.document import Document, Draw
from tui_regress.state.state import State
from tui_regress.state.view import SortOrder, Target, View
from tui_regress.stats.line import Line
from tui_regress.storage import schema
from tui_regress.storage.checksums import checksums_of

_CONVERTED_VIEW_FIELDS = ("selected_row", "window", "map_window", "sort", "target")


def saved_exploration(state: State, folder: Path | None) -> schema.SavedExploration:
    doc = state.doc
    return schema.SavedExploration(
        format=schema.FORMAT,
        version=schema.VERSION,
        source=_saved_source(doc.request.data.source, folder),
        checksums=checksums_of(doc.request),
        request=_saved_request(doc.request),
        first_formula=doc.first_formula,
        changes=tuple(sorted(change.value for change in changes_in(doc))),
        hand_fit=_saved_hand_fit(doc),
        view=_saved_view(state.view),
    )


def _saved_source(source: Source, folder: Path | None) -> schema.SavedSource:
    relative_path = ""
    if folder is not None and source.kind == "file" and Path(source.name).drive == folder.drive:
        relative_path = os.path.relpath(source.name, folder)
    return schema.SavedSource(
        kind=source.kind,
        name=source.name,
        options=schema.SavedOptions(**asdict(source.options)),
        simulation=schema.SavedSimulation(**asdict(source.simulation)) if source.simulation else None,
        typed=_saved_typed_rows(source.typed) if source.typed else None,
        relative_path=relative_path,
    )


def source_from_saved(saved: schema.SavedSource) -> Source:
    return Source(
        kind=saved.kind,
        name=saved.name,
        options=ReadOptions(**structs.asdict(saved.options)),
        simulation=Simulation(**structs.asdict(saved.simulation)) if saved.simulation else None,
        typed=_typed_rows_from_saved(saved.typed) if saved.typed else None,
    )


def _saved_typed_rows(typed: TypedRows) -> schema.SavedTypedRows:
    rows = tuple(schema.SavedTypedRow(values=row.values, name=row.name) for row in typed.rows)
    return schema.SavedTypedRows(columns=typed.columns, rows=rows, has_names=typed.has_names)


def _typed_rows_from_saved(saved: schema.SavedTypedRows) -> TypedRows:
    rows = (TypedRow(printable(row.name), row.values) for row in saved.rows)
    return TypedRows(saved.columns, has_names=saved.has_names).with_rows(rows)


def _saved_request(request: ModelRequest) -> schema.SavedRequest:
    edits = request.edits
    return schema.SavedRequest(
        formula=request.formula.text,
        where=request.where.text if request.where else None,
        weights=request.weights.text if request.weights else None,
        errors=schema.SavedErrors(request.errors.kind, request.errors.clusters, request.errors.lags),
        excluded=tuple(row + 1 for row in edits.excluded),
        cells=_saved_cells(request),
        added=edits.added,
        noise=tuple(schema.SavedNoise(noise.column, noise.size, noise.relative) for noise in edits.noise),
    )


def _saved_cells(request: ModelRequest) -> tuple[schema.SavedCell, ...]:
    cells = []
    for name, values in request.edits.cells:
        column = request.table.column(name)
        for row, number in values.items():
            value: float | str | None = number
            if math.isnan(number):
                value = None
            elif isinstance(column, TextColumn):
                value = column.levels[int(number)]
            cells.append(schema.SavedCell(row + 1, name, value))
    return tuple(sorted(cells, key=lambda cell: cell.row))


def _saved_hand_fit(doc: Document) -> schema.SavedHandFit:
    return schema.SavedHandFit(
        loss=doc.loss,
        predictor=doc.chosen_predictor,
        line=_saved_line(doc.line) if doc.line else None,
        descent_trail=tuple(map(_saved_line, doc.descent_trail)),
        sample_lines=tuple(map(_saved_draw, doc.draws)),
        samples_are_shuffles=doc.draws_are_shuffles,
    )


def _saved_line(line: Line) -> schema.SavedLine:
    return schema.SavedLine(line.slope, line.x, line.y)


def line_from_saved(saved: schema.SavedLine) -> Line:
    return Line(saved.slope, saved.x, saved.y)


def _saved_draw(draw: Draw) -> schema.SavedDraw:
    line = draw.line
    return schema.SavedDraw(slope=line.slope, x=line.x, y=line.y, margin=draw.margin, seed=draw.seed)


def draw_from_saved(saved: schema.SavedDraw) -> Draw:
    return Draw(line=line_from_saved(saved), margin=saved.margin, seed=saved.seed)


def _saved_window(window: Window | None) -> schema.SavedWindow | None:
    if window is None:
        return None
    return schema.SavedWindow(
        schema.SavedSpan(window.x.low, window.x.high), schema.SavedSpan(window.y.low, window.y.high)
    )


def _window_from_saved(saved: schema.SavedWindow | None) -> Window | None:
    if saved is None:
        return None
    return Window(Span(saved.x.low, saved.x.high), Span(saved.y.low, saved.y.high))


def _saved_view(view: View) -> schema.SavedView:
    return schema.SavedView(
        selected_row=view.selected + 1,
        window=_saved_window(view.window),
        map_window=_saved_window(view.map_window),
        sort=(view.sort.column, view.sort.descending) if view.sort else None,
        target=view.target,
        **_plain_view_fields(view),
    )


def view_from_saved(saved: schema.SavedView) -> View:
    return View(
        selected=saved.selected_row - 1,
        window=_window_from_saved(saved.window),
        map_window=_window_from_saved(saved.map_window),
        sort=SortOrder(*saved.sort) if saved.sort else None,
        target=Target(*saved.target) if saved.target else None,
        **_plain_view_fields(saved),
    )


def _plain_view_fields(view: View | schema.SavedView) -> dict[str, Any]:
    """Those that have the same name and type in the program and in the format."""
    names = schema.SavedView.__struct_fields__
    return {name: getattr(view, name) for name in names if name not in _CONVERTED_VIEW_FIELDS}
