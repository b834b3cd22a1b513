"""Prompts, menus, sheets and the lesson's strip."""

from tui_regress.base.rect import Rect
from tui_regress.base.text import pad, printable, shorten, width, wrap
from tui_regress.commands import lesson
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.model_page import in_view
from tui_regress.model import layout
from tui_regress.model.dialogs import Menu, Prompt, Sheet
from tui_regress.model.state import LessonPlace, State

_MOST_ITEMS = 14


def _opened(screen: Frame, area: Rect, title: str) -> tuple[Frame, Frame]:
    frame = screen.part(area)
    frame.clear()
    return frame, frame.border(title, True)


def _entry(inside: Frame, row: int, text: str, cursor: int, style: int, marked: tuple[int, int] = (0, 0)) -> None:
    """A line being typed, scrolled so that the cursor shows."""
    room = max(inside.width - 6, 1)
    start = max(cursor - room, 0)
    while width(printable(text[start:cursor])) > room:
        start += 1
    column = inside.write(1, row, "… " if start else "> ", ink.FOCUS)
    for index, char in enumerate(f"{text} "[start : start + inside.width], start):
        column = inside.write(
            column, row, char, ink.CURSOR if index == cursor else ink.WARNING if index in range(*marked) else style
        )


def _prompt(screen: Frame, state: State, prompt: Prompt) -> str:
    cells = max(layout.dialog_area(state, 0).width - 4, 1)
    about, error = wrap(prompt.about, cells), wrap(prompt.error, cells)[:4] if prompt.error else []
    words = prompt.complete(state, prompt.text, prompt.cursor)[1] if prompt.complete and not error else []
    area = layout.dialog_area(state, len(about) + 1 + max(len(error), 1))
    _, inside = _opened(screen, area, prompt.title)
    row = inside.paragraph(0, prompt.about, ink.QUIET) if inside.height > len(about) else 0
    _entry(inside, row, prompt.text, prompt.cursor, ink.FOCUS if prompt.untouched else ink.STRONG, prompt.marked)
    inside.write_all(3, row + 1, [("  ".join(words[:40]), ink.QUIET)], 1)
    if error:
        inside.paragraph(row + 1, prompt.error, ink.WARNING)
    return "enter accept  " + "tab complete  " * bool(prompt.complete) + "esc cancel"


def _menu(screen: Frame, state: State, menu: Menu) -> str:
    cells = max(layout.dialog_area(state, 0).width - 4, 1)
    about = menu.error or (menu.about if isinstance(menu.about, str) else menu.about(state))
    lines, items = wrap(about, cells)[:5] if about else [], menu.matches(state)
    head = len(lines) + menu.searchable
    area = layout.dialog_area(state, head + min(len(menu.items(state)), max(_MOST_ITEMS, state.size[1] - 12)))
    frame, inside = _opened(screen, area, menu.title)
    for row, line in enumerate(lines):
        inside.write(1, row, line, ink.WARNING if menu.error else ink.STRONG)
    if menu.searchable:
        _entry(inside, len(lines), menu.query, len(menu.query), ink.STRONG)
        inside.write(5, len(lines), "" if menu.query else "type to search", ink.FAINT)
    cursor = min(menu.cursor, len(items) - 1)
    shown = in_view(len(items), cursor, inside.height - head)
    details = max((width(items[index].detail) for index in shown), default=0)
    labels = min(max((width(items[index].label) for index in shown), default=0), max(cells - details - 2, cells // 2))
    for row, index in enumerate(shown, head):
        label = pad(shorten(items[index].label, labels), labels)
        detail = shorten(items[index].detail, cells - labels - 2)
        if index == cursor:
            inside.write(0, row, pad(f" {label}  {detail}", inside.width), ink.SELECTED)
        else:
            inside.write_all(
                1,
                row,
                [
                    (f"{label}  ", ink.PLAIN),
                    (detail, ink.QUIET if detail[:1] == " " or not items[index].keys else ink.FOCUS),
                ],
            )
    if not items:
        inside.write(1, head, "Nothing matches.", ink.QUIET)
    if len(shown) < len(items):
        frame.caption([(f"{cursor + 1} of {len(items)}", ink.QUIET)], right=True)
    return menu.hints


def _sheet(screen: Frame, state: State, sheet: Sheet) -> str:
    area = layout.sheet_area(state, sheet)
    (frame, inside), lines = _opened(screen, area, sheet.title), layout.sheet_lines(sheet, area.width - 4)
    top = max(min(sheet.top, len(lines) - inside.height), 0)
    for row, (term, text, is_heading) in enumerate(lines[top : top + inside.height]):
        inside.write_all(1, row, [(term, ink.STRONG if is_heading else ink.FOCUS), (text, ink.PLAIN)])
    if len(lines) <= inside.height:
        return "esc close"
    frame.caption([("↓ more" if top + inside.height < len(lines) else "end", ink.QUIET)], right=True)
    return "↑↓ scroll  space page  esc close"


def paint_dialog(screen: Frame, state: State) -> list[tuple[str, str]]:
    """Returns its hints."""
    match state.dialog:
        case Prompt():
            hints = _prompt(screen, state, state.dialog)
        case Menu():
            hints = _menu(screen, state, state.dialog)
        case Sheet():
            hints = _sheet(screen, state, state.dialog)
        case _:
            return []
    return [(key, label) for key, _, label in (hint.partition(" ") for hint in hints.split("  "))]


def paint_lesson(strip: Frame, place: LessonPlace) -> None:
    steps = lesson.steps()
    step = steps[place.step]
    strip.write(0, 0, "─" * strip.width, ink.BEST if place.done else ink.ACCENT)
    title = f"{'✓ ' * place.done}{place.step + 1}/{len(steps)} {step.title}"
    taken = strip.caption([(title, ink.BEST if place.done else ink.ACCENT)], 0)
    keys = [
        ("enter", ink.FOCUS),
        (" next " if place.done else " skip ", ink.QUIET),
        (" bksp", ink.FOCUS),
        (" back ", ink.QUIET),
        (" Q", ink.FOCUS),
        (" leave", ink.QUIET),
    ]
    if strip.width - taken > 37:
        strip.caption(keys, 0, right=True)
    text = strip.part(Rect(0, 1, min(strip.width, 130), strip.height - 1))
    if place.done:
        text.paragraph(0, step.shows)
    else:
        text.paragraph(text.paragraph(0, step.sets), step.ask, ink.ACCENT)
