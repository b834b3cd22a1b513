"""The least-squares line as an analysis: its slope with the error, interval and p, and how well it fits."""

import math
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import UNDEFINED, figure, p_clause
from tui_regress.base.text import shorten
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.pages.fit.columns import DIGITS, decimal_columns
from tui_regress.draw.pages.fit.line_figures import LineTexts, best_figures, full_labels
from tui_regress.draw.pages.fit.model_figures import interval_text
from tui_regress.views.hand_fit import HandFit

_WIDEST_FIGURE = 11
_INDENT = "  "
_ROWS_FOR_EACH_MEASURE = 7  # in fewer, the correlation and R² share a line
_ROWS_FOR_TOTAL_LOSS = 8


class _SlopeTexts(NamedTuple):
    error: str = symbols.PENDING
    interval: str = symbols.PENDING
    p_clause: str = f"p {symbols.PENDING}"
    correlation: str = symbols.PENDING
    correlation_name: str = "correlation"


class _Figure(NamedTuple):
    label: str
    text: str


_Line = _Figure | list[Inked]


def write_analysis(inside: Frame, hand: HandFit, rows: int) -> int:
    """In at most `rows` rows, the most telling figures first. Returns the row after it."""
    labels = full_labels(hand)
    best = best_figures(hand, _WIDEST_FIGURE)
    slope = _slope_texts(hand)
    lines: list[_Line] = [
        _Figure(labels.slope, best.slope),
        _test_line(slope),
        _interval_line(slope, inside.text_width),
        _Figure(labels.intercept, best.intercept),
        *_measures_of_fit(labels, best, slope, rows),
    ]
    return _write_lines(inside, 0, lines[:rows])


def write_best_slope(inside: Frame, top: int, hand: HandFit, rows: int) -> int:
    """For under the comparison of the two lines, in at most `rows` rows. Returns the row after it."""
    slope = _slope_texts(hand)
    interval = _interval_line(slope, inside.text_width)
    in_full: list[_Line] = [
        [],
        [("The best slope", ink.QUIET)],
        _test_line(slope),
        interval,
        _Figure(slope.correlation_name, slope.correlation),
    ]
    if len(in_full) <= rows:
        return _write_lines(inside, top, in_full)
    in_brief: list[_Line] = [[("best slope: ", ink.QUIET), (slope.p_clause, ink.PLAIN)], interval]
    return _write_lines(inside, top, in_brief[:rows])


def _measures_of_fit(labels: LineTexts, best: LineTexts, slope: _SlopeTexts, rows: int) -> list[_Line]:
    mean_loss = _Figure(labels.mean_loss, best.mean_loss)
    if rows < _ROWS_FOR_EACH_MEASURE:
        correlation = [(slope.correlation_name.replace("correlation", "r "), ink.QUIET), (slope.correlation, ink.PLAIN)]
        return [[*correlation, (", R² ", ink.QUIET), (best.r_squared, ink.PLAIN)], mean_loss]
    lines: list[_Line] = [_Figure(slope.correlation_name, slope.correlation), _Figure(labels.r_squared, best.r_squared)]
    if rows >= _ROWS_FOR_TOTAL_LOSS:
        lines.append(_Figure(labels.total_loss, best.total_loss))
    return [*lines, mean_loss]


def _test_line(slope: _SlopeTexts) -> list[Inked]:
    p_name, _, p_text = slope.p_clause.rpartition(" ")
    return [(f"{_INDENT}se ", ink.QUIET), (slope.error, ink.PLAIN), (f", {p_name} ", ink.QUIET), (p_text, ink.PLAIN)]


def _interval_line(slope: _SlopeTexts, cells: int) -> list[Inked]:
    labels = [f"{_INDENT}95% interval ", f"{_INDENT}95%: "]
    label = next((label for label in labels if len(label + slope.interval) <= cells), "95% ")
    return [(label, ink.QUIET), (slope.interval, ink.PLAIN)]


def _write_lines(inside: Frame, top: int, lines: list[_Line]) -> int:
    texts = [[line.text] for line in lines if isinstance(line, _Figure)]
    columns = decimal_columns([""] * len(texts), texts, inside.width) if texts else None
    for row, line in enumerate(lines, top):
        if isinstance(line, _Figure):
            assert columns is not None
            start = columns.start(0, line.text)
            inside.write(1, row, shorten(line.label, start - 2), ink.QUIET)
            inside.write(start, row, line.text)
        else:
            inside.write_all(1, row, line)
    return top + len(lines)


def _slope_texts(hand: HandFit) -> _SlopeTexts:
    summary = if_ready(lambda: hand.model_slice.slope_summary)
    if summary is None:
        return _SlopeTexts()
    interval = interval_text(summary.estimate, summary.std_error, summary.conf_low, summary.conf_high)
    return _SlopeTexts(
        error=figure(summary.std_error, DIGITS),
        interval=interval if math.isfinite(summary.conf_low) else UNDEFINED,
        p_clause=p_clause(summary.p_value),
        correlation=f"{summary.correlation:z.3f}" if math.isfinite(summary.correlation) else UNDEFINED,
        correlation_name=f"{summary.correlation_kind} correlation".strip(),
    )
