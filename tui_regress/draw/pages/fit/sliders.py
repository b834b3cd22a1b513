"""Your line's equation, and the sliders for w and b."""

from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief, digits_to_resolve, figure
from tui_regress.base.window import Span
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pane import Pane
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.model_slice import slice_of

_VALUE_WIDTH = 10
_GAP_AFTER_VALUE = 2
_NARROWEST_END_LABEL = 4
_SHORTEST_LABELLED_TRACK = 8
_FARTHEST_KNOB_SHARE = 0.999  # so that the knob stays in the track's last cell


class _Slider(NamedTuple):
    label: str
    value: float
    span: Span
    step: float
    is_active: bool


def paint_sliders(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    if hand is None:
        pane.border("Your line").paragraph(0, slice_of(state).why_no_line, ink.QUIET)
        return
    equation = hand.equation()
    title = f"Your line: {equation}"
    inside = pane.border(title if len(title) <= pane.frame.caption_room else equation)
    if state.request.data.source.is_classroom and not state.past and not state.lesson:
        pane.frame.caption([("Q", ink.FOCUS), (" starts a lesson", ink.QUIET)], right=True)

    window = if_ready(lambda: hand.map_window) or state.view.map_window
    if window is None:
        return
    place = hand.place_of(hand.yours)
    steps = hand.steps
    height_label = "b mean" if hand.pivots_at_mean else "b"
    slope = _Slider(
        label="w".ljust(len(height_label)),
        value=place.slope,
        span=window.x,
        step=steps.slope,
        is_active=pane.focused and state.view.adjuster == "w",
    )
    height = _Slider(
        label=height_label,
        value=place.height,
        span=window.y,
        step=steps.height,
        is_active=pane.focused and state.view.adjuster == "b",
    )
    _draw_slider(inside, 0, slope)
    _draw_slider(inside, 1, height)


def _draw_slider(inside: Frame, row: int, slider: _Slider) -> None:
    label_end = inside.write(1, row, slider.label, ink.SELECTED if slider.is_active else ink.QUIET)
    value_end = label_end + 1 + _VALUE_WIDTH
    digits = digits_to_resolve(slider.value, slider.step, 3)
    inside.write_right(value_end, row, figure(slider.value, digits, _VALUE_WIDTH), ink.STRONG)

    span = slider.span
    end_digits = digits_to_resolve(span.middle, span.length / 10, 2)
    low = brief(span.low, end_digits)
    high = brief(span.high, end_digits)
    left = value_end + _GAP_AFTER_VALUE
    right = inside.width - 1
    low_cells = max(len(low), _NARROWEST_END_LABEL) + 1
    high_cells = max(len(high), _NARROWEST_END_LABEL) + 1
    if right - left - low_cells - high_cells >= _SHORTEST_LABELLED_TRACK:
        left += low_cells
        right -= high_cells
        inside.write_right(left - 1, row, low, ink.QUIET)
        inside.write(right + 1, row, high, ink.QUIET)

    share = min(max(span.share(slider.value), 0.0), _FARTHEST_KNOB_SHARE)
    knob = left + int(share * (right - left))
    inside.write(left, row, "━" * (knob - left), ink.FOCUS if slider.is_active else ink.QUIET)
    inside.write(knob, row, "─" * (right - knob), ink.FAINT)
    inside.write(knob, row, symbols.YOURS, ink.YOURS)
