"""Prompts, menus and sheets."""

from collections.abc import Sequence

from tui_regress.base.rect import Rect
from tui_regress.base.text import clusters, pad, shorten, width, wrap, wrap_whole
from tui_regress.draw import ink
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.ink import Ink
from tui_regress.state.dialogs import Hint, Menu, MenuItem, Prompt, Sheet
from tui_regress.state.state import Dialog, State
from tui_regress.views.dialog_layout import dialog_area, dialog_text_width, sheet_area, sheet_lines
from tui_regress.views.layout import screenful

_ENTRY_COLUMN = 3  # after the margin and "> "
_ENTRY_MARGINS = 6
_MOST_ERROR_LINES = 4
_MOST_COMPLETIONS = 40

_USUAL_ITEM_ROWS = 14
_ROWS_AROUND_TALL_MENU = 12
_FEWEST_ITEM_ROWS = 3  # which a long heading must leave
_FEWEST_ABOUT_LINES = 5
_GAP_BEFORE_DETAIL = "  "


def paint_dialog(screen: Frame, state: State, dialog: Dialog) -> Sequence[Hint]:
    """Returns its hints."""
    if isinstance(dialog, Prompt):
        return _paint_prompt(screen, state, dialog)
    if isinstance(dialog, Menu):
        return _paint_menu(screen, state, dialog)
    return _paint_sheet(screen, state, dialog)


def _empty_box(screen: Frame, area: Rect, title: str) -> Frame:
    """Returns the inside."""
    box = screen.part(area)
    box.clear()
    return box.border(title, focused=True)


def _paint_entry(inside: Frame, row: int, text: str, cursor: int, style: Ink, faulty: range = range(0)) -> None:
    """A line being typed, scrolled so that the cursor shows. `faulty` are the characters that an error is about."""
    room = max(inside.width - _ENTRY_MARGINS, 1)
    start = max(cursor - room, 0)
    while width(text[start:cursor]) > room:
        start += 1
    column = inside.write(1, row, "… " if start else "> ", ink.FOCUS)
    place = start
    for cluster in clusters(f"{text} "[start:]):
        if column >= inside.width:
            break
        if place <= cursor < place + len(cluster.text):
            cluster_style = ink.CURSOR
        elif place in faulty:
            cluster_style = ink.WARNING
        else:
            cluster_style = style
        column = inside.write(column, row, cluster.text, cluster_style)
        place += len(cluster.text)


def _paint_prompt(screen: Frame, state: State, prompt: Prompt[State]) -> list[Hint]:
    cells = dialog_text_width(state.size)
    about_rows = len(wrap(prompt.about, cells))
    rows_below_entry = min(len(wrap(prompt.error, cells)), _MOST_ERROR_LINES)
    inside = _empty_box(screen, dialog_area(state.size, about_rows + 1 + rows_below_entry), prompt.title)

    row = 0
    if inside.height > about_rows:
        row = inside.paragraph(row, prompt.about, ink.QUIET)
    style = ink.FOCUS if prompt.text_is_suggestion else ink.STRONG
    _paint_entry(inside, row, prompt.text, prompt.cursor, style, range(*prompt.error_span))
    if prompt.error:
        inside.paragraph(row + 1, prompt.error, ink.WARNING)
    elif prompt.complete:
        _, words = prompt.complete(state, prompt.text, prompt.cursor)
        inside.write_all(_ENTRY_COLUMN, row + 1, [("  ".join(words[:_MOST_COMPLETIONS]), ink.QUIET)], margin=1)

    hints = [Hint("enter", "accept")]
    if prompt.complete:
        hints.append(Hint("tab", "complete"))
    return [*hints, Hint("esc", "cancel")]


def _paint_menu(screen: Frame, state: State, menu: Menu[State]) -> Sequence[Hint]:
    item_rows = min(len(menu.items(state)), max(_USUAL_ITEM_ROWS, state.size.height - _ROWS_AROUND_TALL_MENU))
    search_rows = 1 if menu.searchable else 0
    most_rows = dialog_area(state.size, state.size.height).inside.height
    heading = _menu_heading(state, menu, most_rows - search_rows - min(item_rows, _FEWEST_ITEM_ROWS))
    top = len(heading) + search_rows
    area = dialog_area(state.size, top + item_rows)
    inside = _empty_box(screen, area, menu.title)

    for row, parts in enumerate(heading):
        inside.write_all(1, row, parts, margin=1)
    if menu.searchable:
        _paint_entry(inside, len(heading), menu.query, len(menu.query), ink.STRONG)
        if not menu.query:
            inside.write(_ENTRY_COLUMN + 2, len(heading), "type to search", ink.FAINT)

    items = menu.matches(state)
    if not items:
        inside.write(1, top, "Nothing matches.", ink.QUIET)
        return menu.hints
    cursor = min(menu.cursor, len(items) - 1)
    shown = screenful(len(items), cursor, inside.height - top)
    _paint_items(inside, top, items[shown.start : shown.stop], cursor - shown.start)
    if len(shown) < len(items):
        screen.part(area).caption([(f"{cursor + 1} of {len(items)}", ink.QUIET)], right=True)
    return menu.hints


def _menu_heading(state: State, menu: Menu[State], room: int) -> list[list[Inked]]:
    """Its error or what it is about, which may hold advice and so comes first; then as much of the excerpt as fits."""
    about = menu.about if isinstance(menu.about, str) else menu.about(state)
    text = menu.error or about
    style = ink.WARNING if menu.error else ink.STRONG
    lines = wrap_whole(text, dialog_text_width(state.size)) if text else []
    heading = [[(line, style)] for line in lines[: max(room, _FEWEST_ABOUT_LINES)]]

    excerpt = menu.excerpt[: max(room - len(heading), 0)]
    number_width = max((len(str(number)) for number, _ in excerpt), default=0)
    for number, line in excerpt:
        heading.append([(f"{number:>{number_width}} │ ", ink.QUIET), (line, ink.PLAIN)])
    return heading


def _paint_items(inside: Frame, top: int, items: Sequence[MenuItem[State]], cursor: int) -> None:
    cells = inside.text_width
    gap = len(_GAP_BEFORE_DETAIL)
    widest_detail = max(width(item.detail) for item in items)
    widest_label = max(width(item.label) for item in items)
    label_width = min(widest_label, max(cells - widest_detail - gap, cells // 2))
    for index, item in enumerate(items):
        label = pad(shorten(item.label, label_width), label_width) + _GAP_BEFORE_DETAIL
        detail = shorten(item.detail, cells - label_width - gap)
        if index == cursor:
            inside.write(0, top + index, pad(f" {label}{detail}", inside.width), ink.SELECTED)
        else:
            # The detail of an item with keys of its own is its setting, and starts with a blank when that is off.
            is_set = bool(item.keys) and not detail.startswith(" ")
            inside.write_all(1, top + index, [(label, ink.PLAIN), (detail, ink.FOCUS if is_set else ink.QUIET)])


def _paint_sheet(screen: Frame, state: State, sheet: Sheet) -> list[Hint]:
    area = sheet_area(state.size, sheet)
    inside = _empty_box(screen, area, sheet.title)
    lines = sheet_lines(state.size, sheet)
    top = max(min(sheet.top, len(lines) - inside.height), 0)
    bottom = top + inside.height
    for row, line in enumerate(lines[top:bottom]):
        term_style = ink.STRONG if line.is_heading else ink.FOCUS
        inside.write_all(1, row, [(line.term, term_style), (line.text, ink.PLAIN)])
    if len(lines) <= inside.height:
        return [Hint("esc", "close")]
    screen.part(area).caption([("↓ more" if bottom < len(lines) else "end", ink.QUIET)], right=True)
    return [Hint("↑↓", "scroll"), Hint("space", "page"), Hint("esc", "close")]
