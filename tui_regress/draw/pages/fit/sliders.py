"""Your line's equation, and the sliders for w and b."""

from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import brief, digits_to_resolve, figure
from tui_regress.base.window import Span
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame
from tui_regress.draw.pages.fit.columns import DIGITS
from tui_regress.draw.pane import Pane
from tui_regress.views.hand_fit import hand_fit

_WIDEST_VALUE = 12
_USUAL_VALUE = 7
_GAP_AFTER_VALUE = 2
_NARROWEST_END_LABEL = 4
_SHORTEST_LABELLED_TRACK = 20
_FARTHEST_KNOB_SHARE = 0.999  # so that the knob stays in the track's last cell


class _Slider(NamedTuple):
    label: str
    value: float
    span: Span
    step: float
    is_active: bool

    @property
    def value_text(self) -> str:
        return figure(self.value, digits_to_resolve(self.value, self.step, DIGITS), _WIDEST_VALUE)

    @property
    def end_texts(self) -> tuple[str, str]:
        digits = digits_to_resolve(self.span.middle, self.span.length / 10, 2)
        return brief(self.span.low, digits), brief(self.span.high, digits)


def paint_sliders(pane: Pane) -> None:
    state = pane.state
    hand = hand_fit(state)
    if hand is None:
        return
    equation = hand.equation(pane.frame.caption_room)
    title = f"Your line: {equation}"
    inside = pane.border(title if len(title) <= pane.frame.caption_room else equation)
    if state.request.data.source.is_classroom and not state.past and not state.lesson:
        pane.frame.caption([("Q", ink.FOCUS), (" starts a lesson", ink.QUIET)], right=True)

    window = if_ready(lambda: hand.map_window) or state.view.map_window
    if window is None:
        return
    place = hand.place_of(hand.yours)
    steps = hand.steps
    height_label = "b at mean x" if hand.pivots_at_mean else "intercept b"
    slope = _Slider(
        label="slope".ljust(len(height_label) - 1) + "w",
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
    value_cells = max(len(slope.value_text), len(height.value_text), _USUAL_VALUE)
    end_cells = max(*map(len, slope.end_texts + height.end_texts), _NARROWEST_END_LABEL)
    for row, slider in enumerate((slope, height)):
        _draw_slider(inside, row, slider, value_cells, end_cells)


def _draw_slider(inside: Frame, row: int, slider: _Slider, value_cells: int, end_cells: int) -> None:
    label_end = inside.write(1, row, slider.label, ink.TAB if slider.is_active else ink.QUIET)
    value_end = label_end + 1 + value_cells
    inside.write_right(value_end, row, slider.value_text)

    left = value_end + _GAP_AFTER_VALUE
    right = inside.width - 1
    if right - left - 2 * (end_cells + 1) >= _SHORTEST_LABELLED_TRACK:
        low, high = slider.end_texts
        left += end_cells + 1
        right -= end_cells + 1
        inside.write_right(left - 1, row, low, ink.QUIET)
        inside.write(right + 1, row, high, ink.QUIET)

    share = min(max(slider.span.share(slider.value), 0.0), _FARTHEST_KNOB_SHARE)
    knob = left + int(share * (right - left))
    inside.write(left, row, "━" * (knob - left), ink.FOCUS if slider.is_active else ink.RESIDUAL)
    inside.write(knob, row, "─" * (right - knob), ink.FAINT)
    inside.write(knob, row, symbols.YOURS, ink.YOURS)
