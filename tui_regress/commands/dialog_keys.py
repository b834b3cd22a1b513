"""What keys do in a prompt, a menu, a search and a sheet."""

from tui_regress.base.errors import InputError
from tui_regress.base.paste import PASTE
from tui_regress.base.records import replace
from tui_regress.commands import column_search, prompt_keys
from tui_regress.commands.modelling import with_formula_text
from tui_regress.formula.parse import FormulaError
from tui_regress.state.dialogs import Menu, MenuItem, Offer, Prompt, Search, Sheet
from tui_regress.state.state import State
from tui_regress.views.dialog_layout import sheet_area, sheet_lines

_LONGEST_QUERY = 200
_MENU_PAGE_LENGTH = 10
_KEYS_THAT_CLOSE_SHEETS = ("enter", "q", "?", "d")


def press_in_dialog(state: State, key: str) -> State:
    """A refusal leaves the dialog open, with the reason in it. One that has remedies is raised, to be offered."""
    dialog = state.dialog
    assert dialog is not None
    if key == "escape":
        closed = state.with_dialog(None)
        return dialog.cancel(closed) if isinstance(dialog, Menu | Search) and dialog.cancel else closed
    if isinstance(dialog, Sheet):
        return _press_in_sheet(state, dialog, key)
    try:
        if isinstance(dialog, Search):
            return _press_in_search(state, dialog, key)
        if key == "enter" and dialog.offer:
            return dialog.offer.take(state.with_dialog(None))
        if isinstance(dialog, Prompt):
            return _press_in_prompt(state, dialog, key)
        return _press_in_menu(state, dialog, key)
    except InputError as error:
        if error.remedies:
            raise
        return with_refusal_shown(state, error)


def with_refusal_shown(state: State, error: InputError) -> State:
    """In the open prompt or menu; with none, on the bottom line."""
    dialog = state.dialog
    if dialog is None or isinstance(dialog, Sheet):
        return state.saying(str(error))
    offer = _offer_for(error)
    if isinstance(dialog, Prompt) and isinstance(error, FormulaError):
        return state.with_dialog(replace(dialog, error=error.reason, error_span=(error.start, error.end), offer=offer))
    return state.with_dialog(replace(dialog, error=str(error), offer=offer))


def _offer_for(error: InputError) -> Offer[State] | None:
    formula = error.suggested_formula if isinstance(error, FormulaError) else None
    if formula is None:
        return None
    return Offer("absorb it", lambda state: with_formula_text(state, formula))


def _typed_text(key: str) -> str:
    """Empty for a key that types nothing."""
    if key.startswith(PASTE):
        return " ".join(key.removeprefix(PASTE).splitlines())
    if key == "space":
        return " "
    return key if len(key) == 1 else ""


def _press_in_prompt(state: State, prompt: Prompt[State], key: str) -> State:
    if key == "enter":
        return prompt.submit(state.with_dialog(None), prompt.text)
    typed = _typed_text(key)
    if prompt.submit_lines:
        pasted = key.removeprefix(PASTE) if key.startswith(PASTE) else ""
        if "\n" in pasted or "\r" in pasted:
            return prompt.submit_lines(state.with_dialog(None), prompt.text, pasted)
        typed = " " if key == "tab" else typed.replace("\t", " ")
    if typed:
        prompt = prompt_keys.with_text_typed(prompt, typed)
    elif key == "tab":
        prompt = prompt_keys.with_word_completed(state, prompt)
    else:
        prompt = prompt_keys.with_editing_key(prompt, key)
    return state.with_dialog(replace(prompt, text_is_suggestion=False, error="", error_span=(0, 0), offer=None))


def _press_in_search(state: State, search: Search[State], key: str) -> State:
    if key == "enter" and search.offer:
        return search.offer.take(search.leave(state))
    state = state.with_dialog(replace(search, error="", offer=None))
    if key in search.keys:
        return search.keys[key](state)
    query = _edited_query(search.query, key)
    return state if query == search.query else column_search.with_query(state, query)


def _edited_query(query: str, key: str) -> str:
    """The keys that delete work as they do at the end of a prompt."""
    return (prompt_keys.after_deleting(query, key) + _typed_text(key))[:_LONGEST_QUERY]


def _press_in_menu(state: State, menu: Menu[State], key: str) -> State:
    items = menu.matches
    item = items[min(menu.cursor, len(items) - 1)] if items else None
    if key == "enter":
        if menu.enter_only_closes:
            return state.with_dialog(None)
        return item.choose(state.with_dialog(None)) if item else state

    menu = replace(menu, error="", offer=None, enter_only_closes=False)
    if item and key in item.keys:
        return _press_on_item(state, menu, item, key)
    cursor = _moved_cursor(menu.cursor, len(items), key)
    if cursor is not None:
        return state.with_dialog(replace(menu, cursor=cursor))
    query = _edited_query(menu.query, key)
    if menu.searchable and query != menu.query:
        return state.with_dialog(replace(menu, query=query, cursor=0))
    return state


def _press_on_item(state: State, menu: Menu[State], item: MenuItem[State], key: str) -> State:
    """The search is cleared for the next choice, and the cursor stays on the item."""
    labels = [each.label for each in menu.items]
    menu = replace(menu, query="", cursor=labels.index(item.label), enter_only_closes=True)
    return item.keys[key](state.with_dialog(menu))


def _moved_cursor(cursor: int, item_count: int, key: str) -> int | None:
    """None for a key that does not move it. Only the arrows wrap round."""
    count = max(item_count, 1)
    places = {
        "up": (cursor - 1) % count,
        "down": (cursor + 1) % count,
        "pageup": max(cursor - _MENU_PAGE_LENGTH, 0),
        "pagedown": min(cursor + _MENU_PAGE_LENGTH, count - 1),
        "home": 0,
        "end": count - 1,
    }
    return places.get(key)


def _press_in_sheet(state: State, sheet: Sheet, key: str) -> State:
    if key in _KEYS_THAT_CLOSE_SHEETS:
        return state.with_dialog(None)
    lines_in_view = sheet_area(state.size, sheet).inside.height
    last_top = max(len(sheet_lines(state.size, sheet)) - lines_in_view, 0)
    page_length = max(lines_in_view - 1, 1)
    top = min(sheet.top, last_top)  # the screen may have grown
    match key:
        case "up" | "k":
            top -= 1
        case "down" | "j":
            top += 1
        case "pageup" | "left":
            top -= page_length
        case "pagedown" | "right" | "space":
            top += page_length
        case "home":
            top = 0
        case "end":
            top = last_top
        case _:
            return state
    return state.with_dialog(replace(sheet, top=min(max(top, 0), last_top)))
