"""The lesson's step, under the page."""

from tui_regress.base.rect import Rect
from tui_regress.commands import lesson
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame, total_width
from tui_regress.state.state import LessonPlace

_WIDEST_TEXT = 130


def paint_lesson(strip: Frame, place: LessonPlace) -> None:
    steps = lesson.steps()
    step = steps[place.step]
    title = f"{place.step + 1}/{len(steps)} {step.title}"
    text = strip.part(Rect(0, 1, min(strip.width, _WIDEST_TEXT), strip.height - 1))
    if place.done:
        _paint_rule(strip, f"✓ {title}", ink.GOOD, enter_does="next")
        text.paragraph(0, step.shows)
    else:
        _paint_rule(strip, title, ink.ACCENT, enter_does="skip")
        row = text.paragraph(0, step.sets)
        text.paragraph(row, step.ask, ink.ACCENT)


def _paint_rule(strip: Frame, title: str, style: ink.Ink, enter_does: str) -> None:
    strip.write(0, 0, "─" * strip.width, style)
    title_end = strip.caption([(title, style)], top=True)
    keys = [
        ("enter", ink.FOCUS),
        (f" {enter_does} ", ink.QUIET),
        (" bksp", ink.FOCUS),
        (" back ", ink.QUIET),
        (" Q", ink.FOCUS),
        (" leave", ink.QUIET),
    ]
    if total_width(keys) <= strip.room_beside_caption(title_end) + 1:
        strip.caption(keys, top=True, right=True)
