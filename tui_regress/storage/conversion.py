"""Between the program's own classes and those of the saved format."""

import math
import os
from dataclasses import asdict
from pathlib import Path

from msgspec import structs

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
        page=view.page,
        focus=view.focus,
        maximised=view.maximised,
        zoomed=view.zoomed,
        pivot_at_mean=view.pivot_at_mean,
        step_notches=view.step_notches,
        rate_notches=view.rate_notches,
        adjuster=view.adjuster,
        residuals=view.residuals,
        show_map=view.show_map,
        show_best=view.show_best,
        show_bands=view.show_bands,
        show_influence=view.show_influence,
        raw_y=view.raw_y,
        group_cursor=view.group_cursor,
        coefficient_cursor=view.coefficient_cursor,
        open_term=view.open_term,
        effect_cursor=view.effect_cursor,
        target=view.target,
        held=view.held,
        held_cursor=view.held_cursor,
        finding_cursor=view.finding_cursor,
        tried=view.tried,
        tried_cursor=view.tried_cursor,
        on_shared_rows=view.on_shared_rows,
        second_axis_cursor=view.second_axis_cursor,
        yaw=view.yaw,
        pitch=view.pitch,
        zoom_notches=view.zoom_notches,
        column_cursor=view.column_cursor,
        highlighted_column=view.highlighted_column,
        show_correlations=view.show_correlations,
        correlation_cursor=view.correlation_cursor,
    )


def view_from_saved(saved: schema.SavedView) -> View:
    return View(
        selected=saved.selected_row - 1,
        window=_window_from_saved(saved.window),
        map_window=_window_from_saved(saved.map_window),
        sort=SortOrder(*saved.sort) if saved.sort else None,
        page=saved.page,
        focus=saved.focus,
        maximised=saved.maximised,
        zoomed=saved.zoomed,
        pivot_at_mean=saved.pivot_at_mean,
        step_notches=saved.step_notches,
        rate_notches=saved.rate_notches,
        adjuster=saved.adjuster,
        residuals=saved.residuals,
        show_map=saved.show_map,
        show_best=saved.show_best,
        show_bands=saved.show_bands,
        show_influence=saved.show_influence,
        raw_y=saved.raw_y,
        group_cursor=saved.group_cursor,
        coefficient_cursor=saved.coefficient_cursor,
        open_term=saved.open_term,
        effect_cursor=saved.effect_cursor,
        target=Target(*saved.target) if saved.target else None,
        held=saved.held,
        held_cursor=saved.held_cursor,
        finding_cursor=saved.finding_cursor,
        tried=saved.tried,
        tried_cursor=saved.tried_cursor,
        on_shared_rows=saved.on_shared_rows,
        second_axis_cursor=saved.second_axis_cursor,
        yaw=saved.yaw,
        pitch=saved.pitch,
        zoom_notches=saved.zoom_notches,
        column_cursor=saved.column_cursor,
        highlighted_column=saved.highlighted_column,
        show_correlations=saved.show_correlations,
        correlation_cursor=saved.correlation_cursor,
    )
