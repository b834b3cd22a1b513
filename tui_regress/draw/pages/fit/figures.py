"""The Fit page's figures: your line against the best one, the best slope's error, and the selected row."""

import math
from typing import NamedTuple

from tui_regress.base.background import Pending, if_ready
from tui_regress.base.numbers import UNDEFINED, brief, digits_to_resolve, figure, probability
from tui_regress.base.text import shorten
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.fit.columns import DIGITS, DecimalColumns, decimal_columns
from tui_regress.draw.pages.fit.model_figures import mean_loss_label, write_model_figures
from tui_regress.draw.pages.fit.selected_row import write_selected_row
from tui_regress.draw.pane import Pane
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.views.arrangements import shows_slope_summary
from tui_regress.views.first_frame import if_scipy_is_ready
from tui_regress.views.hand_fit import HandFit, hand_fit, height_without_rounding_noise
from tui_regress.views.loss_levels import MEAN_LOSS_NAMES
from tui_regress.views.resampling import true_line

_TOTAL_LOSS_NAMES: dict[Loss, str] = {"squared": "SSE", "absolute": "Σ|e|", "Huber": "Σ loss", "perpendicular": "⊥ SSE"}

_SHORT_LABEL_WIDTH = 6
_WIDEST_FIGURE = 14
_NARROWEST_FIGURE = 5
_SMALLEST_R_SQUARED_IN_FULL = 0.01  # below this, digits of rounding error could show
_CELLS_FOR_CORRELATION = 10
_ROWS_FOR_ROW = 2
_ROWS_TO_SPARE_FOR_BLANK_LINE = 4
_ROWS_TO_SPARE_FOR_LONG_SUMMARY = 9


class _Column(NamedTuple):
    """The labels, or the figures of one line."""

    slope: str
    intercept: str
    height_at_mean: str
    total_loss: str
    mean_loss: str
    r_squared: str

    @staticmethod
    def filled_with(text: str) -> "_Column":
        return _Column._make([text] * len(_Column._fields))

    def shown(self, hand: HandFit) -> list[str]:
        heights = [self.intercept, self.height_at_mean] if hand.pivots_at_mean else [self.intercept]
        return [self.slope, *heights, self.total_loss, self.mean_loss, self.r_squared]


class _Comparison(NamedTuple):
    labels: list[str]
    figures: list[tuple[str, str]]  # yours and the best's, for each label
    columns: DecimalColumns


class _SlopeTexts(NamedTuple):
    error: str = symbols.PENDING
    interval: str = symbols.PENDING
    p: str = symbols.PENDING
    correlation: str = symbols.PENDING
    correlation_name: str = "correlation"


def paint_figures(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    if hand is None:
        inside = pane.border("The model")
        row = write_model_figures(inside, state.model) + 1
    else:
        inside = pane.border("")
        row = _write_comparison(pane, inside, hand)
        if shows_slope_summary(state) and inside.height - row > _ROWS_FOR_ROW + 1:
            row = _write_slope_summary(pane, inside, row, hand)
        if inside.height - row > _ROWS_TO_SPARE_FOR_BLANK_LINE:
            row += 1
    write_selected_row(inside, row, state, hand)

    truth = true_line(state.request)
    if truth and state.view.show_best:
        caption = f"true slope {brief(truth.slope)}, intercept {brief(truth.y)}"
        if len(caption) > pane.frame.caption_room - _CELLS_FOR_CORRELATION:
            caption = f"true w {brief(truth.slope)}, b {brief(truth.y)}"
        pane.frame.caption([(caption, ink.QUIET)], right=True)


def _write_comparison(pane: Pane, inside: Frame, hand: HandFit) -> int:
    """Returns the row after it."""
    labels, figures, columns = _comparison(hand, inside.width)
    for row, (label, (yours, best)) in enumerate(zip(labels, figures, strict=True)):
        inside.write(1, row, label, ink.QUIET)
        inside.write(columns.start(0, yours), row, yours)
        inside.write(columns.start(1, best), row, best)

    # The headings are in the border, one column further out, and each ends with a space.
    best_start = pane.frame.write_right(columns.end(1) + 2, 0, f" {symbols.BEST} best ", ink.BEST)
    pane.frame.write_right(min(columns.end(0) + 2, best_start + 1), 0, f" {symbols.YOURS} yours ", ink.YOURS)
    return len(labels)


def _comparison(hand: HandFit, pane_cells: int) -> _Comparison:
    """Where figures are long, the labels beside them are shortened first, and then the figures."""
    in_full = _labels(hand).shown(hand)
    cells = min((pane_cells - _SHORT_LABEL_WIDTH) // 2, _WIDEST_FIGURE)
    while True:
        yours = _figures_of(hand, hand.yours, cells).shown(hand)
        figures = list(zip(yours, _best_figures(hand, cells).shown(hand), strict=True))
        columns = decimal_columns(in_full, figures, pane_cells)
        if columns.fits:
            return _Comparison(in_full, figures, columns)
        choices = zip(in_full, _short_labels(hand).shown(hand), yours, strict=True)
        labels = [full if columns.has_room_for(full, text) else short for full, short, text in choices]
        if all(map(columns.has_room_for, labels, yours)) or cells <= _NARROWEST_FIGURE:
            return _Comparison(labels, figures, columns)
        cells -= 1


def _short_labels(hand: HandFit) -> _Column:
    loss = hand.surface.loss
    return _Column(
        slope="w",
        intercept="b",
        height_at_mean="b mean",
        total_loss=_TOTAL_LOSS_NAMES[loss],
        mean_loss=MEAN_LOSS_NAMES[loss],
        r_squared="R²",
    )


def _labels(hand: HandFit) -> _Column:
    model = hand.model_slice.model
    short = _short_labels(hand)
    is_squared = hand.surface.loss == "squared"
    return short._replace(
        slope="slope w",
        intercept="intercept b",
        height_at_mean="b at mean x",
        mean_loss=mean_loss_label(short.mean_loss, short.total_loss, model) if is_squared else short.mean_loss,
        r_squared="within R²" if model.formula.absorbed else "R²",
    )


def _best_figures(hand: HandFit, cells: int) -> _Column:
    if not hand.state.view.show_best:
        return _Column.filled_with("?")
    try:
        best = hand.surface.best
    except Pending:
        return _Column.filled_with(symbols.PENDING)
    return _figures_of(hand, best, cells) if best else _Column.filled_with(UNDEFINED)


def _figures_of(hand: HandFit, line: Line, cells: int) -> _Column:
    loss = if_ready(lambda: hand.surface.mean_loss(line))
    height = line.at(hand.bowl.best.x)
    height_digits = digits_to_resolve(height, hand.steps.height / 10, DIGITS)
    return _Column(
        slope=figure(line.slope, DIGITS, cells),
        intercept=figure(height_without_rounding_noise(line, 0.0), DIGITS, cells),
        height_at_mean=figure(height, height_digits, cells),
        total_loss=symbols.PENDING if loss is None else figure(loss * hand.bowl.total_weight, DIGITS, cells),
        mean_loss=symbols.PENDING if loss is None else figure(loss, DIGITS, cells),
        r_squared=_r_squared_text(hand.bowl.r_squared(line), cells),
    )


def _r_squared_text(r_squared: float, cells: int) -> str:
    if abs(r_squared) < _SMALLEST_R_SQUARED_IN_FULL:
        return f"{r_squared:z.4f}"
    return figure(r_squared, DIGITS, cells)


def _write_slope_summary(pane: Pane, inside: Frame, top: int, hand: HandFit) -> int:
    """A figure to a line where there is room, and otherwise in two lines and the border. Returns the row after it."""
    texts = _slope_texts(hand)
    if inside.height - top < _ROWS_TO_SPARE_FOR_LONG_SUMMARY:
        test = [("slope se ", ink.QUIET), (texts.error, ink.PLAIN), (" p ", ink.QUIET), (texts.p, ink.PLAIN)]
        inside.write_all(1, top, test)
        label = "95% interval " if len(f"95% interval {texts.interval}") <= inside.text_width else "95% "
        inside.write_all(1, top + 1, [(label, ink.QUIET), (texts.interval, ink.PLAIN)])
        name = "r" if true_line(hand.state.request) else texts.correlation_name  # the truth shares the border
        pane.frame.caption([(f"{name} ", ink.QUIET), (texts.correlation, ink.PLAIN)])
        return top + 2
    lines = {
        "best slope's std. error": texts.error,
        "  95% interval": texts.interval,
        "  p": texts.p,
        texts.correlation_name: texts.correlation,
    }
    for row, (label, text) in enumerate(lines.items(), top + 1):
        start = inside.write_right(inside.width - 1, row, text)
        inside.write(1, row, shorten(label, start - 2), ink.QUIET)
    return top + 1 + len(lines)


def _slope_texts(hand: HandFit) -> _SlopeTexts:
    summary = if_scipy_is_ready(lambda: hand.model_slice.slope_summary)
    if summary is None:
        return _SlopeTexts()
    ends_digits = digits_to_resolve(summary.estimate, summary.std_error, DIGITS)
    interval = f"{figure(summary.conf_low, ends_digits)} to {figure(summary.conf_high, ends_digits)}"
    return _SlopeTexts(
        error=figure(summary.std_error, DIGITS),
        interval=interval if math.isfinite(summary.conf_low) else UNDEFINED,
        p=probability(summary.p_value),
        correlation=f"{summary.correlation:z.3f}" if math.isfinite(summary.correlation) else UNDEFINED,
        correlation_name=f"{summary.correlation_kind} correlation".strip(),
    )
