"""The Fit view's figures and sliders."""

import math
from collections.abc import Iterator

import numpy as np

from tui_regress.base.numbers import brief, digits_to_resolve, figure
from tui_regress.base.text import shorten, width
from tui_regress.draw import ink, map_pane
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pane import Pane
from tui_regress.draw.plot import SELECTED
from tui_regress.model.derived import if_ready
from tui_regress.model.hand_fit import HandFit, hand_fit
from tui_regress.model.points import position
from tui_regress.model.reading import cell_text, equation, removal_preview
from tui_regress.model.resample import true_line
from tui_regress.model.results import some_rows
from tui_regress.model.slice import Slice, slice_of
from tui_regress.model.state import State
from tui_regress.model.window import Span
from tui_regress.stats.line import Line

_TOTALS = {"squared": "SSE", "absolute": "Σ|e|", "Huber": "Σ loss", "perpendicular": "⊥ SSE"}
_WORKING = "…"


def _figures(hand: HandFit, line: Line | None, cells: int) -> list[str]:
    """For the rows w, b, b at the mean, total loss, mean loss and R²."""
    if line is None:
        return [figure(None)] * 6
    loss, height = if_ready(lambda: hand.surface.mean_loss(line)), line.at(hand.bowl.best.x)
    sums = [_WORKING] * 2 if loss is None else [figure(loss * hand.bowl.n, 5, cells), figure(loss, 5, cells)]
    r_squared = hand.bowl.r_squared(line)
    intercept = line.at(0.0) if abs(line.at(0.0)) > 1e-14 * abs(line.slope * line.x) else 0.0
    return [
        figure(line.slope, 5, cells),
        figure(intercept, 5, cells),
        figure(height, digits_to_resolve(height, hand.steps[1] / 10, 5), cells),
        *sums,
        f"{r_squared + 0.0:.4f}".replace("-0.0000", "0.0000") if abs(r_squared) < 1000 else figure(r_squared, 4, cells),
    ]


def _comparison(pane: Pane, inside: Frame, hand: HandFit) -> int:
    loss, cells = hand.surface.loss, min((inside.width - 6) // 2, 14)
    ends = inside.width - 1 - cells, inside.width - 1
    ready = if_ready(lambda: [hand.surface.best])
    best = _figures(hand, ready[0], cells) if ready else [_WORKING] * 6
    columns = _figures(hand, hand.yours, cells), best if pane.state.view.show_best else ["?"] * 6
    labels = "w", "b", "b mean", _TOTALS[loss], map_pane.LOSS_NAMES[loss], "R²"
    rows = [row for row in zip(labels, *columns, strict=True) if hand.at_mean or row[0] != "b mean"]
    cramped = any(len(text) >= cells for row in rows for text in row[1:])
    ends = (ends[0], ends[1] + 1) if cramped else ends
    for row, (label, yours, theirs) in enumerate(rows):
        inside.write(1, row, label, ink.QUIET)
        inside.write_right(ends[0], row, yours, ink.STRONG)
        inside.write_right(ends[1], row, theirs)
    pane.frame.write_right(ends[0] + 2, 0, f" {map_pane.YOURS} yours ", ink.YOURS)
    pane.frame.write_right(min(ends[1] + 2, pane.frame.width - 1), 0, f" {map_pane.BEST} best ", ink.BEST)
    return len(rows)


def _model_figures(inside: Frame, view: Slice) -> int:
    fit = view.model.fit
    squares = fit.residual_norm * fit.residual_norm if fit.n else math.nan
    rows = {"SSE": squares, "MSE": squares / (fit.n or 1), "R²": fit.r_squared, "residual sd": fit.sigma}
    for row, (label, value) in enumerate(rows.items()):
        inside.write(1, row, label, ink.QUIET)
        inside.write_right(inside.width - 1, row, figure(value, 4 if label == "R²" else 5))
    return len(rows)


def _selected_row(state: State, view: Slice, hand: HandFit | None, cells: int) -> Iterator[list[Inked]]:
    row, model, table = state.view.selected, view.model, state.doc.table
    if row >= model.count:
        return
    response, (x, y) = model.formula.response, position(view.points, row)
    window, name = state.view.window, table.label(row)
    steps = (window.x.length / 500, window.y.length / 500) if window else (0.0, 0.0)
    raw = model.data.cell(response.columns[0], row)
    shown_y = cell_text(table, response.columns[0], raw, steps[1] * (raw == y))
    place = f"({cell_text(table, view.predictor, x, steps[0])}, {shown_y})"
    residual = y - hand.yours.at(x) if hand else float(model.fit.residuals(model.read(slice(row, row + 1)))[0])
    residual = 0.0 if abs(residual) <= model.fit.noise else residual
    left_out = "" if model.is_used(row) else "excluded" if row in state.doc.edits.excluded else "missing"
    said: list[Inked] = (
        [(left_out, ink.ACCENT)] if left_out else [("residual ", ink.QUIET), (figure(residual, 4), ink.PLAIN)]
    )
    heading: list[Inked] = [(f"{SELECTED} row {row + 1}", ink.ACCENT)]
    if name:
        yield [*heading, (f" {name}", ink.PLAIN)]
        yield [(f"{place} " * (width(place) + sum(width(text) for text, _ in said) < cells), ink.PLAIN), *said]
    else:
        yield [*heading, (f" {place}", ink.PLAIN)]
        yield said
    if left_out or not state.view.show_best or state.doc.loss != "squared" or model.fit.df < 1:
        return
    without, (term, change) = f"without {shorten(name, 20) or f'row {row + 1}'}: ", removal_preview(state)
    if width(f"{without}{term} {change}") <= cells:
        yield [(without, ink.QUIET), (f"{term} {change}", ink.PLAIN)]
    else:
        yield [(without, ink.QUIET)]
        yield [(f"{shorten(term, max(cells - len(change) - 1, 1))} {change}", ink.PLAIN)]
    stats = some_rows(model, np.array([row]))
    leverage, distance = figure(float(stats.leverage[0]), 3), figure(float(stats.cooks_distance[0]), 3)
    yield [
        ("leverage ", ink.QUIET),
        (leverage, ink.PLAIN),
        (" Cook " if cells < 36 else "  Cook's D ", ink.QUIET),
        (distance, ink.PLAIN),
    ]


def paint_stats(pane: Pane) -> None:
    state, view, hand = pane.state, slice_of(pane.state), hand_fit(pane.state)
    inside = pane.open("" if hand else "The model")
    row = _comparison(pane, inside, hand) if hand else _model_figures(inside, view)
    row += inside.height >= 11 or not hand
    lines = _selected_row(state, view, hand, inside.width - 2)
    for index, parts in zip(range(row, inside.height), lines, strict=False):
        if parts[0][0].startswith("without") and len(parts) == 1 and index == inside.height - 1:
            break
        inside.write_all(1, index, parts)
    if state.view.show_best and (truth := true_line(state.doc)):
        said = f"{map_pane.TRUTH} " * bool(state.doc.draws) + f"true w {brief(truth.slope)}, b {brief(truth.y)}"
        pane.frame.caption([(said, ink.QUIET)], right=True)


def _slider(inside: Frame, row: int, label: str, value: float, span: Span, step: float, active: bool) -> None:
    inside.write(1, row, label, ink.SELECTED if active else ink.QUIET)
    start = 2 + len(label)
    inside.write_right(start + 10, row, figure(value, digits_to_resolve(value, step, 3), 10), ink.STRONG)
    digits = digits_to_resolve(span.middle, span.length / 10, 2)
    low, high = (brief(end, digits) for end in (span.low, span.high))
    left, right = start + 13 + max(len(low), 4), inside.width - 2 - max(len(high), 4)
    if right - left < 8:
        low, high, left, right = "", "", start + 12, inside.width - 1
    knob = left + int(min(max(span.share(value), 0.0), 0.999) * (right - left))
    inside.write_right(left - 1, row, low, ink.QUIET)
    inside.write(left, row, "━" * (knob - left), ink.FOCUS if active else ink.QUIET)
    inside.write(knob, row, "─" * (right - knob), ink.FAINT)
    inside.write(knob, row, map_pane.YOURS, ink.YOURS)
    inside.write(right + 1, row, high, ink.QUIET)


def paint_line(pane: Pane) -> None:
    view, hand = slice_of(pane.state), hand_fit(pane.state)
    if hand is None:
        pane.open("Your line").paragraph(0, view.why_no_line, ink.QUIET)
        return
    spot = hand.spot(hand.yours)
    text = equation(hand.yours, hand.pivot, hand.bowl.best.x, hand.sizes)
    inside = pane.open(f"Your line: {text}" if len(text) + 17 <= pane.rect.width else text)
    if pane.state.doc.data.source.is_classroom and not (pane.state.past or pane.state.lesson):
        pane.frame.caption([("Q", ink.FOCUS), (" starts a lesson", ink.QUIET)], right=True)
    window = if_ready(lambda: hand.window) or pane.state.view.map_window
    labels = ("w     ", "b mean") if hand.at_mean else ("w", "b")
    for row, span in enumerate((window.x, window.y) if window else ()):
        active = pane.focused and pane.state.view.adjuster == "wb"[row]
        _slider(inside, row, labels[row], spot[row], span, hand.steps[row], active)
