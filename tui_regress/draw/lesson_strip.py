"""The lesson's step, under the page, and the numbers that it watches, above a plot that has the page to itself."""

from tui_regress.base.background import if_ready
from tui_regress.base.numbers import UNDEFINED
from tui_regress.base.rect import Rect
from tui_regress.base.text import ELLIPSIS, shorten
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.lessons import record
from tui_regress.lessons.measures import MEASURES, filled_in, written
from tui_regress.lessons.verdict import Verdict, verdict_on
from tui_regress.state.state import LessonPlace, State
from tui_regress.views import layout, panes
from tui_regress.views.lesson_layout import shows_task_alone, strip_lines, strip_rows

_CELLS_FOR_PLOT_TITLE = 18
_GAP = "  "
_KEYS_TO_LEAVE_OUT = ("bksp", "R")  # in this order, beside a long title


def paint_lesson(screen: Frame, state: State, place: LessonPlace) -> None:
    """`state` is the one that the page was drawn from."""
    progress = place.progress
    step = progress.step
    page = layout.page_area(state)
    strip = screen.part(Rect(0, page.top + page.height, page.width, strip_rows(state, progress)))
    if shows_task_alone(state, progress):
        task = if_ready(lambda: filled_in(step.task, state, place.start)) or symbols.PENDING
        _paint_text(strip, [(task, ink.ACCENT)])
        return
    verdict = if_ready(lambda: verdict_on(state, place)) or Verdict()

    title = f"{progress.number + 1}/{len(progress.lesson.steps)} {step.title}"
    if progress.awaits_prediction:
        _paint_rule(strip, title, ink.ACCENT, enter_does="answer")
    elif not verdict.is_done:
        _paint_rule(strip, title, ink.ACCENT, enter_does="skip")
    else:
        _paint_rule(strip, f"✓ {title}" if step.goal else title, ink.GOOD, enter_does="next")
    paragraphs = if_ready(lambda: _paragraphs(state, place, verdict)) or [(symbols.PENDING, ink.QUIET)]
    _paint_text(strip.part(Rect(0, 1, strip.width, strip.height - 1)), paragraphs)
    # Beside a dialog the plot may be so short that its own notes take the top border.
    if page.height and state.dialog is None and list(layout.pane_areas(state)) == [panes.DATA]:
        _paint_watched(screen.part(page), state, step.watched)


def _paragraphs(state: State, place: LessonPlace, verdict: Verdict) -> list[Inked]:
    step = place.progress.step

    def filled(text: str) -> str:
        return filled_in(text, state, place.start)

    if step.question and place.progress.awaits_prediction:
        return [(filled(step.text), ink.PLAIN), (step.question.text, ink.ACCENT)]
    if verdict.wrong_turn and state.dialog is None:  # choosing variables passes through another view
        return [(verdict.wrong_turn, ink.WARNING), (filled(step.task), ink.ACCENT)]
    if verdict.hint:
        return [(filled(verdict.hint), ink.STRONG), (filled(step.task), ink.ACCENT)]
    if not verdict.is_done:
        return [(filled(step.text), ink.PLAIN), (filled(step.task), ink.ACCENT)]
    comparison = ""
    if step.question:
        comparison = record.comparison(place.progress.result.prediction, filled(step.question.answer))
    return [(comparison, ink.GOOD), (filled(step.conclusion or step.text), ink.PLAIN)]


def _paint_text(strip: Frame, paragraphs: list[Inked]) -> None:
    """On a screen too small for all of it, the first paragraph is cut short, so that the task still shows."""
    blocks = [[(line, style) for line in strip_lines(text, strip.width)] for text, style in paragraphs]
    room = strip.height
    later = [line for block in blocks[1:] for line in block]
    lines = _cut_to(blocks[0], room - len(later), strip.text_width) + later
    for row, (line, style) in enumerate(_cut_to(lines, room, strip.text_width)):
        strip.write(1, row, line, style)


def _cut_to(lines: list[Inked], count: int, cells: int) -> list[Inked]:
    if len(lines) <= count:
        return lines
    if count <= 0:
        return []
    last, style = lines[count - 1]
    return [*lines[: count - 1], (shorten(last + ELLIPSIS, cells), style)]


def _paint_rule(strip: Frame, title: str, style: ink.Ink, enter_does: str) -> None:
    strip.write(0, 0, "─" * strip.width, style)
    title_end = strip.caption([(title, style)], top=True)
    keys = [("enter", enter_does), ("bksp", "back"), ("R", "reset"), ("J", "lessons"), ("Q", "leave")]
    pairs = [[(key, ink.FOCUS), (f" {action}", ink.QUIET)] for key, action in keys]
    room = strip.room_beside_caption(title_end) + 1
    for least_needed in _KEYS_TO_LEAVE_OUT:
        if sum(map(total_width, pairs)) + len(_GAP) * (len(pairs) - 1) > room:
            pairs = [pair for pair in pairs if pair[0][0] != least_needed]
    strip.caption(_as_many_as_fit(pairs, room), top=True, right=True)


def _paint_watched(page: Frame, state: State, names: tuple[str, ...]) -> None:
    pairs = []
    for name in names:
        value = _watched_value(name, state)
        if value != UNDEFINED:
            pairs.append([(f"{MEASURES[name].label} ", ink.QUIET), (value, ink.STRONG)])
    page.caption(_as_many_as_fit(pairs, page.caption_room - _CELLS_FOR_PLOT_TITLE), top=True, right=True)


def _watched_value(name: str, state: State) -> str:
    if MEASURES[name].tells_of_best_line and not state.view.show_best:
        return "?"
    return if_ready(lambda: written(name, state)) or symbols.PENDING


def _as_many_as_fit(groups: list[list[Inked]], cells: int) -> list[Inked]:
    parts: list[Inked] = []
    for group in groups:
        longer = [*parts, (_GAP, ink.PLAIN), *group] if parts else group
        if total_width(longer) > cells:
            break
        parts = longer
    return parts
