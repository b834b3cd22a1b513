"""Prompts, menus and sheets."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.rect import Rect
from tui_regress.base.text import clusters, pad, shorten, width, wrap, wrap_whole
from tui_regress.draw import ink, symbols
from tui_regress.draw.frame import Frame, Inked
from tui_regress.draw.ink import Ink
from tui_regress.state.dialogs import Hint, ItemPreview, Menu, MenuItem, Prompt, Search, Sheet
from tui_regress.state.state import Dialog, State
from tui_regress.views.dialog_layout import (
    can_dock,
    dialog_area,
    dialog_text_width,
    docked_area,
    docked_text_width,
    sheet_area,
    sheet_lines,
)
from tui_regress.views.layout import screenful

_ENTRY_COLUMN = 3  # after the margin and "> "
_ENTRY_MARGINS = 6
_MOST_ERROR_LINES = 4
_MOST_COMPLETIONS = 40
_ROWS_OF_STEADY_PROMPT = 2

_USUAL_ITEM_ROWS = 14
_ROWS_AROUND_TALL_MENU = 12
_FEWEST_ITEM_ROWS = 3  # which a long heading must leave
_FEWEST_ABOUT_LINES = 5
_GAP_BEFORE_DETAIL = "  "
_WARNING_ROWS = 2  # under a list of items that have previews
_DOCKED_SCREEN_SHARE = 0.4  # that the inside of a searchable menu takes
_CURRENT_MARK = "● "


class _ItemText(NamedTuple):
    label: str
    detail: str
    detail_style: Ink


class _MenuLayout(NamedTuple):
    area: Rect
    heading: list[list[Inked]]
    items_top: int
    warning_rows: int


def docked_rows(state: State) -> int:
    """How many rows the page gives up to the open dialog; 0 if that lies over the page."""
    dialog = state.dialog
    if dialog is None or isinstance(dialog, Sheet | Search) or not _is_docked(state, dialog):
        return 0
    area = _prompt_area(state, dialog) if isinstance(dialog, Prompt) else _menu_layout(state, dialog).area
    return area.height


def _is_docked(state: State, dialog: Prompt[State] | Menu[State]) -> bool:
    return dialog.docked and can_dock(state.size)


def _lies_at_foot(state: State, dialog: Prompt[State] | Menu[State]) -> bool:
    """A prompt or a bare choice lies where a docked dialog does, so that the plot stays in sight and in place."""
    is_brief = isinstance(dialog, Prompt) or not (dialog.searchable or dialog.about)
    return (dialog.docked or is_brief) and can_dock(state.size)


def _area(state: State, dialog: Prompt[State] | Menu[State], line_count: int) -> Rect:
    return docked_area(state.size, line_count) if _lies_at_foot(state, dialog) else dialog_area(state.size, line_count)


def _text_width(state: State, dialog: Prompt[State] | Menu[State]) -> int:
    return docked_text_width(state.size) if _lies_at_foot(state, dialog) else dialog_text_width(state.size)


def _error_text(dialog: Prompt[State] | Menu[State]) -> str:
    return f"{dialog.error} (Enter does that)" if dialog.offer else dialog.error


def paint_dialog(screen: Frame, state: State, dialog: Dialog) -> Sequence[Hint]:
    """Returns its hints."""
    if isinstance(dialog, Prompt):
        return _paint_prompt(screen, state, dialog)
    if isinstance(dialog, Menu):
        return _paint_menu(screen, state, dialog)
    if isinstance(dialog, Search):  # which the page has drawn
        return [Hint("enter", dialog.offer.label), Hint("esc", "cancel")] if dialog.offer else dialog.hints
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


def _prompt_area(state: State, prompt: Prompt[State]) -> Rect:
    if prompt.submit_lines:
        return _area(state, prompt, _ROWS_OF_STEADY_PROMPT)
    cells = _text_width(state, prompt)
    rows_below_entry = min(len(wrap(_error_text(prompt), cells)), _MOST_ERROR_LINES)
    if prompt.complete and prompt.preview:
        rows_below_entry = max(rows_below_entry, 2)
    return _area(state, prompt, len(wrap(prompt.about, cells)) + 1 + rows_below_entry)


def _paint_steady_prompt(screen: Frame, state: State, prompt: Prompt[State]) -> Sequence[Hint]:
    """The entry, over one line for an error or what it is about, so that the page beside it holds still."""
    inside = _empty_box(screen, _prompt_area(state, prompt), prompt.title)
    _paint_entry(inside, 0, prompt.text, prompt.cursor, ink.STRONG)
    inside.write_all(1, 1, [(prompt.error, ink.WARNING) if prompt.error else (prompt.about, ink.QUIET)], margin=1)
    return prompt.hints


def _paint_prompt(screen: Frame, state: State, prompt: Prompt[State]) -> Sequence[Hint]:
    if prompt.submit_lines:
        return _paint_steady_prompt(screen, state, prompt)
    about_rows = len(wrap(prompt.about, _text_width(state, prompt)))
    inside = _empty_box(screen, _prompt_area(state, prompt), prompt.title)

    row = 0
    if inside.height > about_rows:
        row = inside.paragraph(row, prompt.about, ink.QUIET)
    style = ink.FOCUS if prompt.text_is_suggestion else ink.STRONG
    _paint_entry(inside, row, prompt.text, prompt.cursor, style, range(*prompt.error_span))
    if prompt.error:
        inside.paragraph(row + 1, _error_text(prompt), ink.WARNING)
    else:
        for line_row, line in enumerate(_lines_below_entry(state, prompt), row + 1):
            inside.write_all(_ENTRY_COLUMN, line_row, [line], margin=1)

    hints = [Hint("enter", prompt.offer.label if prompt.offer else "accept")]
    if prompt.complete:
        hints.append(Hint("tab", "complete"))
    return [*hints, Hint("esc", "cancel")]


def _lines_below_entry(state: State, prompt: Prompt[State]) -> list[Inked]:
    lines = []
    if prompt.complete:
        _, words = prompt.complete(state, prompt.text, prompt.cursor)
        lines.append(("  ".join(words[:_MOST_COMPLETIONS]), ink.QUIET))
    preview = prompt.preview
    if preview:
        text = if_ready(lambda: preview(state, prompt.text))
        lines.append((symbols.PENDING if text is None else text, ink.ACCENT))
    return lines


def _menu_layout(state: State, menu: Menu[State]) -> _MenuLayout:
    items = menu.items
    search_rows = 1 if menu.searchable else 0
    has_previews = any(item.preview for item in items)
    warning_rows = _WARNING_ROWS if has_previews and not menu.error else 0
    most_rows = _area(state, menu, state.size.height).inside.height
    heading = _menu_heading(state, menu, most_rows - search_rows - min(len(items), _FEWEST_ITEM_ROWS))
    top = len(heading) + search_rows
    if not _is_docked(state, menu):
        item_rows = max(_USUAL_ITEM_ROWS, state.size.height - _ROWS_AROUND_TALL_MENU)
    elif not menu.searchable:
        item_rows = len(items)
    else:
        item_rows = max(int(state.size.height * _DOCKED_SCREEN_SHARE) - top - warning_rows, _FEWEST_ITEM_ROWS)
    area = _area(state, menu, top + min(len(items), item_rows) + warning_rows)
    return _MenuLayout(area=area, heading=heading, items_top=top, warning_rows=warning_rows)


def _paint_menu(screen: Frame, state: State, menu: Menu[State]) -> Sequence[Hint]:
    area, heading, top, warning_rows = _menu_layout(state, menu)
    inside = _empty_box(screen, area, menu.title)

    for row, parts in enumerate(heading):
        inside.write_all(1, row, parts, margin=1)
    if menu.searchable:
        _paint_entry(inside, len(heading), menu.query, len(menu.query), ink.STRONG)
        if not menu.query:
            inside.write(_ENTRY_COLUMN + 2, len(heading), "type to search", ink.FAINT)

    items = menu.matches
    if not items:
        inside.write(1, top, "Nothing matches.", ink.QUIET)
        return menu.hints
    cursor = min(menu.cursor, len(items) - 1)
    shown = screenful(len(items), cursor, inside.height - top - warning_rows)
    shown_items = items[shown.start : shown.stop]
    previews = _previews(shown_items)
    has_marks = any(item.is_current for item in menu.items)
    _paint_items(inside, top, _item_texts(shown_items, previews, has_marks), cursor - shown.start)
    if warning_rows:
        warning_top = max(inside.height - warning_rows, top + len(shown))
        inside.paragraph(warning_top, previews[cursor - shown.start].warning, ink.WARNING)
    if len(shown) < len(items):
        screen.part(area).caption([(f"{cursor + 1} of {len(items)}", ink.QUIET)], right=True)
    if menu.offer:
        return [Hint("enter", menu.offer.label), Hint("esc", "cancel")]
    return menu.hints


def _previews(items: Sequence[MenuItem[State]]) -> list[ItemPreview]:
    """One is computed at a time, so that a choice does not have to wait behind them all."""
    previews = []
    is_waiting = False
    for item in items:
        if item.preview is None:
            previews.append(ItemPreview(item.detail))
            continue
        preview = None if is_waiting else if_ready(item.preview)
        is_waiting = preview is None
        previews.append(preview or ItemPreview(f"{symbols.PENDING} {item.detail}"))
    return previews


def _item_texts(items: Sequence[MenuItem[State]], previews: Sequence[ItemPreview], has_marks: bool) -> list[_ItemText]:
    blank_mark = " " * len(_CURRENT_MARK) if has_marks else ""
    return [
        _ItemText(label=_CURRENT_MARK + item.label, detail=preview.detail, detail_style=ink.FOCUS)
        if item.is_current
        else _ItemText(label=blank_mark + item.label, detail=preview.detail, detail_style=ink.QUIET)
        for item, preview in zip(items, previews, strict=True)
    ]


def _menu_heading(state: State, menu: Menu[State], room: int) -> list[list[Inked]]:
    """Its error or what it is about, which may hold advice and so comes first; then as much of the excerpt as fits."""
    text = _error_text(menu) or menu.about
    style = ink.WARNING if menu.error else ink.STRONG
    lines = wrap_whole(text, _text_width(state, menu)) if text else []
    heading = [[(line, style)] for line in lines[: max(room, _FEWEST_ABOUT_LINES)]]

    excerpt = menu.excerpt[: max(room - len(heading), 0)]
    number_width = max((len(str(number)) for number, _ in excerpt), default=0)
    for number, line in excerpt:
        heading.append([(f"{number:>{number_width}} │ ", ink.QUIET), (line, ink.PLAIN)])
    return heading


def _paint_items(inside: Frame, top: int, items: Sequence[_ItemText], cursor: int) -> None:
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
            inside.write_all(1, top + index, [(label, ink.PLAIN), (detail, item.detail_style)])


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
    below = "more" if top else sheet.more
    screen.part(area).caption([(f"↓ {below}" if bottom < len(lines) else "end", ink.QUIET)], right=True)
    return [Hint("↑↓", "scroll"), Hint("space", "page"), Hint("esc", "close")]
