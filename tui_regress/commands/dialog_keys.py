"""What keys do in a prompt, a menu and a sheet."""

import os
from dataclasses import replace

from tui_regress.base.errors import InputError
from tui_regress.formula.parse import FormulaError
from tui_regress.model import layout
from tui_regress.model.dialogs import Menu, Prompt, Sheet
from tui_regress.model.state import State

PASTE = "paste "
_LONGEST_TEXT = 100_000
_PAGE = 10


def _typed(key: str) -> str:
    if key.startswith(PASTE):
        return " ".join(key.removeprefix(PASTE).splitlines())
    return " " if key == "space" else key if len(key) == 1 else ""


def _completed(state: State, prompt: Prompt) -> Prompt:
    start, words = prompt.complete(state, prompt.text, prompt.cursor) if prompt.complete else (0, [])
    if not words:
        return prompt
    shared = os.path.commonprefix(words)  # noqa: RUF071 (letters are what is meant)
    word = shared if len(shared) > prompt.cursor - start else words[0]
    return prompt._replace(text=prompt.text[:start] + word + prompt.text[prompt.cursor :], cursor=start + len(word))


def _edited(prompt: Prompt, key: str) -> Prompt:
    before, after = prompt.text[: prompt.cursor], prompt.text[prompt.cursor :]
    match key:
        case "left":
            before, after = before[:-1], before[-1:] + after
        case "right":
            before, after = before + after[:1], after[1:]
        case "home" | "ctrl+a" | "up":
            before, after = "", prompt.text
        case "end" | "ctrl+e" | "down":
            before, after = prompt.text, ""
        case "backspace":
            before = "" if prompt.untouched else before[:-1]
        case "delete":
            after = after[1:]
        case "ctrl+u":
            before = ""
        case "ctrl+k":
            after = ""
        case "ctrl+w":
            before = before[: before.rstrip().rfind(" ") + 1]
        case _ if _typed(key):
            before = (("" if prompt.untouched else before) + _typed(key))[:_LONGEST_TEXT]
    return prompt._replace(text=before + after, cursor=len(before))


def _in_prompt(state: State, prompt: Prompt, key: str) -> State:
    if key == "enter":
        return prompt.submit(replace(state, dialog=None), prompt.text)
    prompt = _completed(state, prompt) if key == "tab" else _edited(prompt, key)
    return replace(state, dialog=prompt._replace(untouched=False, error="", marked=(0, 0)))


def _in_menu(state: State, menu: Menu, key: str) -> State:
    items = menu.matches(state)
    item = items[min(menu.cursor, len(items) - 1)] if items else None
    closed, calm = replace(state, dialog=None), menu._replace(error="", acted=False)
    if key == "enter":
        return closed if menu.acted else item.choose(closed) if item else state
    if item and key in item.keys:
        place = [each.label for each in menu.items(state)].index(item.label)
        return item.keys[key](replace(state, dialog=calm._replace(query="", cursor=place, acted=True)))
    if step := {"up": -1, "down": 1, "pageup": -_PAGE, "pagedown": _PAGE, "home": -len(items), "end": len(items)}.get(
        key
    ):
        place = menu.cursor + step
        place = place % max(len(items), 1) if abs(step) == 1 else min(max(place, 0), max(len(items) - 1, 0))
        return replace(state, dialog=calm._replace(cursor=place))
    if menu.searchable and (key == "backspace" or _typed(key)):
        query = menu.query[:-1] if key == "backspace" else (menu.query + _typed(key))[:200]
        return replace(state, dialog=calm._replace(query=query, cursor=0))
    return state


def _in_sheet(state: State, sheet: Sheet, key: str) -> State:
    area = layout.sheet_area(state, sheet)
    last = max(len(layout.sheet_lines(sheet, area.width - 4)) - area.inside.height, 0)
    page = max(area.inside.height - 1, 1)
    steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "left": -page, "home": -last, "end": last}
    if (step := (steps | dict.fromkeys(("pagedown", "space", "right"), page)).get(key)) is not None:
        return replace(state, dialog=sheet._replace(top=min(max(min(sheet.top, last) + step, 0), last)))
    return replace(state, dialog=None) if key in ("enter", "q", "?", "d") else state


def in_dialog(state: State, key: str) -> State:
    """A refusal leaves the dialog open, with the reason in it."""
    dialog = state.dialog
    if key == "escape":
        closed = replace(state, dialog=None)
        return dialog.cancel(closed) if isinstance(dialog, Menu) and dialog.cancel else closed
    if isinstance(dialog, Sheet):
        return _in_sheet(state, dialog, key)
    assert dialog is not None
    try:
        return _in_prompt(state, dialog, key) if isinstance(dialog, Prompt) else _in_menu(state, dialog, key)
    except InputError as error:
        if error.remedies:
            raise
        if isinstance(dialog, Prompt) and isinstance(error, FormulaError):
            return replace(state, dialog=dialog._replace(error=error.reason, marked=(error.start, error.end)))
        return replace(state, dialog=dialog._replace(error=str(error)))
